//! Lines of sight on the grid.

use crate::grid::{Cell, Point};
use crate::project::Collision;

/// Whether `to` is within range, with no solid cell between. The cells of the two ends may be solid.
pub fn sees(collision: &Collision, from: Point, to: Point, range: f64) -> bool {
    let first = Cell::under(from);
    let last = Cell::under(to);
    let is_clear = |cell| cell == first || cell == last || !collision.is_solid(cell);
    from.distance_to(to) <= range && first.line_to(last).all(is_clear)
}
