//! Falling, moving and bouncing.

use hecs::{Entity, World};

use super::entities::pawn;
use crate::grid::{Lattice, Point, Rect, Vector};
use crate::play::axis::{Axis, AxisFlags};
use crate::play::components::{Ball, Collider, Position, Velocity, Walker};
use crate::play::resources::Resources;

/// In cells a tick, each tick.
pub const GRAVITY: f64 = 0.012;
const FASTEST_FALL: f64 = 0.45;
/// How long after walking off an edge the player can still jump.
const LATE_JUMP_TICKS: u32 = 6;
/// A floor or a ceiling leaves this much vertical speed. The direction lets a climber still slip into a gap.
const RESTING_SPEED: f64 = 1e-9;
const NO_CLIP_SPEEDUP: f64 = 2.0;

pub fn fall(world: &mut World, resources: &mut Resources) {
    if !resources.side_view {
        return;
    }
    let bodies = world.query_mut::<(&mut Velocity, Option<&Walker>)>().with::<&Collider>().without::<&Ball>();
    for (Velocity(velocity), walker) in bodies {
        let is_weightless =
            walker.is_some_and(|walker| walker.is_climbing || resources.no_clip || resources.is_platformer());
        if !is_weightless {
            velocity.y = (velocity.y + GRAVITY).min(FASTEST_FALL);
        }
    }
}

/// Moves each body one axis at a time, which is what makes it slide along a wall.
pub fn travel(world: &mut World, resources: &mut Resources) {
    let pawn = pawn(world);
    for (entity, position, Velocity(velocity), collider, ball) in
        world.query_mut::<(Entity, &mut Position, &mut Velocity, &mut Collider, Option<&Ball>)>()
    {
        let is_player = Some(entity) == pawn;
        if is_player && resources.is_platformer() && !resources.no_clip {
            continue;
        }
        position.before = position.now;
        if is_player && resources.no_clip {
            position.now = fly(position.now, *velocity, resources.area, resources.collision.lattice());
            collider.blocked = AxisFlags::default();
        } else {
            for axis in Axis::BOTH {
                collider.blocked[axis] =
                    resources.walls().sweep(&mut position.now, collider.half, axis, velocity[axis]);
            }
        }
        collider.footing = collider.footing.saturating_sub(1);
        if resources.side_view && collider.blocked.y && ball.is_none() {
            let has_landed = velocity.y > 0.0;
            collider.footing = if has_landed { LATE_JUMP_TICKS } else { 0 };
            velocity.y = velocity.y.signum() * RESTING_SPEED;
        }
        if is_player {
            resources.player = position.now;
        }
    }
}

/// Moves through walls, but no further than the centres of the level's outermost cells.
fn fly(from: Point, velocity: Vector, level: Rect, lattice: Lattice) -> Point {
    let to = from + velocity * NO_CLIP_SPEEDUP;
    if lattice.stagger().is_some() {
        return if level.contains(lattice.cell_on_ground(to)) { to } else { from };
    }
    let end = level.max.point();
    Point::new(to.x.clamp(0.5, end.x - 0.5), to.y.clamp(0.5, end.y - 0.5))
}

pub fn bounce(world: &mut World, resources: &mut Resources) {
    let mut bounces = Vec::new();
    for (position, Velocity(velocity), collider) in
        world.query_mut::<(&Position, &mut Velocity, &Collider)>().with::<&Ball>()
    {
        for axis in Axis::BOTH {
            if collider.blocked[axis] {
                velocity[axis] = -velocity[axis];
                bounces.push(position.now);
            }
        }
    }
    resources.sound_at_nearest("bounce", bounces);
}
