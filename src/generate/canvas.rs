//! The flat grid of terrain that generators carve.

use fixedbitset::FixedBitSet;

use crate::grid::{Cell, Grid, Rect, Size};
use crate::project::HALLWAY;
use crate::rules::TerrainCode;

/// Ground stays this far from every edge, which leaves room for walls and cliffs.
pub const MARGIN: i32 = 3;
pub const ROCK: TerrainCode = 0;
/// The distance or the label of a cell that no flood has reached.
pub const UNREACHED: u32 = u32::MAX;

/// Rock, room or hallway for each cell. A locked cell ignores all carving.
#[derive(Clone, Debug)]
pub struct Canvas {
    size: Size,
    cells: Vec<TerrainCode>,
    locked: FixedBitSet,
    /// Where ground may be made.
    pub inner: Rect,
}

/// The separate pieces of a canvas's ground.
pub struct Pieces {
    /// The number of each cell's piece, by [`Canvas::index`]. Rock has [`UNREACHED`].
    pub labels: Vec<u32>,
    /// The cells of each piece.
    pub cells: Vec<Vec<Cell>>,
}

impl Canvas {
    pub fn new(size: Size, inner: Rect) -> Self {
        Self { size, cells: vec![ROCK; size.area()], locked: FixedBitSet::with_capacity(size.area()), inner }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// A cell's place in reading order.
    pub fn index(&self, cell: Cell) -> usize {
        (cell.y * self.size.width + cell.x) as usize
    }

    pub fn get(&self, cell: Cell) -> TerrainCode {
        if self.size.rect().contains(cell) { self.cells[self.index(cell)] } else { ROCK }
    }

    pub fn is_ground(&self, cell: Cell) -> bool {
        self.get(cell) != ROCK
    }

    /// Whether a cell may be carved.
    pub fn is_free(&self, cell: Cell) -> bool {
        self.inner.contains(cell) && !self.locked.contains(self.index(cell))
    }

    /// Whether a hallway could lead over a cell.
    pub fn is_diggable(&self, cell: Cell) -> bool {
        self.is_free(cell) || self.is_ground(cell)
    }

    pub fn is_all_diggable(&self, area: Rect) -> bool {
        area.cells().all(|cell| self.is_diggable(cell))
    }

    /// Sets a cell, if it is free.
    pub fn set(&mut self, cell: Cell, terrain: TerrainCode) {
        if self.is_free(cell) {
            let index = self.index(cell);
            self.cells[index] = terrain;
        }
    }

    /// Sets a cell whether or not it is locked, and locks it.
    pub fn lock(&mut self, cell: Cell, terrain: TerrainCode) {
        if self.size.rect().contains(cell) {
            let index = self.index(cell);
            self.cells[index] = terrain;
            self.locked.insert(index);
        }
    }

    /// Turns the rock in `area` to hallway, and leaves ground as it is.
    pub fn dig(&mut self, area: Rect) {
        for cell in area.cells() {
            if !self.is_ground(cell) {
                self.set(cell, HALLWAY);
            }
        }
    }

    /// The square that a hallway of this width covers at a cell, pushed inside the area where ground may be.
    pub fn pen(&self, at: Cell, width: i32) -> Rect {
        let x = (at.x - width / 2).min(self.inner.max.x - width).max(self.inner.min.x);
        let y = (at.y - width / 2).min(self.inner.max.y - width).max(self.inner.min.y);
        Rect::at(Cell::new(x, y), Size::square(width))
    }

    /// Digs away the slivers that are left where a hallway grazes other ground. A sliver is rock that is one
    /// cell wide or up to two high, which is too little for a wall's top and face.
    pub fn dig_slivers(&mut self) {
        let mut suspects: Vec<_> = self.inner.cells().filter(|&cell| self.is_sliver(cell)).collect();
        while let Some(cell) = suspects.pop() {
            if self.is_sliver(cell) {
                self.set(cell, HALLWAY);
                suspects.extend(cell.neighbours());
                suspects.extend([cell + Cell::new(0, -2), cell + Cell::new(0, 2)]);
            }
        }
    }

    fn is_sliver(&self, cell: Cell) -> bool {
        // A free cell is inside the margin, so the cells near it need no check of bounds.
        let ground = |x, y| self.cells[self.index(cell + Cell::new(x, y))] != ROCK;
        if !self.is_free(cell) || ground(0, 0) {
            return false;
        }
        let is_too_narrow = ground(-1, 0) && ground(1, 0);
        let is_too_low =
            if ground(0, -1) { ground(0, 1) || ground(0, 2) } else { ground(0, 1) && ground(0, -2) };
        is_too_narrow || is_too_low
    }

    /// The steps over ground from `start` to each cell, by [`Self::index`].
    pub fn distances(&self, start: Cell) -> Vec<u32> {
        let mut distances = vec![UNREACHED; self.cells.len()];
        if self.is_ground(start) {
            distances[self.index(start)] = 0;
            self.flood(start, &mut distances, |steps| steps + 1);
        }
        distances
    }

    pub fn pieces(&self) -> Pieces {
        let mut labels = vec![UNREACHED; self.cells.len()];
        let mut cells = Vec::new();
        for (index, cell) in self.size.rect().cells().enumerate() {
            if self.cells[index] != ROCK && labels[index] == UNREACHED {
                labels[index] = cells.len() as u32;
                cells.push(self.flood(cell, &mut labels, |label| label));
            }
        }
        Pieces { labels, cells }
    }

    /// Spreads the mark of `start` over the unmarked ground that is joined to it, changing the mark by
    /// `next_mark` at each step. Returns that ground, nearest first.
    fn flood(&self, start: Cell, marks: &mut [u32], next_mark: impl Fn(u32) -> u32) -> Vec<Cell> {
        let mut reached = vec![start];
        let mut visited = 0;
        while let Some(&cell) = reached.get(visited) {
            visited += 1;
            let mark = next_mark(marks[self.index(cell)]);
            for next in cell.neighbours() {
                if self.is_ground(next) && marks[self.index(next)] == UNREACHED {
                    marks[self.index(next)] = mark;
                    reached.push(next);
                }
            }
        }
        reached
    }

    pub fn to_grid(&self) -> Grid<TerrainCode> {
        Grid::from_rows(self.size, &self.cells)
    }
}
