//! Turns a level's entities, and the player, into entities of the game's world.

use std::collections::HashMap;
use std::sync::Arc;

use hecs::{Entity, EntityBuilder};

use super::components::{Blueprint, Controller, Door, Key, Patrol, PlayerState, Position, Start};
use super::game::Game;
use super::registry::validate_kind;
use crate::dungeon::kinds;
use crate::error::{Result, error};
use crate::field::{self, Field, Fields};
use crate::grid::{Cell, Point};
use crate::id::{EntityId, LayerId};
use crate::project::{self, Level, TiledLevel};
use crate::scene;

/// The name of the player's kind. The pawn's entity id follows from it too.
const PLAYER_NAME: &str = "player";

/// The level's stored entities and those that rules place, if their kinds exist. They have no serials yet.
pub fn blueprints(tiled: &TiledLevel) -> Result<Vec<Blueprint>> {
    let mut kinds = HashMap::new();
    for kind in tiled.project().kinds.iter() {
        validate_kind(kind)?;
        kinds.insert(kind.id, Arc::new(kind.clone()));
    }
    let mut blueprints = Vec::new();
    for view in scene::layers(tiled) {
        let blueprint_of = |entity: project::Entity| {
            let kind = kinds.get(&entity.kind)?.clone();
            let entity = project::Entity { fields: tiled.project().fields_of(&entity), ..entity };
            Some(Blueprint { entity, blocks: kind.blocks, kind, layer: view.layer.id, serial: 0 })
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
        for blueprint in blueprints(&self.tiled)? {
            if !self.resources.is_gone(blueprint.entity.id) {
                self.spawn_bare(blueprint);
            } else if blueprint.blocks {
                self.resources.collision.release(&blueprint.entity);
            }
        }
        Ok(())
    }

    fn spawn_bare(&mut self, blueprint: Blueprint) -> Entity {
        self.last_serial += 1;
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
        entity
    }

    pub(super) fn take_control(&mut self, pawn: Entity) {
        for (controller, state) in self.world.query_mut::<(&mut Controller, &mut PlayerState)>() {
            controller.pawn = Some(pawn);
            state.ticks_dead = 0;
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
        let kind = project
            .kind(kinds::PLAYER)
            .ok_or_else(|| error!("the project has no entity kind \"{PLAYER_NAME}\""))?;
        let mut entity = kind.instance(EntityId::named(PLAYER_NAME), Cell::ZERO);
        entity.position = centre - entity.size / 2.0;
        if let Some(start) = start {
            // A start's own fields tune the player for its level.
            entity.fields.extend(start.entity.fields.clone());
        }
        let layer = start.map_or_else(|| default_player_layer(level), |start| start.layer);
        Ok(Blueprint { entity, kind: Arc::new(kind.clone()), layer, blocks: false, serial: 0 })
    }

    /// Gives each door its key, and each patrol its route.
    pub(super) fn link_entities(&mut self) {
        let mut keys_by_lock = HashMap::new();
        for (key, blueprint) in self.world.query_mut::<(Entity, &Blueprint)>().with::<&Key>() {
            keys_by_lock.insert(blueprint.entity.lock().to_owned(), key);
        }
        for (blueprint, door) in self.world.query_mut::<(&Blueprint, &mut Door)>() {
            door.key = keys_by_lock.get(blueprint.entity.lock()).copied();
        }
        for (blueprint, patrol) in self.world.query_mut::<(&Blueprint, &mut Patrol)>() {
            patrol.route = route_stops(&blueprint.entity.fields, self.tiled.level());
            if patrol.route.len() == 1 {
                patrol.route.push(patrol.home);
            }
        }
    }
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
