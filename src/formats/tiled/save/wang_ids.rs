//! Makes the tile ids in a tileset's Wang sets and terrains follow when its sheet gets other columns.

use serde_json::json;

use super::text::{List, OpenNode};
use crate::error::Result;
use crate::formats::tiled::node::node;
use crate::formats::tiled::numbering::Numbering;
use crate::formats::tiled::wang::NO_TILE;

/// Returns how many Wang tiles were dropped because they have no id any more.
pub fn renumber_wang_sets(tileset: &mut OpenNode, old: Numbering, new: Numbering) -> Result<usize> {
    let mut renumbering = Renumbering { old, new, lost_count: 0 };
    renumbering.items(tileset, List::Terrains, "tile")?;
    renumbering.items(tileset, List::WangSets, "tile")?;
    Ok(renumbering.lost_count)
}

struct Renumbering {
    old: Numbering,
    new: Numbering,
    lost_count: usize,
}

impl Renumbering {
    /// `key` is the member of each item that has a tile's id.
    fn items(&mut self, owner: &mut OpenNode, list: List, key: &str) -> Result<()> {
        let mut items = Vec::new();
        for text in owner.items(list)? {
            let mut item = text.open()?;
            if let Some(old_id) = item.number(key).filter(|&id| id >= 0.0).map(|id| id as u32) {
                let id = self.old.tile(old_id).and_then(|tile| self.new.id(tile));
                if id.is_none() && list == List::WangTiles {
                    self.lost_count += 1;
                    continue;
                }
                item.patch(
                    "wangtile",
                    &node(json!({key: old_id})),
                    &node(json!({key: id.map_or(NO_TILE, i64::from)})),
                )?;
            }
            if list == List::WangSets {
                self.items(&mut item, List::WangColours, "tile")?;
                self.items(&mut item, List::WangTiles, "tileid")?;
            }
            items.push(item.finish());
        }
        owner.set_items(list, items)
    }
}
