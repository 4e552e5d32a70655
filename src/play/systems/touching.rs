//! What the player sets off by walking up to it: keys, treasure, doors and exits.

use hecs::{Entity, World};

use super::{near_player, remove, retire};
use crate::play::components::{Animation, Door, Exit, Key, Origin, Treasure};
use crate::play::{Outcome, Resources};

pub fn pick_up(world: &mut World, resources: &mut Resources) {
    for key in near_player::<Key>(world, resources, 0.2) {
        resources
            .carried
            .keys
            .extend(world.get::<&Origin>(key).map(|origin| origin.entity.lock().to_owned()));
        remove(world, resources, key, "pickup");
    }
    for chest in near_player::<Treasure>(world, resources, 0.2) {
        resources.carried.treasure += world.remove_one::<Treasure>(chest).map_or(0, |treasure| treasure.0);
        // One that can be shown open stays.
        match world.query_one_mut::<(&Origin, &mut Animation)>(chest) {
            Ok((origin, animation)) if origin.kind.animations.contains_key("open") => {
                (animation.action, animation.age) = ("open", 0);
                retire(origin, resources);
                resources.sound("pickup", resources.listener);
            }
            _ => remove(world, resources, chest, "pickup"),
        }
    }
}

pub fn open_doors(world: &mut World, resources: &mut Resources) {
    for door in near_player::<Door>(world, resources, 0.7) {
        if world
            .get::<&Origin>(door)
            .is_ok_and(|origin| resources.carried.keys.contains(origin.entity.lock()))
        {
            remove(world, resources, door, "door");
        }
    }
}

pub fn leave(world: &mut World, resources: &mut Resources) {
    let (reached, near) =
        (near_player::<Exit>(world, resources, 0.05), near_player::<Exit>(world, resources, 0.5));
    for (entity, exit) in world.query_mut::<(Entity, &mut Exit)>() {
        exit.is_armed |= !near.contains(&entity);
        if exit.is_armed && reached.contains(&entity) {
            resources.destination = exit.to;
            if exit.to.is_none() {
                resources.outcome = Outcome::Won;
                resources.sound("win", resources.listener);
            }
            return;
        }
    }
}
