//! Finds the tiles of one map's ids quickly, and notes the ids that are on no sheet.

use std::collections::BTreeSet;

use super::resources::Resources;
use crate::error::Result;
use crate::formats::tiled::gid;
use crate::formats::tiled::numbering::{GlobalIds, UNKNOWN_TILESET};
use crate::grid::Lattice;
use crate::tileset::{Paint, Tile};

/// The tiles of greater ids are worked out each time.
const MAX_CACHED_ID: usize = 1 << 20;
const MAX_LISTED_IDS: usize = 5;

pub struct TileLookup<'a> {
    ids: &'a GlobalIds,
    /// By id. `UNTOUCHED` is one that has not been asked for yet.
    cache: Vec<Paint>,
    /// The first few ids that are on no sheet, and one more.
    strays: BTreeSet<u32>,
    has_unknown_tiles: bool,
}

impl<'a> TileLookup<'a> {
    pub fn new(ids: &'a GlobalIds) -> Self {
        Self { ids, cache: Vec::new(), strays: BTreeSet::new(), has_unknown_tiles: false }
    }

    #[inline]
    pub fn paint(&mut self, gid: u32, lattice: Lattice, resources: &Resources) -> Paint {
        match self.cache.get(gid as usize) {
            Some(&paint) if paint != Paint::UNTOUCHED => paint,
            _ => self.new_or_flipped_paint(gid, lattice, resources),
        }
    }

    fn new_or_flipped_paint(&mut self, gid: u32, lattice: Lattice, resources: &Resources) -> Paint {
        let id = gid::without_flips(gid);
        let index = id as usize;
        let mut paint = self.cache.get(index).copied().unwrap_or_default();
        if paint == Paint::UNTOUCHED {
            paint = self.tile_in(self.ids, id, resources).map_or(Paint::UNTOUCHED, Paint::from);
            if index < MAX_CACHED_ID {
                self.cache.resize(self.cache.len().max(index + 1), Paint::UNTOUCHED);
                self.cache[index] = paint;
            }
        }
        if id == gid { paint } else { paint.flipped(gid::flips_on(lattice, gid)) }
    }

    /// The tile of an id that `ids` number, which are the map's or a template's.
    pub fn tile_in(&mut self, ids: &GlobalIds, gid: u32, resources: &Resources) -> Option<Tile> {
        let tile = ids.tile(gid)?;
        let is_unknown = tile.tileset == UNKNOWN_TILESET;
        let is_beyond = resources.extents.get(&tile.tileset).is_some_and(|extent| !extent.has(tile));
        if (is_unknown || is_beyond) && self.strays.len() <= MAX_LISTED_IDS {
            self.strays.insert(gid::without_flips(gid));
        }
        self.has_unknown_tiles |= is_unknown;
        Some(tile)
    }

    /// Warns of the ids that were on no sheet, and gives the project a tileset for them if they need one.
    pub fn finish(self, resources: &mut Resources) -> Result<()> {
        let mut listed: Vec<_> = self.strays.iter().take(MAX_LISTED_IDS).map(u32::to_string).collect();
        if self.strays.len() > MAX_LISTED_IDS {
            listed.push("and more".into());
        }
        match listed.as_slice() {
            [] => {}
            [id] => resources.warnings.push(format!(
                "tile {id} is on none of the map's sheets; it shows as a placeholder, and keeps its id"
            )),
            _ => resources.warnings.push(format!(
                "tiles {} are on none of the map's sheets; they show as placeholders, and keep their ids",
                listed.join(", ")
            )),
        }
        if self.has_unknown_tiles {
            resources.add_unknown_tileset()?;
        }
        Ok(())
    }
}
