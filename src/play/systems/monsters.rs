//! How monsters patrol, see the player, chase and give up.

use hecs::World;

use super::entities::pawn;
use crate::grid::{Cell, Point, Vector};
use crate::hash;
use crate::play::components::{Blueprint, Chase, Collider, Patrol, Position, Velocity};
use crate::play::paths::find_path;
use crate::play::resources::Resources;
use crate::play::sight::sees;
use crate::play::walls::Walls;
use crate::project::Collision;

/// The speed of a patrol, as a fraction of the speed of a chase.
const STROLL: f64 = 0.5;
/// How far from home a monster with no route wanders, in cells.
const WANDER_RANGE: i32 = 3;
const REST_TICKS: u32 = 40;
/// The most paths that one tick searches for. The other monsters wait.
const SEARCHES_PER_TICK: u32 = 8;
/// A monster has reached a cell when it is this near to the centre, since another may stand on the very spot.
const ARRIVAL_RADIUS: f64 = 0.3;
/// A monster that is pushed further than this from its path finds a new one.
const FARTHEST_FROM_PATH: i32 = 2;
/// In case a monster is stuck, it finds a new path about once in this many ticks.
const REPLAN_TICKS: u32 = 600;
/// In side view, how far beyond its collider a monster feels for a wall or an edge.
const PROBE: f64 = 0.1;

/// A monster that sees the player chases them, until its patience runs out.
pub fn look(world: &mut World, resources: &mut Resources) {
    let player = resources.player;
    let is_player_there = pawn(world).is_some() && !resources.no_clip;
    let mut is_anyone_chasing = false;
    for (position, chase, patrol) in world.query_mut::<(&Position, &mut Chase, &mut Patrol)>() {
        if !is_player_there {
            chase.interest = 0.0;
        } else if sees(&resources.collision, position.now, player, chase.sight) {
            chase.interest = chase.patience.max(1.0);
            patrol.path.clear();
        } else {
            chase.interest = (chase.interest - 1.0).max(0.0);
        }
        is_anyone_chasing |= chase.is_chasing();
    }
    if is_anyone_chasing && !resources.side_view {
        resources
            .way_to_player
            .lead_to(&resources.collision, resources.collision.lattice().cell_on_ground(player));
    }
}

/// Sets each monster's velocity.
pub fn prowl(world: &mut World, resources: &mut Resources) {
    let collision = &resources.collision;
    let mut searches_left = SEARCHES_PER_TICK;
    for (blueprint, position, Velocity(velocity), collider, patrol, chase) in
        world.query_mut::<(&Blueprint, &Position, &mut Velocity, &Collider, &mut Patrol, Option<&Chase>)>()
    {
        let is_chasing = chase.is_some_and(Chase::is_chasing);
        let mut monster =
            Monster { centre: position.now, collider, patrol, collision, walls: resources.walls() };
        if resources.side_view && is_chasing {
            velocity.x = monster.chase_on_platform(resources.player);
        } else if resources.side_view {
            velocity.x = monster.patrol_platform(velocity.x);
        } else if is_chasing {
            *velocity = monster.chase(resources);
        } else {
            let roll = hash::roll(blueprint.serial.into(), resources.tick as i32, 0);
            *velocity = monster.patrol(roll, &mut searches_left);
        }
    }
}

/// One monster, while its velocity is being chosen.
struct Monster<'a> {
    centre: Point,
    collider: &'a Collider,
    patrol: &'a mut Patrol,
    collision: &'a Collision,
    walls: Walls<'a>,
}

impl Monster<'_> {
    fn cell(&self) -> Cell {
        self.collision.lattice().cell_on_ground(self.centre)
    }

    fn centre_of(&self, cell: Cell) -> Point {
        self.collision.lattice().ground_centre(cell)
    }

    /// The velocity that leads to `goal`, and does not overshoot it.
    fn towards(&self, goal: Point, speed: f64) -> Vector {
        let way = goal - self.centre;
        way * (speed / way.length().max(1e-9)).min(1.0)
    }

    fn chase(&self, resources: &Resources) -> Vector {
        let Some(next) = resources.way_to_player.next(self.cell()) else {
            return Vector::zero();
        };
        let goal = if next == self.collision.lattice().cell_on_ground(resources.player) {
            resources.player
        } else {
            self.centre_of(next)
        };
        self.towards(goal, self.patrol.speed)
    }

    /// `roll` is this monster's random number for this tick.
    fn patrol(&mut self, roll: u32, searches_left: &mut u32) -> Vector {
        self.advance_on_path(roll);
        if self.should_abandon_path(roll) {
            self.patrol.path.clear();
        }
        if self.patrol.rest > 0 {
            self.patrol.rest -= 1;
        } else if self.patrol.path.is_empty() {
            self.choose_path(roll, searches_left);
        }
        match self.patrol.path.last() {
            Some(next) => self.towards(self.centre_of(*next), self.patrol.speed * STROLL),
            None => Vector::zero(),
        }
    }

    /// Drops the next cell of the path once it is reached. At the end of the path the monster rests.
    fn advance_on_path(&mut self, roll: u32) {
        let lattice = self.collision.lattice();
        let patrol = &mut *self.patrol;
        let reached =
            patrol.path.pop_if(|next| self.centre.distance_to(lattice.ground_centre(*next)) < ARRIVAL_RADIUS);
        if reached.is_some() && patrol.path.is_empty() {
            patrol.rest = REST_TICKS + roll % REST_TICKS;
            patrol.next_stop += 1;
        }
    }

    fn should_abandon_path(&self, roll: u32) -> bool {
        let Some(&next) = self.patrol.path.last() else { return false };
        let is_pushed_off = (next - self.cell()).reach() > FARTHEST_FROM_PATH;
        let is_walled_in = self.collider.blocked.any() && self.collision.is_solid(next);
        is_pushed_off || is_walled_in || roll.is_multiple_of(REPLAN_TICKS)
    }

    /// With no route, a monster near its home takes a random step. Otherwise it heads for its next stop, or home.
    fn choose_path(&mut self, roll: u32, searches_left: &mut u32) {
        let here = self.cell();
        let lattice = self.collision.lattice();
        let patrol = &mut *self.patrol;
        let home = patrol.home;
        let is_near_home = |cell: Cell| (cell - home).reach() <= WANDER_RANGE;
        if patrol.route.is_empty() && is_near_home(here) {
            let next = lattice.step(here, lattice.sides()[roll as usize % lattice.sides().len()]);
            if is_near_home(next) && !self.collision.is_solid(next) {
                patrol.path.push(next);
            }
        } else if *searches_left > 0 {
            *searches_left -= 1;
            let goal = if patrol.route.is_empty() {
                home
            } else {
                patrol.route[patrol.next_stop % patrol.route.len()]
            };
            patrol.path = find_path(self.collision, here, goal).unwrap_or_default();
            if patrol.path.is_empty() {
                // The monster is there already, or cannot get there.
                patrol.rest = REST_TICKS;
                patrol.next_stop += 1;
                patrol.home = here;
            }
        }
    }

    /// In side view, whether the monster can go left (-1) or right (1) with no wall or edge in its way.
    fn can_walk(&self, direction: f64) -> bool {
        let is_in_air = self.collider.footing == 0;
        if let Some(can_walk) =
            self.walls.can_walk(self.centre, self.collider.half, direction * PROBE, is_in_air)
        {
            return can_walk;
        }
        let ahead = self.centre.x + direction * (self.collider.half + PROBE);
        let below = self.centre.y + self.collider.half + PROBE;
        let is_solid = |x, y| self.collision.is_solid(Cell::under(Point::new(x, y)));
        !is_solid(ahead, self.centre.y) && (is_in_air || is_solid(ahead, below))
    }

    /// The horizontal velocity that leads towards the player.
    fn chase_on_platform(&self, player: Point) -> f64 {
        let gap = player.x - self.centre.x;
        let speed = self.patrol.speed.abs();
        if self.can_walk(gap.signum()) { gap.clamp(-speed, speed) } else { 0.0 }
    }

    /// The horizontal velocity that leads to and fro, between the monster's stops if it has any.
    fn patrol_platform(&self, last_velocity: f64) -> f64 {
        let mut direction = if last_velocity < 0.0 { -1.0 } else { 1.0 };
        let route = &self.patrol.route;
        let is_ahead = |stop: &Cell| (stop.centre().x - self.centre.x) * direction > 0.0;
        let has_further_to_go = route.is_empty() || route.iter().any(is_ahead);
        if !has_further_to_go || !self.can_walk(direction) {
            direction = -direction;
        }
        self.patrol.speed * STROLL * direction
    }
}
