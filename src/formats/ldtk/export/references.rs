//! The four iids by which LDtk refers to an entity.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::places::Places;
use super::stack::{Part, Stack};
use crate::field::Reference;
use crate::formats::ldtk::iid::new_entity_iid;
use crate::formats::ldtk::metadata::Metadata;
use crate::id::{EntityId, LevelId};

/// For each level that has been looked into, the index of the part that each of its entities is on.
pub type EntityParts = HashMap<LevelId, HashMap<EntityId, usize>>;

pub struct References<'d> {
    pub metadata: &'d Metadata,
    pub stack: &'d Stack<'d>,
    pub places: &'d Places,
    pub parts: &'d [Vec<Part>],
    pub entity_parts: &'d mut EntityParts,
}

pub fn entity_iid(metadata: &Metadata, Reference { level, entity }: Reference) -> String {
    let imported = metadata.level(level).and_then(|metadata| metadata.entity_iid(entity));
    imported.map_or_else(|| new_entity_iid(level, entity), String::from)
}

impl References<'_> {
    /// Returns `None` if the entity is gone.
    pub fn to(&mut self, target: Reference) -> Option<Value> {
        let index = *self.places.indices.get(&target.level)?;
        let place = &self.places.levels[index];
        let parts = &self.parts[index];
        let by_entity = self.entity_parts.entry(target.level).or_insert_with(|| {
            let numbered = parts.iter().enumerate();
            numbered
                .flat_map(|(index, part)| part.entities.iter().map(move |entity| (entity.id, index)))
                .collect()
        });
        let def = self.stack.def(&parts[*by_entity.get(&target.entity)?].key)?;
        Some(json!({
            "entityIid": entity_iid(self.metadata, target),
            "layerIid": def.instance_iid(target.level, self.metadata),
            "levelIid": place.iid,
            "worldIid": self.places.worlds[place.world].iid,
        }))
    }
}
