//! The flat grid that generators carve.

use std::collections::VecDeque;

use crate::grid::{Cell, Grid, Rect, Size};
use crate::project::HALLWAY;
use crate::rules::TerrainId;

/// Ground stays this far from every edge, which leaves room for walls and cliffs.
pub const MARGIN: i32 = 3;
pub const UNREACHED: u32 = u32::MAX;

/// Nothing, room or hallway for each cell. Locked cells ignore all carving.
#[derive(Clone, Debug)]
pub struct Canvas {
    size: Size,
    cells: Vec<TerrainId>,
    locked: Vec<bool>,
    /// Where ground may be made.
    pub inner: Rect,
}

impl Canvas {
    pub fn new(size: Size, inner: Rect) -> Self {
        Self { size, cells: vec![0; size.area()], locked: vec![false; size.area()], inner }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn index(&self, cell: Cell) -> usize {
        (cell.y * self.size.width + cell.x) as usize
    }

    pub fn get(&self, cell: Cell) -> TerrainId {
        if self.size.rect().contains(cell) { self.cells[self.index(cell)] } else { 0 }
    }

    pub fn is_ground(&self, cell: Cell) -> bool {
        self.get(cell) != 0
    }

    pub fn is_free(&self, cell: Cell) -> bool {
        self.inner.contains(cell) && !self.locked[self.index(cell)]
    }

    /// Whether a hallway could lead over it.
    pub fn is_diggable(&self, cell: Cell) -> bool {
        self.is_free(cell) || self.is_ground(cell)
    }

    pub fn set(&mut self, cell: Cell, terrain: TerrainId) {
        if self.is_free(cell) {
            let index = self.index(cell);
            self.cells[index] = terrain;
        }
    }

    /// Sets a cell whether or not it is locked, and locks it.
    pub fn fix(&mut self, cell: Cell, terrain: TerrainId) {
        if self.size.rect().contains(cell) {
            let index = self.index(cell);
            (self.cells[index], self.locked[index]) = (terrain, true);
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

    /// A square of hallway's width about a cell, pushed inside where ground may be.
    pub fn pen(&self, at: Cell, width: i32) -> Rect {
        let x = (at.x - width / 2).min(self.inner.max.x - width).max(self.inner.min.x);
        let y = (at.y - width / 2).min(self.inner.max.y - width).max(self.inner.min.y);
        Rect::at(Cell::new(x, y), Size::square(width))
    }

    /// Digs away the slivers left where a hallway grazes something: rock one cell wide, or up to two high,
    /// which is too little for a wall's top and face.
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
        let ground = |x, y| self.cells[self.index(cell + Cell::new(x, y))] != 0;
        self.is_free(cell)
            && !ground(0, 0)
            && (ground(-1, 0) && ground(1, 0)
                || ground(0, -1) && (ground(0, 1) || ground(0, 2))
                || ground(0, 1) && ground(0, -2))
    }

    /// Steps over ground from `start` to each cell, by [`Self::index`].
    pub fn distances(&self, start: Cell) -> Vec<u32> {
        let mut distances = vec![UNREACHED; self.cells.len()];
        if self.is_ground(start) {
            self.flood(start, &mut distances, 0, |steps| steps + 1);
        }
        distances
    }

    /// Marks the unmarked ground that is joined to `start`, and returns it, nearest first.
    pub fn flood(
        &self,
        start: Cell,
        marks: &mut [u32],
        first: u32,
        next_mark: impl Fn(u32) -> u32,
    ) -> Vec<Cell> {
        marks[self.index(start)] = first;
        let (mut cells, mut queue) = (Vec::new(), VecDeque::from([start]));
        while let Some(cell) = queue.pop_front() {
            let mark = next_mark(marks[self.index(cell)]);
            for next in cell.neighbours() {
                if self.is_ground(next) && marks[self.index(next)] == UNREACHED {
                    marks[self.index(next)] = mark;
                    queue.push_back(next);
                }
            }
            cells.push(cell);
        }
        cells
    }

    /// Each cell's piece of ground, by [`Self::index`], and each piece's cells.
    pub fn pieces(&self) -> (Vec<u32>, Vec<Vec<Cell>>) {
        let (mut labels, mut pieces) = (vec![UNREACHED; self.cells.len()], Vec::new());
        for (index, cell) in self.size.rect().cells().enumerate() {
            if self.cells[index] != 0 && labels[index] == UNREACHED {
                pieces.push(self.flood(cell, &mut labels, pieces.len() as u32, |label| label));
            }
        }
        (labels, pieces)
    }

    pub fn to_grid(&self) -> Grid<TerrainId> {
        Grid::from_rows(self.size, &self.cells)
    }
}
