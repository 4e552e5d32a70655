//! Start-up and shut-down, in phases. Each ends for every entity before the next begins.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::time::{Duration, Instant};

use hecs::{Entity, EntityBuilder, World};

use super::components::{Controller, Door, Key, Origin, PlayerState, Position, Start};
use super::registry::{COMPONENTS, ComponentType, in_dependency_order, validate_kind};
use super::{Game, Keys, Outcome, Resources, Sound};
use crate::error::{Result, error};
use crate::project::{self, Collision, Document, EntityKind, kinds};
use crate::scene;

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
    EndPlay,
}

/// Written by the phases as they run.
#[derive(Default)]
pub struct Log(Vec<(Phase, String, Duration)>);

impl Log {
    pub fn run<T>(&mut self, phase: Phase, subject: impl Into<String>, work: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        let result = work();
        self.0.push((phase, subject.into(), started.elapsed()));
        result
    }

    pub fn lines(&self, with_times: bool) -> Vec<String> {
        let line = |(phase, subject, took): &(Phase, String, Duration)| {
            let time =
                if with_times { format!(" ({:.3} ms)", took.as_secs_f64() * 1e3) } else { String::new() };
            format!("{phase:?} {subject}{time}")
        };
        self.0.iter().map(line).collect()
    }
}

pub fn start(document: &Document) -> Result<Game> {
    let mut log = Log::default();
    let (mut world, order) = log.run(Phase::EngineInit, "world and component order", || {
        (World::new(), in_dependency_order(COMPONENTS))
    });
    let order = order?;
    let carried = log.run(Phase::GameInstanceInit, "carried keys", BTreeSet::new);
    let collision = log.run(Phase::LoadMap, "collision", || Collision::of_document(document));
    let mut begun = log.run(Phase::LoadMap, "entities", || spawn_level(document, &mut world))?;
    for component in &order {
        let owners = owners(&world, &begun, component);
        let subject = format!("{} on {}", component.name, owners.len());
        log.run(Phase::OnRegister, subject, || register(&mut world, &owners, component));
    }
    let player =
        log.run(Phase::InitGame, "player start and pawn kind", || player_origin(document, &world, &begun))?;
    let mut resources = log.run(Phase::PreInitializeComponents, "game state", || Resources {
        tick: 0,
        keys: Keys::default(),
        last_keys: Keys::default(),
        collision,
        sounds: Vec::new(),
        carried,
        outcome: Outcome::Running,
    });
    for component in order.iter().filter(|component| component.initialise.is_some()) {
        let owners = owners(&world, &begun, component);
        let subject = format!("{} on {}", component.name, owners.len());
        log.run(Phase::InitializeComponent, subject, || initialise(&mut world, &owners, component));
    }
    log.run(Phase::PostInitializeComponents, "keys find their doors", || link_keys(&mut world));
    let controller = log.run(Phase::Login, "controller", || world.spawn((Controller { pawn: None },)));
    log.run(Phase::PlayerState, "controller", || _ = world.insert_one(controller, PlayerState::default()));
    let pawn = log.run(Phase::Possess, "pawn", || spawn_whole(&mut world, player, &order));
    log.run(Phase::PostLogin, "controller takes input", || {
        world.query_mut::<&mut Controller>().into_iter().for_each(|controller| controller.pawn = Some(pawn));
    });
    log.run(Phase::BeginPlay, format!("{} entities", begun.len() + 2), || {
        begun.extend([controller, pawn]);
        super::systems::animate(&mut world, &mut resources);
    });
    log.run(Phase::StartPlay, "music", || resources.sounds.push(Sound::StartMusic));
    Ok(Game { world, resources, pawn, begun, log })
}

pub fn end(game: &mut Game) {
    let Game { world, resources, begun, log, .. } = game;
    log.run(Phase::EndPlay, format!("{} entities", world.len()), || {
        // Some, such as keys, are gone already.
        begun.drain(..).rev().for_each(|entity| _ = world.despawn(entity));
        resources.sounds.push(Sound::StopMusic);
    });
}

fn spawn(world: &mut World, origin: Origin) -> Entity {
    let centre = origin.entity.centre();
    world.spawn((Position { now: centre, before: centre }, origin))
}

/// A late arrival goes through the component phases at once.
fn spawn_whole(world: &mut World, origin: Origin, order: &[&ComponentType]) -> Entity {
    let own: Vec<_> = order.iter().filter(|component| origin.kind.has(component.name)).collect();
    let entity = spawn(world, origin);
    own.iter().for_each(|component| register(world, &[entity], component));
    own.iter().for_each(|component| initialise(world, &[entity], component));
    entity
}

fn spawn_level(document: &Document, world: &mut World) -> Result<Vec<Entity>> {
    let all_kinds = &document.project().kinds;
    all_kinds.iter().try_for_each(validate_kind)?;
    let shared: HashMap<&str, Arc<EntityKind>> =
        all_kinds.iter().map(|kind| (kind.name.as_str(), Arc::new(kind.clone()))).collect();
    let mut spawned = Vec::new();
    for view in scene::layers(document) {
        let stored = view.layer.entities.iter().cloned().map(|entity| (entity, true));
        for (entity, stored) in
            stored.chain(view.derived_entities(scene::everywhere()).map(|entity| (entity, false)))
        {
            if let Some(kind) = shared.get(entity.kind.as_str()).cloned() {
                spawned.push(spawn(
                    world,
                    Origin { entity, blocks: stored && kind.blocks, kind, layer: view.layer.id },
                ));
            }
        }
    }
    Ok(spawned)
}

fn owners(world: &World, entities: &[Entity], component: &ComponentType) -> Vec<Entity> {
    let owns =
        |entity: &Entity| world.get::<&Origin>(*entity).is_ok_and(|origin| origin.kind.has(component.name));
    entities.iter().copied().filter(owns).collect()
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

fn initialise(world: &mut World, owners: &[Entity], component: &ComponentType) {
    if let Some(initialise) = component.initialise {
        owners.iter().for_each(|&entity| initialise(world, entity));
    }
}

fn player_origin(document: &Document, world: &World, spawned: &[Entity]) -> Result<Origin> {
    let start = spawned.iter().find(|&&entity| world.satisfies::<&Start>(entity));
    let start = start.and_then(|&entity| world.get::<&Origin>(entity).ok());
    let start = start.ok_or_else(|| error!("the level has no player start"))?;
    let kind = document.project().kind(kinds::PLAYER);
    let kind = kind.ok_or_else(|| error!("the project has no entity kind \"{}\"", kinds::PLAYER))?;
    let entity = project::Entity { kind: kind.name.clone(), ..start.entity.clone() };
    Ok(Origin { entity, kind: Arc::new(kind.clone()), layer: start.layer, blocks: false })
}

fn link_keys(world: &mut World) {
    let mut doors = HashMap::<String, Vec<Entity>>::new();
    for (entity, origin, _) in world.query_mut::<(Entity, &Origin, &Door)>() {
        doors.entry(origin.entity.lock().into()).or_default().push(entity);
    }
    for (origin, key) in world.query_mut::<(&Origin, &mut Key)>() {
        key.doors = doors.get(origin.entity.lock()).cloned().unwrap_or_default();
    }
}
