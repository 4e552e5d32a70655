//! The tiles of one layer of an example, numbered in the order in which they first occur.

use indexmap::IndexSet;

use crate::grid::{Cell, Grid};
use crate::tileset::{Paint, Tile};

/// The label of a cell with no tile, and also the class that such a cell is in.
pub const NO_TILE: usize = 0;

pub struct Labels {
    /// The label of each cell of the example.
    pub of_cell: Vec<usize>,
    /// The tile of each label.
    pub tiles: IndexSet<Option<Tile>>,
}

impl Labels {
    pub fn of(cells: &[Cell], grid: &Grid<Paint>) -> Self {
        let mut tiles = IndexSet::from([None]);
        let mut of_cell = Vec::with_capacity(cells.len());
        for &cell in cells {
            let (label, _) = tiles.insert_full(grid.get(cell).tile());
            of_cell.push(label);
        }
        Self { of_cell, tiles }
    }

    pub fn has_tiles(&self) -> bool {
        self.tiles.len() > 1
    }
}
