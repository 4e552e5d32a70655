//! The settings of the brush: its tip, its randomness and its mirrors.

use super::shapes;
use crate::grid::{Cell, Lattice, Rect, Size};
use crate::hash;
use crate::tileset::Flips;

/// Salts that keep the brush's two rolls for one cell apart.
const CHOICE_ROLL: u64 = 0;
const DENSITY_ROLL: u64 = 1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Brush {
    /// The side of the tip, in cells.
    pub size: i32,
    pub round: bool,
    /// Each cell gets any one of the stamp's cells, with a chance of `density`.
    pub random: bool,
    pub density: f64,
    /// The seed for `random`. It changes only between gestures, so that the preview shows what will be painted.
    pub seed: u64,
    /// Whether strokes are mirrored left to right, and whether top to bottom.
    pub mirror: [bool; 2],
}

impl Default for Brush {
    fn default() -> Self {
        Self { size: 1, round: false, random: false, density: 1.0, seed: 0, mirror: [false; 2] }
    }
}

impl Brush {
    /// The box round the tip, measured from the pointer's cell.
    pub fn tip(&self) -> Rect {
        let corner = -(self.size - 1) / 2;
        Rect::at(Cell::new(corner, corner), Size::square(self.size))
    }

    /// The steps from the pointer's cell to those that the tip covers. On a hexagonal grid it is a hexagon, which
    /// grows by a ring with each size.
    pub fn tip_on(&self, lattice: Lattice) -> Vec<Cell> {
        if lattice.is_hexagonal() {
            return lattice.within(self.size - 1).collect();
        }
        let is_in_circle = shapes::in_ellipse(self.tip());
        self.tip().cells().filter(|&cell| !self.round || is_in_circle(cell)).collect()
    }

    /// The cells that the tip covers along a path, in reading order.
    pub fn trace(&self, path: impl IntoIterator<Item = Cell>, lattice: Lattice) -> Vec<Cell> {
        let tip = self.tip_on(lattice);
        let mut cells = Vec::new();
        for at in path {
            cells.extend(tip.iter().map(|&steps| lattice.step(at, steps)));
        }
        cells.sort_unstable();
        cells.dedup();
        cells
    }

    /// Whether the cell gets anything.
    pub fn hits(&self, cell: Cell) -> bool {
        !self.random || self.roll(cell, DENSITY_ROLL) < self.density
    }

    /// The one of `choices` that a random brush puts on a cell, if it hits the cell.
    pub(super) fn choose<T: Copy>(&self, choices: &[T], cell: Cell) -> Option<T> {
        if !self.hits(cell) {
            return None;
        }
        let index = (self.roll(cell, CHOICE_ROLL) * choices.len() as f64) as usize;
        choices.get(index).copied()
    }

    /// A number from 0 up to 1.
    fn roll(&self, cell: Cell, salt: u64) -> f64 {
        f64::from(hash::roll(hash::combine(self.seed, salt), cell.x, cell.y)) / 2_f64.powi(32)
    }

    /// The mirror images of a stroke. The stroke itself comes last, so that it ends up on top.
    pub(super) fn reflections(&self) -> Vec<Flips> {
        match self.mirror {
            [false, false] => vec![Flips::NONE],
            [true, false] => vec![Flips::HORIZONTAL, Flips::NONE],
            [false, true] => vec![Flips::VERTICAL, Flips::NONE],
            [true, true] => vec![Flips::HALF_TURN, Flips::VERTICAL, Flips::HORIZONTAL, Flips::NONE],
        }
    }
}
