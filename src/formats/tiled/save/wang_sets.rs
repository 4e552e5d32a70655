//! Splices edits of Wang sets into a tileset's text. Sets and colours are matched by their keys, and tiles by their ids.

use std::collections::BTreeMap;

use serde_json::json;

use super::properties::take_list;
use super::text::{Dialect, Item, List, NodeText, OpenNode};
use crate::error::Result;
use crate::formats::tiled::node::{Node, node};
use crate::formats::tiled::numbering::Numbering;
use crate::formats::tiled::wang::{colour_node, set_head, tile_node};
use crate::grid::Cell;
use crate::tileset::{Tile, WangId, WangSet};

/// The sets of a tileset as it was opened, and as it is now.
pub struct SetChanges<'a> {
    pub before: &'a [WangSet],
    pub after: &'a [WangSet],
    pub numbering: Numbering,
}

impl SetChanges<'_> {
    /// Flips and the tiles' probabilities do not count, since Tiled has them outside the sets.
    pub fn is_empty(&self) -> bool {
        let is_same = |(old, new): (&WangSet, &WangSet)| {
            old.key == new.key
                && set_head(old) == set_head(new)
                && old.colours == new.colours
                && marks_of(old) == marks_of(new)
        };
        self.before.len() == self.after.len() && self.before.iter().zip(self.after).all(is_same)
    }

    pub fn save(&self, tileset: &mut OpenNode) -> Result<()> {
        let dialect = tileset.whole.dialect;
        let mut written = Vec::new();
        for (text, key) in tileset.items(List::WangSets)?.into_iter().zip(0..) {
            match (with_key(self.before, key), with_key(self.after, key)) {
                (Some(old), Some(set)) => written.push(self.patched_set(text, old, set)?),
                (Some(_), None) => {}
                // Warren could not read it.
                (None, _) => written.push(text.unchanged()),
            }
        }
        for set in self.after.iter().filter(|set| with_key(self.before, set.key).is_none()) {
            let head = dialect.write("wangset", &set_head(set));
            let empty = WangSet { colours: Vec::new(), tiles: Vec::new(), ..set.clone() };
            let item = self.patched_set(NodeText::root(&head, dialect)?, &empty, set)?;
            written.push(Item::new(item.into_text()));
        }
        tileset.set_items(List::WangSets, written)
    }

    fn patched_set<'a>(&self, text: NodeText<'a>, old: &WangSet, set: &WangSet) -> Result<Item<'a>> {
        let mut opened = text.open()?;
        let colours = colour_items(&opened, old, set)?;
        let tiles = self.tile_items(&opened, old, set)?;
        opened.patch("wangset", &set_head(old), &set_head(set))?;
        opened.set_items(List::WangColours, colours)?;
        opened.set_items(List::WangTiles, tiles)?;
        Ok(opened.finish())
    }

    fn tile_items<'a>(&self, opened: &OpenNode<'a>, old: &WangSet, set: &WangSet) -> Result<Vec<Item<'a>>> {
        let old_marks = marks_of(old);
        let mut marks = marks_of(set);
        let mut written = Vec::new();
        for text in opened.items(List::WangTiles)? {
            let id = text.open()?.integer("tileid") as u32;
            let at = self.numbering.tile(id).map(Tile::at);
            match (at.and_then(|at| old_marks.get(&at)), at.and_then(|at| marks.remove(&at))) {
                (Some(&before), Some(after)) => {
                    written
                        .push((id, text.patched("wangtile", &tile_node(id, before), &tile_node(id, after))?));
                }
                (None, None) => written.push((id, text.unchanged())),
                (None, Some(after)) => written.push((id, new_tile(opened.whole.dialect, id, after))),
                (Some(_), None) => {}
            }
        }
        for (at, wang_id) in marks {
            let Some(id) = self.numbering.id(Tile::new(self.numbering.tileset, at)) else { continue };
            let position = written.iter().take_while(|&&(other, _)| other < id).count();
            written.insert(position, (id, new_tile(opened.whole.dialect, id, wang_id)));
        }
        Ok(written.into_iter().map(|(_, item)| item).collect())
    }
}

fn with_key(sets: &[WangSet], key: u32) -> Option<&WangSet> {
    sets.iter().find(|set| set.key == key)
}

fn marks_of(set: &WangSet) -> BTreeMap<Cell, WangId> {
    set.tiles.iter().map(|tile| (tile.at, tile.id)).collect()
}

fn new_tile(dialect: &Dialect, id: u32, wang_id: WangId) -> Item<'static> {
    Item::new(dialect.write("wangtile", &tile_node(id, wang_id)))
}

fn colour_items<'a>(opened: &OpenNode<'a>, old: &WangSet, set: &WangSet) -> Result<Vec<Item<'a>>> {
    let stored = opened.items(List::WangColours)?;
    let mut written = Vec::new();
    for colour in &set.colours {
        let after = colour_node(colour);
        written.push(match old.colours.iter().zip(&stored).find(|(old, _)| old.key == colour.key) {
            Some((before, text)) => text.patched("wangcolor", &colour_node(before), &after)?,
            None => Item::new(opened.whole.dialect.write("wangcolor", &after)),
        });
    }
    Ok(written)
}

/// Whether the tileset has terrain types, or Wang sets from before Tiled 1.5.
pub fn has_old_form(tileset: &OpenNode) -> Result<bool> {
    for text in tileset.items(List::WangSets)? {
        let set = text.open()?;
        let in_xml = ["wangcornercolor", "wangedgecolor"].iter().any(|tag| set.child(tag).is_some());
        if in_xml || !set.members(&["cornercolors", "edgecolors"]).is_empty() {
            return Ok(true);
        }
    }
    Ok(!tileset.items(List::Terrains)?.is_empty())
}

/// Adds the marks of old terrain types to the descriptions of the tiles as they were, so that saving takes them out.
pub fn describe_old_marks(tiles: &mut BTreeMap<Cell, Node>, terrain_types: &WangSet) {
    for marked in &terrain_types.tiles {
        let tile = tiles.entry(marked.at).or_insert_with(|| node(json!({"id": marked.number})));
        tile.insert("terrain".into(), json!([0, 0, 0, 0]));
    }
}

/// Replaces all sets and terrain types with the sets of `description`, which is the whole tileset's.
pub fn rewrite_sets(tileset: &mut OpenNode, mut description: Node) -> Result<()> {
    let dialect = tileset.whole.dialect;
    let sets = take_list(&mut description, "wangsets");
    tileset.set_items(List::Terrains, Vec::new())?;
    tileset
        .set_items(List::WangSets, sets.iter().map(|set| Item::new(dialect.write("wangset", set))).collect())
}
