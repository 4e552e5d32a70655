use rand::Rng;
use rand_pcg::Pcg32;

use crate::grid::{Cell, Rect};
use crate::hash;

/// PCG's raw output is fixed for good, but how `rand` maps it to a range may change, so that is done here.
pub struct Dice(Pcg32);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::new(hash::combine(seed, 0), hash::combine(seed, 1)))
    }

    pub fn below(&mut self, count: usize) -> usize {
        ((u64::from(self.0.next_u32()) * count as u64) >> 32) as usize
    }

    /// From `min` to `max`, both included; `min` if there is no such number.
    pub fn between(&mut self, min: i32, max: i32) -> i32 {
        min + self.below((max - min + 1).max(1) as usize) as i32
    }

    pub fn percent(&mut self, chance: i32) -> bool {
        self.between(0, 99) < chance
    }

    pub fn cell_in(&mut self, area: Rect) -> Cell {
        Cell::new(self.between(area.min.x, area.max.x - 1), self.between(area.min.y, area.max.y - 1))
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
