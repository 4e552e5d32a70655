//! How often each rule of a list fires, kept up to date at the cost of what changes.

use std::collections::HashMap;

use rayon::prelude::*;

use super::Tiler;
use crate::grid::{Cell, chunk_area, chunks_over};

#[derive(Default)]
pub struct Census {
    counted: Option<(usize, Tiler)>,
    chunks: HashMap<Cell, Vec<u64>>,
    totals: Vec<u64>,
}

impl Census {
    /// One count for each rule of the list.
    pub fn counts(&mut self, tiler: &Tiler, list: usize) -> &[u64] {
        let earlier = self.counted.as_ref().filter(|counted| counted.0 == list);
        let stale = earlier.and_then(|counted| tiler.chunks_changed_since(&counted.1)).unwrap_or_else(|| {
            self.chunks.clear();
            self.totals = vec![0; tiler.rules().lists[list].rules.len()];
            chunks_over(tiler.area()).cells().collect()
        });
        let recount = |chunk: Cell| (chunk, tiler.count_firings(list, chunk_area(chunk)));
        for (chunk, counts) in stale.into_par_iter().map(recount).collect::<Vec<_>>() {
            self.totals.iter_mut().zip(&counts).for_each(|(total, count)| *total += count);
            let old = self.chunks.insert(chunk, counts).unwrap_or_default();
            self.totals.iter_mut().zip(old).for_each(|(total, count)| *total -= count);
        }
        self.counted = Some((list, tiler.clone()));
        &self.totals
    }
}
