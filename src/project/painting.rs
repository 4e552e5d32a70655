//! Hand work on one level: painting terrain and tiles, and placing entities.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use super::entity::Entity;
use super::kind::EntityKind;
use super::layer::Layer;
use super::level::Level;
use crate::error::{Result, ensure};
use crate::grid::{Cell, Rect};
use crate::id::{EntityId, LayerId};
use crate::rules::TerrainCode;
use crate::tileset::Paint;

impl Level {
    /// The cells on which a tile was painted or erased by hand, layer by layer.
    pub fn painted_tile_cells(&self) -> impl Iterator<Item = Cell> {
        self.tile_layers().flat_map(|tiles| tiles.strata.painted().filled()).map(|(cell, _)| cell)
    }

    /// The box round all hand work, in the level's cells.
    pub fn hand_work(&self) -> Option<Rect> {
        self.hand_worked_cells().map(Rect::of).reduce(Rect::union)
    }

    /// A cell may come more than once.
    pub fn hand_worked_cells(&self) -> impl Iterator<Item = Cell> {
        let terrain =
            self.terrains.iter().flat_map(|terrain| terrain.painted().filled()).map(|(cell, _)| cell);
        let entities = self.entities().filter(|entity| entity.by_hand).map(Entity::cell);
        let cells = terrain.chain(self.painted_tile_cells()).chain(entities);
        cells.filter(|&cell| self.size.rect().contains(cell))
    }

    fn ensure_unlocked(&self, layer: &Layer) -> Result<()> {
        ensure!(!self.is_locked(layer), "layer \"{}\" is locked", layer.name);
        Ok(())
    }

    pub(super) fn paint_terrain(&mut self, layer: &str, cells: &[Cell], terrain: TerrainCode) {
        // Erasing must not make the layer.
        if terrain != 0 || self.terrain(layer).is_some() {
            self.terrain_mut(layer).paint(cells, terrain);
        }
    }

    pub(super) fn paint_tiles(&mut self, id: LayerId, cells: &[Cell], paint: Paint) -> Result<()> {
        let index = self.layer_index(id)?;
        let layer = &self.layers[index];
        ensure!(!layer.holds_entities(), "layer \"{}\" holds entities; pick a tile layer", layer.name);
        ensure!(layer.holds_tiles(), "\"{}\" is a group or an image; pick a tile layer", layer.name);
        self.ensure_unlocked(layer)?;
        if let Some(tiles) = self.layers[index].tiles_mut() {
            tiles.strata.paint(cells, paint);
        }
        // A tile that is painted again is where the designer wants it, so it is no longer stranded.
        if paint != Paint::UNTOUCHED && cells.iter().any(|cell| self.stranded.contains(cell)) {
            let stranded = Arc::make_mut(&mut self.stranded);
            for cell in cells {
                stranded.remove(cell);
            }
        }
        Ok(())
    }

    pub(super) fn put_entities(
        &mut self,
        layer: Option<LayerId>,
        entities: &[Entity],
        kinds: &[EntityKind],
    ) -> Result<()> {
        let by_id: HashMap<_, _> = entities.iter().map(|entity| (entity.id, entity)).collect();
        let mut placed = HashSet::new();
        self.rewrite_entities(
            |id| by_id.contains_key(&id),
            |old| {
                placed.insert(old.id);
                Some(replacement(&old, by_id[&old.id], kinds))
            },
        )?;
        let mut added = Vec::new();
        for entity in entities {
            if placed.insert(entity.id) {
                added.push(entity.clone().into_hand_work());
            }
        }
        if added.is_empty() {
            return Ok(());
        }
        let chosen = self.layers.iter().position(|own| Some(own.id) == layer && own.holds_entities());
        let index = chosen.unwrap_or_else(|| self.lowest_entity_layer());
        self.ensure_unlocked(&self.layers[index])?;
        if let Some(entities) = self.layers[index].entities_mut() {
            entities.extend(added);
        }
        Ok(())
    }

    pub(super) fn remove_entities(&mut self, ids: &[EntityId]) -> Result<()> {
        let ids: BTreeSet<_> = ids.iter().copied().collect();
        self.rewrite_entities(|id| ids.contains(&id), |_| None)
    }

    /// Gives a new id to each entity that shares one with an earlier entity, as one copied by hand in a file does.
    pub fn tell_entities_apart(&mut self) {
        let mut taken: HashSet<_> = self.entities().map(|entity| entity.id).collect();
        if taken.len() == self.entities().count() {
            return;
        }
        let mut seen = HashSet::new();
        let mut next_index = 0;
        let mut renumber = |mut entity: Entity| {
            let is_repeat = !seen.insert(entity.id);
            if is_repeat {
                while taken.contains(&entity.id) {
                    entity.id = EntityId::nth(1, next_index);
                    next_index += 1;
                }
                taken.insert(entity.id);
            }
            Some(entity)
        };
        for entities in self.entity_lists_mut() {
            entities.rewrite(|_| true, &mut renumber);
        }
    }

    /// It is refused if it changes a locked layer.
    fn rewrite_entities(
        &mut self,
        is_affected: impl Fn(EntityId) -> bool,
        mut change: impl FnMut(Entity) -> Option<Entity>,
    ) -> Result<()> {
        for index in 0..self.layers.len() {
            let Some(entities) = self.layers[index].entities_mut() else { continue };
            let before = entities.clone();
            entities.rewrite(|entity| is_affected(entity.id), &mut change);
            let layer = &self.layers[index];
            if self.is_locked(layer) && *layer.entities() != before {
                return self.ensure_unlocked(layer);
            }
        }
        Ok(())
    }
}

/// A changed entity becomes hand work. The exception is a generated start or exit of which only the fields
/// change: it goes on moving with each reroll, and takes its links along.
fn replacement(old: &Entity, new: &Entity, kinds: &[EntityKind]) -> Entity {
    let is_start_or_exit = kinds.iter().any(|kind| kind.id == new.kind && kind.is_generated_start_or_exit());
    if is_start_or_exit && *new == (Entity { fields: new.fields.clone(), ..old.clone() }) {
        new.clone()
    } else {
        new.clone().into_hand_work()
    }
}
