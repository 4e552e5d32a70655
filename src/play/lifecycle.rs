//! Starts, ticks and stops a game, in phases. Each phase ends for every entity before the next begins.

use std::time::{Duration, Instant};

use hecs::{Entity, EntityBuilder, World};

use super::component_type::{ComponentType, Hook, in_dependency_order};
use super::components::{Blueprint, Controller, Exit, Health, PlayerState, Position};
use super::game::Game;
use super::paths::FlowField;
use super::phase_log::{Phase, PhaseLog};
use super::physics::way_out;
use super::registry::COMPONENTS;
use super::resources::{Carried, Outcome, Resources};
use super::run::{Run, Start};
use super::sound::Sound;
use super::systems::{self, EXIT_CLEARANCE, SYSTEMS, despawn};
use crate::error::{Result, ensure, error};
use crate::field::Reference;
use crate::grid::{Cell, Point};
use crate::motion::Keys;
use crate::project::{Collision, TiledLevel};

/// The time from a death to the next pawn.
const RESPAWN_TICKS: u32 = 45;
/// Half the side of the square that must be open round a starting point, in cells.
const START_CLEARANCE: f64 = 0.4;

impl Game {
    /// Starts in a level, at a point or else at the level's own start.
    pub fn start(tiled: &TiledLevel, at: Option<Point>) -> Result<Self> {
        let mut log = PhaseLog::default();
        let component_order =
            log.run(Phase::EngineInit, "component order, clock and input recording", || {
                in_dependency_order(COMPONENTS)
            })?;
        let carried = log.run(Phase::GameInstanceInit, "keys and score", Carried::default);
        let collision = log.run(Phase::LoadMap, "collision", || Collision::of_tiled(tiled));
        let open_point = at.map(|at| open_point_near(&collision, at)).transpose()?;
        let mut game = Self {
            tiled: tiled.clone(),
            world: World::new(),
            resources: Resources::new(tiled.level(), collision, carried),
            component_order,
            spawn_order: Vec::new(),
            last_serial: 0,
            log,
            timings: vec![Duration::ZERO; SYSTEMS.len()],
            run: Run::new(Start { project: tiled.project().clone(), level: tiled.level().id, at }),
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
            self.phase(Phase::Tick, "first tick", Self::run_systems);
        } else {
            self.run_systems();
        }
        self.resources.tick += 1;

        let Resources { level, player, .. } = self.resources;
        self.run.trace.visit(level, player, self.resources.collision.lattice().cell_on_ground(player));
        if self.resources.carried.deaths > deaths_before {
            self.run.trace.deaths.push((level, player));
        }
        match self.resources.destination.take() {
            Some(destination) => self.travel(destination)?,
            None => self.respawn_when_due(),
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

    fn run_systems(&mut self) {
        systems::run(&mut self.world, &mut self.resources, &mut self.timings);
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
        self.phase(
            Phase::PostInitializeComponents,
            "doors find their keys, and patrols their routes",
            Self::link_entities,
        );
        self.log_in(player, health);
        self.run_hooks(Phase::BeginPlay, |component| component.begin);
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
                is_first_level || !blueprint.touches(position.now, self.resources.player, EXIT_CLEARANCE);
        }
    }

    fn end_level(&mut self) {
        let subject = format!("{} entities", self.world.len());
        self.phase(Phase::EndPlay, &subject, |game| {
            while let Some(entity) = game.spawn_order.pop() {
                despawn(&mut game.world, entity);
            }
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
        let arrival = target.centre();
        let index = project.level_index(destination.level)?;
        let health = self.health().map(|health| health.current);
        self.end_level();
        self.phase(Phase::LoadMap, "tiles and collision", |game| -> Result<()> {
            game.tiled.follow(project, index)?;
            game.load_collision();
            Ok(())
        })?;
        self.begin_level(Some(arrival), health)?;
        self.phase(Phase::StartPlay, "the level", |game| game.resources.sound_at_player("door"));
        Ok(())
    }

    pub(super) fn load_collision(&mut self) {
        let level = self.tiled.level();
        self.resources.level = level.id;
        self.resources.area = level.size.rect();
        self.resources.collision = Collision::of_tiled(&self.tiled);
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
