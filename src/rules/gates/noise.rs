//! The noise gate, which is open in smooth random patches.

use std::ops::Range;

use wide::f32x4;

use crate::error::{Result, ensure};
use crate::grid::Cell;
use crate::hash;
use crate::rules::limits::MAX_PERIOD;

/// A random height has 24 bits, which an `f32` holds exactly.
const HEIGHTS: f32 = 16_777_216.0;
const ROW_LENGTH: usize = u128::BITS as usize;
/// The cells that are worked out at once.
const LANES: usize = 4;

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
        let nearest = self.above as f32;
        NoiseField {
            scale: self.scale,
            key: hash::combine(level_seed, self.seed.into()),
            least_open_height: if f64::from(nearest) < self.above { nearest.next_up() } else { nearest },
            band: None,
            ready: 0..0,
            corners: [[0.0; ROW_LENGTH]; 4],
            across: [0.0; ROW_LENGTH],
        }
    }

    pub(super) fn validate(self) -> Result<()> {
        ensure!((1..=MAX_PERIOD).contains(&self.scale), "noise scale must be from 1 to {MAX_PERIOD}");
        ensure!((0.0..=1.0).contains(&self.above), "the noise threshold must be from 0 to 1");
        Ok(())
    }
}

/// The field along rows that all start at one column. A band is the rows between two rows of random heights.
pub struct NoiseField {
    scale: i32,
    key: u64,
    least_open_height: f32,
    /// The band of the last row that was asked for.
    band: Option<i32>,
    /// The cells of a row for which `corners` is right in that band.
    ready: Range<usize>,
    /// For each cell, the random heights at its top left, bottom left, top right and bottom right.
    corners: [[f32; ROW_LENGTH]; 4],
    /// For each cell, how far it is from the left ones to the right ones, smoothed.
    across: [f32; ROW_LENGTH],
}

impl NoiseField {
    /// A bit for each cell from `first` rightwards at which the gate is open. Only the bits of `asked` are sure to be right.
    #[inline]
    pub fn high_cells(&mut self, first: Cell, asked: u128) -> u128 {
        let groups = asked.trailing_zeros() as usize / LANES..asked.ilog2() as usize / LANES + 1;
        self.prepare(first, groups.start * LANES..groups.end * LANES);
        let down = f32x4::splat(self.smoothed(first.y.rem_euclid(self.scale)));
        let least = f32x4::splat(self.least_open_height);
        let mut high = 0;
        for group in groups.rev() {
            let lanes = |values: &[f32; ROW_LENGTH]| f32x4::from_array(values.as_chunks().0[group]);
            let [top_left, bottom_left, top_right, bottom_right] = &self.corners;
            let left = blend(lanes(top_left), lanes(bottom_left), down);
            let right = blend(lanes(top_right), lanes(bottom_right), down);
            high = high << LANES
                | u128::from(blend(left, right, lanes(&self.across)).simd_ge(least).to_bitmask());
        }
        high << (asked.trailing_zeros() as usize / LANES * LANES)
    }

    fn prepare(&mut self, first: Cell, cells: Range<usize>) {
        let band = first.y.div_euclid(self.scale);
        if self.band.is_none() {
            self.fill_across(first.x);
        }
        if self.band != Some(band) {
            self.band = Some(band);
            self.ready = cells.start..cells.start;
        }
        self.fill(first.x, band, cells.start..self.ready.start);
        self.fill(first.x, band, self.ready.end..cells.end);
        self.ready = self.ready.start.min(cells.start)..self.ready.end.max(cells.end);
    }

    fn fill_across(&mut self, first_x: i32) {
        let period = self.scale as usize;
        for index in 0..ROW_LENGTH {
            self.across[index] = match index.checked_sub(period) {
                Some(earlier) => self.across[earlier],
                None => self.smoothed((first_x + index as i32).rem_euclid(self.scale)),
            };
        }
    }

    fn fill(&mut self, first_x: i32, band: i32, cells: Range<usize>) {
        if cells.is_empty() {
            return;
        }
        let key = self.key;
        let heights_in =
            |column| [band, band + 1].map(|row| (hash::roll(key, column, row) >> 8) as f32 / HEIGHTS);
        let x = first_x + cells.start as i32;
        let mut column = x.div_euclid(self.scale);
        let mut left = heights_in(column);
        let mut start = cells.start;
        let mut end = start + (self.scale - x.rem_euclid(self.scale)) as usize;
        while start < cells.end {
            column += 1;
            let right = heights_in(column);
            for index in start..end.min(cells.end) {
                for (corner, &height) in self.corners.iter_mut().zip([left, right].as_flattened()) {
                    corner[index] = height;
                }
            }
            left = right;
            start = end;
            end += self.scale as usize;
        }
    }

    /// A smoothstep. It uses only IEEE arithmetic, which is the same on every platform.
    #[inline]
    fn smoothed(&self, cells_along: i32) -> f32 {
        let along = cells_along as f32 / self.scale as f32;
        along * along * (3.0 - 2.0 * along)
    }
}

#[inline]
fn blend(from: f32x4, to: f32x4, share: f32x4) -> f32x4 {
    from + (to - from) * share
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The definition, one cell at a time.
    fn height(key: u64, scale: i32, cell: Cell) -> f32 {
        let blend = |from: f32, to: f32, place: i32| {
            let along = place.rem_euclid(scale) as f32 / scale as f32;
            from + (to - from) * (along * along * (3.0 - 2.0 * along))
        };
        let random = |column, row| (hash::roll(key, column, row) >> 8) as f32 / HEIGHTS;
        let [column, row] = [cell.x, cell.y].map(|place| place.div_euclid(scale));
        let in_column = |column| blend(random(column, row), random(column, row + 1), cell.y);
        blend(in_column(column), in_column(column + 1), cell.x)
    }

    #[test]
    fn a_row_is_open_just_where_the_height_is_enough() {
        for scale in [1, 5, 200] {
            let cell_of_threshold = Cell::new(-30, -9);
            let key = hash::combine(7, 1);
            let above = height(key, scale, cell_of_threshold).into();
            let mut field = Noise { scale, seed: 1, above }.field(7);
            for y in -9..40 {
                let asked = u128::MAX >> (hash::roll(1, 0, y) % 128) << (hash::roll(1, 1, y) % 64) | 1 << 2;
                let high = field.high_cells(Cell::new(-32, y), asked);
                for bit in (0..128).filter(|bit| asked >> bit & 1 == 1) {
                    let is_high = f64::from(height(key, scale, Cell::new(bit - 32, y))) >= above;
                    assert_eq!(high >> bit & 1 == 1, is_high, "scale {scale}, row {y}, bit {bit}");
                }
            }
        }
    }
}
