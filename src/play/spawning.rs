//! Turns a level's entities, and the player, into entities of the game's world.

use std::collections::HashMap;
use std::sync::Arc;

use hecs::{Entity, EntityBuilder};

use super::components::{
    Blueprint, Collider, Controller, Door, Key, Ladder, Patrol, Platform, PlayerState, Position, Script,
    Start, Walker,
};
use super::game::Game;
use super::registry::validate_kind;
use super::run::Edition;
use crate::dungeon::kinds;
use crate::error::{Result, error};
use crate::field::{self, Field, Fields};
use crate::grid::{Cell, Point, Vector};
use crate::id::{EntityId, LayerId};
use crate::motion::{USUAL_HALF, defaults};
use crate::project::{self, Collision, EntityKind, Level, TiledLevel, component};
use crate::scene;

/// The name of the player's kind. The pawn's entity id follows from it too.
const PLAYER_NAME: &str = "player";

/// The level's stored entities and those that rules place, if their kinds exist. They have no serials yet.
pub fn blueprints(tiled: &TiledLevel, edition: Edition) -> Result<Vec<Blueprint>> {
    let mut kinds = HashMap::new();
    for kind in tiled.project().kinds.iter() {
        validate_kind(kind)?;
        let mut kind = kind.clone();
        // An entity that is the player only marks where the pawn begins.
        if edition == Edition::Current && kind.is_walking_start() {
            kind.components = vec![component::START.into()];
            kind.blocks = false;
        }
        kinds.insert(kind.id, Arc::new(kind));
    }
    let mut blueprints = Vec::new();
    for view in scene::layers(tiled) {
        let blueprint_of = |entity: project::Entity| {
            let kind = kinds.get(&entity.kind)?.clone();
            let entity = project::Entity { fields: tiled.project().fields_of(&entity), ..entity };
            Some(Blueprint {
                entity,
                blocks: kind.blocks,
                kind,
                layer: view.layer.id,
                serial: 0,
                is_spawned: false,
            })
        };
        blueprints.extend(view.layer.entities().iter().cloned().filter_map(blueprint_of));
        // The level's collision counts only stored entities.
        let derived = view.derived_entities(scene::everywhere()).filter_map(blueprint_of);
        blueprints.extend(derived.map(|blueprint| Blueprint { blocks: false, ..blueprint }));
    }
    Ok(blueprints)
}

impl Game {
    /// Spawns the level's entities with no components yet, except those entities that are gone.
    pub(super) fn spawn_level(&mut self) -> Result<()> {
        for blueprint in blueprints(&self.tiled, self.resources.edition)? {
            if !self.resources.is_gone(blueprint.entity.id) {
                self.spawn_bare(blueprint);
            } else if blueprint.blocks {
                self.resources.collision.release(&blueprint.entity);
            }
        }
        if self.resources.edition == Edition::Current {
            self.block_by_living_entities();
        }
        Ok(())
    }

    fn spawn_bare(&mut self, blueprint: Blueprint) -> Entity {
        self.last_serial += 1;
        if !blueprint.is_spawned {
            self.serials.insert(blueprint.entity.id, self.last_serial);
        }
        let position = Position::at(self.collision().projection().to_ground(blueprint.entity.centre()));
        let entity = self.world.spawn((position, Blueprint { serial: self.last_serial, ..blueprint }));
        self.spawn_order.push(entity);
        entity
    }

    /// Spawns an entity that arrives late, and takes it through all the component phases at once.
    pub(super) fn spawn_complete(&mut self, blueprint: Blueprint) -> Entity {
        let mut components = self.component_order.clone();
        components.retain(|component| blueprint.kind.has(component.name));
        let entity = self.spawn_bare(blueprint);
        let mut builder = EntityBuilder::new();
        for component in &components {
            component.add_to(&mut self.world, entity, &mut builder);
        }
        for initialise in components.iter().filter_map(|component| component.initialise) {
            initialise(&mut self.world, entity);
        }
        for begin in components.iter().filter_map(|component| component.begin) {
            begin(&mut self.world, entity);
        }
        self.add_script(entity);
        entity
    }

    /// Compiles an entity's script, if it has one. It begins when scripts next run.
    pub(super) fn add_script(&mut self, entity: Entity) {
        if let Ok((blueprint, _)) = self.world.query_one_mut::<(&Blueprint, &Script)>(entity) {
            self.scripts.add(entity, blueprint);
        }
    }

    pub(super) fn take_control(&mut self, pawn: Entity) {
        for (controller, state) in self.world.query_mut::<(&mut Controller, &mut PlayerState)>() {
            controller.pawn = Some(pawn);
            state.ticks_dead = 0;
        }
        if let Ok(walker) = self.world.query_one_mut::<&mut Walker>(pawn) {
            walker.abilities = self.tuning.unwrap_or(walker.abilities);
            self.resources.player_half = if self.resources.is_platformer() {
                walker.abilities.half
            } else {
                Vector::splat(USUAL_HALF)
            };
        }
        if self.resources.is_platformer() {
            self.move_out_of_walls();
        }
        self.resources.player = self.player(1.0);
    }

    /// The blueprint of a pawn. It stands on `at`, which is in cells, or else on the start, or else where an exit leads in.
    pub(super) fn player_blueprint(&self, at: Option<Point>) -> Result<Blueprint> {
        let project = self.tiled.project();
        let level = self.tiled.level();
        let mut starts = self.world.query::<&Blueprint>().with::<&Start>();
        let start = starts.iter().min_by_key(|start| start.serial);
        let centre = at
            .or(start.map(|start| start.entity.centre()))
            .or_else(|| project.entrance(level).map(project::Entity::centre))
            .ok_or_else(|| error!("the level has no player start"))?;
        let mut kind = self
            .player_kind()
            .ok_or_else(|| error!("the project has no entity kind \"{PLAYER_NAME}\""))?
            .clone();
        let mut entity = kind.instance(EntityId::named(PLAYER_NAME), Cell::ZERO);
        if kind.is_walking_start() && self.resources.edition == Edition::Current {
            kind.components.retain(|name| name != component::START);
            // An object from Tiled has its sprite and its size itself.
            let mut all = level.entities().chain(project.levels.iter().flat_map(|level| level.entities()));
            if let Some(model) = all.find(|placed| placed.kind == kind.id && placed.sprite.own().is_some()) {
                entity.sprite = model.sprite;
                entity.size = model.size;
            }
        }
        entity.position = centre - entity.size / 2.0;
        if let Some(start) = start {
            // A start's own fields tune the player for its level.
            entity.fields.extend(start.entity.fields.clone());
        }
        if self.resources.edition == Edition::First {
            // These defaults did not grow with the player then.
            for (name, default) in [("speed", defaults::SPEED), ("jump", defaults::JUMP)] {
                entity.fields.entry(name.into()).or_insert(Field::Float(default));
            }
        }
        let layer = start.map_or_else(|| default_player_layer(level), |start| start.layer);
        Ok(Blueprint { entity, kind: Arc::new(kind), layer, blocks: false, serial: 0, is_spawned: false })
    }

    pub(super) fn player_kind(&self) -> Option<&EntityKind> {
        match self.resources.edition {
            Edition::First => self.tiled.project().kind(kinds::PLAYER),
            Edition::Current => self.tiled.project().player_kind(),
        }
    }

    /// Gives each door its key and each patrol and platform its route, and notes where the ladders are.
    pub(super) fn link_entities(&mut self) {
        let mut keys_by_lock = HashMap::new();
        for (key, blueprint) in self.world.query_mut::<(Entity, &Blueprint)>().with::<&Key>() {
            keys_by_lock.insert(blueprint.entity.lock().to_owned(), key);
        }
        for (blueprint, door) in self.world.query_mut::<(&Blueprint, &mut Door)>() {
            door.key = keys_by_lock.get(blueprint.entity.lock()).copied();
        }
        for entity in self.spawn_order.clone() {
            self.give_route(entity);
        }
        let area = self.resources.area;
        let ladders = self.world.query_mut::<&Blueprint>().with::<&Ladder>().into_iter();
        self.resources.ladders =
            ladders.flat_map(|ladder| ladder.entity.cells().intersection(area).cells()).collect();
        self.resources.note_changed_walls();
    }

    /// A platform moves by as much as its first cell must, to lie on each stop.
    pub(super) fn give_route(&mut self, entity: Entity) {
        let Ok((blueprint, patrol, platform)) =
            self.world.query_one_mut::<(&Blueprint, Option<&mut Patrol>, Option<&mut Platform>)>(entity)
        else {
            return;
        };
        let entity = &blueprint.entity;
        if let Some(patrol) = patrol {
            patrol.route = route_stops(&entity.fields, self.tiled.level());
            if patrol.route.len() == 1 {
                patrol.route.push(patrol.home);
            }
        }
        if let Some(platform) = platform {
            let stops = route_stops(&entity.fields, self.tiled.level());
            let places = stops.into_iter().map(|stop| entity.centre() + (stop - entity.cells().min).vector());
            let projection = self.resources.collision.projection();
            platform.route.points = std::iter::once(entity.centre())
                .chain(places)
                .map(|place| projection.to_ground(place))
                .collect();
        }
    }

    /// Moves each entity that is in a wall to the nearest open cell. A player with no-clip stays.
    pub(super) fn move_out_of_walls(&mut self) {
        self.resources.lay_out_stage();
        let exempt = if self.resources.no_clip { self.pawn() } else { None };
        let walls = self.resources.walls();
        for (entity, position, collider, walker) in
            self.world.query_mut::<(Entity, &mut Position, &Collider, Option<&Walker>)>()
        {
            let half = match walker {
                Some(walker) if self.resources.is_platformer() => walker.abilities.half,
                _ => Vector::splat(collider.half),
            };
            if Some(entity) != exempt
                && let Some(open) = walls.way_out(position.now, half)
            {
                *position = Position::at(open);
            }
        }
    }

    /// The level's collision, with its stored entities in the way.
    pub(super) fn load_collision(&mut self) {
        let level = self.tiled.level();
        self.resources.level = level.id;
        self.resources.area = level.size.rect();
        self.resources.collision = collision_of(&self.tiled, self.resources.edition);
        self.resources.note_changed_walls();
    }

    /// The level's collision, with those entities in the way that block now.
    pub(super) fn reload_walls(&mut self) {
        self.load_collision();
        self.block_by_living_entities();
    }

    pub(super) fn block_by_living_entities(&mut self) {
        self.resources.collision.release_all();
        for blueprint in self.world.query_mut::<&Blueprint>() {
            if blueprint.blocks && !self.resources.is_gone(blueprint.entity.id) {
                self.resources.collision.block(&blueprint.entity);
            }
        }
        self.resources.note_changed_walls();
    }
}

pub fn collision_of(tiled: &TiledLevel, edition: Edition) -> Collision {
    let mut collision = Collision::of_tiled(tiled);
    if edition == Edition::Current {
        collision.open_to_neighbours(tiled.project(), tiled.level());
    }
    collision
}

/// The lowest entity layer, or else the top layer. A level with no layers draws nothing, so any id will do there.
fn default_player_layer(level: &Level) -> LayerId {
    let layer = level.layers.iter().find(|layer| layer.holds_entities()).or(level.layers.last());
    layer.map_or(LayerId(0), |layer| layer.id)
}

/// The points in an entity's fields, and those of each path or polygon in this level that its fields refer to.
fn route_stops(fields: &Fields, level: &Level) -> Vec<Cell> {
    let mut stops = Vec::new();
    for value in field::values(fields) {
        match *value {
            Field::Point(point) => stops.push(Cell::under(point)),
            Field::Reference(Some(reference)) if reference.level == level.id => {
                if let Some(path) = level.entity(reference.entity)
                    && !path.shape.points().is_empty()
                {
                    stops.extend(path.outline().control_points().into_iter().map(Cell::under));
                }
            }
            _ => {}
        }
    }
    stops
}
