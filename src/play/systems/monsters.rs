//! Patrolling, seeing, chasing and giving up.

use hecs::World;

use crate::grid::{Cell, Point, length, minus};
use crate::hash;
use crate::play::Resources;
use crate::play::components::{Chase, Collider, Origin, Patrol, Position, Velocity};
use crate::play::sight::{find_path, sees};
use crate::project::Collision;

/// Of the chasing speed.
const STROLL: f64 = 0.5;
/// How far from home one with no route wanders, in cells.
const WANDER: i32 = 3;
const REST_TICKS: u32 = 40;
/// The most paths that one tick looks for; the others wait.
const SEARCHES: u32 = 8;

pub fn look(world: &mut World, resources: &mut Resources) {
    let (player, is_there) = (resources.listener, super::pawn(world).is_some() && !resources.no_clip);
    let mut anyone_chases = false;
    for (position, chase, patrol) in world.query_mut::<(&Position, &mut Chase, &mut Patrol)>() {
        if is_there && sees(&resources.collision, position.now, player, chase.sight) {
            chase.interest = chase.patience.max(1.0);
            patrol.path.clear();
        } else {
            chase.interest = if is_there { (chase.interest - 1.0).max(0.0) } else { 0.0 };
        }
        anyone_chases |= chase.interest > 0.0;
    }
    if anyone_chases && !resources.side_view {
        resources.scent.follow(&resources.collision, Cell::under(player));
    }
}

pub fn prowl(world: &mut World, resources: &mut Resources) {
    let mut searches = SEARCHES;
    for (origin, position, velocity, collider, patrol, chase) in
        world.query_mut::<(&Origin, &Position, &mut Velocity, &Collider, &mut Patrol, Option<&Chase>)>()
    {
        let is_chasing = chase.is_some_and(|chase| chase.interest > 0.0);
        if resources.side_view {
            velocity.0[0] = pace(resources, position.now, velocity.0[0], collider, patrol, is_chasing);
        } else if is_chasing {
            let (here, player) = (Cell::under(position.now), resources.listener);
            let next = resources
                .scent
                .next(here)
                .map(|next| if next == Cell::under(player) { player } else { next.centre() });
            velocity.0 = next.map_or([0.0; 2], |next| towards(position.now, next, patrol.speed));
        } else {
            let roll = hash::roll(origin.serial.into(), resources.tick as i32, 0);
            let next = next_stop(&resources.collision, position.now, collider, patrol, roll, &mut searches);
            velocity.0 =
                next.map_or([0.0; 2], |next| towards(position.now, next.centre(), patrol.speed * STROLL));
        }
    }
}

fn towards(from: Point, to: Point, speed: f64) -> Point {
    let way = minus(to, from);
    way.map(|axis| axis * (speed / length(way).max(1e-9)).min(1.0))
}

fn next_stop(
    collision: &Collision,
    at: Point,
    collider: &Collider,
    patrol: &mut Patrol,
    roll: u32,
    searches: &mut u32,
) -> Option<Cell> {
    let here = Cell::under(at);
    // Near enough, since another may stand on the very spot.
    if patrol.path.pop_if(|next| length(minus(next.centre(), at)) < 0.3).is_some() && patrol.path.is_empty() {
        (patrol.rest, patrol.next) = (REST_TICKS + roll % REST_TICKS, patrol.next + 1);
    }
    // Pushed off its path, walled in since it set out, or now and then in case it is stuck.
    if patrol.path.last().is_some_and(|&next| {
        (next - here).reach() > 2
            || collider.blocked != [false; 2] && collision.is_solid(next)
            || roll.is_multiple_of(600)
    }) {
        patrol.path.clear();
    }
    if patrol.rest > 0 {
        patrol.rest -= 1;
    } else if patrol.path.is_empty() {
        let stroll = here + Cell::STEPS[roll as usize % 4];
        if patrol.route.is_empty() && (here - patrol.home).reach() <= WANDER {
            patrol.path.extend(
                Some(stroll).filter(|&it| (it - patrol.home).reach() <= WANDER && !collision.is_solid(it)),
            );
        } else if *searches > 0 {
            *searches -= 1;
            let goal =
                patrol.route.get(patrol.next % patrol.route.len().max(1)).copied().unwrap_or(patrol.home);
            patrol.path = find_path(collision, here, goal).unwrap_or_default();
            if patrol.path.is_empty() {
                // It is there, or cannot get there.
                (patrol.rest, patrol.next, patrol.home) = (REST_TICKS, patrol.next + 1, here);
            }
        }
    }
    patrol.path.last().copied()
}

/// In side view it walks to and fro, between its points if it has any, and never off an edge.
fn pace(
    resources: &Resources,
    at: Point,
    old: f64,
    collider: &Collider,
    patrol: &Patrol,
    is_chasing: bool,
) -> f64 {
    let is_open = |way: f64| {
        let ahead = Cell::under([at[0] + way * (collider.half + 0.1), at[1]]);
        let under = Cell::new(ahead.x, Cell::under([at[0], at[1] + collider.half + 0.1]).y);
        !resources.collision.is_solid(ahead) && (collider.footing == 0 || resources.collision.is_solid(under))
    };
    if is_chasing {
        let gap = resources.listener[0] - at[0];
        return if is_open(gap.signum()) { gap.clamp(-patrol.speed.abs(), patrol.speed.abs()) } else { 0.0 };
    }
    let way = if old < 0.0 { -1.0 } else { 1.0 };
    let has_stop_ahead =
        patrol.route.is_empty() || patrol.route.iter().any(|stop| (stop.centre()[0] - at[0]) * way > 0.0);
    patrol.speed * STROLL * if is_open(way) && has_stop_ahead { way } else { -way }
}
