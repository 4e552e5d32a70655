//! The state of a game that belongs to no one entity. Every system gets it, beside the world.

use std::collections::{BTreeSet, HashSet};

use super::components::Blueprint;
use super::crowd::Crowd;
use super::paths::FlowField;
use super::physics::nearest;
use super::run::Edition;
use super::sound::Sound;
use super::walls::{Shapes, Walls};
use crate::field::Reference;
use crate::grid::{Cell, Point, Rect, Vector};
use crate::id::{EntityId, LevelId};
use crate::motion::{Keys, Stage, USUAL_HALF, touching_point};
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

/// Text that a script shows.
pub struct Speech {
    pub text: String,
    /// The centre of the entity that said it, in cells.
    pub above: Point,
    pub until: u32,
}

pub struct Resources {
    pub edition: Edition,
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
    /// The cells that ladder entities stand on.
    pub ladders: HashSet<Cell>,
    /// It rises whenever the collision, the ladders or the view change.
    pub walls_revision: u32,
    /// The walls' revision that it was laid out for, and the stage, unless whole cells are all that is in the way.
    stage: (u32, Option<Stage>),
    /// Half of the size of the body with which the player touches things.
    pub player_half: Vector,
    /// The player dies in this tick, whatever their health.
    pub is_player_doomed: bool,
    pub speech: Option<Speech>,
    /// The player's centre, or where they died. Sounds are heard from here.
    pub player: Point,
    /// Where an exit has just sent the player.
    pub destination: Option<Reference>,
    /// The exit that the player last went through.
    pub last_exit: Option<EntityId>,
    pub way_to_player: FlowField,
    pub crowd: Crowd,
}

impl Resources {
    pub fn new(edition: Edition, level: &Level, collision: Collision, carried: Carried) -> Self {
        Self {
            edition,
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
            ladders: HashSet::new(),
            walls_revision: 1,
            stage: (0, None),
            player_half: Vector::splat(USUAL_HALF),
            is_player_doomed: false,
            speech: None,
            player: Point::zero(),
            destination: None,
            last_exit: None,
            way_to_player: FlowField::default(),
            crowd: Crowd::default(),
        }
    }

    /// Whether the player moves by the step of `motion`.
    pub fn is_platformer(&self) -> bool {
        self.side_view && self.edition == Edition::Current
    }

    /// Makes the stage anew, if the walls have changed.
    pub fn lay_out_stage(&mut self) {
        if self.stage.0 == self.walls_revision {
            return;
        }
        let stage = if self.is_platformer() {
            Some(Stage::from_side(&self.collision, self.ladders.clone()))
        } else if self.edition == Edition::Current && self.collision.may_have_obstacles() {
            Some(Stage::from_above(&self.collision))
        } else {
            None
        };
        self.stage = (self.walls_revision, stage);
    }

    pub fn side_stage(&self) -> Option<&Stage> {
        self.stage.1.as_ref().filter(|_| self.side_view)
    }

    pub fn walls(&self) -> Walls<'_> {
        let shapes = match &self.stage.1 {
            Some(stage) if self.side_view => Shapes::FromSide(stage),
            Some(stage) => Shapes::FromAbove(stage),
            None => Shapes::None,
        };
        Walls { collision: &self.collision, shapes }
    }

    pub fn note_changed_walls(&mut self) {
        self.walls_revision += 1;
        self.way_to_player = FlowField::default();
    }

    /// Returns whether that changed anything.
    pub fn set_blocking(&mut self, blueprint: &mut Blueprint, blocks: bool) -> bool {
        if std::mem::replace(&mut blueprint.blocks, blocks) == blocks {
            return false;
        }
        if blocks {
            self.collision.block(&blueprint.entity);
        } else {
            self.collision.release(&blueprint.entity);
        }
        self.note_changed_walls();
        true
    }

    /// Puts an entity's centre on a point in cells, and takes along the cells that it blocks.
    pub fn move_blocker(&mut self, blueprint: &mut Blueprint, centre: Point) {
        let before = blueprint.entity.cells();
        if blueprint.blocks {
            self.collision.release(&blueprint.entity);
        }
        blueprint.entity.position = centre - blueprint.entity.size / 2.0;
        if blueprint.blocks {
            self.collision.block(&blueprint.entity);
            if blueprint.entity.cells() != before {
                self.note_changed_walls();
            }
        }
    }

    /// Whether the player is within `margin` of an entity whose centre is at `centre`.
    pub fn is_player_near(&self, blueprint: &Blueprint, centre: Point, margin: f64) -> bool {
        blueprint.touches(centre, touching_point(self.player, self.player_half, centre), margin)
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
            self.note_changed_walls();
        }
    }

    pub fn unmark_gone(&mut self, entity: EntityId) {
        self.carried.gone.remove(&(self.level, entity));
    }
}
