//! Reads the list of tilesets that a map or a template has. A tileset that many of them use is read once.

use std::path::Path;

use serde_json::Value;

use super::file::{parse, syntax_of};
use super::placeholders::is_automap;
use super::resources::Resources;
use super::tilesets::read_tileset;
use crate::error::{Context, Result};
use crate::foreign::Foreign;
use crate::formats::shared::{FileRole, SourceFile, folder_of, members_of, resolve};
use crate::formats::tiled::node::{Node, Take};
use crate::formats::tiled::notes;
use crate::formats::tiled::numbering::{GlobalIds, Numbering, TilesetEntry, TilesetPlace};
use crate::read;

/// Reads the tilesets that `file` lists, and adds them to `resources`.
pub fn read_tilesets(nodes: Vec<Node>, file: &Path, resources: &mut Resources) -> Result<GlobalIds> {
    let mut entries = Vec::new();
    for mut node in nodes {
        let first_gid = node.take_required("firstgid")?;
        let (place, numbering) =
            match node.take_optional::<String>("source")?.filter(|source| !source.is_empty()) {
                Some(source) if is_automap(&source) => {
                    (TilesetPlace::BuiltIn, Some(resources.add_automap_tileset()))
                }
                Some(source) => read_external(&resolve(&source, &folder_of(file)?)?, file, resources)?,
                None => (TilesetPlace::Embedded, read_embedded(node, file, &entries, resources)?),
            };
        entries.push(TilesetEntry { first_gid, place, numbering });
    }
    note_sizes_of_missing(&entries, resources);
    Ok(GlobalIds { entries })
}

/// The ids up to the next tileset are taken to be a missing one's, so that an export leaves room for them.
fn note_sizes_of_missing(entries: &[TilesetEntry], resources: &mut Resources) {
    for entry in entries.iter().filter(|entry| matches!(entry.place, TilesetPlace::Missing(_))) {
        let next = entries.iter().map(|other| other.first_gid).filter(|&other| other > entry.first_gid).min();
        let (Some(numbering), Some(next)) = (entry.numbering, next) else { continue };
        let count = next - entry.first_gid;
        if let Some(source) = resources.tileset_sources.get_mut(&numbering.tileset)
            && source.id_count < count
        {
            source.id_count = count;
            let tileset = &mut resources.tilesets[&numbering.tileset];
            let mut members = members_of(&tileset.foreign).cloned().unwrap_or_default();
            members.insert("tilecount".into(), count.into());
            tileset.foreign = Foreign::new(members);
        }
    }
}

fn read_external(
    path: &Path,
    named_in: &Path,
    resources: &mut Resources,
) -> Result<(TilesetPlace, Option<Numbering>)> {
    let is_missing = !read::exists(path);
    if !resources.external_tilesets.contains_key(path) {
        let numbering =
            if is_missing { Some(resources.add_missing_tileset(path)) } else { read_file(path, resources)? };
        resources.external_tilesets.insert(path.into(), numbering);
    }
    let numbering = resources.external_tilesets[path];
    if is_missing {
        resources.note_missing(path, FileRole::Tileset, named_in);
        return Ok((TilesetPlace::Missing(path.into()), numbering));
    }
    Ok((TilesetPlace::File(path.into()), numbering))
}

fn read_file(path: &Path, resources: &mut Resources) -> Result<Option<Numbering>> {
    let file = SourceFile::read(path)?;
    let numbering = read_tileset(parse(&file)?, path, resources).in_file(path)?;
    if let Some(tileset) = numbering.and_then(|numbering| resources.tilesets.get_mut(&numbering.tileset)) {
        notes::put_tileset_file(tileset, path);
    }
    match numbering.and_then(|numbering| resources.tileset_sources.get_mut(&numbering.tileset)) {
        Some(source) => source.file = Some((file, syntax_of(path))),
        None => resources.read_only.push(file),
    }
    Ok(numbering)
}

/// A map that embeds one tileset twice has two, since their ids differ. `earlier` are the entries before this one.
fn read_embedded(
    node: Node,
    file: &Path,
    earlier: &[TilesetEntry],
    resources: &mut Resources,
) -> Result<Option<Numbering>> {
    let key = (folder_of(file)?, Value::from(node.clone()).to_string());
    if let Some(&known) = resources.embedded_tilesets.get(&key)
        && earlier.iter().all(|entry| entry.numbering != Some(known))
    {
        return Ok(Some(known));
    }
    let numbering = read_tileset(node, file, resources)?;
    if let Some(numbering) = numbering {
        resources.embedded_tilesets.entry(key).or_insert(numbering);
    }
    Ok(numbering)
}
