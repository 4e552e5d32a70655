//! The side view as runs of the first edition have it: no run-up, one height of jump, and nothing but ladders.

use hecs::World;

use super::moving::GRAVITY;
use crate::grid::{Cell, Point, Vector};
use crate::play::components::{Blueprint, Collider, Ladder, Position, Walker};
use crate::play::resources::Resources;
use crate::tileset::Surface;

/// The speed of climbing, as a fraction of the speed of walking.
const CLIMBING: f64 = 0.75;
/// How far past the player's feet a ladder is felt for, in cells.
const PROBE: f64 = 0.01;

/// A ladder is a terrain or an entity.
fn is_ladder(world: &World, resources: &Resources, at: Point) -> bool {
    if resources.collision.surface(Cell::under(at)) == Surface::Ladder {
        return true;
    }
    let mut ladders = world.query::<(&Blueprint, &Position)>().with::<&Ladder>();
    ladders.iter().any(|(ladder, position)| ladder.touches(position.now, at, 1e-9))
}

/// The Up key jumps, or on a ladder climbs. The top of a ladder can be stood on.
pub fn jump_or_climb(
    world: &World,
    resources: &mut Resources,
    walker: &mut Walker,
    velocity: &mut Vector,
    collider: &mut Collider,
) {
    let centre = resources.player;
    let feet = centre.y + collider.half;
    let top_of_row = (feet + PROBE).floor();
    let is_ladder_at = |y| is_ladder(world, resources, Point::new(centre.x, y));
    let holds_ladder = is_ladder_at(centre.y);
    let is_above_ladder = !holds_ladder && is_ladder_at(centre.y + (collider.half + PROBE));
    let touches_ladder = holds_ladder || is_above_ladder;
    let stands_on_ladder = is_above_ladder && !is_ladder_at(top_of_row - PROBE);

    let can_jump = stands_on_ladder || (collider.footing > 0 && !touches_ladder);
    let presses_up = resources.keys.up && !resources.last_keys.up;
    if can_jump && presses_up {
        velocity.y = -(2.0 * GRAVITY * walker.abilities.jump).sqrt();
        collider.footing = 0;
        walker.is_climbing = false;
        resources.sound_at_player("jump");
        return;
    }

    let vertical_input = resources.keys.direction().y;
    let lands_on_ladder = is_above_ladder && velocity.y >= 0.0;
    let grabs_ladder = holds_ladder && vertical_input != 0.0;
    let stays_on_ladder = walker.is_climbing && touches_ladder;
    walker.is_climbing = lands_on_ladder || grabs_ladder || stays_on_ladder;
    if walker.is_climbing {
        velocity.y = if stands_on_ladder && vertical_input <= 0.0 {
            // The feet settle on the ladder's top.
            (top_of_row - feet).max(-walker.abilities.speed.abs())
        } else {
            vertical_input * walker.abilities.speed * CLIMBING
        };
    }
}
