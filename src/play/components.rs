//! The components of a game's entities, as plain data. Lengths are in cells, and times are in ticks.

use std::sync::Arc;

use super::axis::AxisFlags;
use crate::field::Reference;
use crate::grid::{Cell, Point, Vector};
use crate::id::LayerId;
use crate::motion::{self, Abilities, Body, Route};
use crate::project::{Entity, EntityKind};
use crate::tileset::Tile;

/// A trap is up from this fraction of its period to the end.
const TRAP_RISES_AT: f64 = 0.6;

/// What the level says about an entity. The other components are made from it.
#[derive(Clone)]
pub struct Blueprint {
    /// The defaults of the kind's fields are filled in.
    pub entity: Entity,
    pub kind: Arc<EntityKind>,
    pub layer: LayerId,
    /// Whether the entity counts in the level's collision.
    pub blocks: bool,
    /// A run numbers its entities as it spawns them, so that a replay can find the same one.
    pub serial: u32,
    /// A script has spawned it, so the level knows nothing of it.
    pub is_spawned: bool,
}

impl Blueprint {
    /// Whether `point` is within `margin` of the entity, whose centre has moved to `centre`.
    pub fn touches(&self, centre: Point, point: Point, margin: f64) -> bool {
        motion::touches(&self.entity, centre, point, margin)
    }
}

/// Where an entity's centre is, and where it was a tick ago.
#[derive(Clone, Copy)]
pub struct Position {
    pub now: Point,
    pub before: Point,
}

impl Position {
    pub fn at(centre: Point) -> Self {
        Self { now: centre, before: centre }
    }

    /// The point that is `blend` of the way from `before` to `now`.
    pub fn between(&self, blend: f64) -> Point {
        // euclid's `lerp` rounds differently, which would change saved runs.
        self.before + (self.now - self.before) * blend
    }
}

pub struct Velocity(pub Vector);

/// A square that walls stop.
#[derive(Default)]
pub struct Collider {
    /// Half of the square's side.
    pub half: f64,
    /// The axes on which a wall stopped the entity in the last tick.
    pub blocked: AxisFlags,
    /// In side view, how much longer the entity counts as standing. This forgives a late jump.
    pub footing: u32,
}

impl Collider {
    pub const MIN_HALF: f64 = 0.05;
    pub const MAX_HALF: f64 = 8.0;
}

pub struct Appearance {
    pub tile: Tile,
}

/// What an entity is shown doing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Idle,
    Walk,
    Attack,
    Open,
}

impl Action {
    /// The name of the kind's animation for this action.
    pub fn name(self) -> &'static str {
        match self {
            Self::Idle => "idle",
            Self::Walk => "walk",
            Self::Attack => "attack",
            Self::Open => "open",
        }
    }
}

/// Plays the kind's animation for what the entity is doing.
pub struct Animation {
    pub action: Action,
    pub facing: Cell,
    /// How long the action has lasted.
    pub age: u32,
}

/// Walks as the keys say.
pub struct Walker {
    pub abilities: Abilities,
    /// The state of a jump or a climb. Its centre and velocity give way to those of the other components.
    pub body: Body,
    pub facing: Cell,
    /// How much longer the present swing lasts.
    pub swing_left: u32,
    pub is_climbing: bool,
}

#[derive(Default)]
pub struct Health {
    pub current: f64,
    pub max: f64,
    /// How long it is until the entity can be hurt again.
    pub safe_for: u32,
    /// How much longer a blow throws the entity back.
    pub stagger: u32,
    /// The velocity that the blow throws it with.
    pub knockback: Vector,
}

/// The entity's swing hurts whatever has health.
pub struct Attack {
    pub damage: f64,
}

/// The entity hurts the player at a touch.
pub struct Hurts {
    pub damage: f64,
}

/// The entity hurts for only a part of each period.
pub struct Trap {
    pub period: f64,
    pub age: f64,
}

impl Trap {
    pub fn is_armed(&self) -> bool {
        self.is_armed_in(0.0)
    }

    /// Whether the trap will be up after this many more ticks.
    pub fn is_armed_in(&self, ticks: f64) -> bool {
        (self.age + ticks) % self.period.max(1.0) >= TRAP_RISES_AT * self.period
    }
}

/// Walks a route, or else wanders near its home.
#[derive(Default)]
pub struct Patrol {
    pub speed: f64,
    pub home: Cell,
    pub route: Vec<Cell>,
    /// This counts up for ever, and wraps round the route.
    pub next_stop: usize,
    /// The cells still to walk, the next one last.
    pub path: Vec<Cell>,
    /// How much longer the entity stands still.
    pub rest: u32,
}

/// Goes after the player on sight.
pub struct Chase {
    pub sight: f64,
    /// How long the entity carries on with the player out of sight.
    pub patience: f64,
    /// How much of that patience is left.
    pub interest: f64,
}

impl Chase {
    pub fn is_chasing(&self) -> bool {
        self.interest > 0.0
    }
}

pub struct Treasure {
    pub value: i64,
}

/// It can be stood on in side view, and carries the player.
pub struct Platform {
    pub route: Route,
    /// For how long it has followed the route.
    pub age: u32,
    /// Where it was when it last carried anyone.
    pub last_centre: Point,
}

/// What a script has set of its entity. The script itself is in `Scripts`.
#[derive(Default)]
pub struct Script {
    pub animation: Option<String>,
    pub animation_age: u32,
    pub is_hidden: bool,
    pub is_removed: bool,
    /// Whether the player touched the entity in the last tick.
    pub is_touching: bool,
}

impl Script {
    pub fn play(&mut self, animation: String) {
        if self.animation.as_ref() != Some(&animation) {
            self.animation = Some(animation);
            self.animation_age = 0;
        }
    }
}

pub struct Ball;
pub struct Start;
pub struct Ladder;
pub struct Key;

pub struct Exit {
    /// An exit that leads nowhere wins the game.
    pub to: Option<Reference>,
    /// An exit that the player arrives on does not work until they have stepped off it.
    pub is_armed: bool,
}

pub struct Door {
    /// A key that opens the door, if the level has one.
    pub key: Option<hecs::Entity>,
}

/// Stands for the person playing. It outlives any one pawn, which is the body that the person moves.
pub struct Controller {
    pub pawn: Option<hecs::Entity>,
}

pub struct PlayerState {
    /// Each new pawn is made from this.
    pub blueprint: Blueprint,
    pub ticks_walked: u32,
    pub ticks_dead: u32,
}
