//! What happens in a tick: plain functions, in a declared order.

mod animation;
mod combat;
mod crowd;
mod monsters;
mod moving;
mod touching;
mod walking;

use std::time::{Duration, Instant};

use hecs::{Entity, World};

pub use self::animation::show_first_frame;
pub use self::combat::{REACH, is_in_reach};
pub use self::crowd::Crowd;
use super::Resources;
use super::components::{Controller, Origin, Position};

type System = fn(&mut World, &mut Resources);

pub const SYSTEMS: &[(&str, System)] = &[
    ("steer", walking::steer),
    ("look", monsters::look),
    ("prowl", monsters::prowl),
    ("stagger", combat::stagger),
    ("fall", moving::fall),
    ("travel", moving::travel),
    ("slip into gaps", walking::slip_into_gaps),
    ("bounce", moving::bounce),
    ("jostle", crowd::jostle),
    ("strike", combat::strike),
    ("hurt", combat::hurt),
    ("die", combat::die),
    ("pick up", touching::pick_up),
    ("open doors", touching::open_doors),
    ("leave", touching::leave),
    ("animate", animation::animate),
];

pub fn run(world: &mut World, resources: &mut Resources, timings: &mut [Duration]) {
    let mut last = Instant::now();
    for ((_, system), timing) in SYSTEMS.iter().zip(timings) {
        system(world, resources);
        let now = Instant::now();
        *timing = (*timing * 15 + (now - std::mem::replace(&mut last, now))) / 16;
    }
}

pub fn pawn(world: &World) -> Option<Entity> {
    world.query::<&Controller>().iter().find_map(|controller| controller.pawn)
}

/// The entities with a component that a living player is within `margin` of.
fn near_player<C: hecs::Component>(world: &World, resources: &Resources, margin: f64) -> Vec<Entity> {
    let (mut query, pawn) = (world.query::<(Entity, &Position, &Origin, &C)>(), pawn(world));
    let near = query
        .iter()
        .filter(|(_, position, origin, _)| origin.touches(position.now, resources.listener, margin));
    near.map(|found| found.0).filter(|&entity| pawn.is_some_and(|pawn| pawn != entity)).collect()
}

/// Notes that an entity is done with for the rest of the run, and lets others through where it stood.
fn retire(origin: &Origin, resources: &mut Resources) {
    resources.carried.gone.insert((resources.level, origin.entity.id));
    if origin.blocks {
        resources.collision.release(&origin.entity);
        resources.scent = super::sight::Scent::default();
    }
}

fn remove(world: &mut World, resources: &mut Resources, entity: Entity, sound: &'static str) {
    if let Ok((origin, position)) = world.query_one_mut::<(&Origin, &Position)>(entity) {
        retire(origin, resources);
        resources.sound(sound, position.now);
    }
    _ = world.despawn(entity);
}
