//! One tick of running, jumping and climbing.

use super::abilities::{Abilities, FASTEST};
use super::contact::{HIGHEST_STEP, STEEPEST, Surroundings};
use super::keys::Keys;
use super::lift::Carrier;
use super::piece::SKIN;
use super::stage::Stage;
use crate::grid::{Cell, Point, Vector};

/// For how long after leaving an edge a jump still works, and for how long before landing one is remembered.
const LATE_JUMP_TICKS: u8 = 6;
const EARLY_JUMP_TICKS: u8 = 6;
/// Gravity is this many times as strong on the way up, once the key is let go.
const LET_GO_GRAVITY: f64 = 4.0;
/// Speed changes in the air at this fraction of the rate on the ground.
const AIR_CONTROL: f64 = 0.7;
/// The speed of climbing, as a fraction of the speed of running.
const CLIMBING: f64 = 0.75;
/// For how long a jump off a wall carries the player away, whatever they press.
const WALL_KICK_TICKS: u8 = 9;
/// The speed of sliding down a wall, as a fraction of the fastest fall.
const WALL_SLIDE: f64 = 0.3;
/// How far beside the body a wall is felt for.
const WALL_PROBE: f64 = 0.08;
/// A head that catches a corner by up to this much is moved past it.
const CORNER_SLIP: f64 = 0.2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stance {
    #[default]
    InAir,
    Standing,
    Climbing,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Body {
    pub centre: Point,
    pub velocity: Vector,
    pub stance: Stance,
    /// For how many more ticks a jump works as from the ground.
    pub grace: u8,
    /// For how many more ticks a press of Up is remembered.
    pub wish: u8,
    pub air_jumps_used: u8,
    /// For how many more ticks a wall jump steers.
    pub kick: u8,
    pub holds_up: bool,
}

impl Body {
    pub fn at(centre: Point) -> Self {
        Self { centre, ..Self::default() }
    }

    /// Whether the body holds on to a ladder, with its middle or its feet.
    pub fn is_at_ladder(&self, stage: &Stage, half: Vector, reaches_down: bool) -> bool {
        let feet = self.centre.y + half.y + if reaches_down { 2.0 * SKIN } else { -2.0 * SKIN };
        [self.centre.y, feet].iter().any(|&y| stage.is_ladder(Cell::under(Point::new(self.centre.x, y))))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Stepped {
    pub body: Body,
    pub has_jumped: bool,
    /// The body has met something deadly, or has fallen out of the level.
    pub is_dead: bool,
}

/// Moves a body by one tick. `carriers` have moved already.
pub fn step(body: Body, keys: Keys, abilities: &Abilities, stage: &Stage, carriers: &[Carrier]) -> Stepped {
    let mut mover = Mover::new(body, keys, abilities, stage, carriers);
    for carrier in carriers {
        mover.ride(carrier);
    }
    let has_jumped = mover.jump();
    if !has_jumped {
        mover.take_hold();
    }
    if mover.body.stance == Stance::Climbing {
        mover.climb();
    } else {
        mover.run();
        mover.fall();
    }
    mover.count_down();
    let centre = mover.body.centre;
    let has_fallen_out = centre.y - abilities.half.y > f64::from(stage.area.max.y);
    Stepped { body: mover.body, has_jumped, is_dead: has_fallen_out || mover.near.is_deadly(centre) }
}

struct Mover<'a> {
    body: Body,
    keys: Keys,
    /// -1 for left, 1 for right, or 0.
    heading: f64,
    abilities: &'a Abilities,
    stage: &'a Stage,
    near: Surroundings,
}

impl<'a> Mover<'a> {
    fn new(
        mut body: Body,
        keys: Keys,
        abilities: &'a Abilities,
        stage: &'a Stage,
        carriers: &[Carrier],
    ) -> Self {
        let fastest = Vector::splat(FASTEST);
        body.velocity = body.velocity.clamp(-fastest, fastest);
        let carried =
            carriers.iter().map(|carrier| carrier.moved.abs().min(fastest)).fold(Vector::zero(), Vector::max);
        let across = body.velocity.x.abs().max(abilities.top_speed()) + carried.x;
        let down =
            body.velocity.y.abs().max(abilities.launch()) + LET_GO_GRAVITY * abilities.gravity() + carried.y;
        let reach = Vector::new(across + CORNER_SLIP, down + HIGHEST_STEP.max(STEEPEST * across));
        let mut near = Surroundings::of(stage, body.centre, abilities.half, reach);
        for carrier in carriers {
            near.add(carrier.piece());
        }
        Self { body, keys, heading: keys.direction().x, abilities, stage, near }
    }

    /// Goes along with a platform that the body stood on, or that has risen into its feet.
    fn ride(&mut self, carrier: &Carrier) {
        let Carrier { bounds, moved } = *carrier;
        let half = self.abilities.half;
        let centre = &mut self.body.centre;
        let before = bounds.translate(-moved);
        let is_over = centre.x + half.x > before.min.x && centre.x - half.x < before.max.x;
        let height = before.min.y - (centre.y + half.y);
        let is_riding = self.body.stance == Stance::Standing && height.abs() <= 2.0 * SKIN;
        let is_caught = self.body.stance == Stance::InAir && (-SKIN..-moved.y).contains(&height);
        let has_leapt = moved.x.abs().max(moved.y.abs()) > FASTEST;
        if is_over && !has_leapt && (is_riding || is_caught) {
            self.near.move_down(centre, height + moved.y, false);
            self.near.move_across(centre, moved.x, is_riding);
        }
    }

    /// Up jumps, unless it is pressed alone at a ladder. Returns whether it did.
    fn jump(&mut self) -> bool {
        let is_pressed = self.keys.up && !self.body.holds_up;
        if is_pressed {
            self.body.wish = EARLY_JUMP_TICKS;
        }
        if self.body.wish == 0 || self.abilities.jump <= 0.0 {
            return false;
        }
        if self.heading == 0.0 && self.body.is_at_ladder(self.stage, self.abilities.half, false) {
            self.body.wish = 0;
            return false;
        }
        if self.body.grace == 0 {
            if let Some(away) = self.way_from_wall() {
                self.body.velocity.x = away * self.abilities.top_speed();
                self.body.kick = WALL_KICK_TICKS;
            } else if is_pressed && self.body.air_jumps_used < self.abilities.air_jumps {
                self.body.air_jumps_used += 1;
            } else {
                return false;
            }
        }
        self.body.velocity.y = -self.abilities.launch();
        self.body.stance = Stance::InAir;
        self.body.grace = 0;
        self.body.wish = 0;
        true
    }

    /// The direction away from a wall that the body can jump off.
    fn way_from_wall(&self) -> Option<f64> {
        if !self.abilities.wall_jump {
            return None;
        }
        let is_wall = |side: f64| {
            let beside = self.body.centre + Vector::new(side * WALL_PROBE, 0.0);
            self.near.is_blocked(beside) && self.near.is_blocked(beside - Vector::new(0.0, HIGHEST_STEP))
        };
        [-1.0, 1.0].into_iter().find(|&away| is_wall(-away))
    }

    /// Takes hold of a ladder, or loses it. A sideways jump passes a ladder until it begins to fall.
    fn take_hold(&mut self) {
        let body = &mut self.body;
        let is_climbing = body.stance == Stance::Climbing;
        let grabs = self.keys.up != self.keys.down && (self.heading == 0.0 || body.velocity.y >= 0.0);
        if !is_climbing && !grabs {
            return;
        }
        if body.is_at_ladder(self.stage, self.abilities.half, self.keys.down) {
            body.stance = Stance::Climbing;
        } else if is_climbing {
            body.stance = Stance::InAir;
            body.velocity.y = 0.0;
        }
    }

    /// A climber who goes straight up or down is drawn to the middle of the ladder, and so fits its shaft.
    fn climb(&mut self) {
        let speed = self.abilities.top_speed() * CLIMBING;
        let body = &mut self.body;
        body.velocity = self.keys.direction() * speed;
        let mut across = body.velocity.x;
        if across == 0.0 && body.velocity.y != 0.0 {
            across = (body.centre.x.floor() + 0.5 - body.centre.x).clamp(-speed, speed);
        }
        self.near.move_across(&mut body.centre, across, false);
        let is_stopped = self.near.move_down(&mut body.centre, body.velocity.y, true);
        if is_stopped && body.velocity.y > 0.0 {
            body.stance = Stance::Standing;
            body.velocity.y = 0.0;
        }
    }

    fn run(&mut self) {
        let body = &mut self.body;
        let is_standing = body.stance == Stance::Standing;
        if body.kick == 0 {
            let speed = self.abilities.top_speed();
            let control = if is_standing { 1.0 } else { AIR_CONTROL };
            // A player with no speed of their own still comes to rest after a blow.
            let change = control * speed.max(body.velocity.x.abs()) / self.abilities.run_up.max(control);
            body.velocity.x += (self.heading * speed - body.velocity.x).clamp(-change, change);
        }
        if self.near.move_across(&mut body.centre, body.velocity.x, is_standing) {
            body.velocity.x = 0.0;
            body.kick = 0;
        }
    }

    /// Down drops through a platform that can be jumped through.
    fn fall(&mut self) {
        let speed = self.body.velocity.y;
        let next_speed = self.pulled(speed);
        let distance = f64::midpoint(speed, next_speed);
        if distance < 0.0 {
            self.slip_past_corner(-distance);
        }
        let body = &mut self.body;
        // A walker keeps to the ground on the way down a slope.
        let is_walking = body.stance == Stance::Standing && distance >= 0.0;
        let cling = if is_walking { STEEPEST * body.velocity.x.abs() } else { 0.0 };
        let mut lowered = body.centre;
        if self.near.move_down(&mut lowered, distance + cling, self.keys.down) {
            body.centre = lowered;
            body.velocity.y = 0.0;
            body.stance = if distance >= 0.0 { Stance::Standing } else { Stance::InAir };
        } else {
            body.centre.y += distance;
            body.velocity.y = next_speed;
            body.stance = Stance::InAir;
        }
    }

    /// The speed downwards after one more tick of gravity.
    fn pulled(&self, speed: f64) -> f64 {
        let gravity = self.abilities.gravity();
        if speed < 0.0 && !self.keys.up {
            return (speed + LET_GO_GRAVITY * gravity).min(gravity);
        }
        let presses_on_wall = self.heading != 0.0 && self.way_from_wall() == Some(-self.heading);
        let brake = if presses_on_wall { WALL_SLIDE } else { 1.0 };
        (speed + gravity).min(brake * self.abilities.fastest_fall())
    }

    fn slip_past_corner(&mut self, height: f64) {
        let centre = self.body.centre;
        if self.near.ceiling_within(centre, height).is_none() {
            return;
        }
        for shift in [0.5, -0.5, 1.0, -1.0].map(|part| part * CORNER_SLIP.min(self.abilities.half.x)) {
            let aside = centre + Vector::new(shift, 0.0);
            let is_clear = !self.near.is_blocked(aside) && self.near.ceiling_within(aside, height).is_none();
            if is_clear && shift * self.heading >= 0.0 {
                self.body.centre = aside;
                return;
            }
        }
    }

    fn count_down(&mut self) {
        let body = &mut self.body;
        body.holds_up = self.keys.up;
        body.wish = body.wish.saturating_sub(1);
        body.kick = body.kick.saturating_sub(1);
        body.grace = body.grace.saturating_sub(1);
        if body.stance != Stance::InAir {
            body.grace = LATE_JUMP_TICKS;
            body.air_jumps_used = 0;
            body.kick = 0;
        }
    }
}
