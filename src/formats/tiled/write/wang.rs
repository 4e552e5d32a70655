//! Makes the Wang sets in a tileset's foreign data fit an export.

use serde_json::Value;

use super::tile_ids::TileIds;
use crate::formats::tiled::node::{Node, children_mut};
use crate::formats::tiled::numbering::Numbering;
use crate::formats::tiled::old_terrain::upgrade_terrain;
use crate::tileset::Tileset;

/// `written` is the whole tileset. Released projects hold terrain from before Tiled 1.5 as it came.
pub fn fit_wang_sets(written: &mut Node, tileset: &Tileset, ids: &TileIds) {
    if let Some(old) = numbering_of_sets(tileset) {
        renumber_sets(written, &|id| ids.local_id(old.tile(id)?));
    }
    upgrade_terrain(written);
}

/// How the sets count a sheet's tiles, which is not as the export does if the image has been widened since.
fn numbering_of_sets(tileset: &Tileset) -> Option<Numbering> {
    tileset.layout()?;
    let below_first_row = tileset.wang_sets.iter().flat_map(|set| &set.tiles).find(|tile| tile.at.y > 0)?;
    let columns =
        below_first_row.number.checked_sub(below_first_row.at.x as u32)? / below_first_row.at.y as u32;
    (columns > 0).then_some(Numbering { tileset: tileset.id, columns })
}

fn renumber_sets(tileset: &mut Node, new_id: &dyn Fn(u32) -> Option<u32>) {
    let renumber = |owner: &mut Node, key: &str| {
        let old = owner.get(key).and_then(Value::as_u64).and_then(|id| u32::try_from(id).ok());
        if let Some(id) = old.and_then(new_id) {
            owner.insert(key.into(), id.into());
        }
    };
    for set in children_mut(tileset, "wangsets") {
        renumber(set, "tile");
        for colour in children_mut(set, "colors") {
            renumber(colour, "tile");
        }
        for tile in children_mut(set, "wangtiles") {
            renumber(tile, "tileid");
        }
    }
}
