//! Moves a square among solid cells. A square is given by its centre on the ground, and by half of its side.
//! Among hexagons, a disc takes its place.

use std::ops::RangeInclusive;

use super::axis::Axis;
use super::hexagons::{radius_of, slide};
use crate::grid::{Cell, Point, Rect};
use crate::project::Collision;

/// This margin keeps a square that rests against a wall from counting as inside it.
const SKIN: f64 = 1e-6;
/// The furthest that a square in a wall is moved to get it out, in cells.
const WAY_OUT_REACH: i32 = 24;

/// The columns or rows that a span from `centre - half` to `centre + half` covers.
fn covered(centre: f64, half: f64) -> RangeInclusive<i32> {
    let first = (centre - half + SKIN).floor() as i32;
    let last = (centre + half - SKIN).floor() as i32;
    first..=last
}

/// Whether a square of the ground is solid.
fn is_solid(collision: &Collision, square: Cell) -> bool {
    collision.is_solid(collision.lattice().step(Cell::ZERO, square))
}

/// Moves a square along one axis, however far, and stops it at the first solid cell. Returns whether it met one.
pub fn sweep(collision: &Collision, centre: &mut Point, half: f64, axis: Axis, distance: f64) -> bool {
    if collision.lattice().is_hexagonal() {
        return slide(collision, centre, radius_of(half), axis.cell(1, 0).vector() * distance);
    }
    let before = covered(centre[axis], half);
    let after = covered(centre[axis] + distance, half);
    let is_wall = |&along: &i32| {
        covered(centre[axis.other()], half).any(|across| is_solid(collision, axis.cell(along, across)))
    };
    let stop = if distance > 0.0 {
        (before.end() + 1..=*after.end()).find(is_wall).map(|wall| f64::from(wall) - half)
    } else {
        (*after.start()..*before.start()).rfind(is_wall).map(|wall| f64::from(wall + 1) + half)
    };
    centre[axis] = stop.unwrap_or(centre[axis] + distance);
    stop.is_some()
}

/// If the cell straight ahead of a square's centre is open, how far sideways the square is from lining up with it.
pub fn gap_ahead(collision: &Collision, centre: Point, axis: Axis, direction: f64) -> Option<f64> {
    let along = (centre[axis] + direction.signum()).floor();
    let across = centre[axis.other()].floor();
    // A disc slides round a hexagon's corner by itself.
    if collision.lattice().is_hexagonal() || is_solid(collision, axis.cell(along as i32, across as i32)) {
        return None;
    }
    Some(across + 0.5 - centre[axis.other()])
}

/// If a square overlaps a solid cell, the centre of the nearest open one.
pub fn way_out(collision: &Collision, centre: Point, half: f64) -> Option<Point> {
    let lattice = collision.lattice();
    let is_in_wall = if lattice.is_hexagonal() {
        collision.is_solid_at(centre)
    } else {
        covered(centre.y, half).any(|y| covered(centre.x, half).any(|x| is_solid(collision, Cell::new(x, y))))
    };
    if !is_in_wall {
        return None;
    }
    let nearby = Rect::of(lattice.cell_on_ground(centre)).grown(WAY_OUT_REACH);
    nearest(
        nearby.cells().filter(|&cell| !collision.is_solid(cell)).map(|cell| lattice.ground_centre(cell)),
        centre,
    )
}

/// Of points that are equally near, this returns the first.
pub fn nearest(points: impl IntoIterator<Item = Point>, to: Point) -> Option<Point> {
    points.into_iter().min_by(|first, second| first.distance_to(to).total_cmp(&second.distance_to(to)))
}
