//! Moves a disc among solid hexagons.

use crate::grid::{Point, Vector};
use crate::project::Collision;

/// Two open hexagons share a side that is 0.58 long, and a larger disc could hardly pass through it.
const LARGEST_RADIUS: f64 = 0.24;
/// A disc moves no further than this between two looks at the walls, so that it cannot pass a corner.
const LONGEST_STRIDE: f64 = 0.1;
const MAX_STRIDES: f64 = 4096.0;
/// From a hexagon's middle to that of a side, and from there to a corner.
const APOTHEM: f64 = 0.5;
const HALF_SIDE: f64 = 0.288_675_134_594_812_9;
/// A disc that rests against a wall does not count as inside it.
const SKIN: f64 = 1e-6;

/// The radius of the disc that stands for a collider.
pub fn radius_of(half: f64) -> f64 {
    half.min(LARGEST_RADIUS)
}

/// Moves a disc, which slides along any wall that it meets. Returns whether it met one.
pub fn slide(collision: &Collision, centre: &mut Point, radius: f64, way: Vector) -> bool {
    let strides = (way.length() / LONGEST_STRIDE).ceil().min(MAX_STRIDES);
    let stride = (way / strides).with_max_length(LONGEST_STRIDE.min(radius));
    let mut has_met_wall = false;
    for _ in 0..strides as u32 {
        let mut next = *centre + stride;
        // Leaving one wall may push the disc into a second.
        for _ in 0..2 {
            let Some(push) = deepest_push(collision, next, radius) else { break };
            next += push;
            has_met_wall = true;
        }
        if !collision.is_solid_at(next) {
            *centre = next;
        }
    }
    has_met_wall
}

/// The way out of the solid hexagon that a disc is deepest in, if it is in any.
fn deepest_push(collision: &Collision, centre: Point, radius: f64) -> Option<Vector> {
    let lattice = collision.lattice();
    let here = lattice.cell_on_ground(centre);
    let walls = lattice.neighbours(here).chain([here]).filter(|&cell| collision.is_solid(cell));
    let pushes = walls.filter_map(|wall| {
        let from_wall = centre - lattice.ground_centre(wall);
        let normals = lattice.sides().iter().map(|&side| lattice.on_ground(side));
        let normal =
            normals.max_by(|first, second| first.dot(from_wall).total_cmp(&second.dot(from_wall)))?;
        push_from_side(from_wall, normal, radius)
    });
    pushes.max_by(|first, second| first.square_length().total_cmp(&second.square_length()))
}

/// `from_wall` is the disc's centre as seen from a hexagon's, and `normal` points out of the side that faces it.
fn push_from_side(from_wall: Vector, normal: Vector, radius: f64) -> Option<Vector> {
    let height = from_wall.dot(normal) - APOTHEM;
    if height <= SKIN {
        return Some(normal * (radius - height));
    }
    let along = Vector::new(-normal.y, normal.x);
    let nearest = normal * APOTHEM + along * from_wall.dot(along).clamp(-HALF_SIDE, HALF_SIDE);
    let gap = from_wall - nearest;
    (gap.length() < radius - SKIN).then(|| gap.with_length(radius) - gap)
}
