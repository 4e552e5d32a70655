//! Puts a tileset that has no file of its own into a `.tsx` beside an exported map, which all levels share.

use std::path::Path;

use super::xml;
use crate::formats::shared::{Bundle, file_name_from};
use crate::formats::tiled::node::Node;
use crate::tileset::Tileset;

/// Adds the file for a tileset that `members` describe, and returns its name. That is the tileset's own, with a number
/// if such a file is there and is not this tileset's. Tiled drops the comment that tells so when it saves the file.
pub fn add(tileset: &Tileset, members: &Node, folder: &Path, bundle: &mut Bundle) -> String {
    let [width, height] =
        ["tilewidth", "tileheight"].map(|key| members.get(key).cloned().unwrap_or_default());
    let comment = format!("<!-- Warren exports tileset {} ({width}x{height}) to this file. -->", tileset.id);
    let is_free = |name: &String| {
        let path = folder.join(name);
        let pending = bundle
            .files()
            .find(|&(other, _)| other == path)
            .and_then(|(_, contents)| Some(contents.bytes().ok()?.into_owned()));
        let present = pending.or_else(|| crate::read::bytes(&path).ok());
        present.map_or(!path.exists(), |bytes| String::from_utf8_lossy(&bytes).contains(&comment))
    };
    let stem = file_name_from(&tileset.name);
    let mut name = format!("{stem}.tsx");
    let mut number = 1;
    while !is_free(&name) {
        number += 1;
        name = format!("{stem}-{number}.tsx");
    }
    let text =
        String::from_utf8_lossy(&xml::file("tileset", members)).replacen('\n', &format!("\n{comment}\n"), 1);
    bundle.add_shared(folder.join(&name), text.into_bytes());
    name
}
