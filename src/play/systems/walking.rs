//! The player's movement, from above and from the side.

use hecs::World;

use super::moving::GRAVITY;
use crate::grid::{Cell, Point, plus};
use crate::play::Resources;
use crate::play::components::{Collider, Ladder, Origin, PlayerState, Position, Velocity, Walker};
use crate::play::physics::{gap_ahead, sweep};

pub const SWING_TICKS: u32 = 14;
const STEP_TICKS: u32 = 18;
/// Of the walking speed.
const CLIMBING: f64 = 0.75;

pub fn steer(world: &mut World, resources: &mut Resources) {
    let swings = resources.keys.space && !resources.last_keys.space;
    if swings {
        resources.sound("swing", resources.listener);
    }
    let Some(pawn) = super::pawn(world) else { return };
    let Ok(mut parts) = world
        .get::<&mut Walker>(pawn)
        .and_then(|it| Ok((it, world.get::<&mut Velocity>(pawn)?, world.get::<&mut Collider>(pawn)?)))
    else {
        return;
    };
    let (walker, velocity, collider) = (&mut *parts.0, &mut *parts.1, &mut *parts.2);
    let [x, y] = resources.keys.direction();
    let is_upright = resources.side_view && !resources.no_clip;
    walker.swing_left = if swings { SWING_TICKS } else { walker.swing_left.saturating_sub(1) };
    if is_upright {
        velocity.0[0] = x * walker.speed;
        jump_or_climb(world, resources, walker, velocity, collider);
    } else {
        let speed =
            if x != 0.0 && y != 0.0 { walker.speed * std::f64::consts::FRAC_1_SQRT_2 } else { walker.speed };
        velocity.0 = [x * speed, y * speed];
    }
    walker.facing = match (x as i32, y as i32) {
        (0, y) if y != 0 && (!is_upright || walker.is_climbing) => Cell::new(0, y),
        (0, _) if is_upright && !walker.is_climbing && walker.facing.x == 0 => Cell::new(1, 0),
        (0, _) => walker.facing,
        (x, _) => Cell::new(x, 0),
    };
    let is_stepping = if is_upright { x != 0.0 && collider.footing > 0 } else { x != 0.0 || y != 0.0 };
    for state in world.query::<&mut PlayerState>().iter().filter(|_| is_stepping) {
        state.ticks_walked += 1;
        if state.ticks_walked % STEP_TICKS == 0 {
            resources.sound("step", resources.listener);
        }
    }
}

fn is_ladder(world: &World, resources: &Resources, at: Point) -> bool {
    resources.collision.is_ladder(Cell::under(at))
        || world
            .query::<(&Origin, &Position, &Ladder)>()
            .iter()
            .any(|(origin, position, _)| origin.touches(position.now, at, 1e-9))
}

/// Up jumps, or on a ladder climbs. The top of a ladder can be stood on.
fn jump_or_climb(
    world: &World,
    resources: &mut Resources,
    walker: &mut Walker,
    velocity: &mut Velocity,
    collider: &mut Collider,
) {
    let (centre, [_, y]) = (resources.listener, resources.keys.direction());
    let climb = y * walker.speed * CLIMBING;
    let (feet, in_hand) = (centre[1] + collider.half, is_ladder(world, resources, centre));
    let (is_underfoot, top) =
        (is_ladder(world, resources, plus(centre, [0.0, collider.half + 0.01])), (feet + 0.01).floor());
    let is_on_top = is_underfoot && !in_hand && !is_ladder(world, resources, [centre[0], top - 0.01]);
    let wants_jump = resources.keys.up && !resources.last_keys.up;
    if wants_jump && (collider.footing > 0 && !in_hand && !is_underfoot || is_on_top) {
        (velocity.0[1], collider.footing, walker.is_climbing) =
            (-(2.0 * GRAVITY * walker.jump).sqrt(), 0, false);
        return resources.sound("jump", centre);
    }
    let lands = is_underfoot && !in_hand && velocity.0[1] >= 0.0;
    walker.is_climbing = lands || (in_hand || is_underfoot) && (walker.is_climbing || in_hand && y != 0.0);
    if walker.is_climbing {
        velocity.0[1] = if is_on_top && y <= 0.0 { (top - feet).max(-walker.speed.abs()) } else { climb };
    }
}

/// Eases a walker who has caught a corner into the opening, so that one-cell gaps need no exact aim.
pub fn slip_into_gaps(world: &mut World, resources: &mut Resources) {
    for (position, velocity, collider, walker) in
        world.query_mut::<(&mut Position, &Velocity, &Collider, &Walker)>()
    {
        let may_slip = |axis: usize| !resources.side_view || axis == 1 && walker.is_climbing;
        for axis in
            (0..2).filter(|&axis| collider.blocked[axis] && velocity.0[1 - axis] == 0.0 && may_slip(axis))
        {
            if let Some(gap) = gap_ahead(&resources.collision, position.now, axis, velocity.0[axis]) {
                let step = gap.clamp(-walker.speed.abs(), walker.speed.abs());
                sweep(&resources.collision, &mut position.now, collider.half, 1 - axis, step);
                resources.listener = position.now;
            }
        }
    }
}
