//! How often each rule of a list fires. After an edit, only the chunks that it reaches are counted again.

use std::collections::HashMap;

use rayon::prelude::*;

use super::engine::Tiler;
use crate::grid::{Cell, chunk_area, chunks_over};

#[derive(Default)]
pub struct FiringCounts {
    /// The index of the list that was last counted, and the tiler that it was counted in.
    counted: Option<(usize, Tiler)>,
    by_chunk: HashMap<Cell, Vec<u64>>,
    totals: Vec<u64>,
}

impl FiringCounts {
    /// One count for each rule that the list has in the tiler's rules.
    pub fn counts(&mut self, tiler: &Tiler, list: usize) -> &[u64] {
        let changed_chunks = match &self.counted {
            Some((counted_list, earlier)) if *counted_list == list => tiler.chunks_changed_since(earlier),
            _ => None,
        };
        if let Some(chunks) = changed_chunks {
            self.recount(tiler, list, chunks);
        } else {
            self.by_chunk.clear();
            self.totals = vec![0; tiler.rule_count(list)];
            self.recount(tiler, list, chunks_over(tiler.area()).cells().collect());
        }
        self.counted = Some((list, tiler.clone()));
        &self.totals
    }

    fn recount(&mut self, tiler: &Tiler, list: usize, chunks: Vec<Cell>) {
        let count_chunk = |chunk| (chunk, tiler.count_firings(list, chunk_area(chunk)));
        let recounted: Vec<_> = chunks.into_par_iter().map(count_chunk).collect();
        for (chunk, counts) in recounted {
            for (total, count) in self.totals.iter_mut().zip(&counts) {
                *total += count;
            }
            let old_counts = self.by_chunk.insert(chunk, counts).unwrap_or_default();
            for (total, old_count) in self.totals.iter_mut().zip(old_counts) {
                *total -= old_count;
            }
        }
    }
}
