//! The random numbers that generators roll.

use rand::Rng;
use rand_pcg::Pcg32;

use crate::grid::{Cell, Rect};
use crate::hash;

/// PCG's raw output is fixed for good, but the way that `rand` maps it to a range may change. So this type does
/// that itself. A method rolls even where it has only one possible answer.
pub struct Dice(Pcg32);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::new(hash::combine(seed, 0), hash::combine(seed, 1)))
    }

    pub fn below(&mut self, count: usize) -> usize {
        ((u64::from(self.0.next_u32()) * count as u64) >> 32) as usize
    }

    /// A number from `min` to `max`, both included, or `min` if there is no such number.
    pub fn between(&mut self, min: i32, max: i32) -> i32 {
        let count = (max - min + 1).max(1);
        min + self.below(count as usize) as i32
    }

    /// Returns true `chance` times in a hundred.
    pub fn percent(&mut self, chance: i32) -> bool {
        self.between(0, 99) < chance
    }

    /// An index into `weights`, each as likely as its weight says. There is none if they are all 0.
    pub fn by_weight(&mut self, weights: &[usize]) -> Option<usize> {
        let mut roll = self.below(weights.iter().sum());
        for (index, &weight) in weights.iter().enumerate() {
            if roll < weight {
                return Some(index);
            }
            roll -= weight;
        }
        None
    }

    pub fn cell_in(&mut self, area: Rect) -> Cell {
        let x = self.between(area.min.x, area.max.x - 1);
        let y = self.between(area.min.y, area.max.y - 1);
        Cell::new(x, y)
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
