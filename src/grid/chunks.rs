//! The copy-on-write table of chunks that lies under every grid.

use std::sync::Arc;

use super::cell::{Cell, Rect, Size};

/// The side of a chunk, in cells.
pub const CHUNK: i32 = 64;

/// The column and row of the chunk that a cell is in.
#[inline]
pub fn chunk_of(cell: Cell) -> Cell {
    Cell::new(cell.x.div_euclid(CHUNK), cell.y.div_euclid(CHUNK))
}

/// The cells of the chunk at `chunk`.
pub fn chunk_area(chunk: Cell) -> Rect {
    Rect::at(Cell::new(chunk.x * CHUNK, chunk.y * CHUNK), Size::square(CHUNK))
}

/// The chunks that `area` touches.
pub fn chunks_over(area: Rect) -> Rect {
    if area.is_empty() {
        return Rect::default();
    }
    let last_cell = area.max - Cell::new(1, 1);
    Rect::spanning(chunk_of(area.min), chunk_of(last_cell))
}

type Row<C> = Vec<Option<Arc<C>>>;

/// A sparse, copy-on-write table of chunks. A clone is free, a write copies one row and one chunk, and two
/// versions are compared by pointer: this is what makes undo and incremental work cheap.
#[derive(Debug)]
pub struct Chunks<C> {
    rows: Arc<Vec<Arc<Row<C>>>>,
}

impl<C> Clone for Chunks<C> {
    fn clone(&self) -> Self {
        Self { rows: self.rows.clone() }
    }
}

impl<C> Chunks<C> {
    /// An empty table for a grid of `cells`.
    pub fn new(cells: Size) -> Self {
        let size = chunks_over(cells.rect()).size();
        let row = Arc::new(vec![None; size.width as usize]);
        Self { rows: Arc::new(vec![row; size.height as usize]) }
    }

    fn entry(&self, chunk: Cell) -> Option<&Arc<C>> {
        self.rows.get(chunk.y as usize)?.get(chunk.x as usize)?.as_ref()
    }

    pub fn get(&self, chunk: Cell) -> Option<&C> {
        self.entry(chunk).map(Arc::as_ref)
    }

    pub(super) fn entry_mut(&mut self, chunk: Cell) -> &mut Option<Arc<C>> {
        let rows = Arc::make_mut(&mut self.rows);
        let row = Arc::make_mut(&mut rows[chunk.y as usize]);
        &mut row[chunk.x as usize]
    }

    pub fn put(&mut self, chunk: Cell, value: Option<Arc<C>>) {
        if value.is_some() || self.entry(chunk).is_some() {
            *self.entry_mut(chunk) = value;
        }
    }

    /// The chunks that exist, in reading order.
    pub fn iter(&self) -> impl Iterator<Item = (Cell, &C)> {
        self.rows.iter().zip(0..).flat_map(|(row, y)| {
            row.iter().zip(0..).filter_map(move |(chunk, x)| Some((Cell::new(x, y), chunk.as_deref()?)))
        })
    }

    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.rows, &other.rows)
    }

    /// The chunks that are not shared with `earlier`, a table of the same size.
    pub fn unshared(&self, earlier: &Self) -> Vec<Cell> {
        let mut found = Vec::new();
        if self.is_same(earlier) {
            return found;
        }
        for (y, (row, old_row)) in self.rows.iter().zip(earlier.rows.iter()).enumerate() {
            if Arc::ptr_eq(row, old_row) {
                continue;
            }
            for (x, (chunk, old_chunk)) in row.iter().zip(old_row.iter()).enumerate() {
                if chunk.as_ref().map(Arc::as_ptr) != old_chunk.as_ref().map(Arc::as_ptr) {
                    found.push(Cell::new(x as i32, y as i32));
                }
            }
        }
        found
    }
}
