//! When the player touches an entity.

use crate::grid::{Point, Shape, Vector};
use crate::project::Entity;

// How near the player must come to an entity, in cells.
pub const PICK_UP_MARGIN: f64 = 0.2;
pub const EXIT_MARGIN: f64 = 0.05;
/// How far the player must step away from the exit that they arrived on, before it works.
pub const EXIT_CLEARANCE: f64 = 0.5;
/// Half the side of a player of one cell, who touches with their centre alone.
pub const USUAL_HALF: f64 = 0.4;

/// Whether `point` is within `margin` of an entity whose centre has moved to `centre`.
pub fn touches(entity: &Entity, centre: Point, point: Point, margin: f64) -> bool {
    let offset = point - centre;
    let size = entity.size;
    let touches_box =
        offset.x.abs() < size.width / 2.0 + margin && offset.y.abs() < size.height / 2.0 + margin;
    if !touches_box || entity.shape == Shape::Box {
        return touches_box;
    }
    let moved_by = centre - entity.centre();
    entity.outline().touches(point - moved_by, margin)
}

/// The point with which a body touches what lies at `target`. A tall one reaches things at its feet too.
pub fn touching_point(body: Point, half: Vector, target: Point) -> Point {
    let spare = (half - Vector::splat(USUAL_HALF)).max(Vector::zero());
    target.clamp(body - spare, body + spare)
}
