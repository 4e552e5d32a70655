//! The noise gate, which is open in smooth random patches.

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
        NoiseField { scale: self.scale, key: hash::combine(level_seed, self.seed.into()), last_span: None }
    }

    pub(super) fn validate(self) -> Result<()> {
        ensure!((1..=MAX_PERIOD).contains(&self.scale), "noise scale must be from 1 to {MAX_PERIOD}");
        ensure!((0.0..=1.0).contains(&self.above), "the noise threshold must be from 0 to 1");
        Ok(())
    }
}

/// The cells of one row between two columns of random heights.
#[derive(Clone, Copy)]
struct Span {
    first: Cell,
    left_height: f32,
    right_height: f32,
}

pub struct NoiseField {
    scale: i32,
    key: u64,
    /// Cells are read in reading order, so the next one is mostly in the same span as the last.
    last_span: Option<Span>,
}

impl NoiseField {
    /// From 0 to 1.
    #[inline]
    pub fn height(&mut self, cell: Cell) -> f32 {
        let span = match self.last_span {
            Some(span) if self.is_in(span, cell) => span,
            _ => self.span_of(cell),
        };
        self.last_span = Some(span);
        self.blend(span.left_height, span.right_height, cell.x - span.first.x)
    }

    #[inline]
    fn is_in(&self, Span { first, .. }: Span, cell: Cell) -> bool {
        first.y == cell.y && (first.x..first.x + self.scale).contains(&cell.x)
    }

    #[inline]
    fn span_of(&self, cell: Cell) -> Span {
        let column = cell.x.div_euclid(self.scale);
        Span {
            first: Cell::new(column * self.scale, cell.y),
            left_height: self.height_in_column(column, cell.y),
            right_height: self.height_in_column(column + 1, cell.y),
        }
    }

    #[inline]
    fn height_in_column(&self, column: i32, y: i32) -> f32 {
        let random_height = |row| (hash::roll(self.key, column, row) >> 8) as f32 / HEIGHTS;
        let row = y.div_euclid(self.scale);
        self.blend(random_height(row), random_height(row + 1), y.rem_euclid(self.scale))
    }

    /// A smoothstep. It uses only IEEE arithmetic, which is the same on every platform.
    #[inline]
    fn blend(&self, from: f32, to: f32, cells_along: i32) -> f32 {
        let along = cells_along as f32 / self.scale as f32;
        from + (to - from) * (along * along * (3.0 - 2.0 * along))
    }
}
