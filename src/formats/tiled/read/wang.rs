//! Reads a tileset's Wang sets.

use crate::formats::tiled::node::{Node, items};
use crate::formats::tiled::wang::{read_set, stated_flips};
use crate::tileset::{Tile, Tileset, WangSet};

/// `node` is the tileset's, with its old terrain upgraded, and `tile_of` finds a tile by its id. A set that cannot be
/// used is left out with a warning.
pub fn read_wang_sets(
    node: &Node,
    tileset: &Tileset,
    tile_of: impl Fn(u32) -> Option<Tile>,
    warnings: &mut Vec<String>,
) -> Vec<WangSet> {
    let mut sets = Vec::new();
    for (stated, key) in items(node, "wangsets").iter().zip(0..) {
        let Some(stated) = stated.as_object() else { continue };
        let (allowed_flips, prefers_unflipped) = stated_flips(node);
        let set = WangSet { allowed_flips, prefers_unflipped, ..read_set(stated, key, tileset, &tile_of) };
        match set.validate() {
            Ok(()) => sets.push(set),
            Err(problem) => warnings.push(format!("{problem}; it is kept, but cannot be painted with")),
        }
    }
    sets
}
