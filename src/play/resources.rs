//! The state of a game that belongs to no one entity. Every system gets it, beside the world.

use std::collections::{BTreeSet, HashSet};

use super::components::Blueprint;
use super::crowd::Crowd;
use super::paths::FlowField;
use super::physics::nearest;
use super::sound::Sound;
use crate::field::Reference;
use crate::grid::{Point, Rect};
use crate::id::{EntityId, LevelId};
use crate::motion::Keys;
use crate::project::{Collision, Level};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Running,
    Won,
}

/// What the player carries from one level to the next.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Carried {
    /// The locks that the player has keys for.
    pub keys: BTreeSet<String>,
    pub treasure: i64,
    pub kills: u32,
    pub deaths: u32,
    /// The entities that were picked up, opened or killed. They do not come back with their level.
    gone: HashSet<(LevelId, EntityId)>,
}

pub struct Resources {
    pub tick: u32,
    pub keys: Keys,
    pub last_keys: Keys,
    pub no_clip: bool,
    /// The sounds that nobody has taken yet.
    pub sounds: Vec<Sound>,
    pub carried: Carried,
    pub outcome: Outcome,
    pub level: LevelId,
    pub area: Rect,
    pub side_view: bool,
    pub collision: Collision,
    /// The player's centre, or where they died. Sounds are heard from here.
    pub player: Point,
    /// Where an exit has just sent the player.
    pub destination: Option<Reference>,
    pub way_to_player: FlowField,
    pub crowd: Crowd,
}

impl Resources {
    pub fn new(level: &Level, collision: Collision, carried: Carried) -> Self {
        Self {
            tick: 0,
            keys: Keys::default(),
            last_keys: Keys::default(),
            no_clip: false,
            sounds: Vec::new(),
            carried,
            outcome: Outcome::Running,
            level: level.id,
            area: level.size.rect(),
            side_view: false,
            collision,
            player: Point::zero(),
            destination: None,
            way_to_player: FlowField::default(),
            crowd: Crowd::default(),
        }
    }

    pub fn sound_at(&mut self, name: &'static str, at: Point) {
        if let Some(effect) = Sound::effect_at(name, at - self.player) {
            self.sounds.push(effect);
        }
    }

    pub fn sound_at_player(&mut self, name: &'static str) {
        self.sound_at(name, self.player);
    }

    /// Makes one sound for many at once, from the nearest of their places.
    pub fn sound_at_nearest(&mut self, name: &'static str, places: Vec<Point>) {
        if let Some(at) = nearest(places, self.player) {
            self.sound_at(name, at);
        }
    }

    /// Whether an entity of the present level was picked up, opened or killed.
    pub fn is_gone(&self, entity: EntityId) -> bool {
        self.carried.gone.contains(&(self.level, entity))
    }

    /// Notes that an entity is gone for the rest of the run, and lets others through where it stood.
    pub fn mark_gone(&mut self, blueprint: &Blueprint) {
        self.carried.gone.insert((self.level, blueprint.entity.id));
        if blueprint.blocks {
            self.collision.release(&blueprint.entity);
            self.way_to_player = FlowField::default();
        }
    }

    pub fn unmark_gone(&mut self, entity: EntityId) {
        self.carried.gone.remove(&(self.level, entity));
    }
}
