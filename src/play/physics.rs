//! Moving a square through solid cells.

use crate::grid::{Cell, Point, Rect, length, minus};
use crate::project::Collision;

/// Keeps a square that rests against a wall from counting as inside it.
const SKIN: f64 = 1e-6;
/// How far something in a wall is moved to get it out, in cells.
const WAY_OUT: i32 = 24;

/// The cells that a span from `centre - half` to `centre + half` covers.
fn covered(centre: f64, half: f64) -> std::ops::RangeInclusive<i32> {
    (centre - half + SKIN).floor() as i32..=(centre + half - SKIN).floor() as i32
}

fn cell_on(axis: usize, along: i32, across: i32) -> Cell {
    if axis == 0 { Cell::new(along, across) } else { Cell::new(across, along) }
}

/// Moves along one axis up to the first solid cell, however far `distance` is, and says whether it met one.
pub fn sweep(collision: &Collision, centre: &mut [f64; 2], half: f64, axis: usize, distance: f64) -> bool {
    let (now, then) = (covered(centre[axis], half), covered(centre[axis] + distance, half));
    let solid = |along: &i32| {
        covered(centre[1 - axis], half).any(|across| collision.is_solid(cell_on(axis, *along, across)))
    };
    let stop = if distance > 0.0 {
        (now.end() + 1..=*then.end()).find(solid).map(|wall| f64::from(wall) - half)
    } else {
        (*then.start()..*now.start()).rfind(solid).map(|wall| f64::from(wall + 1) + half)
    };
    centre[axis] = stop.unwrap_or(centre[axis] + distance);
    stop.is_some()
}

/// How far sideways a square stopped on `axis` is from lining up with a gap straight ahead of its centre.
pub fn gap_ahead(collision: &Collision, centre: [f64; 2], axis: usize, direction: f64) -> Option<f64> {
    let across = centre[1 - axis].floor();
    let ahead = cell_on(axis, (centre[axis] + direction.signum()).floor() as i32, across as i32);
    (!collision.is_solid(ahead)).then_some(across + 0.5 - centre[1 - axis])
}

/// The centre of the nearest open cell, for a square that overlaps a solid one.
pub fn way_out(collision: &Collision, centre: Point, half: f64) -> Option<Point> {
    let is_solid = |y| covered(centre[0], half).any(|x| collision.is_solid(Cell::new(x, y)));
    covered(centre[1], half).any(is_solid).then_some(())?;
    let open = Rect::of(Cell::under(centre)).grown(WAY_OUT).cells().filter(|&cell| !collision.is_solid(cell));
    open.map(Cell::centre).min_by(|a, b| length(minus(*a, centre)).total_cmp(&length(minus(*b, centre))))
}
