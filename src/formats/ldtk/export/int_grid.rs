//! The terrains of one terrain layer as the values of an `IntGrid`.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value as Json, json};

use crate::formats::ldtk::conventions::{ANYTHING, GROUP_STEP, WALKABLE};
use crate::formats::ldtk::metadata::{IntGridValue, Metadata};
use crate::formats::shared::colour_text;
use crate::project::Project;
use crate::rules::{RuleSet, Terrain, TerrainCode, Value};

/// The terrains that a cell may hold; 0 is nothing.
pub type CodeSet = BTreeSet<TerrainCode>;

pub struct IntGrid<'a> {
    rules: &'a RuleSet,
    values: BTreeMap<TerrainCode, ExportedValue<'a>>,
    /// A value is in one group at most. The groups' uids count from 1.
    groups: Vec<ValueGroup<'a>>,
}

struct ExportedValue<'a> {
    terrain: &'a Terrain,
    number: i32,
    name: Option<&'a str>,
}

struct ValueGroup<'a> {
    name: &'a str,
    members: CodeSet,
}

impl<'a> IntGrid<'a> {
    /// `layer` is the name of a terrain layer.
    pub fn of(project: &'a Project, layer: &str, metadata: &'a Metadata) -> Self {
        let mut terrains = terrains_on(project, layer);
        // Imported terrains go first, so that they get their old numbers back.
        terrains.sort_by_key(|terrain| metadata.value(terrain.id).is_none());
        let is_imported = terrains.iter().any(|terrain| metadata.value(terrain.id).is_some());
        let mut grid = Self { rules: &project.rules, values: BTreeMap::new(), groups: Vec::new() };
        for terrain in terrains {
            let imported = metadata.value(terrain.id);
            let wanted_number = match imported {
                Some(value) if value.number > 0 => Some(value.number),
                _ if is_imported => None,
                _ => Some(terrain.code.into()),
            };
            let number = grid.unused_number(wanted_number);
            let name = value_name(terrain, layer, number, imported);
            grid.values.insert(terrain.code, ExportedValue { terrain, number, name });
            if terrain.walkable && !is_imported {
                grid.add_to_group(WALKABLE, terrain.code);
            } else if let Some(group) = terrain.groups.first() {
                grid.add_to_group(group, terrain.code);
            }
        }
        grid
    }

    fn unused_number(&self, wanted: Option<i32>) -> i32 {
        let mut candidates = wanted.into_iter().chain(1..GROUP_STEP);
        candidates.find(|&number| self.values.values().all(|value| value.number != number)).unwrap_or(1)
    }

    fn add_to_group(&mut self, name: &'a str, code: TerrainCode) {
        if let Some(group) = self.groups.iter_mut().find(|group| group.name == name) {
            group.members.insert(code);
        } else {
            self.groups.push(ValueGroup { name, members: CodeSet::from([code]) });
        }
    }

    pub fn number(&self, code: TerrainCode) -> i32 {
        self.values.get(&code).map_or(0, |value| value.number)
    }

    pub fn everything(&self) -> CodeSet {
        self.values.keys().copied().chain([0]).collect()
    }

    /// The terrains that are one of `values`.
    pub fn codes_of(&self, values: &[Value]) -> CodeSet {
        self.everything().into_iter().filter(|&code| self.rules.terrain_is(code, values)).collect()
    }

    /// The values that ask for just these terrains.
    pub fn values_of(&self, set: &CodeSet) -> Vec<Value> {
        let exported = set.iter().map(|code| self.values.get(code));
        exported.map(|value| value.map_or(Value::Nothing, |value| Value::Terrain(value.terrain.id))).collect()
    }

    /// The entry of a pattern that holds for just this set. Where several do, it is of the same sort as `like`.
    pub fn pattern_entry(&self, set: &CodeSet, like: Option<&Value>) -> Option<i32> {
        let mut entries = self.positive_entries();
        match like {
            Some(Value::Any | Value::Nothing) => entries.reverse(),
            Some(Value::Group(_)) => entries.rotate_left(self.values.len()),
            _ => {}
        }
        let everything = self.everything();
        for (members, entry) in entries {
            if members == *set {
                return Some(entry);
            }
            if &everything - &members == *set {
                return Some(-entry);
            }
        }
        None
    }

    /// Each entry with the set that it holds for: single values, then groups, then anything.
    fn positive_entries(&self) -> Vec<(CodeSet, i32)> {
        let mut entries = Vec::new();
        for (&code, value) in &self.values {
            entries.push((CodeSet::from([code]), value.number));
        }
        let anything: CodeSet = self.values.keys().copied().collect();
        let mut ungrouped = anything.clone();
        for (group, uid) in self.groups.iter().zip(1..) {
            ungrouped = &ungrouped - &group.members;
            entries.push((group.members.clone(), GROUP_STEP * (uid + 1)));
        }
        // The values that are in no group count as group 0.
        entries.push((ungrouped, GROUP_STEP));
        entries.push((anything, ANYTHING));
        entries
    }

    /// The layer's `intGridValues`.
    pub fn value_defs(&self) -> Vec<Json> {
        let mut defs = Vec::new();
        for (code, value) in &self.values {
            let group_index = self.groups.iter().position(|group| group.members.contains(code));
            defs.push(json!({
                "value": value.number,
                "identifier": value.name,
                "color": colour_text(&value.terrain.color),
                "tile": null,
                "groupUid": group_index.map_or(0, |index| index + 1),
            }));
        }
        defs
    }

    /// The layer's `intGridValuesGroups`.
    pub fn group_defs(&self) -> Vec<Json> {
        let numbered = self.groups.iter().zip(1..);
        numbered.map(|(group, uid)| json!({"uid": uid, "identifier": group.name, "color": null})).collect()
    }
}

/// The terrains that belong to a terrain layer, or that any level has on it.
fn terrains_on<'a>(project: &'a Project, layer: &str) -> Vec<&'a Terrain> {
    let mut is_used = [false; 256];
    for terrain_layer in project.levels.iter().filter_map(|level| level.terrain(layer)) {
        for (_, codes) in terrain_layer.cells().chunks().iter() {
            for &code in codes {
                is_used[usize::from(code)] = true;
            }
        }
    }
    let terrains = project.rules.terrains.iter();
    terrains.filter(|terrain| terrain.layer == layer || is_used[usize::from(terrain.code)]).collect()
}

/// The import made names up for values that had none, and set repeated names apart. This undoes both.
fn value_name<'a>(
    terrain: &'a Terrain,
    layer: &str,
    number: i32,
    imported: Option<IntGridValue<'a>>,
) -> Option<&'a str> {
    match imported.map(|value| value.name) {
        Some(None) if terrain.name == format!("{layer} {number}") => None,
        Some(Some(name)) if terrain.name == format!("{name} ({layer})") => Some(name),
        _ => Some(&terrain.name),
    }
}
