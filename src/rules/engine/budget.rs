//! The limit on the memory of a level's finished layers. An excess is foreseen, so that refusing costs little.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicI64};

use crate::error::{Result, ensure};

/// The built-in looks take under half of this on the largest level.
const MAX_BYTES: i64 = 8 << 30;
/// The limit for one chunk of one layer.
pub const MAX_CHUNK_BYTES: usize = 80 << 20;
/// Once a stage has taken this much, the rest of it is assumed to go on at the same rate.
const SAMPLE_BYTES: i64 = 1 << 29;

/// The account of one stage, which its threads share.
#[derive(Default)]
pub struct Budget {
    bytes_before: i64,
    pieces: i64,
    pieces_begun: AtomicI64,
    bytes_added: AtomicI64,
    is_spent: AtomicBool,
}

impl Budget {
    pub fn new(bytes_before: i64, pieces: usize) -> Self {
        Self { bytes_before, pieces: pieces as i64, ..Self::default() }
    }

    pub fn begin_piece(&self) {
        self.pieces_begun.fetch_add(1, Relaxed);
    }

    pub fn is_spent(&self) -> bool {
        self.is_spent.load(Relaxed)
    }

    pub fn give_up(&self) {
        self.is_spent.store(true, Relaxed);
    }

    /// Records that a chunk of `freed` bytes is replaced by one of `taken` bytes.
    pub fn exchange(&self, freed: usize, taken: usize) {
        let change = taken as i64 - freed as i64;
        let added = self.bytes_added.fetch_add(change, Relaxed) + change;
        let foreseen =
            if added > SAMPLE_BYTES { added * self.pieces / self.pieces_begun.load(Relaxed) } else { added };
        if self.bytes_before + foreseen > MAX_BYTES {
            self.give_up();
        }
    }

    /// The bytes that the layers take after the stage.
    pub fn close(self) -> Result<i64> {
        ensure!(
            !self.is_spent(),
            "its tiles would take more than the limit of {} GiB, or {} MiB for 64×64 cells of a layer",
            MAX_BYTES >> 30,
            MAX_CHUNK_BYTES >> 20
        );
        Ok(self.bytes_before + self.bytes_added.into_inner())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PIECES: usize = 16_384;

    fn pieces_made(bytes_each: usize) -> usize {
        let budget = Budget::new(0, PIECES);
        for made in 0..PIECES {
            budget.begin_piece();
            budget.exchange(0, bytes_each);
            if budget.is_spent() {
                return made;
            }
        }
        PIECES
    }

    #[test]
    fn a_stage_within_the_limit_runs_and_one_past_it_ends_early() {
        assert_eq!(pieces_made(1 << 19), PIECES);
        assert_eq!(pieces_made(1 << 20), 512);
    }
}
