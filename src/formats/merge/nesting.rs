//! Merges the entities of all of a level's layers as one list, so that one which changes layers is still itself.

use std::collections::{BTreeMap, HashSet};

use serde_json::Value;

use super::members::{items, items_mut};
use super::sides::Sides;
use super::tree::{Merger, Schema, is_same};
use crate::error::Result;

/// The member that says which layer or group something is in, while it is out of that one's list.
pub const OWNER: &str = "@in";
/// Members that a merge adds for its own use. A schema counts them as derived.
pub const ID_NOTE: &str = "#id";
pub const LAYER_NOTE: &str = "#layer";
pub const CELL_NOTE: &str = "#cell";

/// The keys of a level's list of layers, and of a layer's list of entities.
pub struct Nesting {
    pub layers: &'static str,
    pub entities: &'static str,
    /// Where a layer has its name, as a JSON pointer.
    pub layer_name: &'static str,
}

impl Nesting {
    /// Merges a level, whose key is `key`.
    pub fn merge(
        &self,
        schema: &dyn Schema,
        key: &str,
        levels: Sides<&Value>,
        merger: &mut Merger,
    ) -> Result<Value> {
        let contested = self.contested_layers(schema, levels);
        let levels = levels.map(|level| self.lifted(schema, level, &contested));
        let mut merged = merger.object(schema, key, levels.as_ref())?;
        self.put_back(schema, &mut merged);
        Ok(merged)
    }

    fn id_of(&self, schema: &dyn Schema, layer: &Value) -> String {
        schema.identity(self.layers, layer).unwrap_or_default()
    }

    /// The layers that one side has removed and the other has changed. Each is one conflict, with its entities.
    fn contested_layers(&self, schema: &dyn Schema, levels: Sides<&Value>) -> HashSet<String> {
        let mut contested = HashSet::new();
        for base in items(&levels.base[self.layers]) {
            let id = self.id_of(schema, base);
            let found = levels
                .map(|level| items(&level[self.layers]).iter().find(|own| self.id_of(schema, own) == id));
            if let (Some(kept), None) | (None, Some(kept)) = (found.ours, found.theirs)
                && !is_same(schema, self.layers, base, kept)
            {
                contested.insert(id);
            }
        }
        contested
    }

    fn lifted(&self, schema: &dyn Schema, level: &Value, contested: &HashSet<String>) -> Value {
        let mut level = level.clone();
        let mut all = Vec::new();
        for layer in items_mut(&mut level, self.layers) {
            let id = self.id_of(schema, layer);
            let name = layer.pointer(self.layer_name).cloned().unwrap_or_default();
            let entities = layer.get_mut(self.entities).and_then(Value::as_array_mut);
            let Some(entities) = entities.filter(|_| !contested.contains(&id)) else { continue };
            for mut entity in entities.drain(..).filter(Value::is_object) {
                entity[OWNER] = id.clone().into();
                entity[LAYER_NOTE] = name.clone();
                all.push(entity);
            }
        }
        // Reordering the layers is then no change to this list.
        all.sort_by(|first, second| first[OWNER].as_str().cmp(&second[OWNER].as_str()));
        if let Some(members) = level.as_object_mut() {
            members.insert(self.entities.into(), all.into());
        }
        level
    }

    fn put_back(&self, schema: &dyn Schema, level: &mut Value) {
        let lifted = level.as_object_mut().and_then(|members| members.shift_remove(self.entities));
        let Some(Value::Array(lifted)) = lifted else { return };
        let unlifted = items(&level[self.layers]).iter().flat_map(|layer| items(&layer[self.entities]));
        let taken: HashSet<_> =
            unlifted.filter_map(|entity| schema.identity(self.entities, entity)).collect();
        let mut by_layer = BTreeMap::<String, Vec<Value>>::new();
        for mut entity in lifted {
            if schema.identity(self.entities, &entity).is_some_and(|id| taken.contains(&id)) {
                continue;
            }
            let Some(members) = entity.as_object_mut() else { continue };
            members.shift_remove(LAYER_NOTE);
            if let Some(Value::String(layer)) = members.shift_remove(OWNER) {
                by_layer.entry(layer).or_default().push(entity);
            }
        }
        for layer in items_mut(level, self.layers) {
            if let Some(entities) = by_layer.remove(&self.id_of(schema, layer)) {
                layer[self.entities] = items(&layer[self.entities]).iter().cloned().chain(entities).collect();
            }
        }
    }
}
