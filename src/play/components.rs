//! Plain data. Lengths are in cells and times in ticks.

use std::sync::Arc;

use crate::field::Reference;
use crate::grid::{Cell, Point, Shape, minus};
use crate::id::Id;
use crate::project::{Entity, EntityKind};
use crate::tileset::Tile;

/// What the level said about an entity.
#[derive(Clone)]
pub struct Origin {
    /// With its kind's fields filled in.
    pub entity: Entity,
    pub kind: Arc<EntityKind>,
    pub layer: Id,
    /// Whether it counts in the level's collision.
    pub blocks: bool,
    /// Counts the entities of a run, so that a replay finds the same one.
    pub serial: u32,
}

impl Origin {
    /// Whether `point` is within `margin` of the entity, whose centre is now `centre`.
    pub fn touches(&self, centre: Point, point: Point, margin: f64) -> bool {
        let offset = minus(point, centre);
        (0..2).all(|axis| offset[axis].abs() < self.entity.size[axis] / 2.0 + margin)
            && (self.entity.shape == Shape::Box
                || self.entity.outline().touches(minus(point, minus(centre, self.entity.centre())), margin))
    }
}

/// Of the centre.
#[derive(Clone, Copy)]
pub struct Position {
    pub now: Point,
    pub before: Point,
}

impl Position {
    pub fn at(centre: Point) -> Self {
        Self { now: centre, before: centre }
    }

    pub fn between(&self, blend: f64) -> Point {
        [0, 1].map(|axis| self.before[axis] + (self.now[axis] - self.before[axis]) * blend)
    }
}

pub struct Velocity(pub Point);

/// A square that walls stop.
#[derive(Default)]
pub struct Collider {
    pub half: f64,
    /// The axes on which a wall stopped it in the last tick.
    pub blocked: [bool; 2],
    /// In side view, for how much longer it counts as standing, which forgives a late jump.
    pub footing: u32,
}

pub struct Appearance {
    pub tile: Tile,
}

/// Plays the kind's animation for what the entity is doing.
pub struct Animation {
    pub action: &'static str,
    pub facing: Cell,
    pub age: u32,
}

/// Walks as the keys say.
pub struct Walker {
    pub speed: f64,
    /// How high, in side view.
    pub jump: f64,
    pub facing: Cell,
    pub swing_left: u32,
    pub is_climbing: bool,
}

#[derive(Default)]
pub struct Health {
    pub now: f64,
    pub most: f64,
    /// Until it can be hurt again.
    pub safe_for: u32,
    /// How much longer a blow throws it, and how fast.
    pub stagger: u32,
    pub push: Point,
}

/// What a swing does to whatever has health.
pub struct Attack(pub f64);

/// What a touch does to the player.
pub struct Hurts(pub f64);

/// Hurts for only a part of each period.
pub struct Trap {
    pub period: f64,
    pub age: f64,
}

impl Trap {
    pub fn is_armed_in(&self, ticks: f64) -> bool {
        (self.age + ticks) % self.period.max(1.0) >= 0.6 * self.period
    }
}

/// Walks a route, or else wanders near where it began.
#[derive(Default)]
pub struct Patrol {
    pub speed: f64,
    pub home: Cell,
    pub route: Vec<Cell>,
    pub next: usize,
    /// The cells still to walk, the next one last.
    pub path: Vec<Cell>,
    pub rest: u32,
}

/// Goes after the player on sight.
pub struct Chase {
    pub sight: f64,
    /// How long it carries on with the player out of sight.
    pub patience: f64,
    /// What is left of that; above zero it is chasing.
    pub interest: f64,
}

pub struct Treasure(pub i64);
pub struct Ball;
pub struct Start;
pub struct Ladder;
pub struct Key;

pub struct Exit {
    /// With none, it wins.
    pub to: Option<Reference>,
    /// Not until the player has been off it, so that they can arrive on one.
    pub is_armed: bool,
}

pub struct Door {
    /// One that opens it, if the level has any.
    pub key: Option<hecs::Entity>,
}

/// Stands for the person playing, and outlives any one pawn.
pub struct Controller {
    pub pawn: Option<hecs::Entity>,
}

pub struct PlayerState {
    /// What each new pawn is made from.
    pub origin: Origin,
    pub ticks_walked: u32,
    pub ticks_dead: u32,
}
