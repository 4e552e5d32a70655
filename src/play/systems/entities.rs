//! Finding and removing entities, as several systems do.

use hecs::{Component, Entity, World};

use crate::play::components::{Blueprint, Controller, Position};
use crate::play::resources::Resources;

/// The player's body, unless they are dead.
pub fn pawn(world: &World) -> Option<Entity> {
    world.query::<&Controller>().iter().find_map(|controller| controller.pawn)
}

/// The other entities with component `C` that a living player is within `margin` of.
pub fn near_player<C: Component>(world: &World, resources: &Resources, margin: f64) -> Vec<Entity> {
    let mut near = Vec::new();
    let Some(pawn) = pawn(world) else { return near };
    for (entity, position, blueprint) in &mut world.query::<(Entity, &Position, &Blueprint)>().with::<&C>() {
        if resources.is_player_near(blueprint, position.now, margin) && entity != pawn {
            near.push(entity);
        }
    }
    near
}

/// Removes an entity for the rest of the run, with a sound.
pub fn remove_for_good(world: &mut World, resources: &mut Resources, entity: Entity, sound: &'static str) {
    if let Ok((blueprint, position)) = world.query_one_mut::<(&Blueprint, &Position)>(entity) {
        resources.mark_gone(blueprint);
        resources.sound_at(sound, position.now);
    }
    despawn(world, entity);
}

/// The entity may be gone already, as a key that was picked up is when its level ends.
pub fn despawn(world: &mut World, entity: Entity) {
    let _ = world.despawn(entity);
}
