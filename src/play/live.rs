//! Applies what reaches a running game from outside: edits to the project, no-clip and the inspector's changes.

use std::collections::HashMap;

use hecs::Entity;

use super::components::{Blueprint, Health, PlayerState, Walker};
use super::game::Game;
use super::properties::PROPERTIES;
use super::run::{Edition, Event};
use super::spawning::blueprints;
use super::systems::despawn;
use crate::error::{Result, ensure, error};
use crate::project::{Project, TiledLevel, component};

/// The inspector cannot set a number beyond this, of either sign.
const LARGEST_VALUE: f64 = 1e6;

impl Game {
    /// The event takes effect from the next tick. It is recorded, unless it fails.
    pub fn apply(&mut self, event: Event) -> Result<()> {
        match event {
            Event::Edit(ref project) => self.follow(project, self.tiled.clone())?,
            Event::NoClip(is_on) => self.resources.no_clip = is_on,
            Event::Set { serial, property, value } => {
                ensure!(value.abs() <= LARGEST_VALUE, "{value} is out of range");
                let entity = self.entity_with_serial(serial).ok_or_else(|| error!("that entity is gone"))?;
                (PROPERTIES[property].set)(&self.world, entity, value);
                if self.resources.edition == Edition::Current
                    && PROPERTIES[property].component == component::WALKER
                    && Some(entity) == self.pawn()
                {
                    self.tuning = self.world.get::<&Walker>(entity).ok().map(|walker| walker.abilities);
                }
            }
        }
        self.finish_event(event);
        Ok(())
    }

    /// Like applying [`Event::Edit`] with the project of `edited`. If that is the level being played, its tiles
    /// are reused, so the game need not make them again.
    pub fn follow_edit(&mut self, edited: &TiledLevel) -> Result<()> {
        let closest = if edited.level().id == self.resources.level { edited } else { &self.tiled };
        self.follow(edited.project(), closest.clone())?;
        self.finish_event(Event::Edit(edited.project().clone()));
        Ok(())
    }

    fn finish_event(&mut self, event: Event) {
        self.move_out_of_walls();
        self.run.record_event(event);
    }

    /// Carries on in another state of the project. Tiling starts from the tiles of `tiled`.
    fn follow(&mut self, project: &Project, mut tiled: TiledLevel) -> Result<()> {
        let index = project
            .level_index(self.resources.level)
            .map_err(|_| error!("the level that was being played is gone"))?;
        tiled.follow(self.with_painted_terrain(project)?, index)?;
        let edition = self.resources.edition;
        let old_blueprints = blueprints(&self.tiled, edition)?;
        let new_blueprints = blueprints(&tiled, edition)?;
        let old_player = self.player_kind().cloned();
        let has_same_script = |kind| self.tiled.project().kind(kind) == project.kind(kind);
        self.scripts.failures.retain(|stopped| has_same_script(stopped.kind));
        self.tiled = tiled;
        self.load_collision();
        self.resources.side_view = self.tiled.level().is_side_view();
        self.replace_changed_entities(old_blueprints, new_blueprints);
        if edition == Edition::Current {
            self.block_by_living_entities();
        }
        self.link_entities();
        if self.player_kind() != old_player.as_ref() {
            self.tuning = None;
            self.remake_player()?;
        }
        Ok(())
    }

    /// An entity that was added or changed, or whose kind was changed, starts afresh. The others carry on.
    fn replace_changed_entities(&mut self, old: Vec<Blueprint>, new: Vec<Blueprint>) {
        let mut outdated: HashMap<_, _> = old.into_iter().map(|old| (old.entity.id, old)).collect();
        let mut fresh = Vec::new();
        for blueprint in new {
            let id = blueprint.entity.id;
            if outdated.get(&id).is_some_and(|old| is_unchanged(old, &blueprint)) {
                outdated.remove(&id);
                // The collision has just been loaded again, with every door shut.
                if blueprint.blocks && self.resources.is_gone(id) {
                    self.resources.collision.release(&blueprint.entity);
                }
            } else {
                self.resources.unmark_gone(id);
                fresh.push(blueprint);
            }
        }
        let mut to_despawn = Vec::new();
        for (entity, blueprint) in self.world.query_mut::<(Entity, &Blueprint)>() {
            if outdated.contains_key(&blueprint.entity.id) {
                to_despawn.push(entity);
            }
        }
        for entity in to_despawn {
            despawn(&mut self.world, entity);
        }
        for blueprint in fresh {
            self.spawn_complete(blueprint);
        }
        self.spawn_order.retain(|&entity| self.world.contains(entity));
    }

    /// The new pawn stands where the old one stood, and is no more hurt.
    fn remake_player(&mut self) -> Result<()> {
        let blueprint = self.player_blueprint(Some(self.player_in_cells()))?;
        let health_lost = self.health().map_or(0.0, |health| health.max - health.current);
        for state in self.world.query_mut::<&mut PlayerState>() {
            let respawn_position = state.blueprint.entity.position;
            state.blueprint = blueprint.clone();
            state.blueprint.entity.position = respawn_position;
        }
        if let Some(old_pawn) = self.pawn() {
            despawn(&mut self.world, old_pawn);
            let pawn = self.spawn_complete(blueprint);
            self.take_control(pawn);
            if let Ok(mut health) = self.world.get::<&mut Health>(pawn) {
                health.current = (health.max - health_lost).max(1.0);
            }
        }
        Ok(())
    }
}

fn is_unchanged(old: &Blueprint, new: &Blueprint) -> bool {
    old.entity == new.entity && old.kind == new.kind && old.layer == new.layer
}
