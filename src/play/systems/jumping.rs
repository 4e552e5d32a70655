//! The player in side view, and the platforms that carry them.

use hecs::World;

use super::entities::pawn;
use crate::motion::{Body, Carrier, Keys, Stance, step};
use crate::play::components::{
    Blueprint, Collider, Door, Health, Platform, Position, Script, Velocity, Walker,
};
use crate::play::resources::Resources;

/// Moves each platform along its route. One with a script is moved by that.
pub fn move_platforms(world: &mut World, _: &mut Resources) {
    for (platform, position) in world.query_mut::<(&mut Platform, &mut Position)>().without::<&Script>() {
        if platform.route.is_moving() {
            platform.age += 1;
            position.before = position.now;
            position.now = platform.route.place_at(platform.age);
        }
    }
}

/// In side view, a door stops blocking as soon as its key is held. A fall is too fast for it to wait until it is near.
pub fn unlock_doors(world: &mut World, resources: &mut Resources) {
    if !resources.is_platformer() {
        return;
    }
    for blueprint in world.query_mut::<&mut Blueprint>().with::<&Door>() {
        if blueprint.blocks && resources.carried.keys.contains(blueprint.entity.lock()) {
            resources.set_blocking(blueprint, false);
        }
    }
}

pub fn run_and_jump(world: &mut World, resources: &mut Resources) {
    type Parts<'a> =
        (&'a mut Walker, &'a mut Position, &'a mut Velocity, &'a mut Collider, Option<&'a Health>);
    let mut carriers = Vec::new();
    for (platform, position, blueprint) in world.query_mut::<(&mut Platform, &Position, &Blueprint)>() {
        carriers.push(Carrier::new(platform.last_centre, position.now, blueprint.entity.size));
        platform.last_centre = position.now;
    }
    let (Some(pawn), Some(stage)) = (pawn(world), resources.side_stage()) else { return };
    let Ok((walker, position, velocity, collider, health)) = world.query_one_mut::<Parts>(pawn) else {
        return;
    };
    if resources.no_clip {
        walker.body = Body::default();
        return;
    }
    let is_reeling = health.is_some_and(|health| health.stagger > 0);
    let keys = if is_reeling { Keys { left: false, right: false, ..resources.keys } } else { resources.keys };
    let body = body_of(walker, position, velocity);
    let stepped = step(body, keys, &walker.abilities, stage, &carriers);
    walker.body = stepped.body;
    walker.is_climbing = stepped.body.stance == Stance::Climbing;
    collider.footing = u32::from(stepped.body.stance == Stance::Standing);
    *position = Position { before: position.now, now: stepped.body.centre };
    velocity.0 = stepped.body.velocity;
    resources.player = position.now;
    resources.is_player_doomed |= stepped.is_dead;
    if stepped.has_jumped {
        resources.sound_at_player("jump");
    }
}

/// The pawn as the step of movement has it.
pub fn body_of(walker: &Walker, position: &Position, Velocity(velocity): &Velocity) -> Body {
    Body { centre: position.now, velocity: *velocity, ..walker.body }
}
