//! The flat grid that generators carve.

use std::collections::VecDeque;

use crate::grid::{Cell, Grid, Rect, Size};
use crate::project::HALLWAY;
use crate::rules::TerrainId;

/// Ground stays this far from every edge, which leaves room for walls and cliffs.
pub const MARGIN: i32 = 3;
pub const UNREACHED: u32 = u32::MAX;

#[derive(Clone, Debug)]
pub struct Canvas {
    size: Size,
    cells: Vec<TerrainId>,
}

impl Canvas {
    pub fn new(size: Size) -> Self {
        Self { size, cells: vec![0; size.area()] }
    }

    /// Where ground may be.
    pub fn inner(&self) -> Rect {
        self.size.rect().grown(-MARGIN)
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

    pub fn set(&mut self, cell: Cell, terrain: TerrainId) {
        if self.inner().contains(cell) {
            let index = self.index(cell);
            self.cells[index] = terrain;
        }
    }

    pub fn fill(&mut self, area: Rect, terrain: TerrainId) {
        area.cells().for_each(|cell| self.set(cell, terrain));
    }

    /// Turns the rock in `area` to hallway, and leaves ground as it is.
    pub fn dig(&mut self, area: Rect) {
        for cell in area.cells() {
            if !self.is_ground(cell) {
                self.set(cell, HALLWAY);
            }
        }
    }

    /// Digs away the slivers left where a hallway grazes something: rock one cell wide, or up to two high,
    /// which is too little for a wall's top and face.
    pub fn dig_slivers(&mut self) {
        let mut suspects: Vec<_> = self.inner().cells().filter(|&cell| self.is_sliver(cell)).collect();
        while let Some(cell) = suspects.pop() {
            if self.inner().contains(cell) && self.is_sliver(cell) {
                self.set(cell, HALLWAY);
                suspects.extend(cell.neighbours());
                suspects.extend([cell + Cell::new(0, -2), cell + Cell::new(0, 2)]);
            }
        }
    }

    fn is_sliver(&self, cell: Cell) -> bool {
        let ground = |x, y| self.cells[self.index(cell + Cell::new(x, y))] != 0;
        !ground(0, 0)
            && (ground(-1, 0) && ground(1, 0)
                || ground(0, -1) && (ground(0, 1) || ground(0, 2))
                || ground(0, 1) && ground(0, -2))
    }

    /// Steps over ground from `start` to each cell, by [`Self::index`].
    pub fn distances(&self, start: Cell) -> Vec<u32> {
        let mut distances = vec![UNREACHED; self.cells.len()];
        distances[self.index(start)] = 0;
        let mut queue = VecDeque::from([start]);
        while let Some(cell) = queue.pop_front() {
            let steps = distances[self.index(cell)] + 1;
            for next in cell.neighbours() {
                if self.is_ground(next) && distances[self.index(next)] == UNREACHED {
                    distances[self.index(next)] = steps;
                    queue.push_back(next);
                }
            }
        }
        distances
    }

    pub fn to_grid(&self) -> Grid<TerrainId> {
        Grid::from_rows(self.size, &self.cells)
    }
}
