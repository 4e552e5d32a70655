//! Keeps count of the separate pieces of a weave's ground, while small areas of it change.

use std::collections::HashMap;

use petgraph::unionfind::UnionFind;

use super::weave::{Weave, index_within};
use crate::grid::{Cell, Rect};

const ROCK: u32 = u32::MAX;

pub struct Pieces {
    /// A label for each cell of ground. Labels that have been joined are of one piece.
    labels: Vec<u32>,
    joined: UnionFind<u32>,
}

/// The pieces of the ground in an area, going only by ways within it.
pub fn pieces_within(weave: &Weave, area: Rect) -> Vec<Vec<Cell>> {
    let mut is_open: Vec<_> = area.cells().map(|cell| weave.is_ground(cell)).collect();
    let index = |cell: Cell| index_within(area, cell);
    let mut pieces = Vec::new();
    for first in area.cells() {
        if !std::mem::take(&mut is_open[index(first)]) {
            continue;
        }
        let mut cells = vec![first];
        let mut visited = 0;
        while let Some(&cell) = cells.get(visited) {
            visited += 1;
            for next in cell.neighbours() {
                if area.contains(next) && std::mem::take(&mut is_open[index(next)]) {
                    cells.push(next);
                }
            }
        }
        pieces.push(cells);
    }
    pieces
}

impl Pieces {
    pub fn new(weave: &Weave, cells: &[Vec<Cell>]) -> Self {
        let mut labels = vec![ROCK; weave.size.area()];
        for (piece, label) in cells.iter().zip(0..) {
            for &cell in piece {
                labels[weave.index(cell)] = label;
            }
        }
        Self { labels, joined: UnionFind::new(cells.len()) }
    }

    /// A number that the cells of one piece share. Rock has none.
    pub fn piece_at(&self, weave: &Weave, cell: Cell) -> Option<u32> {
        let label = self.labels[weave.index(cell)];
        (label != ROCK).then(|| self.joined.find(label))
    }

    /// Takes in a change to the cells of `changed`, if it splits no piece and leaves fewer. `before` is what
    /// [`pieces_within`] gave for `area`, which is `changed` with a rim.
    pub fn accept(&mut self, weave: &Weave, changed: Rect, area: Rect, before: &[Vec<Cell>]) -> bool {
        let after = pieces_within(weave, area);
        // What joins the area to the rest of the level is ground that cannot have changed.
        let is_anchor = |cell: &&Cell| !changed.contains(**cell) || weave.hold(**cell).locked.is_some();
        let mut part_at = HashMap::new();
        for (part, cells) in after.iter().enumerate() {
            part_at.extend(cells.iter().filter(is_anchor).map(|&cell| (cell, part)));
        }
        let mut old_pieces = Vec::new();
        let mut meetings = Vec::new();
        for cells in before {
            let piece = self.piece_at(weave, cells[0]);
            if !old_pieces.contains(&piece) {
                old_pieces.push(piece);
            }
            let mut parts = cells.iter().filter(is_anchor).map(|cell| part_at.get(cell).copied());
            let Some(Some(part)) = parts.next() else { continue };
            if parts.any(|other| other != Some(part)) {
                return false;
            }
            meetings.push((piece, part));
        }
        let mut merged = UnionFind::new(after.len());
        let mut new_count = after.len();
        for &(piece, part) in &meetings {
            for &(_, other) in meetings.iter().filter(|&&(other, _)| other == piece) {
                new_count -= usize::from(merged.union(part, other));
            }
        }
        if new_count >= old_pieces.len() {
            return false;
        }
        self.relabel(weave, area, &after, &meetings);
        true
    }

    /// `meetings` has each old piece with each part of `after` that it reaches.
    fn relabel(&mut self, weave: &Weave, area: Rect, after: &[Vec<Cell>], meetings: &[(Option<u32>, usize)]) {
        for cell in area.cells() {
            self.labels[weave.index(cell)] = ROCK;
        }
        for (part, cells) in after.iter().enumerate() {
            let label = self.joined.new_set();
            for piece in meetings.iter().filter(|&&(_, met)| met == part).filter_map(|&(piece, _)| piece) {
                self.joined.union(piece, label);
            }
            for &cell in cells {
                self.labels[weave.index(cell)] = label;
            }
        }
    }
}
