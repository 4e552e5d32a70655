//! The limit on the memory of a level's finished layers. It is foreseen, so that refusing takes little.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicI64};

use crate::error::{Result, ensure};

/// The built-in looks take under half of this on the largest level.
const MAX_BYTES: i64 = 8 << 30;
/// For one chunk of one layer.
pub const MAX_CHUNK_BYTES: usize = 80 << 20;
/// A stage that has taken this much has shown what the rest of it will take.
const TELLING: i64 = 1 << 29;

/// For one stage, shared by its threads.
#[derive(Default)]
pub struct Budget {
    before: i64,
    pieces: i64,
    begun: AtomicI64,
    grown: AtomicI64,
    is_spent: AtomicBool,
}

impl Budget {
    pub fn new(before: i64, pieces: usize) -> Self {
        Self { before, pieces: pieces as i64, ..Self::default() }
    }

    pub fn begin_piece(&self) {
        self.begun.fetch_add(1, Relaxed);
    }

    pub fn is_spent(&self) -> bool {
        self.is_spent.load(Relaxed)
    }

    pub fn give_up(&self) {
        self.is_spent.store(true, Relaxed);
    }

    pub fn exchange(&self, freed: usize, taken: usize) {
        let change = taken as i64 - freed as i64;
        let grown = self.grown.fetch_add(change, Relaxed) + change;
        let foreseen = if grown > TELLING { grown * self.pieces / self.begun.load(Relaxed) } else { grown };
        if self.before + foreseen > MAX_BYTES {
            self.give_up();
        }
    }

    /// What the layers now take.
    pub fn close(self) -> Result<i64> {
        ensure!(
            !self.is_spent(),
            "its tiles would take more than the limit of {} GiB, or {} MiB for 64×64 cells of a layer",
            MAX_BYTES >> 30,
            MAX_CHUNK_BYTES >> 20
        );
        Ok(self.before + self.grown.into_inner())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stage_within_the_limit_runs_and_one_past_it_ends_early() {
        let pieces_made = |bytes_each: usize| {
            let budget = Budget::new(0, 16_384);
            let make = |_: &i32| {
                budget.begin_piece();
                budget.exchange(0, bytes_each);
                !budget.is_spent()
            };
            (0..16_384).take_while(make).count()
        };
        assert_eq!([pieces_made(1 << 19), pieces_made(1 << 20)], [16_384, 512]);
    }
}
