//! Chooses each sprite's frame, by what its entity is doing.

use hecs::{Entity, World};

use crate::grid::{Cell, Vector};
use crate::play::components::{Action, Animation, Appearance, Blueprint, Patrol, Trap, Velocity, Walker};
use crate::play::resources::Resources;
use crate::project::EntityKind;
use crate::tileset::{Flips, Tile};

pub const FRAME_TICKS: u32 = 7;
const IDLE_FRAME_TICKS: u32 = 20;
/// An entity that moves up or down more slowly than this, in cells a tick, is standing still.
const SLOWEST_WALK: f64 = 1e-6;
/// A patrol that moves sideways more slowly than this does not turn.
const SLOWEST_TURN: f64 = 0.005;

pub fn show_first_frame(world: &mut World, entity: Entity) {
    if let Ok((blueprint, animation, appearance)) =
        world.query_one_mut::<(&Blueprint, &Animation, &mut Appearance)>(entity)
    {
        show_frame(animation, blueprint, appearance);
    }
}

pub fn animate(world: &mut World, resources: &mut Resources) {
    type Causes<'a> = (Option<&'a Velocity>, Option<&'a Walker>, Option<&'a Trap>, Option<&'a Patrol>);
    for (blueprint, animation, appearance, (velocity, walker, trap, patrol)) in
        world.query_mut::<(&Blueprint, &mut Animation, &mut Appearance, Causes)>()
    {
        let velocity = velocity.map_or(Vector::zero(), |velocity| velocity.0);
        let action = if animation.action == Action::Open {
            Action::Open
        } else if walker.is_some_and(|walker| walker.swing_left > 0) || trap.is_some_and(Trap::is_armed) {
            Action::Attack
        } else if is_walking(velocity, walker, resources) {
            Action::Walk
        } else {
            Action::Idle
        };
        let across = resources.collision.lattice().screen_direction(velocity).x;
        let facing = match walker {
            Some(walker) => walker.facing,
            None if patrol.is_some() && across.abs() > SLOWEST_TURN => Cell::new(across.signum() as i32, 0),
            None => animation.facing,
        };
        let has_changed = action != animation.action || facing != animation.facing;
        if action != animation.action {
            animation.age = 0;
        }
        animation.action = action;
        animation.facing = facing;
        if has_changed || animation.age.is_multiple_of(ticks_per_frame(action)) {
            show_frame(animation, blueprint, appearance);
        }
        animation.age += 1;
    }
}

/// In side view, moving up or down counts only on a ladder.
fn is_walking(velocity: Vector, walker: Option<&Walker>, resources: &Resources) -> bool {
    let can_walk_vertically = !resources.side_view || walker.is_some_and(|walker| walker.is_climbing);
    velocity.x != 0.0 || (can_walk_vertically && velocity.y.abs() > SLOWEST_WALK)
}

fn ticks_per_frame(action: Action) -> u32 {
    if action == Action::Idle { IDLE_FRAME_TICKS } else { FRAME_TICKS }
}

fn show_frame(animation: &Animation, blueprint: &Blueprint, appearance: &mut Appearance) {
    let frame = frame_of(animation, &blueprint.kind).or_else(|| blueprint.kind.sprite_of(&blueprint.entity));
    if let Some(tile) = frame {
        let flips = if animation.facing.x < 0 { Flips::HORIZONTAL } else { Flips::NONE };
        appearance.tile = tile.flipped(flips);
    }
}

/// A kind with no frames for a direction shows the action's plain ones, and with none of those it shows `idle`.
fn frame_of(animation: &Animation, kind: &EntityKind) -> Option<Tile> {
    let suffix = match animation.facing.y {
        -1 => "_up",
        0 => "_side",
        _ => "",
    };
    let frames = frames_named(kind, animation.action, suffix)
        .or_else(|| frames_named(kind, animation.action, ""))
        .or_else(|| frames_named(kind, Action::Idle, ""))?;
    let frames_shown = animation.age / ticks_per_frame(animation.action);
    Some(frames[frames_shown as usize % frames.len()])
}

/// This searches, so that it need not allocate the joined name on every frame.
fn frames_named<'a>(kind: &'a EntityKind, action: Action, suffix: &str) -> Option<&'a [Tile]> {
    let (_, frames) =
        kind.animations.iter().find(|(name, _)| name.strip_suffix(suffix) == Some(action.name()))?;
    if frames.is_empty() { None } else { Some(frames) }
}
