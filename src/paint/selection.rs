//! Some of a level's cells.

use crate::grid::{Cell, Grid, Rect, Size};

#[derive(Clone, Debug, PartialEq)]
pub struct Selection {
    /// Never empty.
    pub bounds: Rect,
    /// 1 on each selected cell, unless all of `bounds` is.
    pub mask: Option<Grid<u8>>,
}

impl From<Rect> for Selection {
    fn from(bounds: Rect) -> Self {
        Self { bounds, mask: None }
    }
}

impl Selection {
    /// From cells that are all different, of a grid of `size`.
    pub fn of(mut cells: Vec<Cell>, size: Size) -> Option<Self> {
        cells.retain(|&cell| size.rect().contains(cell));
        let bounds = cells.iter().copied().map(Rect::of).reduce(Rect::union)?;
        let mask = (cells.len() < bounds.size().area()).then(|| {
            let mut mask = Grid::new(size);
            mask.update(&cells, |_, _| 1);
            mask
        });
        Some(Self { bounds, mask })
    }

    pub fn contains(&self, cell: Cell) -> bool {
        self.bounds.contains(cell) && self.mask.as_ref().is_none_or(|mask| mask.get(cell) != 0)
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.bounds.cells().filter(|&cell| self.contains(cell))
    }

    pub fn with(&self, other: &Self, size: Size) -> Option<Self> {
        Self::of(self.cells().filter(|&cell| !other.contains(cell)).chain(other.cells()).collect(), size)
    }

    pub fn without(&self, other: &Self, size: Size) -> Option<Self> {
        Self::of(self.cells().filter(|&cell| !other.contains(cell)).collect(), size)
    }

    /// What is left of it in a grid of `size` after a move.
    pub fn moved(&self, by: Cell, size: Size) -> Option<Self> {
        let bounds = self.bounds.moved(by).intersection(size.rect());
        (!bounds.is_empty())
            .then(|| Self { bounds, mask: self.mask.as_ref().map(|mask| mask.resized(size, by)) })
    }
}
