//! The simulation behind Play. It emits sound and lifecycle events, and knows no window or device.

mod bot;
mod components;
mod driver;
mod input;
mod inspect;
mod lifecycle;
mod live;
mod physics;
mod registry;
mod run;
mod sight;
mod sound;
mod systems;
#[cfg(test)]
mod tests;

use std::collections::{BTreeSet, HashSet};
use std::time::Duration;

use hecs::{Entity, World};

pub use self::bot::{Bot, Stuck};
use self::components::{Appearance, Health, Origin, Position};
pub use self::driver::Driver;
pub use self::input::{Keys, parse_script, write_script};
pub use self::inspect::{PROPERTIES, Sketch};
use self::lifecycle::{Log, Phase};
pub use self::registry::COMPONENTS;
use self::registry::ComponentType;
pub use self::run::{Event, Replay, Run, Start, Trace};
pub use self::sight::sees;
pub use self::sound::Sound;
use crate::error::Result;
use crate::field::Reference;
use crate::grid::{Point, Rect, minus};
use crate::id::Id;
use crate::project::{Collision, Document};
use crate::tileset::Tile;

pub const TICKS_PER_SECOND: u32 = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Running,
    Won,
}

/// Something to draw, between two ticks.
pub struct Figure {
    pub layer: Id,
    pub tile: Tile,
    /// Its top-left corner, in cells.
    pub position: Point,
    pub size: Point,
    /// It flickers while it cannot be hurt again.
    pub is_faint: bool,
    pub is_player: bool,
}

/// What outlives one level.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Carried {
    /// The locks that the player has keys for.
    pub keys: BTreeSet<String>,
    pub treasure: i64,
    pub kills: u32,
    pub deaths: u32,
    /// What was picked up, opened or killed, by the ids of its level and its own.
    gone: HashSet<(Id, Id)>,
}

/// What the systems share besides the world.
struct Resources {
    tick: u32,
    keys: Keys,
    last_keys: Keys,
    no_clip: bool,
    sounds: Vec<Sound>,
    carried: Carried,
    outcome: Outcome,
    level: Id,
    area: Rect,
    side_view: bool,
    collision: Collision,
    /// The player's centre, or where they died.
    listener: Point,
    /// Where an exit has just sent the player.
    destination: Option<Reference>,
    scent: sight::Scent,
    crowd: systems::Crowd,
}

/// One run. It has its own copy of the project, so it cannot change the designer's.
pub struct Game {
    document: Document,
    world: World,
    resources: Resources,
    order: Vec<&'static ComponentType>,
    /// In the order in which they began.
    begun: Vec<Entity>,
    spawned: u32,
    log: Log,
    /// What each system takes, smoothed over recent ticks.
    timings: Vec<Duration>,
    run: Run,
}

impl Game {
    /// In the level that `document` shows, at a point or else at its player start.
    pub fn start(document: &Document, at: Option<Point>) -> Result<Self> {
        lifecycle::start(document, at)
    }

    pub fn tick(&mut self, keys: Keys) -> Result<()> {
        if self.resources.outcome != Outcome::Running {
            return Ok(());
        }
        self.resources.last_keys = std::mem::replace(&mut self.resources.keys, keys);
        let Self { world, resources, log, timings, .. } = self;
        let deaths = resources.carried.deaths;
        if resources.tick == 0 {
            log.run(Phase::Tick, "first tick", || systems::run(world, resources, timings));
        } else {
            systems::run(world, resources, timings);
        }
        resources.tick += 1;
        self.run.note_tick(keys, resources.level, resources.listener, resources.carried.deaths > deaths);
        // The record ends before a tick that fails, so that it can still be replayed.
        lifecycle::after_tick(self).inspect_err(|_| _ = self.run.input.pop())
    }

    /// Ends every entity and the music.
    pub fn stop(&mut self) {
        lifecycle::end_level(self);
        self.resources.sounds.push(Sound::StopMusic);
    }

    pub fn document(&self) -> &Document {
        &self.document
    }

    pub fn run(&self) -> &Run {
        &self.run
    }

    pub fn ticks(&self) -> u32 {
        self.resources.tick
    }

    pub fn outcome(&self) -> Outcome {
        self.resources.outcome
    }

    pub fn carried(&self) -> &Carried {
        &self.resources.carried
    }

    pub fn collision(&self) -> &Collision {
        &self.resources.collision
    }

    pub fn is_no_clip(&self) -> bool {
        self.resources.no_clip
    }

    fn pawn(&self) -> Option<Entity> {
        systems::pawn(&self.world)
    }

    pub fn is_dead(&self) -> bool {
        self.pawn().is_none()
    }

    /// The player's, now and at most, unless they are dead or cannot be hurt.
    pub fn health(&self) -> Option<[f64; 2]> {
        self.world.get::<&Health>(self.pawn()?).ok().map(|health| [health.now, health.most])
    }

    /// The player's centre in cells, `blend` of the way from the tick before to the last one.
    pub fn player(&self, blend: f64) -> Point {
        let position = self.pawn().and_then(|pawn| self.world.get::<&Position>(pawn).ok());
        position.map_or(self.resources.listener, |position| position.between(blend))
    }

    /// Far to near.
    pub fn figures(&self, blend: f64) -> Vec<Figure> {
        let pawn = self.pawn();
        let figure = |(entity, position, look, origin, health): (
            Entity,
            &Position,
            &Appearance,
            &Origin,
            Option<&Health>,
        )| Figure {
            layer: origin.layer,
            tile: look.tile,
            position: minus(position.between(blend), origin.entity.size.map(|side| side / 2.0)),
            size: origin.entity.size,
            is_faint: health.is_some_and(|health| health.safe_for / 4 % 2 == 1),
            is_player: Some(entity) == pawn,
        };
        let mut figures: Vec<_> = self
            .world
            .query::<(Entity, &Position, &Appearance, &Origin, Option<&Health>)>()
            .iter()
            .map(figure)
            .collect();
        let depth =
            |figure: &Figure| figure.position[1] + figure.size[1] + if figure.is_player { 0.3 } else { 0.0 };
        figures.sort_by(|a, b| depth(a).total_cmp(&depth(b)));
        figures
    }

    /// The sounds since the last call.
    pub fn take_sounds(&mut self) -> Vec<Sound> {
        std::mem::take(&mut self.resources.sounds)
    }

    /// Each thing that a phase did, starting with the phase's name, and the time that it took.
    pub fn lifecycle(&self) -> &[(String, Duration)] {
        self.log.lines()
    }

    /// In the order in which they run.
    pub fn system_times(&self) -> impl Iterator<Item = (&'static str, Duration)> {
        systems::SYSTEMS.iter().map(|system| system.0).zip(self.timings.iter().copied())
    }
}
