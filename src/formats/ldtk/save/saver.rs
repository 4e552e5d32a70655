//! The state of one save: the two descriptions, and what differs between them. The other files here add the steps.

use std::collections::HashSet;

use serde_json::Value;

use super::source::Opening;
use crate::field;
use crate::formats::ldtk::export::Description;
use crate::formats::shared::Members;
use crate::id::LevelId;
use crate::project::Level;

pub struct Saver<'s, 'a> {
    pub opening: &'s Opening,
    pub before: &'s mut Description<'a>,
    pub after: &'s mut Description<'a>,
    pub differences: Differences,
}

/// One level's index in the opened project, and in the one that is being saved.
#[derive(Clone, Copy)]
pub struct LevelPair {
    pub old: usize,
    pub new: usize,
}

/// What has changed that can show in levels which are themselves as they were.
pub struct Differences {
    /// The fields of levels, or the places that their neighbours follow from.
    pub level_heads: bool,
    pub layers: bool,
    pub entities: bool,
    /// The uids of the layers whose rules have been reordered.
    pub reordered_rules: HashSet<u64>,
    /// The indices of the levels that have been tiled.
    pub tiled: HashSet<usize>,
    /// The levels that are new, changed or gone.
    changed: HashSet<LevelId>,
}

impl Differences {
    pub fn between<'a>(before: &mut Description<'a>, after: &mut Description<'a>, tiled: &[usize]) -> Self {
        let old = before.defs();
        let new = after.defs();
        let differ = |keys: &[&str]| keys.iter().any(|&key| old[key] != new[key]);
        let mut changed: HashSet<_> = before.project().levels.iter().map(|level| level.id).collect();
        for level in &after.project().levels {
            if before.level_index(level.id).is_some_and(|index| before.project().levels[index] == *level) {
                changed.remove(&level.id);
            } else {
                changed.insert(level.id);
            }
        }
        let mut reordered_rules = HashSet::new();
        for layer in items(&new["layers"]) {
            let opened = items(&old["layers"]).iter().find(|opened| opened["uid"] == layer["uid"]);
            if opened.is_some_and(|opened| is_reordered(&rule_uids(opened), &rule_uids(layer))) {
                reordered_rules.extend(layer["uid"].as_u64());
            }
        }
        Self {
            level_heads: differ(&["levelFields", "enums", "externalEnums"]) || !after.has_places_of(before),
            layers: differ(&["layers"]) || tileset_files(&old) != tileset_files(&new),
            entities: differ(&["entities", "enums", "externalEnums"]),
            reordered_rules,
            tiled: tiled.iter().copied().collect(),
            changed,
        }
    }

    pub fn has_changed(&self, level: &Level) -> bool {
        self.changed.contains(&level.id)
    }

    /// Whether any of these fields refers to an entity that may have moved to another layer, or be gone.
    pub fn reach_targets_of(&self, fields: &field::Fields) -> bool {
        field::references(fields).any(|target| self.changed.contains(&target.level))
    }
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn uids(objects: &[Value]) -> Vec<&Value> {
    objects.iter().map(|object| &object["uid"]).collect()
}

fn rule_uids(layer: &Value) -> Vec<&Value> {
    items(&layer["autoRuleGroups"]).iter().flat_map(|group| uids(items(&group["rules"]))).collect()
}

fn tileset_files(defs: &Members) -> Vec<&Value> {
    items(&defs["tilesets"]).iter().map(|tileset| &tileset["relPath"]).collect()
}

/// Whether the items that both lists have are in another order.
fn is_reordered(old: &[&Value], new: &[&Value]) -> bool {
    !new.iter().filter_map(|item| old.iter().position(|other| other == item)).is_sorted()
}
