//! Plain data. Lengths are in cells and times in ticks.

use std::sync::Arc;

use crate::grid::Cell;
use crate::id::Id;
use crate::project::{Entity, EntityKind};
use crate::tileset::Tile;

/// What the level said about an entity.
pub struct Origin {
    pub entity: Entity,
    pub kind: Arc<EntityKind>,
    pub layer: Id,
    /// Whether it counts in the level's collision.
    pub blocks: bool,
}

/// Of the centre.
#[derive(Clone, Copy)]
pub struct Position {
    pub now: [f64; 2],
    pub before: [f64; 2],
}

impl Position {
    pub fn between(&self, blend: f64) -> [f64; 2] {
        [0, 1].map(|axis| self.before[axis] * (1.0 - blend) + self.now[axis] * blend)
    }

    /// The greater of the distances along the two axes.
    pub fn distance(&self, other: &Self) -> f64 {
        (self.now[0] - other.now[0]).abs().max((self.now[1] - other.now[1]).abs())
    }
}

pub struct Velocity(pub [f64; 2]);

/// A square that walls stop.
pub struct Collider {
    pub half: f64,
    /// The axes on which a wall stopped it in the last tick.
    pub blocked: [bool; 2],
}

pub struct Appearance {
    pub tile: Tile,
    pub layer: Id,
}

/// Plays the kind's animation for what the entity is doing.
pub struct Animation {
    pub action: &'static str,
    pub facing: Cell,
    pub age: u32,
}

/// Walks as the keys say.
#[derive(Default)]
pub struct Walker {
    pub swing_left: u32,
}

pub struct Ball;
pub struct Exit;
pub struct Start;

pub struct Key {
    /// The doors that it opens.
    pub doors: Vec<hecs::Entity>,
}

pub struct Door {
    pub unlocked: bool,
}

/// Stands for the person playing, and outlives any one pawn.
pub struct Controller {
    pub pawn: Option<hecs::Entity>,
}

#[derive(Default)]
pub struct PlayerState {
    pub ticks_walked: u32,
}
