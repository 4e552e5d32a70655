//! Falling, moving and bouncing.

use hecs::{Entity, World};

use crate::play::Resources;
use crate::play::components::{Ball, Collider, Position, Velocity, Walker};
use crate::play::physics::sweep;

/// In cells a tick, each tick.
pub const GRAVITY: f64 = 0.012;
const FASTEST_FALL: f64 = 0.45;
const LATE_JUMP_TICKS: u32 = 6;

pub fn fall(world: &mut World, resources: &mut Resources) {
    let bodies = world.query_mut::<(&mut Velocity, Option<&Walker>)>().with::<&Collider>().without::<&Ball>();
    for (velocity, walker) in bodies.into_iter().take_while(|_| resources.side_view) {
        if !walker.is_some_and(|walker| walker.is_climbing || resources.no_clip) {
            velocity.0[1] = (velocity.0[1] + GRAVITY).min(FASTEST_FALL);
        }
    }
}

/// One axis at a time, which is what makes things slide along walls.
pub fn travel(world: &mut World, resources: &mut Resources) {
    let pawn = super::pawn(world);
    for (entity, position, velocity, collider, ball) in
        world.query_mut::<(Entity, &mut Position, &mut Velocity, &mut Collider, Option<&Ball>)>()
    {
        position.before = position.now;
        if Some(entity) == pawn && resources.no_clip {
            let end = resources.area.max.point();
            position.now =
                [0, 1].map(|axis| (position.now[axis] + 2.0 * velocity.0[axis]).clamp(0.5, end[axis] - 0.5));
            collider.blocked = [false; 2];
        } else {
            collider.blocked = [0, 1].map(|axis| {
                sweep(&resources.collision, &mut position.now, collider.half, axis, velocity.0[axis])
            });
        }
        collider.footing = collider.footing.saturating_sub(1);
        if resources.side_view && collider.blocked[1] && ball.is_none() {
            collider.footing = if velocity.0[1] > 0.0 { LATE_JUMP_TICKS } else { 0 };
            // Nearly nothing, in the same direction, so that a climber can still slip into a gap.
            velocity.0[1] = velocity.0[1].signum() * 1e-9;
        }
        if Some(entity) == pawn {
            resources.listener = position.now;
        }
    }
}

pub fn bounce(world: &mut World, resources: &mut Resources) {
    let mut bounces = Vec::new();
    for (position, velocity, collider) in
        world.query_mut::<(&Position, &mut Velocity, &Collider)>().with::<&Ball>()
    {
        for axis in (0..2).filter(|&axis| collider.blocked[axis]) {
            velocity.0[axis] = -velocity.0[axis];
            bounces.push(position.now);
        }
    }
    resources.sound_nearest("bounce", bounces);
}
