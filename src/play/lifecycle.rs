//! Starts, ticks and stops a game, in phases. Each phase ends for every entity before the next begins.

use std::collections::{BTreeMap, HashMap};
use std::time::{Duration, Instant};

use hecs::{Entity, EntityBuilder, World};

use super::component_type::{ComponentType, Hook, in_dependency_order};
use super::components::{
    Blueprint, Controller, Exit, Health, PlayerState, Position, Script, Velocity, Walker,
};
use super::game::Game;
use super::paths::FlowField;
use super::phase_log::{Phase, PhaseLog};
use super::physics::way_out;
use super::registry::COMPONENTS;
use super::resources::{Carried, Outcome, Resources};
use super::run::{Edition, Run, Start};
use super::scripting::Scripts;
use super::sound::Sound;
use super::spawning::collision_of;
use super::systems::{SYSTEMS, Work, despawn};
use crate::error::{Result, ensure, error};
use crate::field::Reference;
use crate::grid::{Cell, Point};
use crate::id::LevelId;
use crate::motion::{EXIT_CLEARANCE, Keys};
use crate::project::{Collision, TiledLevel, component};

/// Each tick counts for one part in this many of a system's smoothed time.
const TIMING_SMOOTHING: u32 = 16;
/// The time from a death to the next pawn.
const RESPAWN_TICKS: u32 = 45;
/// Half the side of the square that must be open round a starting point, in cells.
const START_CLEARANCE: f64 = 0.4;

impl Game {
    /// Starts in a level, at a point or else at the level's own start.
    pub fn start(tiled: &TiledLevel, at: Option<Point>) -> Result<Self> {
        Self::start_by(Edition::Current, tiled, at)
    }

    pub(super) fn start_by(edition: Edition, tiled: &TiledLevel, at: Option<Point>) -> Result<Self> {
        let mut log = PhaseLog::default();
        let component_order =
            log.run(Phase::EngineInit, "component order, clock and input recording", || {
                in_dependency_order(COMPONENTS)
            })?;
        let carried = log.run(Phase::GameInstanceInit, "keys and score", Carried::default);
        let collision = log.run(Phase::LoadMap, "collision", || collision_of(tiled, edition));
        let open_point = at.map(|at| open_point_near(&collision, at)).transpose()?;
        let mut game = Self {
            tiled: tiled.clone(),
            world: World::new(),
            resources: Resources::new(edition, tiled.level(), collision, carried),
            component_order,
            spawn_order: Vec::new(),
            last_serial: 0,
            serials: HashMap::new(),
            scripts: Scripts::default(),
            painted: BTreeMap::new(),
            tuning: None,
            log,
            timings: vec![Duration::ZERO; SYSTEMS.len()],
            run: Run::new(Start { edition, project: tiled.project().clone(), level: tiled.level().id, at }),
        };
        game.begin_level(open_point, None)?;
        game.phase(Phase::StartPlay, "music", |game| game.resources.sounds.push(Sound::StartMusic));
        Ok(game)
    }

    pub fn tick(&mut self, keys: Keys) -> Result<()> {
        if self.resources.outcome != Outcome::Running {
            return Ok(());
        }
        self.resources.last_keys = self.resources.keys;
        self.resources.keys = keys;
        let deaths_before = self.resources.carried.deaths;
        if self.resources.tick == 0 {
            self.phase(Phase::Tick, "first tick", Self::run_systems)?;
        } else {
            self.run_systems()?;
        }
        self.resources.tick += 1;

        let Resources { level, player, .. } = self.resources;
        self.run.trace.visit(level, player, self.resources.collision.lattice().cell_on_ground(player));
        if self.resources.carried.deaths > deaths_before {
            self.run.trace.deaths.push((level, player));
        }
        match self.resources.destination.take() {
            Some(destination) => self.travel(destination)?,
            None if self.is_dead() => self.respawn_when_due(),
            None => self.cross_edge()?,
        }
        // A tick that fails is not recorded, so that the run can still be replayed.
        self.run.input.push(keys);
        Ok(())
    }

    /// Ends every entity, and the music.
    pub fn stop(&mut self) {
        self.end_level();
        self.resources.sounds.push(Sound::StopMusic);
    }

    /// Runs every system once, and updates the smoothed time of each.
    fn run_systems(&mut self) -> Result<()> {
        let mut started = Instant::now();
        for (index, system) in SYSTEMS.iter().enumerate() {
            match system.work {
                Work::Plain(run) => run(&mut self.world, &mut self.resources),
                Work::TickScripts => self.tick_scripts()?,
                Work::NotifyScripts => self.notify_scripts()?,
            }
            let ended = Instant::now();
            let timing = &mut self.timings[index];
            *timing = (*timing * (TIMING_SMOOTHING - 1) + (ended - started)) / TIMING_SMOOTHING;
            started = ended;
        }
        Ok(())
    }

    /// Does some work of a phase, and logs it.
    fn phase<T>(&mut self, phase: Phase, subject: &str, work: impl FnOnce(&mut Self) -> T) -> T {
        let started = Instant::now();
        let result = work(self);
        self.log.add(phase, subject, started.elapsed());
        result
    }

    /// Runs the phases from spawning the level's entities to `BeginPlay`. The player arrives with `health`.
    fn begin_level(&mut self, at: Option<Point>, health: Option<f64>) -> Result<()> {
        let subject = format!("entities of \"{}\"", self.tiled.level().name);
        self.phase(Phase::LoadMap, &subject, Self::spawn_level)?;
        self.register_components();
        let player = self.phase(Phase::InitGame, "view, player start and pawn kind", |game| {
            game.resources.side_view = game.tiled.level().is_side_view();
            game.player_blueprint(at)
        })?;
        self.phase(Phase::PreInitializeComponents, "game state", |game| {
            game.resources.player = game.collision().projection().to_ground(player.entity.centre());
            game.resources.way_to_player = FlowField::default();
        });
        self.run_hooks(Phase::InitializeComponent, |component| component.initialise);
        let mut scripted = self.spawn_order.clone();
        scripted.retain(|&entity| self.world.satisfies::<&Script>(entity));
        let scripts = format!("{} on {}", component::SCRIPT, scripted.len());
        if !scripted.is_empty() {
            self.phase(Phase::InitializeComponent, &scripts, |game| {
                for &entity in &scripted {
                    game.add_script(entity);
                }
            });
        }
        self.phase(
            Phase::PostInitializeComponents,
            "doors find their keys, and patrols their routes",
            Self::link_entities,
        );
        self.log_in(player, health);
        self.run_hooks(Phase::BeginPlay, |component| component.begin);
        if !self.scripts.is_idle() {
            self.phase(Phase::BeginPlay, &scripts, Self::run_due_scripts)?;
        }
        self.phase(Phase::BeginPlay, "entities; an exit under the player waits", Self::arm_exits);
        Ok(())
    }

    fn register_components(&mut self) {
        let mut builder = EntityBuilder::new();
        for component in self.component_order.clone() {
            self.component_phase(Phase::OnRegister, component, |world, owner| {
                component.add_to(world, owner, &mut builder)
            });
        }
    }

    fn run_hooks(&mut self, phase: Phase, hook_of: fn(&ComponentType) -> Option<Hook>) {
        for component in self.component_order.clone() {
            if let Some(hook) = hook_of(component) {
                self.component_phase(phase, component, hook);
            }
        }
    }

    /// Does some work on each entity whose kind lists a component. If there are any, the log gets one line.
    fn component_phase(
        &mut self,
        phase: Phase,
        component: &ComponentType,
        mut work: impl FnMut(&mut World, Entity),
    ) {
        let is_owner = |&entity: &Entity| {
            self.world.get::<&Blueprint>(entity).is_ok_and(|blueprint| blueprint.kind.has(component.name))
        };
        let owners: Vec<_> = self.spawn_order.iter().copied().filter(is_owner).collect();
        if owners.is_empty() {
            return;
        }
        self.phase(phase, &format!("{} on {}", component.name, owners.len()), |game| {
            for &owner in &owners {
                work(&mut game.world, owner);
            }
        });
    }

    /// Spawns the controller and its pawn.
    fn log_in(&mut self, player: Blueprint, carried_health: Option<f64>) {
        let controller =
            self.phase(Phase::Login, "controller", |game| game.world.spawn((Controller { pawn: None },)));
        self.phase(Phase::PlayerState, "controller", |game| {
            let state = PlayerState { blueprint: player.clone(), ticks_walked: 0, ticks_dead: 0 };
            // This cannot fail, since the controller has just been spawned.
            let _ = game.world.insert_one(controller, state);
        });
        self.spawn_order.push(controller);
        let pawn = self.phase(Phase::Possess, "pawn", |game| game.spawn_complete(player));
        self.phase(Phase::PostLogin, "the controller takes input, and the pawn what was carried", |game| {
            game.take_control(pawn);
            if let Some(carried) = carried_health
                && let Ok(mut health) = game.world.get::<&mut Health>(pawn)
            {
                health.current = carried;
            }
        });
    }

    /// An exit that the player has arrived on from another level waits until they have stepped off it.
    fn arm_exits(&mut self) {
        let is_first_level = self.resources.tick == 0;
        for (exit, blueprint, position) in self.world.query_mut::<(&mut Exit, &Blueprint, &Position)>() {
            exit.is_armed =
                is_first_level || !self.resources.is_player_near(blueprint, position.now, EXIT_CLEARANCE);
        }
    }

    fn end_level(&mut self) {
        let subject = format!("{} entities", self.world.len());
        self.phase(Phase::EndPlay, &subject, |game| {
            while let Some(entity) = game.spawn_order.pop() {
                despawn(&mut game.world, entity);
            }
            game.scripts.end_level();
            game.serials.clear();
            game.resources.speech = None;
        });
    }

    fn respawn_when_due(&mut self) {
        let mut players = self.world.query_mut::<(&Controller, &mut PlayerState)>().into_iter();
        let Some((_, state)) = players.find(|(controller, _)| controller.pawn.is_none()) else { return };
        state.ticks_dead += 1;
        if state.ticks_dead < RESPAWN_TICKS {
            return;
        }
        let blueprint = state.blueprint.clone();
        self.phase(Phase::RestartPlayer, "a new pawn", |game| {
            let pawn = game.spawn_complete(blueprint);
            game.take_control(pawn);
        });
    }

    /// Takes the player to the entity that an exit leads to.
    fn travel(&mut self, destination: Reference) -> Result<()> {
        let project = self.tiled.project().clone();
        let (_, target) =
            project.resolve(destination).ok_or_else(|| error!("the exit leads to an entity that is gone"))?;
        self.enter_level(destination.level, target.centre())?;
        self.phase(Phase::StartPlay, "the level", |game| game.resources.sound_at_player("door"));
        Ok(())
    }

    /// Hands a player who has left the level to the neighbour that they are in. They keep their speed and their jump.
    fn cross_edge(&mut self) -> Result<()> {
        let place = self.resources.player;
        if !self.resources.collision.is_in_neighbour(Cell::under(place)) {
            return Ok(());
        }
        let neighbour = self.tiled.project().neighbour_at(self.tiled.level(), place);
        let Some((level, arrival)) = neighbour.map(|(level, arrival)| (level.id, arrival)) else {
            return Ok(());
        };
        let motion = self.pawn().and_then(|pawn| self.world.remove::<(Walker, Velocity)>(pawn).ok());
        self.enter_level(level, arrival)?;
        if let Some((before, speed)) = motion
            && let Some(pawn) = self.pawn()
            && let Ok((walker, velocity)) = self.world.query_one_mut::<(&mut Walker, &mut Velocity)>(pawn)
        {
            *walker = Walker { abilities: walker.abilities, ..before };
            *velocity = speed;
        }
        Ok(())
    }

    fn enter_level(&mut self, level: LevelId, arrival: Point) -> Result<()> {
        let project = self.tiled.project().clone();
        let index = project.level_index(level)?;
        let health = self.health().map(|health| health.current);
        self.end_level();
        self.phase(Phase::LoadMap, "tiles and collision", |game| -> Result<()> {
            game.tiled.follow(project, index)?;
            game.load_collision();
            Ok(())
        })?;
        self.begin_level(Some(arrival), health)
    }
}

/// Both points are in cells.
fn open_point_near(collision: &Collision, wanted: Point) -> Result<Point> {
    let projection = collision.projection();
    let way_out = way_out(collision, projection.to_ground(wanted), START_CLEARANCE);
    let point = way_out.map_or(wanted, |point| projection.ground_to_cells(point));
    ensure!(!collision.is_solid(Cell::under(point)), "there is no ground there to start on");
    Ok(point)
}
