//! The simulation behind Play. It emits sound and lifecycle events, and knows no window or device.

mod components;
mod input;
mod lifecycle;
mod physics;
mod registry;
mod systems;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use hecs::World;

use self::components::{Appearance, Origin, Position};
pub use self::input::{Keys, parse_script};
use self::lifecycle::{Log, Phase};
pub use self::registry::COMPONENTS;
use crate::error::Result;
use crate::id::Id;
use crate::project::{Collision, Document};
use crate::tileset::Tile;

pub const TICKS_PER_SECOND: u32 = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sound {
    StartMusic,
    StopMusic,
    /// By its name in the assets.
    Effect(&'static str),
}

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
    pub position: [f64; 2],
    pub size: [f64; 2],
}

/// What the systems share besides the world.
struct Resources {
    tick: u32,
    keys: Keys,
    last_keys: Keys,
    collision: Collision,
    sounds: Vec<Sound>,
    /// The locks that the player has keys for.
    carried: BTreeSet<String>,
    outcome: Outcome,
}

/// One run of a level. It holds its own copy of all that it needs, so it cannot change the project.
pub struct Game {
    world: World,
    resources: Resources,
    pawn: hecs::Entity,
    /// In the order in which they began.
    begun: Vec<hecs::Entity>,
    log: Log,
}

impl Game {
    pub fn start(document: &Document) -> Result<Self> {
        lifecycle::start(document)
    }

    pub fn tick(&mut self, keys: Keys) {
        if self.resources.outcome != Outcome::Running {
            return;
        }
        self.resources.last_keys = std::mem::replace(&mut self.resources.keys, keys);
        let Self { world, resources, log, .. } = self;
        if resources.tick == 0 {
            log.run(Phase::Tick, "first tick", || systems::run(world, resources));
        } else {
            systems::run(world, resources);
        }
        resources.tick += 1;
    }

    /// Ends every entity and the music.
    pub fn stop(&mut self) {
        lifecycle::end(self);
    }

    pub fn ticks(&self) -> u32 {
        self.resources.tick
    }

    pub fn outcome(&self) -> Outcome {
        self.resources.outcome
    }

    /// The player's centre in cells, `blend` of the way from the tick before to the last one.
    pub fn player(&self, blend: f64) -> [f64; 2] {
        self.world.get::<&Position>(self.pawn).map_or([0.0; 2], |position| position.between(blend))
    }

    /// Far to near.
    pub fn figures(&self, blend: f64) -> Vec<Figure> {
        let figure = |(position, look, origin): (&Position, &Appearance, &Origin)| Figure {
            layer: look.layer,
            tile: look.tile,
            position: crate::grid::minus(position.between(blend), origin.entity.size.map(|side| side / 2.0)),
            size: origin.entity.size,
        };
        let mut figures: Vec<_> =
            self.world.query::<(&Position, &Appearance, &Origin)>().iter().map(figure).collect();
        figures.sort_by(|a, b| a.position[1].total_cmp(&b.position[1]));
        figures
    }

    /// The sounds since the last call.
    pub fn take_sounds(&mut self) -> Vec<Sound> {
        std::mem::take(&mut self.resources.sounds)
    }

    /// One line for each thing that a phase did, starting with the phase's name.
    pub fn lifecycle(&self, with_times: bool) -> Vec<String> {
        self.log.lines(with_times)
    }
}
