//! Builds a map from a flattened level: its tilesets, its layers and its own members.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use serde_json::json;

use super::foreign::with_foreign;
use super::layers::LayerWriter;
use super::map::{Layer, Map};
use super::numbering::{ObjectIds, TileIds};
use super::objects::ObjectWriter;
use super::properties::PropertyWriter;
use super::tilesets::TilesetWriter;
use crate::error::{Result, ensure};
use crate::formats::shared::{Bundle, members_of};
use crate::formats::tiled::node::node;
use crate::formats::tiled::schema::was_infinite;
use crate::grid::{Cell, CellSize};
use crate::id::LayerId;
use crate::project::{Level, TiledLevel};
use crate::scene::{Content, Flat};
use crate::tileset::Sheets;

/// Sixteen layers of the largest level.
const MAX_CELLS: usize = 1 << 30;

/// Builds the map for a file in `folder`. The images that it needs go into `bundle`.
pub fn build_map(
    tiled: &TiledLevel,
    flat: &Flat,
    sheets: &Sheets,
    folder: &Path,
    bundle: &mut Bundle,
) -> Result<Map> {
    let project = tiled.project();
    let level = tiled.level();
    let tile_layer_count =
        flat.planes.iter().filter(|plane| matches!(plane.content, Content::Tiles { .. })).count();
    ensure!(
        tile_layer_count * flat.size.area() <= MAX_CELLS,
        "its layers have more cells in all than the limit of {MAX_CELLS}"
    );

    let tile_ids = number_tiles(level, flat, sheets);
    let object_ids = ObjectIds::of(flat);
    let properties = PropertyWriter { project, level: level.id, object_ids: &object_ids };
    let tilesets = TilesetWriter { project, tile_ids: &tile_ids, properties, folder }.write_all(bundle)?;

    let origin = level.cell_size.offset_of(origin_of(level));
    let objects = ObjectWriter { project, tile_ids: &tile_ids, properties, origin: origin.to_f64() };
    let writer = LayerWriter { size: flat.size, origin, sheets, tile_ids: &tile_ids, objects, folder };
    // A group comes after its members, which wait for it here.
    let mut by_parent = HashMap::<Option<LayerId>, Vec<Layer>>::new();
    for (index, plane) in flat.planes.iter().enumerate() {
        let mut layer = writer.write(plane, index + 1, object_ids.of_plane(index), bundle)?;
        if matches!(plane.content, Content::Group) {
            layer.members = Some(by_parent.remove(&Some(plane.layer.id)).unwrap_or_default());
        }
        by_parent.entry(plane.layer.parent).or_default().push(layer);
    }

    let render_order = members_of(&level.foreign).and_then(|members| members.get("renderorder"));
    let head = node(json!({
        "type": "map",
        "version": "1.10",
        "orientation": "orthogonal",
        "renderorder": render_order.unwrap_or(&"right-down".into()),
        "width": flat.size.width,
        "height": flat.size.height,
        "tilewidth": flat.cell_size.width,
        "tileheight": flat.cell_size.height,
        "infinite": was_infinite(level),
        "nextlayerid": flat.planes.len() + 1,
        "nextobjectid": object_ids.next(),
        "properties": properties.write(&project.level_fields.fill_in(&level.fields)),
    }));
    Ok(Map {
        head: with_foreign(head, &level.foreign),
        tilesets,
        layers: by_parent.remove(&None).unwrap_or_default(),
        next_gid: tile_ids.next_gid(),
    })
}

/// A map that came from Tiled goes back without Warren's own art, unless it has come to use it.
fn number_tiles<'a>(level: &Level, flat: &Flat, sheets: &'a Sheets) -> TileIds<'a> {
    if !level.foreign.is_some() {
        return TileIds::new(sheets, |_| true);
    }
    let used: HashSet<_> = flat.tiles().iter().map(|tile| tile.tileset).collect();
    TileIds::new(sheets, |tileset| !tileset.is_builtin() || used.contains(&tileset.id))
}

/// The map's cell that is the level's top-left one. An infinite map counts its cells from the world's origin.
pub fn origin_of(level: &Level) -> Cell {
    if was_infinite(level) { level.cell_size.cell_at(level.position) } else { Cell::ZERO }
}
