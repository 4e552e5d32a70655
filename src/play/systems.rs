//! What happens in a tick: plain functions, in a declared order.

use hecs::{Entity, World};

use super::components::{
    Animation, Appearance, Ball, Collider, Controller, Door, Exit, Key, Origin, PlayerState, Position,
    Velocity, Walker,
};
use super::physics::{gap_ahead, sweep};
use super::{Outcome, Resources, Sound};
use crate::grid::Cell;
use crate::tileset::Flips;

/// Six cells a second.
const WALK_SPEED: f64 = 0.1;
const SWING_TICKS: u32 = 14;
const STEP_TICKS: u32 = 18;
const FRAME_TICKS: u32 = 7;
const IDLE_FRAME_TICKS: u32 = 20;
/// How near, in cells, a ball must be to be heard.
const EARSHOT: f64 = 12.0;

const SYSTEMS: &[fn(&mut World, &mut Resources)] =
    &[steer, travel, slip_into_gaps, bounce, pick_up_keys, open_doors, reach_exit, animate];

pub fn run(world: &mut World, resources: &mut Resources) {
    SYSTEMS.iter().for_each(|system| system(world, resources));
}

fn pawn(world: &World) -> Option<Entity> {
    world.query::<&Controller>().iter().find_map(|controller| controller.pawn)
}

fn player_position(world: &World) -> Option<Position> {
    world.get::<&Position>(pawn(world)?).ok().map(|position| *position)
}

fn steer(world: &mut World, resources: &mut Resources) {
    let Some(pawn) = pawn(world) else { return };
    let [x, y] = resources.keys.direction();
    let walking = x != 0.0 || y != 0.0;
    let swings = resources.keys.space && !resources.last_keys.space;
    if swings {
        resources.sounds.push(Sound::Effect("swing"));
    }
    for state in world.query_mut::<&mut PlayerState>().into_iter().filter(|_| walking) {
        state.ticks_walked += 1;
        if state.ticks_walked % STEP_TICKS == 0 {
            resources.sounds.push(Sound::Effect("step"));
        }
    }
    let Ok((walker, velocity, animation)) =
        world.query_one_mut::<(&mut Walker, &mut Velocity, Option<&mut Animation>)>(pawn)
    else {
        return;
    };
    let speed = if x != 0.0 && y != 0.0 { WALK_SPEED * std::f64::consts::FRAC_1_SQRT_2 } else { WALK_SPEED };
    velocity.0 = [x * speed, y * speed];
    walker.swing_left = if swings { SWING_TICKS } else { walker.swing_left.saturating_sub(1) };
    if let Some(animation) = animation {
        let action = if walker.swing_left > 0 {
            "attack"
        } else if walking {
            "walk"
        } else {
            "idle"
        };
        if action != animation.action || swings {
            (animation.action, animation.age) = (action, 0);
        }
        if walking {
            animation.facing = if x == 0.0 { Cell::new(0, y as i32) } else { Cell::new(x as i32, 0) };
        }
    }
}

/// One axis at a time, which is what makes things slide along walls.
fn travel(world: &mut World, resources: &mut Resources) {
    for (position, velocity, collider) in world.query_mut::<(&mut Position, &Velocity, &mut Collider)>() {
        position.before = position.now;
        collider.blocked = [0, 1].map(|axis| {
            sweep(&resources.collision, &mut position.now, collider.half, axis, velocity.0[axis])
        });
    }
}

/// Eases a walker who has caught a corner into the opening, so that one-cell gaps need no exact aim.
fn slip_into_gaps(world: &mut World, resources: &mut Resources) {
    for (position, velocity, collider, _) in
        world.query_mut::<(&mut Position, &Velocity, &Collider, &Walker)>()
    {
        for axis in (0..2).filter(|&axis| collider.blocked[axis] && velocity.0[1 - axis] == 0.0) {
            if let Some(gap) = gap_ahead(&resources.collision, position.now, axis, velocity.0[axis]) {
                sweep(
                    &resources.collision,
                    &mut position.now,
                    collider.half,
                    1 - axis,
                    gap.clamp(-WALK_SPEED, WALK_SPEED),
                );
            }
        }
    }
}

fn bounce(world: &mut World, resources: &mut Resources) {
    let listener = player_position(world);
    let mut heard = false;
    for (position, velocity, collider, _) in world.query_mut::<(&Position, &mut Velocity, &Collider, &Ball)>()
    {
        for axis in (0..2).filter(|&axis| collider.blocked[axis]) {
            velocity.0[axis] = -velocity.0[axis];
            heard |= listener.is_some_and(|listener| listener.distance(position) < EARSHOT);
        }
    }
    if heard {
        resources.sounds.push(Sound::Effect("bounce"));
    }
}

/// The entities with a component that are within `distance` of the player.
fn near_player<C: hecs::Component>(world: &World, distance: f64) -> Vec<Entity> {
    let Some(player) = player_position(world) else { return Vec::new() };
    let mut query = world.query::<(Entity, &Position, &C)>();
    query
        .iter()
        .filter(|(_, position, _)| position.distance(&player) < distance)
        .map(|found| found.0)
        .collect()
}

fn pick_up_keys(world: &mut World, resources: &mut Resources) {
    for entity in near_player::<Key>(world, 0.7) {
        if let Ok((key, origin)) = world.remove::<(Key, Origin)>(entity) {
            resources.carried.insert(origin.entity.lock().into());
            key.doors
                .iter()
                .filter_map(|&door| world.get::<&mut Door>(door).ok())
                .for_each(|mut door| door.unlocked = true);
        }
        _ = world.despawn(entity);
    }
}

fn open_doors(world: &mut World, resources: &mut Resources) {
    for entity in near_player::<Door>(world, 1.2) {
        if let Ok((Door { unlocked: true }, origin)) = world.query_one_mut::<(&Door, &Origin)>(entity) {
            if origin.blocks {
                resources.collision.release(&origin.entity);
            }
            _ = world.despawn(entity);
        }
    }
}

fn reach_exit(world: &mut World, resources: &mut Resources) {
    if !near_player::<Exit>(world, 0.55).is_empty() {
        resources.outcome = Outcome::Won;
        resources.sounds.push(Sound::Effect("win"));
    }
}

pub fn animate(world: &mut World, _: &mut Resources) {
    for (origin, animation, appearance) in world.query_mut::<(&Origin, &mut Animation, &mut Appearance)>() {
        let side = match animation.facing {
            Cell { y: -1, .. } => "_up",
            Cell { y: 0, .. } => "_side",
            _ => "",
        };
        let named = |suffix: &str| {
            origin
                .kind
                .animations
                .iter()
                .find(|(name, _)| name.strip_suffix(suffix) == Some(animation.action))
        };
        if let Some((_, frames)) = named(side).or_else(|| named("")).filter(|found| !found.1.is_empty()) {
            let pace = if animation.action == "idle" { IDLE_FRAME_TICKS } else { FRAME_TICKS };
            let flips = if animation.facing.x < 0 { Flips::HORIZONTAL } else { Flips::NONE };
            appearance.tile = frames[(animation.age / pace) as usize % frames.len()].flipped(flips);
        }
        animation.age += 1;
    }
}
