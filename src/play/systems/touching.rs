//! What the player sets off by walking up to it: keys, treasure, doors and exits.

use hecs::{Entity, World};

use super::entities::{near_player, remove_for_good};
use crate::motion::{EXIT_CLEARANCE, EXIT_MARGIN, PICK_UP_MARGIN};
use crate::play::components::{Action, Animation, Blueprint, Door, Exit, Key, Treasure};
use crate::play::resources::{Outcome, Resources};

/// How near the player's centre must come to a door, in cells.
const DOOR_MARGIN: f64 = 0.7;

pub fn pick_up(world: &mut World, resources: &mut Resources) {
    for key in near_player::<Key>(world, resources, PICK_UP_MARGIN) {
        if let Ok(blueprint) = world.get::<&Blueprint>(key) {
            resources.carried.keys.insert(blueprint.entity.lock().to_owned());
        }
        remove_for_good(world, resources, key, "pickup");
    }
    for chest in near_player::<Treasure>(world, resources, PICK_UP_MARGIN) {
        if let Ok(treasure) = world.remove_one::<Treasure>(chest) {
            resources.carried.treasure += treasure.value;
        }
        match world.query_one_mut::<(&Blueprint, &mut Animation)>(chest) {
            // A chest that can be shown open stays in view.
            Ok((blueprint, animation)) if blueprint.kind.animations.contains_key(Action::Open.name()) => {
                animation.action = Action::Open;
                animation.age = 0;
                resources.mark_gone(blueprint);
                resources.sound_at_player("pickup");
            }
            _ => remove_for_good(world, resources, chest, "pickup"),
        }
    }
}

pub fn open_doors(world: &mut World, resources: &mut Resources) {
    for door in near_player::<Door>(world, resources, DOOR_MARGIN) {
        let held = &resources.carried.keys;
        let has_key = world.get::<&Blueprint>(door).is_ok_and(|door| held.contains(door.entity.lock()));
        if has_key {
            remove_for_good(world, resources, door, "door");
        }
    }
}

/// An exit that the player has reached sends them on, or wins the game.
pub fn leave(world: &mut World, resources: &mut Resources) {
    let reached = near_player::<Exit>(world, resources, EXIT_MARGIN);
    let near = near_player::<Exit>(world, resources, EXIT_CLEARANCE);
    for (entity, exit, blueprint) in world.query_mut::<(Entity, &mut Exit, &Blueprint)>() {
        if !near.contains(&entity) {
            exit.is_armed = true;
        }
        if exit.is_armed && reached.contains(&entity) {
            resources.last_exit = Some(blueprint.entity.id);
            resources.destination = exit.to;
            if exit.to.is_none() {
                resources.outcome = Outcome::Won;
                resources.sound_at_player("win");
            }
            return;
        }
    }
}
