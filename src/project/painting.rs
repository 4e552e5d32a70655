//! Hand work on one level: terrain, tiles and entities.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use super::{Entity, Layer, Level};
use crate::error::{Result, ensure};
use crate::grid::Cell;
use crate::id::Id;
use crate::rules::TerrainId;
use crate::tileset::Paint;

impl Entity {
    pub fn into_hand_work(self) -> Self {
        Self { by_hand: true, ..self }
    }

    /// A generator carries the id and the fields of these over to its next layout.
    pub fn is_way_in_or_out(&self) -> bool {
        [super::kinds::START, super::kinds::EXIT].contains(&self.kind.as_str())
    }
}

impl Level {
    fn ensure_unlocked(&self, layer: &Layer) -> Result<()> {
        ensure!(!self.is_locked(layer), "layer \"{}\" is locked", layer.name());
        Ok(())
    }

    pub(super) fn paint_terrain(&mut self, layer: &str, cells: &[Cell], terrain: TerrainId) {
        if terrain != 0 || self.terrain(layer).is_some() {
            self.terrain_mut(layer).paint(cells, terrain);
        }
    }

    pub(super) fn paint_tiles(&mut self, layer: Id, cells: &[Cell], paint: Paint) -> Result<()> {
        let layer = self.layer_index(layer)?;
        let name = self.layers[layer].name();
        ensure!(!self.layers[layer].holds_entities(), "layer \"{name}\" holds entities; pick a tile layer");
        ensure!(self.layers[layer].holds_tiles(), "\"{name}\" is a group or an image; pick a tile layer");
        self.ensure_unlocked(&self.layers[layer])?;
        self.layers[layer].tiles.paint(cells, paint);
        // Painted anew, a cell is where the designer wants it.
        if paint != Paint::UNTOUCHED && cells.iter().any(|cell| self.stranded.contains(cell)) {
            let stranded = Arc::make_mut(&mut self.stranded);
            cells.iter().for_each(|cell| _ = stranded.remove(cell));
        }
        Ok(())
    }

    pub(super) fn put_entities(&mut self, layer: Option<Id>, entities: &[Entity]) -> Result<()> {
        entities.iter().try_for_each(Entity::validate)?;
        let by_id: HashMap<_, _> = entities.iter().map(|entity| (entity.id, entity)).collect();
        let mut replaced = HashSet::new();
        self.rewrite_entities(
            |id| by_id.contains_key(&id),
            |old| {
                replaced.insert(old.id);
                let (new, relinked) =
                    (by_id[&old.id], Entity { fields: by_id[&old.id].fields.clone(), ..old.clone() });
                Some(if new.is_way_in_or_out() && *new == relinked {
                    relinked
                } else {
                    new.clone().into_hand_work()
                })
            },
        )?;
        if replaced.len() < by_id.len() {
            let chosen = self.layers.iter().position(|own| Some(own.id) == layer && own.holds_entities());
            let index = chosen.unwrap_or_else(|| self.entity_layer());
            self.ensure_unlocked(&self.layers[index])?;
            let added = entities.iter().filter(|entity| replaced.insert(entity.id));
            self.layers[index].entities.extend(added.cloned().map(Entity::into_hand_work));
        }
        Ok(())
    }

    pub(super) fn remove_entities(&mut self, ids: &[Id]) -> Result<()> {
        let ids: BTreeSet<_> = ids.iter().copied().collect();
        self.rewrite_entities(|id| ids.contains(&id), |_| None)
    }

    /// Gives a new id to each entity that shares one with an earlier, as one copied by hand in a file does.
    pub fn tell_entities_apart(&mut self) {
        let (mut taken, mut seen): (HashSet<_>, _) =
            (self.entities().map(|entity| entity.id).collect(), HashSet::new());
        if taken.len() < self.entities().count() {
            let mut unused = (0..).map(|index| Id::nth(1, index)).filter(|&id| taken.insert(id));
            let mut renumber = |entity: Entity| {
                Some(Entity { id: if seen.insert(entity.id) { entity.id } else { unused.next()? }, ..entity })
            };
            self.layers.iter_mut().for_each(|layer| layer.entities.rewrite(|_| true, &mut renumber));
        }
    }

    fn rewrite_entities(
        &mut self,
        affected: impl Fn(Id) -> bool,
        mut change: impl FnMut(Entity) -> Option<Entity>,
    ) -> Result<()> {
        for index in 0..self.layers.len() {
            let before = self.layers[index].entities.clone();
            self.layers[index].entities.rewrite(|entity| affected(entity.id), &mut change);
            if self.is_locked(&self.layers[index]) && self.layers[index].entities != before {
                return self.ensure_unlocked(&self.layers[index]);
            }
        }
        Ok(())
    }
}
