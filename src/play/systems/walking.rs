//! The player's movement, seen from above and from the side.

use std::f64::consts::FRAC_1_SQRT_2;

use hecs::World;

use super::entities::pawn;
use super::moving::GRAVITY;
use crate::grid::{Cell, Point, Vector};
use crate::play::axis::Axis;
use crate::play::components::{Blueprint, Collider, Ladder, PlayerState, Position, Velocity, Walker};
use crate::play::physics::{gap_ahead, sweep};
use crate::play::resources::Resources;

pub const SWING_TICKS: u32 = 14;
const FOOTSTEP_TICKS: u32 = 18;
/// The speed of climbing, as a fraction of the speed of walking.
const CLIMBING: f64 = 0.75;
/// How far past the player's feet a ladder is felt for, in cells.
const PROBE: f64 = 0.01;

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
        velocity.x = direction.x * walker.speed;
        jump_or_climb(world, resources, walker, velocity, collider);
        walker.facing = facing_from_side(walker, direction);
        direction.x != 0.0 && collider.footing > 0
    } else {
        let is_diagonal = direction.x != 0.0 && direction.y != 0.0;
        let speed = if is_diagonal { walker.speed * FRAC_1_SQRT_2 } else { walker.speed };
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

/// A ladder is a terrain or an entity.
fn is_ladder(world: &World, resources: &Resources, at: Point) -> bool {
    if resources.collision.surface(Cell::under(at)) == crate::tileset::Surface::Ladder {
        return true;
    }
    let mut ladders = world.query::<(&Blueprint, &Position)>().with::<&Ladder>();
    ladders.iter().any(|(ladder, position)| ladder.touches(position.now, at, 1e-9))
}

/// The Up key jumps, or on a ladder climbs. The top of a ladder can be stood on.
fn jump_or_climb(
    world: &World,
    resources: &mut Resources,
    walker: &mut Walker,
    velocity: &mut Vector,
    collider: &mut Collider,
) {
    let centre = resources.player;
    let feet = centre.y + collider.half;
    let top_of_row = (feet + PROBE).floor();
    let is_ladder_at = |y| is_ladder(world, resources, Point::new(centre.x, y));
    let holds_ladder = is_ladder_at(centre.y);
    let is_above_ladder = !holds_ladder && is_ladder_at(centre.y + (collider.half + PROBE));
    let touches_ladder = holds_ladder || is_above_ladder;
    let stands_on_ladder = is_above_ladder && !is_ladder_at(top_of_row - PROBE);

    let can_jump = stands_on_ladder || (collider.footing > 0 && !touches_ladder);
    let presses_up = resources.keys.up && !resources.last_keys.up;
    if can_jump && presses_up {
        velocity.y = -(2.0 * GRAVITY * walker.jump).sqrt();
        collider.footing = 0;
        walker.is_climbing = false;
        resources.sound_at_player("jump");
        return;
    }

    let vertical_input = resources.keys.direction().y;
    let lands_on_ladder = is_above_ladder && velocity.y >= 0.0;
    let grabs_ladder = holds_ladder && vertical_input != 0.0;
    let stays_on_ladder = walker.is_climbing && touches_ladder;
    walker.is_climbing = lands_on_ladder || grabs_ladder || stays_on_ladder;
    if walker.is_climbing {
        velocity.y = if stands_on_ladder && vertical_input <= 0.0 {
            // The feet settle on the ladder's top.
            (top_of_row - feet).max(-walker.speed.abs())
        } else {
            vertical_input * walker.speed * CLIMBING
        };
    }
}

/// Eases a walker who has caught a corner into the opening, so that a gap of one cell needs no exact aim.
pub fn slip_into_gaps(world: &mut World, resources: &mut Resources) {
    for (position, Velocity(velocity), collider, walker) in
        world.query_mut::<(&mut Position, &Velocity, &Collider, &Walker)>()
    {
        for axis in Axis::BOTH {
            let walks_straight_at_wall = collider.blocked[axis] && velocity[axis.other()] == 0.0;
            let may_slip = !resources.side_view || (axis == Axis::Y && walker.is_climbing);
            if walks_straight_at_wall
                && may_slip
                && let Some(gap) = gap_ahead(&resources.collision, position.now, axis, velocity[axis])
            {
                let step = gap.clamp(-walker.speed.abs(), walker.speed.abs());
                sweep(&resources.collision, &mut position.now, collider.half, axis.other(), step);
                resources.player = position.now;
            }
        }
    }
}
