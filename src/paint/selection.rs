//! A selection: a rectangle of a level's cells, or any part of one.

use crate::grid::{Cell, Grid, Lattice, Rect, Size};

#[derive(Clone, Debug, PartialEq)]
pub struct Selection {
    /// The box round the selected cells. It is never empty.
    pub bounds: Rect,
    /// 1 on each selected cell. There is no mask when all of `bounds` is selected.
    pub mask: Option<Grid<u8>>,
}

impl From<Rect> for Selection {
    fn from(bounds: Rect) -> Self {
        Self { bounds, mask: None }
    }
}

impl Selection {
    /// Selects those of `cells` that lie in a grid of `size`. No cell may be repeated.
    pub fn of(mut cells: Vec<Cell>, size: Size) -> Option<Self> {
        cells.retain(|&cell| size.rect().contains(cell));
        let bounds = cells.iter().copied().map(Rect::of).reduce(Rect::union)?;
        if cells.len() >= bounds.size().area() {
            return Some(bounds.into());
        }
        let mut mask = Grid::new(size);
        mask.update(&cells, |_, _| 1);
        Some(Self { bounds, mask: Some(mask) })
    }

    pub fn contains(&self, cell: Cell) -> bool {
        self.bounds.contains(cell) && self.mask.as_ref().is_none_or(|mask| mask.get(cell) != 0)
    }

    /// The selected cells, in reading order.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.bounds.cells().filter(|&cell| self.contains(cell))
    }

    pub fn with(&self, other: &Self, size: Size) -> Option<Self> {
        Self::of(self.cells_not_in(other).chain(other.cells()).collect(), size)
    }

    pub fn without(&self, other: &Self, size: Size) -> Option<Self> {
        Self::of(self.cells_not_in(other).collect(), size)
    }

    /// The part of the selection that is still in a grid of `size` after a move by some steps.
    pub fn moved(&self, lattice: Lattice, steps: Cell, size: Size) -> Option<Self> {
        let corner = lattice.step(self.bounds.min, steps);
        if lattice.shifts(corner) != lattice.shifts(self.bounds.min) {
            let moved = self.cells().map(|cell| lattice.step(cell, steps));
            return Self::of(moved.filter(|&cell| size.rect().contains(cell)).collect(), size);
        }
        self.shifted(corner - self.bounds.min, size)
    }

    /// The part of the selection that is in a grid of `size`.
    pub fn clipped(&self, size: Size) -> Option<Self> {
        self.shifted(Cell::ZERO, size)
    }

    fn shifted(&self, by: Cell, size: Size) -> Option<Self> {
        let bounds = self.bounds.moved(by).intersection(size.rect());
        if bounds.is_empty() {
            return None;
        }
        Some(Self { bounds, mask: self.mask.as_ref().map(|mask| mask.resized(size, by)) })
    }

    fn cells_not_in(&self, other: &Self) -> impl Iterator<Item = Cell> {
        self.cells().filter(|&cell| !other.contains(cell))
    }
}
