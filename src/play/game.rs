//! The state of one game, and the plain questions that can be asked of it.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use hecs::{Entity, World};

use super::component_type::ComponentType;
use super::components::{Blueprint, Health, Position};
use super::phase_log::PhaseLog;
use super::resources::{Carried, Outcome, Resources, Speech};
use super::run::Run;
use super::scripting::{ScriptFailure, Scripts};
use super::sound::Sound;
use super::systems::{self, SYSTEMS};
use crate::grid::{Cell, Point};
use crate::id::{EntityId, LevelId};
use crate::motion::Abilities;
use crate::project::{Collision, TiledLevel};
use crate::rules::TerrainCode;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HitPoints {
    pub current: f64,
    pub max: f64,
}

/// A game has its own copy of the project, so it cannot change the designer's.
pub struct Game {
    pub(super) tiled: TiledLevel,
    pub(super) world: World,
    pub(super) resources: Resources,
    /// Every type of component, each after those that it needs.
    pub(super) component_order: Vec<&'static ComponentType>,
    /// The level's entities in the order of their spawning. Some may have been despawned since.
    pub(super) spawn_order: Vec<Entity>,
    pub(super) last_serial: u32,
    /// The serial that each entity of the level was last spawned with.
    pub(super) serials: HashMap<EntityId, u32>,
    pub(super) scripts: Scripts,
    /// The terrain that scripts have painted, by level and terrain layer.
    pub(super) painted: BTreeMap<(LevelId, String), BTreeMap<Cell, TerrainCode>>,
    /// The player's abilities as the inspector has set them. Each new pawn has them.
    pub(super) tuning: Option<Abilities>,
    pub(super) log: PhaseLog,
    /// The time that each system takes, smoothed over recent ticks.
    pub(super) timings: Vec<Duration>,
    pub(super) run: Run,
}

impl Game {
    /// The level that the player is in.
    pub fn tiled(&self) -> &TiledLevel {
        &self.tiled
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

    /// The exit that the player last went through.
    pub fn last_exit(&self) -> Option<EntityId> {
        self.resources.last_exit
    }

    pub fn is_no_clip(&self) -> bool {
        self.resources.no_clip
    }

    pub(super) fn pawn(&self) -> Option<Entity> {
        systems::pawn(&self.world)
    }

    pub(super) fn entity_with_serial(&self, serial: u32) -> Option<Entity> {
        let mut entities = self.world.query::<(Entity, &Blueprint)>();
        entities.iter().find(|(_, blueprint)| blueprint.serial == serial).map(|(entity, _)| entity)
    }

    /// It changes with each life and each level. It is 0 while the player is dead.
    pub fn pawn_serial(&self) -> u32 {
        let blueprint = self.pawn().and_then(|pawn| self.world.get::<&Blueprint>(pawn).ok());
        blueprint.map_or(0, |blueprint| blueprint.serial)
    }

    /// The player's abilities, if they were set in the inspector.
    pub fn tuning(&self) -> Option<&Abilities> {
        self.tuning.as_ref()
    }

    /// Gives the player a key, as if they had brought it from another level.
    pub fn lend_key(&mut self, lock: &str) {
        self.resources.carried.keys.insert(lock.into());
    }

    /// The text that a script is showing.
    pub fn speech(&self) -> Option<&Speech> {
        self.resources.speech.as_ref().filter(|speech| self.ticks() <= speech.until)
    }

    /// The latest lines that scripts have said or printed.
    pub fn script_lines(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.scripts.lines.iter().map(String::as_str)
    }

    pub fn script_failures(&self) -> &[ScriptFailure] {
        &self.scripts.failures
    }

    /// Whether scripts have made the game's terrain differ from the project's.
    pub fn has_own_terrain(&self) -> bool {
        !self.painted.is_empty()
    }

    pub fn is_dead(&self) -> bool {
        self.pawn().is_none()
    }

    /// The player's health, unless they are dead or cannot be hurt.
    pub fn health(&self) -> Option<HitPoints> {
        let health = self.world.get::<&Health>(self.pawn()?).ok()?;
        Some(HitPoints { current: health.current, max: health.max })
    }

    pub fn player_in_cells(&self) -> Point {
        self.collision().projection().ground_to_cells(self.player(1.0))
    }

    /// The player's centre on the ground, `blend` of the way from the tick before to the last one.
    pub fn player(&self, blend: f64) -> Point {
        let position = self.pawn().and_then(|pawn| self.world.get::<&Position>(pawn).ok());
        position.map_or(self.resources.player, |position| position.between(blend))
    }

    /// The sounds since the last call.
    pub fn take_sounds(&mut self) -> Vec<Sound> {
        std::mem::take(&mut self.resources.sounds)
    }

    /// A line for each piece of work that a phase did, with the time that it took. It starts with the phase's name.
    pub fn lifecycle(&self) -> &[(String, Duration)] {
        self.log.lines()
    }

    /// The name and the time of each system, in the order in which they run.
    pub fn system_times(&self) -> impl Iterator<Item = (&'static str, Duration)> {
        SYSTEMS.iter().map(|system| system.name).zip(self.timings.iter().copied())
    }
}
