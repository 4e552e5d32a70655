//! Gives new layers and objects their ids, from the map's own counters.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::differences::{changed_entities, counterpart};
use super::text::OpenNode;
use crate::field;
use crate::formats::shared::members_of;
use crate::formats::tiled::handed_out::NewIds;
use crate::id::EntityId;
use crate::project::{Layer, Level};

/// A reference to a greater id that is not there cannot have come from the file, since Warren's own ids are hashes.
const MAX_DANGLING_ID: u32 = 1 << 24;

/// The ids of one map's objects.
#[derive(Clone, Copy)]
pub struct ObjectIds<'a> {
    pub new: &'a BTreeMap<EntityId, u32>,
    /// The entities whose objects had no id of their own in the file.
    pub made_up: &'a BTreeSet<EntityId>,
    pub greatest_stored: u32,
}

impl ObjectIds<'_> {
    /// An object that is gone keeps its id, as references to it do in Tiled.
    pub fn get(self, entity: EntityId) -> Option<u32> {
        let may_be_stored =
            entity.0 <= self.greatest_stored.max(MAX_DANGLING_ID) && !self.made_up.contains(&entity);
        self.new.get(&entity).copied().or(may_be_stored.then_some(entity.0))
    }
}

/// The id that a layer had in its file.
pub fn stored_layer_id(layer: &Layer) -> Option<u32> {
    let id = members_of(&layer.foreign)?.get("id")?.as_u64()?;
    u32::try_from(id).ok().filter(|&id| id > 0)
}

pub fn greatest_object_id(opened: &Level, made_up: &BTreeSet<EntityId>) -> u32 {
    let stored = opened.entities().filter(|entity| !made_up.contains(&entity.id));
    stored.map(|entity| entity.id.0).max().unwrap_or(0)
}

/// A map from before layers had ids gets none.
pub fn number_layers(ids: &mut NewIds, level: &Level, opened: &Level, map: &OpenNode) {
    let greatest = opened.layers.iter().filter_map(stored_layer_id).max();
    let Some(first_free) = map.id("nextlayerid").max(greatest.map(|id| id.saturating_add(1))) else { return };
    for layer in &level.layers {
        if counterpart(layer, opened).is_some() {
            ids.layers.remove(&layer.id);
        } else {
            ids.layers.entry(layer.id).or_insert_with(|| take_next(&mut ids.next_layer, first_free));
        }
    }
}

/// An object that has no id of its own has one for as long as a property refers to it.
pub fn number_objects(
    ids: &mut NewIds,
    level: &Level,
    opened: &Level,
    made_up: &BTreeSet<EntityId>,
    map: &OpenNode,
) {
    let changed = changed_entities(level, opened);
    let all_fields = changed.iter().map(|entity| &entity.fields).chain([&level.fields]);
    let targets = all_fields.flat_map(field::references).filter(|target| target.level == level.id);
    let wanted: Vec<_> =
        targets.map(|target| target.entity).filter(|entity| made_up.contains(entity)).collect();
    ids.objects.retain(|entity, _| !made_up.contains(entity) || wanted.contains(entity));
    if changed.is_empty() && wanted.is_empty() {
        return;
    }
    let stored: HashSet<_> = opened.entities().map(|entity| entity.id).collect();
    let after_stored = greatest_object_id(opened, made_up).saturating_add(1);
    let first_free = map.id("nextobjectid").unwrap_or(1).max(after_stored);
    let new = changed.iter().map(|entity| entity.id).filter(|id| !stored.contains(id));
    for entity in new.chain(wanted) {
        ids.objects.entry(entity).or_insert_with(|| take_next(&mut ids.next_object, first_free));
    }
}

fn take_next(counter: &mut Option<u32>, first_free: u32) -> u32 {
    let id = counter.unwrap_or(first_free);
    *counter = Some(id.saturating_add(1));
    id
}
