//! The levels that were tiled lately, so that going back to one re-tiles only what has changed since.

use super::tiled_level::TiledLevel;
use crate::id::LevelId;

/// When the levels have more cells than this in all, those that were used longest ago are dropped.
const MAX_CELLS: usize = 4096 * 4096;
const MAX_LEVELS: usize = 32;

/// An entry may be of an earlier state of the project. [`TiledLevel::follow`] brings it up to date.
#[derive(Debug, Default)]
pub struct TileCache {
    /// The level that was stored last is at the end.
    levels: Vec<TiledLevel>,
}

impl TileCache {
    pub fn get(&self, level: LevelId) -> Option<&TiledLevel> {
        self.levels.iter().find(|tiled| tiled.level().id == level)
    }

    /// Stores a level in place of its earlier entry. It stays, however large it is.
    pub fn insert(&mut self, tiled: TiledLevel) {
        self.levels.retain(|old| old.level().id != tiled.level().id);
        self.levels.push(tiled);
        while self.levels.len() > 1 && (self.levels.len() > MAX_LEVELS || self.cells() > MAX_CELLS) {
            self.levels.remove(0);
        }
    }

    fn cells(&self) -> usize {
        self.levels.iter().map(|tiled| tiled.level().size.area()).sum()
    }
}
