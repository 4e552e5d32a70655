//! Runs the handlers that are due in a game, and carries out what they ask for.

use std::collections::BTreeMap;
use std::sync::Arc;

use hecs::Entity;

use super::components::{Blueprint, Position, Script, Velocity};
use super::game::Game;
use super::resources::{Outcome, Speech};
use super::scripting::{Answer, Command, Handler};
use super::systems::{despawn, hurt_player, scripts_met};
use crate::error::{Result, ensure, error};
use crate::field::{self, Fields};
use crate::grid::{Cell, Point};
use crate::id::{EntityId, KindId};
use crate::project::{Edit, LevelEdit, Project};
use crate::rules::{BIOME_TERRAIN, TerrainCode};

/// A script cannot spawn more once a level has this many entities.
const MAX_ENTITIES: u32 = 20_000;
/// It keeps the ids of spawned entities apart from those that generators count out.
const SPAWNED_IDS: u64 = 0x0053_7061_776e;

impl Game {
    pub(super) fn tick_scripts(&mut self) -> Result<()> {
        if self.scripts.is_idle() {
            return Ok(());
        }
        for (position, script) in self.world.query_mut::<(&mut Position, &mut Script)>() {
            position.before = position.now;
            script.animation_age += 1;
        }
        self.scripts.queue_ticks(&self.world);
        self.run_due_scripts()
    }

    /// Tells scripts that the player has touched, used or hit their entities.
    pub(super) fn notify_scripts(&mut self) -> Result<()> {
        if self.scripts.is_idle() {
            return Ok(());
        }
        for met in scripts_met(&mut self.world, &self.resources) {
            for (is_due, handler) in
                [(met.is_touched, Handler::Touch), (met.is_used, Handler::Use), (met.is_hit, Handler::Hit)]
            {
                if is_due {
                    self.scripts.queue(met.serial, handler);
                }
            }
        }
        self.run_due_scripts()
    }

    /// Calls are made in the order in which they became due, signals and new entities' beginnings among them.
    pub(super) fn run_due_scripts(&mut self) -> Result<()> {
        if !self.scripts.has_due_calls() {
            return Ok(());
        }
        self.scripts.look_at(&self.tiled, &self.resources);
        let projection = self.collision().projection();
        let mut has_painted = false;
        for _ in 0..self.scripts.calls_allowed() {
            if !self.scripts.has_due_calls() {
                break;
            }
            let centre_of =
                |entity| Some(projection.ground_to_cells(self.world.get::<&Position>(entity).ok()?.now));
            let Some(Answer { entity, commands }) = self.scripts.call_next(centre_of) else { continue };
            for command in commands {
                has_painted |= matches!(command, Command::Paint { .. });
                if let Err(refusal) = self.carry_out(entity, command)
                    && let Ok(blueprint) = self.world.get::<&Blueprint>(entity)
                {
                    self.scripts.stop(&blueprint, refusal.into());
                    break;
                }
            }
            self.sweep_away(entity);
        }
        if has_painted {
            self.show_painted_terrain()?;
        }
        if self.spawn_order.len() > 2 * self.world.len() as usize {
            self.spawn_order.retain(|&entity| self.world.contains(entity));
        }
        Ok(())
    }

    fn carry_out(&mut self, entity: Entity, command: Command) -> Result<()> {
        let projection = self.collision().projection();
        let Ok((blueprint, position, script)) =
            self.world.query_one_mut::<(&mut Blueprint, &mut Position, &mut Script)>(entity)
        else {
            return Ok(());
        };
        let centre = position.now;
        match command {
            Command::MoveTo(place) => {
                position.now = projection.to_ground(place);
                self.resources.move_blocker(blueprint, place);
            }
            Command::SetBlocking(blocks) => {
                self.resources.move_blocker(blueprint, projection.ground_to_cells(centre));
                if self.resources.set_blocking(blueprint, blocks) && blocks {
                    self.move_out_of_walls();
                }
            }
            Command::SetVisible(shows) => script.is_hidden = !shows,
            Command::Animate(name) => script.play(name),
            Command::SetVelocity(wanted) => {
                if let Ok(mut velocity) = self.world.get::<&mut Velocity>(entity) {
                    velocity.0 = wanted;
                }
            }
            Command::Remove => {
                self.resources.set_blocking(blueprint, false);
                if !blueprint.is_spawned {
                    self.resources.mark_gone(blueprint);
                }
                // The rest of the call's commands still need the entity.
                script.is_removed = true;
            }
            Command::Spawn { kind, centre, fields } => self.spawn_beside(entity, kind, centre, fields)?,
            Command::Paint { layer, cell, code } => self.note_paint(layer, cell, code),
            Command::Sound(name) => self.resources.sound_at(name, centre),
            Command::Say { text, ticks } => {
                let above = projection.ground_to_cells(centre);
                if self.resources.speech.as_ref().is_none_or(|speech| speech.text != text) {
                    self.scripts.note_line(text.clone());
                }
                self.resources.speech =
                    Some(Speech { text, above, until: self.resources.tick.saturating_add(ticks) });
            }
            Command::Print(text) => self.scripts.note_line(text),
            Command::Signal(name) => self.signal(entity, &name)?,
            Command::HurtPlayer(damage) => hurt_player(&self.world, &mut self.resources, damage, centre),
            Command::MovePlayer(place) => self.put_player(projection.to_ground(place)),
            Command::Win => self.resources.outcome = Outcome::Won,
        }
        Ok(())
    }

    /// Despawns an entity whose script has asked for that.
    fn sweep_away(&mut self, entity: Entity) {
        if self.world.get::<&Script>(entity).is_ok_and(|script| script.is_removed) {
            despawn(&mut self.world, entity);
        }
    }

    /// The new entity is on the layer of the one that spawns it.
    fn spawn_beside(&mut self, spawner: Entity, kind: KindId, centre: Point, fields: Fields) -> Result<()> {
        ensure!(
            self.world.len() < MAX_ENTITIES,
            "the level has more entities than the limit of {MAX_ENTITIES}"
        );
        let kind = self.tiled.project().kind(kind).ok_or_else(|| error!("that kind is gone"))?.clone();
        let Ok(layer) = self.world.get::<&Blueprint>(spawner).map(|blueprint| blueprint.layer) else {
            return Ok(());
        };
        let mut entity = kind.instance(EntityId::nth(SPAWNED_IDS, self.last_serial as usize), Cell::ZERO);
        entity.position = centre - entity.size / 2.0;
        entity.fields.extend(fields);
        let blocks = kind.blocks;
        let mut blueprint =
            Blueprint { entity, kind: Arc::new(kind), layer, blocks: false, serial: 0, is_spawned: true };
        self.resources.set_blocking(&mut blueprint, blocks);
        let spawned = self.spawn_complete(blueprint);
        self.give_route(spawned);
        Ok(())
    }

    /// Signals the entities of this level that the sender's fields refer to.
    fn signal(&mut self, sender: Entity, name: &str) -> Result<()> {
        let Ok(blueprint) = self.world.get::<&Blueprint>(sender) else { return Ok(()) };
        for target in
            field::references(&blueprint.entity.fields).filter(|target| target.level == self.resources.level)
        {
            if let Some(&serial) = self.serials.get(&target.entity) {
                let has_room = self.scripts.queue(serial, Handler::Signal(name.into()));
                ensure!(has_room, "signals are sent faster than they can be handled");
            }
        }
        Ok(())
    }

    fn put_player(&mut self, place: Point) {
        if let Some(pawn) = self.pawn()
            && let Ok(position) = self.world.query_one_mut::<&mut Position>(pawn)
        {
            *position = Position::at(place);
            self.move_out_of_walls();
            self.resources.player = self.player(1.0);
        }
    }

    fn note_paint(&mut self, layer: Option<String>, cell: Cell, code: TerrainCode) {
        let level = self.tiled.level();
        let all_layers =
            level.terrains.iter().map(|terrain| terrain.name.clone()).filter(|name| name != BIOME_TERRAIN);
        let layers = layer.map_or_else(|| all_layers.collect(), |layer| vec![layer]);
        for layer in layers {
            if level
                .terrain(&layer)
                .map_or(level.size, |terrain| terrain.cells().size())
                .rect()
                .contains(cell)
            {
                self.painted.entry((level.id, layer)).or_default().insert(cell, code);
            }
        }
    }

    fn show_painted_terrain(&mut self) -> Result<()> {
        let project = self.with_painted_terrain(self.tiled.project())?;
        if project != *self.tiled.project() {
            self.tiled.follow(project, self.tiled.level_index())?;
            self.reload_walls();
            self.move_out_of_walls();
        }
        Ok(())
    }

    /// A project with all the terrain that scripts have painted in this run.
    pub(super) fn with_painted_terrain(&self, project: &Project) -> Result<Project> {
        let mut edits = Vec::new();
        for ((level_id, layer), codes) in &self.painted {
            let Some(level) = project.level(*level_id) else { continue };
            let mut by_code: BTreeMap<_, Vec<_>> = BTreeMap::new();
            for (&cell, &code) in codes {
                let is_known = code == 0 || project.rules.terrain_coded(code).is_some();
                if is_known && level.terrain(layer).map_or(0, |terrain| terrain.cells().get(cell)) != code {
                    by_code.entry(code).or_default().push(cell);
                }
            }
            for (terrain, cells) in by_code {
                edits.push(
                    LevelEdit::PaintTerrain { layer: layer.clone(), cells, terrain }.in_level(level.id),
                );
            }
        }
        if edits.is_empty() { Ok(project.clone()) } else { project.edited(&Edit::Several(edits)) }
    }
}
