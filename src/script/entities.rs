//! Reading and changing entities. Reading sees each change at once, although the edits wait in a batch.

use std::collections::btree_map::Entry;

use super::batches::EntityBatch;
use super::handles::EntityHandle;
use super::session::{Session, first_unused};
use crate::error::Result;
use crate::id::{EntityId, LayerId, LevelId};
use crate::project::Entity;

impl Session {
    fn entity_batch(&mut self, level: LevelId) -> Result<&mut EntityBatch> {
        Ok(match self.entity_batches.entry(level) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(EntityBatch::new(self.draft.level(level)?)),
        })
    }

    /// The entities of a level, or of one layer of it, in the order of the file.
    pub fn entities(&mut self, level: LevelId, only_layer: Option<LayerId>) -> Result<Vec<EntityHandle>> {
        if let Some(batch) = self.entity_batches.get_mut(&level)
            && batch.adds_or_removes()
        {
            batch.apply(level, &mut self.draft)?;
        }
        let mut handles = Vec::new();
        for layer in self.view.layers_in_file_order(self.level(level)?) {
            if only_layer.is_none_or(|id| id == layer.id) {
                handles
                    .extend(layer.entities().iter().map(|entity| EntityHandle { level, entity: entity.id }));
            }
        }
        Ok(handles)
    }

    pub fn entity(&mut self, handle: EntityHandle) -> Result<Entity> {
        let (_, entity) = self.entity_batch(handle.level)?.get(handle.entity)?;
        Ok(entity.clone())
    }

    pub fn unused_entity_id(&mut self, level: LevelId) -> Result<EntityId> {
        let batch = self.entity_batch(level)?;
        Ok(first_unused(EntityId::random, |&id| batch.has(id)))
    }

    pub fn layer_of(&mut self, handle: EntityHandle) -> Result<LayerId> {
        let (layer, _) = self.entity_batch(handle.level)?.get(handle.entity)?;
        Ok(*layer)
    }

    /// Adds an entity, or replaces the one with its id. Its kind must be in the project.
    pub fn put_entity(&mut self, level: LevelId, layer: LayerId, entity: Entity) -> Result<EntityHandle> {
        entity.validate()?;
        let handle = EntityHandle { level, entity: entity.id };
        self.entity_batch(level)?.put(layer, entity);
        Ok(handle)
    }

    pub fn replace_entity(&mut self, handle: EntityHandle, entity: Entity) -> Result<()> {
        let layer = self.layer_of(handle)?;
        self.put_entity(handle.level, layer, entity)?;
        Ok(())
    }

    pub fn remove_entity(&mut self, handle: EntityHandle) -> Result<()> {
        self.entity_batch(handle.level)?.remove(handle.entity);
        Ok(())
    }
}
