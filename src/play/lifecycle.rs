//! Start-up and shut-down, in phases. Each ends for every entity before the next begins.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use hecs::{Entity, EntityBuilder, World};

use super::components::{Controller, Door, Exit, Health, Key, Origin, Patrol, PlayerState, Position, Start};
use super::registry::{COMPONENTS, ComponentType, in_dependency_order, validate_kind};
use super::{Carried, Game, Keys, Outcome, Resources, Run, Sound, systems};
use crate::error::{Result, ensure, error};
use crate::field::{self, Field, Reference};
use crate::grid::{Cell, Point, minus};
use crate::id::Id;
use crate::project::{self, Collision, Document, kinds};
use crate::scene;

/// From a death to the next pawn.
const RESPAWN_TICKS: u32 = 45;
/// Past this many lines the older half goes.
const LONGEST_LOG: usize = 4000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    EngineInit,
    GameInstanceInit,
    LoadMap,
    OnRegister,
    InitGame,
    PreInitializeComponents,
    InitializeComponent,
    PostInitializeComponents,
    Login,
    PlayerState,
    Possess,
    PostLogin,
    BeginPlay,
    StartPlay,
    Tick,
    RestartPlayer,
    EndPlay,
}

/// Written by the phases as they run.
#[derive(Default)]
pub struct Log(Vec<(String, Duration)>);

impl Log {
    pub fn run<T>(&mut self, phase: Phase, subject: impl std::fmt::Display, work: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        let result = work();
        let took = started.elapsed();
        if self.0.len() == LONGEST_LOG {
            self.0.drain(..LONGEST_LOG / 2);
        }
        self.0.push((format!("{phase:?} {subject}"), took));
        result
    }

    pub fn lines(&self) -> &[(String, Duration)] {
        &self.0
    }
}

pub fn start(document: &Document, at: Option<Point>) -> Result<Game> {
    let mut log = Log::default();
    let (order, run) = log.run(Phase::EngineInit, "component order, clock and input recording", || {
        (in_dependency_order(COMPONENTS), Run::new(document, at))
    });
    let carried = log.run(Phase::GameInstanceInit, "keys and score", Carried::default);
    let resources = Resources {
        tick: 0,
        keys: Keys::default(),
        last_keys: Keys::default(),
        no_clip: false,
        sounds: Vec::new(),
        carried,
        outcome: Outcome::Running,
        level: document.level().id,
        area: document.level().size.rect(),
        side_view: false,
        collision: log.run(Phase::LoadMap, "collision", || Collision::of_document(document)),
        listener: [0.0; 2],
        destination: None,
        scent: super::sight::Scent::default(),
        crowd: systems::Crowd::default(),
    };
    let (document, timings) = (document.snapshot(), vec![Duration::ZERO; systems::SYSTEMS.len()]);
    let mut game = Game {
        document,
        world: World::new(),
        resources,
        order: order?,
        begun: Vec::new(),
        spawned: 0,
        log,
        timings,
        run,
    };
    let collision = &game.resources.collision;
    let at = at.map(|at| super::physics::way_out(collision, at, 0.4).unwrap_or(at));
    ensure!(at.is_none_or(|at| !collision.is_solid(Cell::under(at))), "there is no ground there to start on");
    game.begin_level(at, None)?;
    game.log.run(Phase::StartPlay, "music", || game.resources.sounds.push(Sound::StartMusic));
    Ok(game)
}

/// What the systems have asked for that takes phases: a new pawn, or another level.
pub fn after_tick(game: &mut Game) -> Result<()> {
    if let Some(to) = game.resources.destination.take() {
        return game.travel(to);
    }
    let waiting =
        game.world.query_mut::<(&Controller, &mut PlayerState)>().into_iter().find(|it| it.0.pawn.is_none());
    let due = waiting.and_then(|(_, state)| {
        state.ticks_dead += 1;
        (state.ticks_dead >= RESPAWN_TICKS).then(|| state.origin.clone())
    });
    if let Some(origin) = due {
        game.phase(Phase::RestartPlayer, "a new pawn", |game| {
            let pawn = game.spawn_whole(origin);
            game.take_control(pawn);
        });
    }
    Ok(())
}

pub fn end_level(game: &mut Game) {
    let Game { world, begun, log, .. } = game;
    // Some, such as keys, are gone already.
    log.run(Phase::EndPlay, format!("{} entities", world.len()), || {
        begun.drain(..).rev().for_each(|it| _ = world.despawn(it))
    });
}

/// The level's entities, stored and placed by rules, whose kinds exist. They have no serials yet.
pub fn origins(document: &Document) -> Result<Vec<Origin>> {
    let project = document.project();
    project.kinds.iter().try_for_each(validate_kind)?;
    let shared: HashMap<_, _> =
        project.kinds.iter().map(|kind| (kind.name.as_str(), Arc::new(kind.clone()))).collect();
    let mut origins = Vec::new();
    for view in scene::layers(document) {
        let stored = view.layer.entities.iter().cloned().map(|entity| (entity, true));
        for (entity, is_stored) in
            stored.chain(view.derived_entities(scene::everywhere()).map(|entity| (entity, false)))
        {
            if let Some(kind) = shared.get(entity.kind.as_str()).cloned() {
                let entity =
                    project::Entity { fields: field::with_defaults(&entity.fields, &kind.fields), ..entity };
                origins.push(Origin {
                    entity,
                    blocks: is_stored && kind.blocks,
                    kind,
                    layer: view.layer.id,
                    serial: 0,
                });
            }
        }
    }
    Ok(origins)
}

impl Game {
    /// For work that needs the whole game.
    fn phase<T>(&mut self, phase: Phase, subject: &str, work: impl FnOnce(&mut Self) -> T) -> T {
        let mut log = std::mem::take(&mut self.log);
        let result = log.run(phase, subject, || work(self));
        self.log = log;
        result
    }

    /// One line of the log for each component that has work in this phase, and owners.
    fn each_component(
        &mut self,
        phase: Phase,
        has_work: fn(&ComponentType) -> bool,
        work: fn(&mut World, &[Entity], &ComponentType),
    ) {
        let Self { world, begun, log, order, .. } = self;
        for component in order.iter().filter(|component| has_work(component)) {
            let owns = |entity: &Entity| {
                world.get::<&Origin>(*entity).is_ok_and(|origin| origin.kind.has(component.name))
            };
            let owners: Vec<_> = begun.iter().copied().filter(owns).collect();
            if !owners.is_empty() {
                log.run(phase, format!("{} on {}", component.name, owners.len()), || {
                    work(world, &owners, component)
                });
            }
        }
    }

    /// From spawning the level's entities to `BeginPlay`. `health` is what the player arrives with.
    fn begin_level(&mut self, at: Option<Point>, health: Option<f64>) -> Result<()> {
        let subject = format!("entities of \"{}\"", self.document.level().name);
        self.phase(Phase::LoadMap, &subject, Self::spawn_level)?;
        self.each_component(Phase::OnRegister, |_| true, register);
        let player = self.phase(Phase::InitGame, "view, player start and pawn kind", |game| {
            game.resources.side_view = game.document.level().side_view;
            game.player_origin(at)
        })?;
        self.phase(Phase::PreInitializeComponents, "game state", |game| {
            (game.resources.listener, game.resources.scent) =
                (player.entity.centre(), super::sight::Scent::default());
        });
        self.each_component(
            Phase::InitializeComponent,
            |it| it.initialise.is_some(),
            |world, owners, it| run_hook(world, owners, it.initialise),
        );
        self.phase(
            Phase::PostInitializeComponents,
            "doors find their keys, and patrols their routes",
            Self::link,
        );
        let controller =
            self.phase(Phase::Login, "controller", |game| game.world.spawn((Controller { pawn: None },)));
        let state = PlayerState { origin: player.clone(), ticks_walked: 0, ticks_dead: 0 };
        self.phase(Phase::PlayerState, "controller", |game| _ = game.world.insert_one(controller, state));
        self.begun.push(controller);
        let pawn = self.phase(Phase::Possess, "pawn", |game| game.spawn_whole(player));
        self.phase(Phase::PostLogin, "the controller takes input, and the pawn what was carried", |game| {
            game.take_control(pawn);
            health
                .zip(game.world.get::<&mut Health>(pawn).ok())
                .into_iter()
                .for_each(|(now, mut health)| health.now = now);
        });
        self.each_component(
            Phase::BeginPlay,
            |it| it.begin.is_some(),
            |world, owners, it| run_hook(world, owners, it.begin),
        );
        self.phase(Phase::BeginPlay, "entities; an exit under the player waits", |game| {
            for (exit, origin, position) in game.world.query_mut::<(&mut Exit, &Origin, &Position)>() {
                exit.is_armed =
                    game.resources.tick == 0 || !origin.touches(position.now, game.resources.listener, 0.5);
            }
        });
        Ok(())
    }

    fn spawn_level(&mut self) -> Result<()> {
        for origin in origins(&self.document)? {
            if !self.resources.carried.gone.contains(&(self.resources.level, origin.entity.id)) {
                self.spawn(origin);
            } else if origin.blocks {
                self.resources.collision.release(&origin.entity);
            }
        }
        Ok(())
    }

    fn spawn(&mut self, origin: Origin) -> Entity {
        self.spawned += 1;
        let entity = self
            .world
            .spawn((Position::at(origin.entity.centre()), Origin { serial: self.spawned, ..origin }));
        self.begun.push(entity);
        entity
    }

    /// A late arrival goes through the component phases at once.
    pub(super) fn spawn_whole(&mut self, origin: Origin) -> Entity {
        let own: Vec<_> =
            self.order.iter().copied().filter(|component| origin.kind.has(component.name)).collect();
        let entity = self.spawn(origin);
        own.iter().for_each(|component| register(&mut self.world, &[entity], component));
        let hooks = own
            .iter()
            .map(|component| component.initialise)
            .chain(own.iter().map(|component| component.begin));
        hooks.for_each(|hook| run_hook(&mut self.world, &[entity], hook));
        entity
    }

    pub(super) fn take_control(&mut self, pawn: Entity) {
        for (controller, state) in self.world.query_mut::<(&mut Controller, &mut PlayerState)>() {
            (controller.pawn, state.ticks_dead) = (Some(pawn), 0);
        }
        self.resources.listener = self.player(1.0);
    }

    /// The player's kind at `at`, or else at the start, or else where an exit leads in.
    pub(super) fn player_origin(&self, at: Option<Point>) -> Result<Origin> {
        let (project, level) = (self.document.project(), self.document.level());
        let mut starts = self.world.query::<(&Origin, &Start)>();
        let start = starts.iter().map(|it| it.0).min_by_key(|origin| origin.serial);
        let centre =
            at.or(start.map(|it| it.entity.centre())).or_else(|| Some(project.entrance(level)?.centre()));
        let centre = centre.ok_or_else(|| error!("the level has no player start"))?;
        let kind = project
            .kind(kinds::PLAYER)
            .ok_or_else(|| error!("the project has no entity kind \"{}\"", kinds::PLAYER))?;
        let mut entity = kind.instance(Id::named(kinds::PLAYER), Cell::ZERO);
        entity.position = minus(centre, entity.size.map(|side| side / 2.0));
        // A start's own fields tune the player for its level.
        entity.fields.extend(start.into_iter().flat_map(|start| start.entity.fields.clone()));
        let layer =
            level.layers.iter().find(|it| it.holds_entities()).or(level.layers.last()).map(|layer| layer.id);
        let layer = start.map(|start| start.layer).or(layer).unwrap_or(level.id);
        Ok(Origin { entity, kind: Arc::new(kind.clone()), layer, blocks: false, serial: 0 })
    }

    pub(super) fn link(&mut self) {
        let keys = self.world.query_mut::<(Entity, &Origin, &Key)>().into_iter();
        let keys: HashMap<_, _> =
            keys.map(|(entity, origin, _)| (origin.entity.lock().to_owned(), entity)).collect();
        for (origin, door) in self.world.query_mut::<(&Origin, &mut Door)>() {
            door.key = keys.get(origin.entity.lock()).copied();
        }
        let level = self.document.level();
        for (origin, patrol) in self.world.query_mut::<(&Origin, &mut Patrol)>() {
            let stops = field::values(&origin.entity.fields).flat_map(|value| match *value {
                Field::Point(point) => vec![Cell::under(point)],
                Field::Reference(Some(to)) if to.level == level.id => {
                    let path = level.entity(to.entity).filter(|entity| !entity.shape.points().is_empty());
                    path.iter().flat_map(|path| path.outline().anchors()).map(Cell::under).collect()
                }
                _ => Vec::new(),
            });
            patrol.route = stops.collect();
            if patrol.route.len() == 1 {
                patrol.route.push(patrol.home);
            }
        }
    }

    fn travel(&mut self, to: Reference) -> Result<()> {
        let arrival = self.document.project().resolve(to).map(|(_, entity)| entity.centre());
        ensure!(arrival.is_some(), "the exit leads to an entity that is gone");
        let health = self.health().map(|[now, _]| now);
        end_level(self);
        self.phase(Phase::LoadMap, "tiles and collision", |game| {
            game.document.show_level(to.level).map(|()| game.load_collision())
        })?;
        self.begin_level(arrival, health)?;
        self.phase(Phase::StartPlay, "the level", |game| {
            game.resources.sound("door", game.resources.listener)
        });
        Ok(())
    }

    pub(super) fn load_collision(&mut self) {
        let level = self.document.level();
        (self.resources.level, self.resources.area) = (level.id, level.size.rect());
        self.resources.collision = Collision::of_document(&self.document);
    }
}

fn register(world: &mut World, owners: &[Entity], component: &ComponentType) {
    let mut builder = EntityBuilder::new();
    for &entity in owners {
        if let Ok(origin) = world.get::<&Origin>(entity) {
            (component.register)(&origin, &mut builder);
        }
        _ = world.insert(entity, builder.build());
    }
}

fn run_hook(world: &mut World, owners: &[Entity], hook: Option<fn(&mut World, Entity)>) {
    hook.into_iter().for_each(|hook| owners.iter().for_each(|&entity| hook(world, entity)));
}
