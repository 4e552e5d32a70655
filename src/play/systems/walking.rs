//! The player's movement, seen from above and from the side.

use std::f64::consts::FRAC_1_SQRT_2;

use hecs::World;

use super::entities::pawn;
use super::first_edition::jump_or_climb;
use crate::grid::{Cell, Vector};
use crate::play::axis::Axis;
use crate::play::components::{Collider, PlayerState, Position, Velocity, Walker};
use crate::play::resources::Resources;

pub const SWING_TICKS: u32 = 14;
const FOOTSTEP_TICKS: u32 = 18;

/// Turns the keys into the pawn's velocity, facing and swing.
pub fn steer(world: &mut World, resources: &mut Resources) {
    let starts_swing = resources.keys.space && !resources.last_keys.space;
    if starts_swing {
        resources.sound_at_player("swing");
    }
    let Some(pawn) = pawn(world) else { return };
    let mut query = world.query_one::<(&mut Walker, &mut Velocity, &mut Collider)>(pawn);
    let Ok((walker, Velocity(velocity), collider)) = query.get() else { return };
    walker.swing_left = if starts_swing { SWING_TICKS } else { walker.swing_left.saturating_sub(1) };

    let direction = resources.keys.direction();
    let is_stepping = if resources.side_view && !resources.no_clip {
        if !resources.is_platformer() {
            velocity.x = direction.x * walker.abilities.speed;
            jump_or_climb(world, resources, walker, velocity, collider);
        }
        walker.facing = facing_from_side(walker, direction);
        direction.x != 0.0 && collider.footing > 0
    } else {
        let is_diagonal = direction.x != 0.0 && direction.y != 0.0;
        let speed = if is_diagonal { walker.abilities.speed * FRAC_1_SQRT_2 } else { walker.abilities.speed };
        *velocity = resources.collision.lattice().ground_direction(direction) * speed;
        walker.facing = facing_from_above(walker, direction);
        direction != Vector::zero()
    };
    if is_stepping {
        sound_footsteps(world, resources);
    }
}

fn facing_from_above(walker: &Walker, direction: Vector) -> Cell {
    if direction.x != 0.0 {
        Cell::new(direction.x as i32, 0)
    } else if direction.y != 0.0 {
        Cell::new(0, direction.y as i32)
    } else {
        walker.facing
    }
}

/// Only a climber faces up or down.
fn facing_from_side(walker: &Walker, direction: Vector) -> Cell {
    if walker.is_climbing || direction.x != 0.0 {
        facing_from_above(walker, direction)
    } else if walker.facing.x == 0 {
        Cell::new(1, 0)
    } else {
        walker.facing
    }
}

fn sound_footsteps(world: &World, resources: &mut Resources) {
    for state in &mut world.query::<&mut PlayerState>() {
        state.ticks_walked += 1;
        if state.ticks_walked.is_multiple_of(FOOTSTEP_TICKS) {
            resources.sound_at_player("step");
        }
    }
}

/// Eases a walker who has caught a corner into the opening, so that a gap of one cell needs no exact aim.
pub fn slip_into_gaps(world: &mut World, resources: &mut Resources) {
    if resources.is_platformer() {
        return;
    }
    for (position, Velocity(velocity), collider, walker) in
        world.query_mut::<(&mut Position, &Velocity, &Collider, &Walker)>()
    {
        for axis in Axis::BOTH {
            let walks_straight_at_wall = collider.blocked[axis] && velocity[axis.other()] == 0.0;
            let may_slip = !resources.side_view || (axis == Axis::Y && walker.is_climbing);
            if walks_straight_at_wall
                && may_slip
                && let Some(gap) =
                    resources.walls().way_round(position.now, collider.half, axis, velocity[axis])
            {
                let step = gap.clamp(-walker.abilities.speed.abs(), walker.abilities.speed.abs());
                resources.walls().sweep(&mut position.now, collider.half, axis.other(), step);
                resources.player = position.now;
            }
        }
    }
}
