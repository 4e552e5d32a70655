//! Blows, being thrown back by them, and death.

use hecs::{Entity, World};

use super::walking::SWING_TICKS;
use crate::grid::{Cell, Point, length, minus, plus};
use crate::play::Resources;
use crate::play::components::{
    Attack, Ball, Controller, Health, Hurts, Origin, Position, Trap, Velocity, Walker,
};
use crate::play::sight::sees;
use crate::project::Collision;

/// From the player's centre to the edge of what a swing hits, in cells.
pub const REACH: f64 = 1.1;
const STAGGER_TICKS: u32 = 8;
const THROW_SPEED: f64 = 0.13;
/// How long the player, and anything else, cannot be hurt again.
const PLAYER_SAFE_TICKS: u32 = 60;
const SAFE_TICKS: u32 = 14;

/// Whether a swing hits something. It does not go through walls.
pub fn is_in_reach(collision: &Collision, from: Point, facing: Cell, target: &Origin, at: Point) -> bool {
    let blade = plus(from, facing.point().map(|axis| axis * REACH * 0.45));
    target.touches(at, blade, REACH * 0.55) && sees(collision, from, at, f64::INFINITY)
}

fn wound(health: &mut Health, damage: f64, away: Point, safe_for: u32) {
    let push = away.map(|axis| axis / length(away).max(1e-9) * THROW_SPEED);
    *health = Health { now: health.now - damage, most: health.most, safe_for, stagger: STAGGER_TICKS, push };
}

pub fn stagger(world: &mut World, resources: &mut Resources) {
    for (health, velocity, ball) in world.query_mut::<(&mut Health, Option<&mut Velocity>, Option<&Ball>)>() {
        health.safe_for = health.safe_for.saturating_sub(1);
        if let Some(velocity) = velocity.filter(|_| health.stagger > 0 && ball.is_none()) {
            health.stagger -= 1;
            let push = if health.stagger > 0 { health.push } else { [0.0; 2] };
            velocity.0 = [push[0], if resources.side_view { velocity.0[1] } else { push[1] }];
        }
    }
}

pub fn strike(world: &mut World, resources: &mut Resources) {
    let swing = super::pawn(world).and_then(|pawn| world.query_one_mut::<(&Walker, &Attack)>(pawn).ok());
    // A swing cuts in its first half.
    let Some((facing, damage)) =
        swing.filter(|it| it.0.swing_left > SWING_TICKS / 2).map(|it| (it.0.facing, it.1.0))
    else {
        return;
    };
    let (from, mut hits) = (resources.listener, Vec::new());
    for (origin, position, health) in
        world.query_mut::<(&Origin, &Position, &mut Health)>().without::<&Walker>()
    {
        if health.safe_for == 0 && is_in_reach(&resources.collision, from, facing, origin, position.now) {
            wound(health, damage, minus(position.now, from), SAFE_TICKS);
            hits.push(position.now);
        }
    }
    resources.sound_nearest("hit", hits);
}

pub fn hurt(world: &mut World, resources: &mut Resources) {
    let mut sprung = Vec::new();
    for (trap, position) in world.query_mut::<(&mut Trap, &Position)>() {
        sprung.extend((!trap.is_armed_in(0.0) && trap.is_armed_in(1.0)).then_some(position.now));
        trap.age += 1.0;
    }
    resources.sound_nearest("spikes", sprung);
    let threat = |entity: Entity| {
        let is_idle = world.get::<&Trap>(entity).is_ok_and(|trap| !trap.is_armed_in(0.0))
            || world.get::<&Health>(entity).is_ok_and(|health| health.safe_for > 0);
        Some((world.get::<&Hurts>(entity).ok()?.0, world.get::<&Position>(entity).ok()?.now))
            .filter(|it| !is_idle && it.0 > 0.0)
    };
    let threat = super::near_player::<Hurts>(world, resources, 0.1)
        .into_iter()
        .find_map(threat)
        .filter(|_| !resources.no_clip);
    let health = super::pawn(world)
        .and_then(|pawn| world.get::<&mut Health>(pawn).ok())
        .filter(|health| health.safe_for == 0);
    if let Some(((damage, from), mut health)) = threat.zip(health) {
        wound(&mut health, damage, minus(resources.listener, from), PLAYER_SAFE_TICKS);
        resources.sound("hurt", from);
    }
}

pub fn die(world: &mut World, resources: &mut Resources) {
    let dead: Vec<_> = world
        .query_mut::<(Entity, &Health)>()
        .into_iter()
        .filter(|it| it.1.now <= 0.0)
        .map(|it| it.0)
        .collect();
    for entity in dead {
        if super::pawn(world) == Some(entity) {
            world.query_mut::<&mut Controller>().into_iter().for_each(|controller| controller.pawn = None);
            resources.carried.deaths += 1;
            resources.sound("death", resources.listener);
            _ = world.despawn(entity);
        } else {
            resources.carried.kills += 1;
            super::remove(world, resources, entity, "slain");
        }
    }
}
