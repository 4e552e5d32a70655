//! The terrains of one terrain layer as the values of an `IntGrid`.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value as Json, json};

use crate::formats::ldtk::conventions::{ANYTHING, GROUP_STEP, WALKABLE, hex_colour, is_main_terrain};
use crate::formats::ldtk::identifier::Name;
use crate::formats::ldtk::metadata::{IntGridValue, Metadata};
use crate::formats::ldtk::schema::LayerDef;
use crate::formats::shared::Members;
use crate::project::{HALLWAY, Project, ROOM};
use crate::rules::{MAIN_TERRAIN, RuleSet, Terrain, TerrainCode, Value};

/// The terrains that a cell may hold; 0 is nothing.
pub type CodeSet = BTreeSet<TerrainCode>;

pub struct IntGrid<'a> {
    rules: &'a RuleSet,
    values: BTreeMap<TerrainCode, ExportedValue<'a>>,
    /// A value is in one group at most.
    groups: Vec<ValueGroup>,
}

struct ExportedValue<'a> {
    terrain: &'a Terrain,
    number: i32,
    name: Option<Name<'a>>,
    /// The tile that LDtk shows for it.
    icon: &'a Json,
    /// An imported rule may ask for a value that its layer neither defines nor uses.
    is_defined: bool,
    is_imported: bool,
}

struct ValueGroup {
    uid: i32,
    name: String,
    def: Json,
    members: CodeSet,
}

impl<'a> IntGrid<'a> {
    /// `layer` is the name of a terrain layer, and `imported` the definition that it came from.
    pub fn of(
        project: &'a Project,
        layer: &str,
        metadata: &'a Metadata,
        imported: Option<(&LayerDef, &'a Members)>,
    ) -> Self {
        let list =
            |key: &str| imported.and_then(|(_, def)| def.get(key)?.as_array()).map_or(&[][..], Vec::as_slice);
        let mut grid = Self { rules: &project.rules, values: BTreeMap::new(), groups: Vec::new() };
        let mut defined = BTreeMap::new();
        if let Some((file, _)) = imported {
            defined.extend(file.numbered_values().map(|(number, _)| number).zip(list("intGridValues")));
            for (group, def) in file.int_grid_values_groups.iter().zip(list("intGridValuesGroups")) {
                let uid = group.value.unwrap_or(0).clamp(0, GROUP_STEP - 2);
                let def = json!({"uid": uid, "identifier": def["identifier"], "color": def["color"]});
                let name = file.value_group_name(uid).unwrap_or_default();
                grid.groups.push(ValueGroup { uid, name, def, members: CodeSet::new() });
            }
        }

        let is_used = used_codes(project, layer);
        let origin = |terrain: &Terrain| metadata.value(terrain.id).filter(|_| terrain.layer == layer);
        let mut terrains: Vec<_> = project.rules.terrains.iter().collect();
        // Imported terrains go first, so that they get their old numbers back.
        terrains.sort_by_key(|terrain| origin(terrain).is_none());
        let is_imported = imported.is_some() || terrains.iter().any(|terrain| origin(terrain).is_some());
        let is_warrens_own =
            !is_imported || layer == MAIN_TERRAIN && imported.is_none_or(|(file, _)| is_main_terrain(file));
        let first_new = defined.keys().next_back().map_or(1, |last| last.saturating_add(1));
        for terrain in terrains {
            let origin = origin(terrain);
            let is_used = is_used[usize::from(terrain.code)];
            let is_strange_ground =
                is_imported && origin.is_none() && [ROOM, HALLWAY].contains(&terrain.code);
            if !is_used && (terrain.layer != layer || is_strange_ground) {
                continue;
            }
            let wanted = origin
                .map_or(if is_imported { first_new } else { terrain.code.into() }, |value| value.number);
            let number = grid.unused_number(wanted);
            let def = origin.and(defined.get(&number));
            let value = ExportedValue {
                terrain,
                number,
                name: value_name(terrain, layer, number, origin),
                icon: def.map_or(&Json::Null, |def| &def["tile"]),
                is_defined: is_used || def.is_some() || origin.is_none() || imported.is_none(),
                is_imported: origin.is_some(),
            };
            grid.values.insert(terrain.code, value);
            if terrain.walkable && is_warrens_own {
                grid.add_to_group(WALKABLE, terrain.code);
            } else if let Some(group) = terrain.groups.first() {
                grid.add_to_group(group, terrain.code);
            }
        }
        grid
    }

    fn unused_number(&self, wanted: i32) -> i32 {
        let mut candidates = [wanted].into_iter().chain(wanted..GROUP_STEP).chain(1..GROUP_STEP);
        let is_free = |&number: &i32| number > 0 && self.values.values().all(|value| value.number != number);
        candidates.find(is_free).unwrap_or(1)
    }

    fn add_to_group(&mut self, name: &str, code: TerrainCode) {
        if let Some(group) = self.groups.iter_mut().find(|group| group.name == name) {
            group.members.insert(code);
            return;
        }
        let uid = self.groups.iter().map(|group| group.uid).max().unwrap_or(0) + 1;
        let def = json!({"uid": uid, "identifier": name, "color": null});
        self.groups.push(ValueGroup { uid, name: name.into(), def, members: CodeSet::from([code]) });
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
        ungrouped.retain(|code| self.values[code].is_defined);
        for group in &self.groups {
            ungrouped = &ungrouped - &group.members;
            entries.push((group.members.clone(), GROUP_STEP * (group.uid + 1)));
        }
        // The values that are in no group count as group 0.
        entries.push((ungrouped.clone(), GROUP_STEP));
        // The import lists the values that such a rule asks for, so it must survive the adding of another.
        ungrouped.retain(|code| self.values[code].is_imported);
        if ungrouped.len() > 1 {
            entries.push((ungrouped, GROUP_STEP));
        }
        entries.push((anything, ANYTHING));
        entries
    }

    /// The names of the values that have one, for [`Self::value_defs`].
    pub fn names(&self) -> Vec<Name<'a>> {
        self.values.values().filter(|value| value.is_defined).filter_map(|value| value.name).collect()
    }

    /// The layer's `intGridValues`. `identifiers` are those for [`Self::names`].
    pub fn value_defs(&self, identifiers: &[String]) -> Vec<Json> {
        let mut identifiers = identifiers.iter();
        let mut defs = Vec::new();
        for (code, value) in self.values.iter().filter(|(_, value)| value.is_defined) {
            let group = self.groups.iter().find(|group| group.members.contains(code));
            defs.push(json!({
                "value": value.number,
                "identifier": value.name.and_then(|_| identifiers.next()),
                "color": hex_colour(value.terrain.color),
                "tile": value.icon,
                "groupUid": group.map_or(0, |group| group.uid),
            }));
        }
        defs
    }

    /// The layer's `intGridValuesGroups`.
    pub fn group_defs(&self) -> Vec<Json> {
        self.groups.iter().map(|group| group.def.clone()).collect()
    }
}

/// Whether any level has each code on a terrain layer.
fn used_codes(project: &Project, layer: &str) -> [bool; 256] {
    let mut is_used = [false; 256];
    for terrain_layer in project.levels.iter().filter_map(|level| level.terrain(layer)) {
        for code in terrain_layer.cells().values_in_use() {
            is_used[usize::from(code)] = true;
        }
    }
    is_used
}

/// The import made names up for values that had none, and set repeated names apart. This undoes both.
fn value_name<'a>(
    terrain: &'a Terrain,
    layer: &str,
    number: i32,
    imported: Option<IntGridValue<'a>>,
) -> Option<Name<'a>> {
    match imported.map(|value| value.name) {
        Some(None) if terrain.name == format!("{layer} {number}") => None,
        Some(Some(name)) if terrain.name == name || terrain.name == format!("{name} ({layer})") => {
            Some(Name::new(name, true))
        }
        _ => Some(Name::new(&terrain.name, false)),
    }
}
