//! LDtk projects: read from 0.9.3 on, and written as 1.5.3.

mod export;
mod import;
mod kept;
mod schema;

pub use export::write;
pub use import::import;
pub use kept::backdrop;

use crate::grid::{Cell, Point};

/// In a pattern: any value but the empty one.
const ANYTHING: i32 = 1_000_001;
/// In a pattern, value group k is this times k + 1.
const GROUP_STEP: i32 = 1000;
/// The value group that says where one can walk, in a project that Warren wrote.
const WALKABLE: &str = "walkable";
/// The field of a tile that holds its custom data.
const TILE_DATA: &str = "data";

/// Where each tile of a stamp goes, in pixels, given its column and row on the sheet.
fn stamp_shifts(places: &[Cell], pivot: Point, tile_pivot: Point, grid: i32) -> Vec<Cell> {
    let shift = |place: &Cell, axis: usize| {
        let all = || places.iter().map(|it| it.point()[axis]);
        let (first, last) = (all().fold(f64::MAX, f64::min), all().fold(0.0, f64::max));
        ((place.point()[axis] - first - pivot[axis] * (last - first) + tile_pivot[axis]) * f64::from(grid))
            as i32
    };
    places.iter().map(|place| Cell::new(shift(place, 0), shift(place, 1))).collect()
}

/// LDtk counts a column that is cut short.
fn columns_of(pixels: i32, padding: i32, grid: i32, spacing: i32) -> i32 {
    ((f64::from(pixels) - 2.0 * f64::from(padding)) / f64::from(grid + spacing)).ceil().max(1.0) as i32
}

/// A patch of Warren's noise is about half as wide as a period of LDtk's.
fn noise_scale(perlin_scale: f64) -> i32 {
    ((0.5 / perlin_scale).round() as i32).clamp(1, crate::rules::MAX_PERIOD)
}
