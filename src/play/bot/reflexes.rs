//! What the bot does from one tick to the next, whatever its plan: it walks, fights, and waits for traps.

use crate::grid::{Cell, Point, Vector};
use crate::motion::Keys;
use crate::play::components::{Attack, Blueprint, Health, Hurts, Position, Trap, Walker};
use crate::play::game::Game;
use crate::play::systems::{SWING_REACH, swing_hits};

/// The bot presses no key to move less than this many cells.
const DEAD_ZONE: f64 = 0.06;
const TICKS_BETWEEN_SWINGS: u32 = 8;
/// The time that it takes to cross a trap. The bot looks less far ahead where a trap's period is short.
const CROSSING_TICKS: f64 = 20.0;
const LOOK_AHEAD_OF_PERIOD: f64 = 0.3;

pub fn press_towards(way: Vector) -> Keys {
    Keys {
        left: way.x < -DEAD_ZONE,
        right: way.x > DEAD_ZONE,
        up: way.y < -DEAD_ZONE,
        down: way.y > DEAD_ZONE,
        space: false,
    }
}

/// The keys that turn to the nearest foe that can be hit, and swing at it. Returns `None` if there is no such foe.
pub fn fight(game: &Game, position: Point) -> Option<Keys> {
    let can_attack = game.world.get::<&Attack>(game.pawn()?).is_ok_and(|attack| attack.damage > 0.0);
    if !can_attack {
        return None;
    }
    let way = way_to_nearest_foe(game, position)?;
    let swings = !game.resources.keys.space && game.ticks().is_multiple_of(TICKS_BETWEEN_SWINGS);
    if !swings {
        return Some(Keys::default());
    }
    // The key that turns the player also walks them into the foe, so the bot only taps it.
    Some(Keys { space: true, ..press_towards(facing_along(way, game).vector()) })
}

/// Whether a swing would hit a foe, with the player facing as they do.
pub fn has_foe_ahead(game: &Game) -> bool {
    let Some(walker) = game.pawn().and_then(|pawn| game.world.get::<&Walker>(pawn).ok()) else {
        return false;
    };
    let mut foes = game.world.query::<(&Blueprint, &Position)>().with::<(&Health, &Hurts)>();
    foes.iter().any(|(foe, position)| {
        swing_hits(game.collision(), game.resources.player, walker.facing, foe, position.now)
    })
}

fn way_to_nearest_foe(game: &Game, from: Point) -> Option<Vector> {
    let can_hit = |foe: &Blueprint, centre: Point| {
        foe.touches(centre, from, SWING_REACH)
            && swing_hits(game.collision(), from, facing_along(centre - from, game), foe, centre)
    };
    let mut foes = game.world.query::<(&Blueprint, &Position)>().with::<(&Health, &Hurts)>();
    foes.iter()
        .filter(|(foe, position)| can_hit(foe, position.now))
        .map(|(_, position)| position.now - from)
        .min_by(|first, second| first.length().total_cmp(&second.length()))
}

/// The nearest of the four directions on the screen.
fn facing_along(on_ground: Vector, game: &Game) -> Cell {
    let way = game.collision().lattice().screen_direction(on_ground);
    if way.x.abs() > way.y.abs() {
        Cell::new(way.x.signum() as i32, 0)
    } else {
        Cell::new(0, way.y.signum() as i32)
    }
}

/// The bot waits for a trap ahead that is up, or will be before it has crossed. It never waits on a trap.
pub fn must_wait_for_trap(game: &Game, here: Cell, next: Cell) -> bool {
    let mut traps = game.world.query::<(&Blueprint, &Trap)>();
    let is_on_trap = traps.iter().any(|(blueprint, _)| blueprint.entity.cells().contains(here));
    !is_on_trap
        && traps.iter().any(|(blueprint, trap)| blueprint.entity.cells().contains(next) && is_threat(trap))
}

fn is_threat(trap: &Trap) -> bool {
    trap.is_armed() || trap.is_armed_in(CROSSING_TICKS.min(trap.period * LOOK_AHEAD_OF_PERIOD))
}
