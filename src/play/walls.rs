//! Moves any body but the side view's player, among cells and whatever else its level has in the way.

use super::axis::Axis;
use super::physics::{gap_ahead, sweep, way_out};
use crate::grid::{Point, Vector};
use crate::motion::{FASTEST, HIGHEST_STEP, STEEPEST, Stage, Surroundings, nearest_free_place};
use crate::project::Collision;
use crate::tileset::Surface;

/// A walker slides along a slanting shape if a step aside lets them go on by this part of a step.
const SLIDE_AHEAD: f64 = 0.5;
/// Half of the square round the centre that counts as on a deadly shape.
const FOOTPRINT: Vector = Vector::new(0.1, 0.1);

#[derive(Clone, Copy)]
pub enum Shapes<'a> {
    None,
    /// The stage has only what does not fill cells.
    FromAbove(&'a Stage),
    /// The stage has everything.
    FromSide(&'a Stage),
}

#[derive(Clone, Copy)]
pub struct Walls<'a> {
    pub collision: &'a Collision,
    pub shapes: Shapes<'a>,
}

impl Walls<'_> {
    /// Moves a square along one axis. Returns whether something stopped it.
    pub fn sweep(self, centre: &mut Point, half: f64, axis: Axis, distance: f64) -> bool {
        match self.shapes {
            Shapes::None => sweep(self.collision, centre, half, axis, distance),
            Shapes::FromAbove(stage) => {
                let from = *centre;
                let has_met_cell = sweep(self.collision, centre, half, axis, distance);
                let way = *centre - from;
                let free = Surroundings::of(stage, from, Vector::splat(half), way.abs()).free_part(from, way);
                if free < 1.0 {
                    *centre = from + way * free;
                }
                has_met_cell || free < 1.0
            }
            Shapes::FromSide(stage) => {
                let distance = distance.clamp(-FASTEST, FASTEST);
                let reach = Vector::new(distance.abs(), HIGHEST_STEP + STEEPEST * distance.abs());
                let near = Surroundings::of(stage, *centre, Vector::splat(half), reach);
                match axis {
                    Axis::X => near.move_across(centre, distance, true),
                    Axis::Y => near.move_down(centre, distance, false),
                }
            }
        }
    }

    /// How far sideways a walker who is stopped on one axis has to go to get past.
    pub fn way_round(self, centre: Point, half: f64, axis: Axis, step: f64) -> Option<f64> {
        if let Shapes::FromAbove(stage) = self.shapes {
            let near = Surroundings::of(stage, centre, Vector::splat(half), Vector::splat(step.abs()));
            let after = |aside: f64| {
                let mut place = centre;
                place[axis] += step * SLIDE_AHEAD;
                place[axis.other()] += aside;
                place
            };
            if near.is_blocked(after(0.0)) {
                return [step, -step].into_iter().find(|&aside| !near.is_blocked(after(aside)));
            }
        }
        gap_ahead(self.collision, centre, axis, step)
    }

    /// Seen from above, a player dies when their centre is on something deadly.
    pub fn is_deadly_from_above(self, centre: Point) -> bool {
        let is_on_shape = match self.shapes {
            Shapes::FromAbove(stage) => {
                Surroundings::of(stage, centre, FOOTPRINT, Vector::zero()).is_deadly(centre)
            }
            Shapes::None | Shapes::FromSide(_) => false,
        };
        is_on_shape
            || self.collision.surface(self.collision.lattice().cell_on_ground(centre)) == Surface::Deadly
    }

    /// If a box is in a wall, the nearest place where it is not.
    pub fn way_out(self, centre: Point, half: Vector) -> Option<Point> {
        match self.shapes {
            Shapes::FromSide(stage) => nearest_free_place(stage, centre, half).filter(|&free| free != centre),
            Shapes::None | Shapes::FromAbove(_) => way_out(self.collision, centre, half.x),
        }
    }

    /// In side view, whether a square that stands at `centre` has room and ground this far to one side.
    pub fn can_walk(self, centre: Point, half: f64, aside: f64, is_in_air: bool) -> Option<bool> {
        let Shapes::FromSide(stage) = self.shapes else { return None };
        let mut ahead = centre;
        if self.sweep(&mut ahead, half, Axis::X, aside) {
            return Some(false);
        }
        // Only the leading edge of the square feels for the ground.
        let depth = HIGHEST_STEP + 2.0 * STEEPEST * half;
        let foot = Point::new(ahead.x + half.copysign(aside), ahead.y - aside.abs() * STEEPEST);
        let near =
            Surroundings::of(stage, foot, Vector::new(aside.abs() / 2.0, half), Vector::new(0.0, depth));
        let is_over_spikes = near.is_deadly(foot + Vector::new(0.0, HIGHEST_STEP));
        Some(is_in_air || (near.floor_within(foot, depth, false).is_some() && !is_over_spikes))
    }
}
