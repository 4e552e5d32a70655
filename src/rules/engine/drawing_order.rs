//! Merges the extras of many chunks into drawing order, a row of one rule's anchors at a time. A layer may have millions.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;

use super::output::{Extra, Rank, TiledLayer};
use crate::grid::{Rect, chunks_over};

impl TiledLayer {
    /// The extras on the cells of `area`, in drawing order.
    pub fn extras_in(&self, area: Rect) -> Vec<Extra> {
        self.each_extra_in(area).collect()
    }

    /// Like [`Self::extras_in`], without holding them all at once.
    pub fn each_extra_in(&self, area: Rect) -> impl Iterator<Item = Extra> {
        let area = area.intersection(self.cells.size().rect());
        let chunks = chunks_over(area).cells().filter_map(|chunk| self.extras.get(chunk));
        InDrawingOrder::new(chunks.map(Vec::as_slice).collect())
            .filter(move |extra| area.contains(extra.cell))
    }
}

/// A rule, and a row of anchors.
type RuleRow = (Rank, i32);

fn rule_row(extra: &Extra) -> RuleRow {
    (extra.rank, extra.anchor.y)
}

struct InDrawingOrder<'a> {
    /// What is left of each chunk's extras.
    chunks: Vec<&'a [Extra]>,
    /// For each chunk that has any left, its next row and its index.
    next_rows: BinaryHeap<Reverse<(RuleRow, usize)>>,
    row: Vec<Extra>,
    taken_from_row: usize,
}

impl<'a> InDrawingOrder<'a> {
    /// Each chunk's extras must be in drawing order.
    fn new(chunks: Vec<&'a [Extra]>) -> Self {
        let first_row =
            |(index, extras): (usize, &&[Extra])| Some(Reverse((rule_row(extras.first()?), index)));
        let next_rows = chunks.iter().enumerate().filter_map(first_row).collect();
        Self { chunks, next_rows, row: Vec::new(), taken_from_row: 0 }
    }

    fn gather_next_row(&mut self) -> Option<()> {
        let &Reverse((row, _)) = self.next_rows.peek()?;
        self.row.clear();
        self.taken_from_row = 0;
        while let Some(mut next) = self.next_rows.peek_mut() {
            let Reverse((next_row, index)) = *next;
            if next_row != row {
                break;
            }
            let extras = self.chunks[index];
            let count = extras.iter().take_while(|extra| rule_row(extra) == row).count();
            let (in_row, rest) = extras.split_at(count);
            self.row.extend_from_slice(in_row);
            self.chunks[index] = rest;
            match rest.first() {
                Some(extra) => *next = Reverse((rule_row(extra), index)),
                None => drop(PeekMut::pop(next)),
            }
        }
        // The tiles of one anchor may lie in several chunks.
        self.row.sort();
        Some(())
    }
}

impl Iterator for InDrawingOrder<'_> {
    type Item = Extra;

    #[inline]
    fn next(&mut self) -> Option<Extra> {
        if self.taken_from_row == self.row.len() {
            self.gather_next_row()?;
        }
        self.taken_from_row += 1;
        Some(self.row[self.taken_from_row - 1])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::{Cell, PixelOffset};
    use crate::hash::roll;
    use crate::rules::RulePlace;

    #[test]
    fn merged_chunks_are_in_the_order_that_sorting_them_all_gives() {
        let mut chunks = vec![Vec::new(); 7];
        for index in 0..2000 {
            let below = |which, limit| roll(3, index, which) as usize % limit;
            let anchor = Cell::new(below(0, 9) as i32 - 2, below(1, 9) as i32 - 2);
            chunks[below(2, 6)].push(Extra {
                rank: Rank::of(RulePlace { list: below(3, 2), rule: below(4, 3) }),
                anchor,
                part: below(5, 4) as u16,
                cell: anchor,
                mark: index as u16,
                offset: PixelOffset::zero(),
                alpha: 9,
            });
        }
        for extras in &mut chunks {
            extras.sort();
        }
        let mut sorted = chunks.concat();
        sorted.sort();
        assert!(InDrawingOrder::new(chunks.iter().map(Vec::as_slice).collect()).eq(sorted));
    }
}
