//! The noise gate, which is open in smooth random patches.

use std::ops::Range;

use crate::error::{Result, ensure};
use crate::grid::Cell;
use crate::hash;
use crate::rules::limits::MAX_PERIOD;

/// A random height has 24 bits, which an `f32` holds exactly.
const HEIGHTS: f32 = 16_777_216.0;

/// Smooth value noise. Rules with the same seed and scale see the same field.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Noise {
    /// The cells between two random heights.
    pub scale: i32,
    pub seed: u32,
    /// The gate is open where the field is at least this high. From 0 to 1.
    pub above: f64,
}

impl Noise {
    pub(super) fn field(self, level_seed: u64) -> NoiseField {
        NoiseField {
            scale: self.scale,
            key: hash::combine(level_seed, self.seed.into()),
            span: Span::default(),
        }
    }

    pub(super) fn validate(self) -> Result<()> {
        ensure!((1..=MAX_PERIOD).contains(&self.scale), "noise scale must be from 1 to {MAX_PERIOD}");
        ensure!((0.0..=1.0).contains(&self.above), "the noise threshold must be from 0 to 1");
        Ok(())
    }
}

/// The cells of one row between two columns of random heights.
#[derive(Default)]
struct Span {
    y: i32,
    /// It is empty until a cell has been asked for.
    xs: Range<i32>,
    /// The column and the row of the random height at its top left.
    corner: Cell,
    /// How far `y` is towards the next row of random heights, smoothed.
    down: f32,
    left_height: f32,
    right_height: f32,
}

pub struct NoiseField {
    scale: i32,
    key: u64,
    /// Cells are read in reading order, so the next one is mostly in the same span as the last, or in the one after it.
    span: Span,
}

impl NoiseField {
    /// From 0 to 1.
    #[inline]
    pub fn height(&mut self, cell: Cell) -> f32 {
        if cell.y != self.span.y || !self.span.xs.contains(&cell.x) {
            self.move_to(cell);
        }
        blend(self.span.left_height, self.span.right_height, self.smoothed(cell.x - self.span.xs.start))
    }

    fn move_to(&mut self, cell: Cell) {
        let is_in_row = cell.y == self.span.y && !self.span.xs.is_empty();
        if !is_in_row {
            self.span.y = cell.y;
            self.span.corner.y = cell.y.div_euclid(self.scale);
            self.span.down = self.smoothed(cell.y.rem_euclid(self.scale));
        }
        let column = cell.x.div_euclid(self.scale);
        let is_next = is_in_row && column == self.span.corner.x + 1;
        self.span.left_height = if is_next { self.span.right_height } else { self.height_in_column(column) };
        self.span.right_height = self.height_in_column(column + 1);
        self.span.corner.x = column;
        self.span.xs = column * self.scale..(column + 1) * self.scale;
    }

    #[inline]
    fn height_in_column(&self, column: i32) -> f32 {
        let random_height = |row| (hash::roll(self.key, column, row) >> 8) as f32 / HEIGHTS;
        blend(random_height(self.span.corner.y), random_height(self.span.corner.y + 1), self.span.down)
    }

    /// A smoothstep. It uses only IEEE arithmetic, which is the same on every platform.
    #[inline]
    fn smoothed(&self, cells_along: i32) -> f32 {
        let along = cells_along as f32 / self.scale as f32;
        along * along * (3.0 - 2.0 * along)
    }
}

#[inline]
fn blend(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}
