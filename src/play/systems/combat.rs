//! Blows, being thrown back by them, and death.

use hecs::{Entity, World};

use super::entities::{despawn, near_player, pawn, remove_for_good};
use super::walking::SWING_TICKS;
use crate::grid::{Cell, Point, Vector};
use crate::play::components::{
    Attack, Ball, Blueprint, Collider, Controller, Health, Hurts, Position, Trap, Velocity, Walker,
};
use crate::play::resources::Resources;
use crate::play::run::Edition;
use crate::play::sight::sees;
use crate::project::Collision;

/// The distance from the player's centre to the edge of what a swing hits, in cells.
pub const SWING_REACH: f64 = 1.1;
/// A swing hits within a square. Its centre and half of its side are these fractions of the reach.
const BLADE_CENTRE: f64 = 0.45;
const BLADE_HALF: f64 = 0.55;
/// An entity hurts a player whose centre is this near to it.
const TOUCH_MARGIN: f64 = 0.1;
const STAGGER_TICKS: u32 = 8;
const KNOCKBACK_SPEED: f64 = 0.13;
/// How long the player, and any other entity, cannot be hurt again.
const PLAYER_SAFE_TICKS: u32 = 60;
const OTHERS_SAFE_TICKS: u32 = 14;

/// Whether a swing hits a target whose centre is `at`. A swing does not go through walls.
pub fn swing_hits(collision: &Collision, from: Point, facing: Cell, target: &Blueprint, at: Point) -> bool {
    let blade = from + collision.lattice().ground_direction(facing.vector()) * SWING_REACH * BLADE_CENTRE;
    target.touches(at, blade, SWING_REACH * BLADE_HALF) && sees(collision, from, at, f64::INFINITY)
}

fn wound(health: &mut Health, damage: f64, away: Vector, safe_for: u32) {
    health.current -= damage;
    health.safe_for = safe_for;
    health.stagger = STAGGER_TICKS;
    // Unlike `normalize`, this gives zero for a vector of no length.
    let direction = away / away.length().max(1e-9);
    health.knockback = direction * KNOCKBACK_SPEED;
}

/// Throws back the entities that were hit, and counts down the time for which they are safe.
pub fn stagger(world: &mut World, resources: &mut Resources) {
    for (health, velocity, ball) in world.query_mut::<(&mut Health, Option<&mut Velocity>, Option<&Ball>)>() {
        health.safe_for = health.safe_for.saturating_sub(1);
        let Some(Velocity(velocity)) = velocity else { continue };
        if health.stagger == 0 || ball.is_some() {
            continue;
        }
        health.stagger -= 1;
        let knockback = if health.stagger > 0 { health.knockback } else { Vector::zero() };
        velocity.x = knockback.x;
        if !resources.side_view {
            velocity.y = knockback.y;
        }
    }
}

/// The player's swing wounds what it hits.
pub fn strike(world: &mut World, resources: &mut Resources) {
    let Some(pawn) = pawn(world) else { return };
    let Ok((&Walker { facing, swing_left, .. }, &Attack { damage })) =
        world.query_one_mut::<(&Walker, &Attack)>(pawn)
    else {
        return;
    };
    // A swing cuts only in its first half.
    if swing_left <= SWING_TICKS / 2 {
        return;
    }
    let from = resources.player;
    let mut hits = Vec::new();
    for (target, position, health) in
        world.query_mut::<(&Blueprint, &Position, &mut Health)>().without::<&Walker>()
    {
        if health.safe_for == 0 && swing_hits(&resources.collision, from, facing, target, position.now) {
            wound(health, damage, position.now - from, OTHERS_SAFE_TICKS);
            hits.push(position.now);
        }
    }
    resources.sound_at_nearest("hit", hits);
}

/// Monsters and traps wound the player at a touch.
pub fn hurt(world: &mut World, resources: &mut Resources) {
    advance_traps(world, resources);
    if resources.no_clip {
        return;
    }
    let touching = near_player::<Hurts>(world, resources, TOUCH_MARGIN);
    if let Some(threat) = touching.into_iter().find_map(|entity| Threat::of(world, entity)) {
        hurt_player(world, resources, threat.damage, threat.centre);
    }
    // In side view the step of movement finds what is deadly.
    if resources.edition == Edition::Current && !resources.side_view && pawn(world).is_some() {
        resources.is_player_doomed |= resources.walls().is_deadly_from_above(resources.player);
    }
}

/// Wounds the player, unless they cannot be hurt just now.
pub fn hurt_player(world: &World, resources: &mut Resources, damage: f64, from: Point) {
    if let Some(pawn) = pawn(world)
        && let Ok(mut health) = world.get::<&mut Health>(pawn)
        && health.safe_for == 0
        && !resources.no_clip
    {
        wound(&mut health, damage, resources.player - from, PLAYER_SAFE_TICKS);
        resources.sound_at("hurt", from);
    }
}

fn advance_traps(world: &mut World, resources: &mut Resources) {
    let mut rising = Vec::new();
    for (trap, position) in world.query_mut::<(&mut Trap, &Position)>() {
        if !trap.is_armed() && trap.is_armed_in(1.0) {
            rising.push(position.now);
        }
        trap.age += 1.0;
    }
    resources.sound_at_nearest("spikes", rising);
}

struct Threat {
    damage: f64,
    centre: Point,
}

impl Threat {
    /// A trap that is down is no threat, and nor is a monster that has just been hit.
    fn of(world: &World, entity: Entity) -> Option<Self> {
        let is_down = world.get::<&Trap>(entity).is_ok_and(|trap| !trap.is_armed());
        let is_reeling = world.get::<&Health>(entity).is_ok_and(|health| health.safe_for > 0);
        let damage = world.get::<&Hurts>(entity).ok()?.damage;
        let centre = world.get::<&Position>(entity).ok()?.now;
        (damage > 0.0 && !is_down && !is_reeling).then_some(Self { damage, centre })
    }
}

/// Whatever else falls out of a side view is gone until the level is entered again.
fn remove_fallen(world: &mut World, resources: &Resources) {
    let bottom = f64::from(resources.area.max.y);
    let mut fallen = Vec::new();
    for (entity, position, collider) in
        world.query_mut::<(Entity, &Position, &Collider)>().without::<&Walker>()
    {
        if position.now.y - collider.half > bottom {
            fallen.push(entity);
        }
    }
    for entity in fallen {
        despawn(world, entity);
    }
}

pub fn die(world: &mut World, resources: &mut Resources) {
    let mut dead = Vec::new();
    for (entity, health) in world.query_mut::<(Entity, &Health)>() {
        if health.current <= 0.0 {
            dead.push(entity);
        }
    }
    if std::mem::take(&mut resources.is_player_doomed) {
        dead.extend(pawn(world).filter(|pawn| !dead.contains(pawn)));
    }
    if resources.is_platformer() {
        remove_fallen(world, resources);
    }
    for entity in dead {
        if pawn(world) == Some(entity) {
            for controller in world.query_mut::<&mut Controller>() {
                controller.pawn = None;
            }
            resources.carried.deaths += 1;
            resources.sound_at_player("death");
            despawn(world, entity);
        } else {
            resources.carried.kills += 1;
            remove_for_good(world, resources, entity, "slain");
        }
    }
}
