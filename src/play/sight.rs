//! Lines of sight on the grid.

use crate::grid::Point;
use crate::project::Collision;

/// Whether `to` is within range, with no solid cell between. The cells of the two ends may be solid.
pub fn sees(collision: &Collision, from: Point, to: Point, range: f64) -> bool {
    let lattice = collision.lattice();
    let first = lattice.cell_on_ground(from);
    let last = lattice.cell_on_ground(to);
    let is_clear = |cell| cell == first || cell == last || !collision.is_solid(cell);
    from.distance_to(to) <= range && lattice.line(first, last).all(is_clear)
}
