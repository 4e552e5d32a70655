//! Merges grids cell by cell.

use std::collections::BTreeSet;

use super::sides::{Side, Sides};
use super::tree::Merger;
use crate::grid::{Cell, Grid, Rect};

impl Merger<'_> {
    /// The grids have one size. `origin` is what the file's editor calls their first cell. Each patch of cells that
    /// both sides have painted differently is one conflict.
    pub fn cells<T: Copy + Default + PartialEq>(&mut self, grids: Sides<&Grid<T>>, origin: Cell) -> Grid<T> {
        let mut merged = grids.ours.clone();
        let mut contested = BTreeSet::new();
        for cell in grids.theirs.changes(grids.base).into_iter().flat_map(Rect::cells) {
            match grids.map(|grid| grid.get(cell)).agreed() {
                Some(Side::Theirs) => merged.set(cell, grids.theirs.get(cell)),
                Some(Side::Ours) => {}
                None => drop(contested.insert(cell)),
            }
        }
        for patch in patches(contested) {
            let cause = match patch.len() {
                1 => "each side painted this cell differently".into(),
                count => format!("each side painted {count} cells differently"),
            };
            let shown = patch.iter().map(|&cell| cell + origin).collect();
            if self.within(|place| place.cells = shown, |merger| merger.choose(cause)) == Side::Theirs {
                merged.update(&patch, |cell, _| grids.theirs.get(cell));
            }
        }
        merged
    }
}

/// The sets of cells that touch at a side or a corner, each in reading order.
pub fn patches(mut cells: BTreeSet<Cell>) -> Vec<Vec<Cell>> {
    let mut patches = Vec::new();
    while let Some(first) = cells.pop_first() {
        let mut patch = vec![first];
        let mut visited = 0;
        while let Some(&cell) = patch.get(visited) {
            patch.extend(Rect::of(cell).grown(1).cells().filter(|near| cells.remove(near)));
            visited += 1;
        }
        patch.sort_unstable();
        patches.push(patch);
    }
    patches
}
