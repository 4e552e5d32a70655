//! The cells that a walk from above keeps off, although they are ground.

use std::collections::HashSet;

use super::contact::Surroundings;
use super::stage::Stage;
use crate::grid::{Cell, Vector};
use crate::project::Collision;
use crate::tileset::Surface;

/// A shape that comes this near to a cell's centre obstructs it. A fence along its side does too.
const CLEARANCE: f64 = 0.45;

/// The cells that are deadly, or that a collision shape lies on.
pub fn obstructed_cells(collision: &Collision) -> HashSet<Cell> {
    let mut cells = HashSet::new();
    let ground = || collision.area().cells().filter(|&cell| collision.is_ground(cell));
    if collision.may_have_deadly_cells() {
        cells.extend(ground().filter(|&cell| collision.surface(cell) == Surface::Deadly));
    }
    if collision.may_have_obstacles() {
        let stage = Stage::from_above(collision);
        cells.extend(ground().filter(|&cell| {
            let centre = collision.lattice().ground_centre(cell);
            let near = Surroundings::of(&stage, centre, Vector::splat(CLEARANCE), Vector::zero());
            near.is_blocked(centre) || near.is_deadly(centre)
        }));
    }
    cells
}
