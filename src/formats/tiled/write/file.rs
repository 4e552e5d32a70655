//! The steps from a flattened level to a map file.

use std::path::Path;

use super::build::build_map;
use super::{chunks, collision, json, templates, xml};
use crate::error::Result;
use crate::formats::shared::{Bundle, Contents, NumberGrid, folder_of};
use crate::formats::tiled::notes::map_origin;
use crate::formats::tiled::schema::was_infinite;
use crate::grid::Rect;
use crate::project::TiledLevel;
use crate::scene::Flat;
use crate::tileset::Sheets;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Xml,
    Json,
}

/// Returns the contents of a `.tmx` or a `.tmj`, and adds the files that it needs to `bundle`.
pub fn write(
    syntax: Syntax,
    tiled: &TiledLevel,
    flat: &Flat,
    sheets: &Sheets,
    path: &Path,
    bundle: &mut Bundle,
) -> Result<Contents> {
    let folder = folder_of(path)?;
    let mut map = build_map(tiled, flat, sheets, &folder, bundle)?;
    collision::add_layer(&mut map, tiled, flat.size, &folder, bundle)?;
    if was_infinite(tiled.level()) {
        chunks::cut_into_chunks(&mut map.layers, Rect::at(map_origin(tiled.level()), flat.size));
    }
    match syntax {
        Syntax::Xml => {
            // Instances of templates would need copies of them.
            if bundle.links_files {
                templates::forget(&mut map);
            } else {
                templates::restore(&mut map, &folder, bundle)?;
            }
            Ok(xml::map_file(&map))
        }
        Syntax::Json => {
            // Phaser does not look templates up.
            templates::forget(&mut map);
            Ok(json::map_file(map))
        }
    }
}

/// The global tile ids of each tile layer from the bottom up, as a map at `path` would have them. The images of its
/// tilesets go into `bundle`.
pub fn tile_layers(
    tiled: &TiledLevel,
    flat: &Flat,
    sheets: &Sheets,
    path: &Path,
    bundle: &mut Bundle,
) -> Result<Vec<NumberGrid>> {
    Ok(build_map(tiled, flat, sheets, &folder_of(path)?, bundle)?.into_tile_layers())
}
