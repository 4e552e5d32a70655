//! A rule set as it is stored, in a project or in a rule file: its terrains, slots, groups and lists.

use std::collections::{BTreeMap, HashSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::convert::{convert_all, is_default, unless};
use super::rule_list::ListFile;
use super::rule_names::{terrain_id, terrain_name};
use super::stable_id::{StableId, StableIds};
use super::tile::{TileReader, tile_text};
use super::word::Word;
use crate::error::{Context, Result, error};
use crate::formats::shared::{colour_text, parse_colour};
use crate::id::{SlotId, TerrainId};
use crate::names::ensure_distinct;
use crate::rules::{Binding, Group, MAIN_TERRAIN, RuleSet, Slot, Slots, Terrain, TerrainCode};
use crate::tileset::Surface;

pub type SlotsFile = BTreeMap<String, Option<String>>;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RulesFile {
    pub name: String,
    pub terrains: Vec<TerrainFile>,
    /// Each slot's tile, or null where it has none yet.
    pub slots: SlotsFile,
    /// The ids of the slots whose ids do not follow from their names.
    #[serde(default, skip_serializing_if = "StableIds::is_empty")]
    pub slot_ids: StableIds,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<GroupFile>,
    pub lists: Vec<ListFile>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TerrainFile {
    /// The number that stands for the terrain in grids. Without it, that is its position in the list, from 1.
    #[serde(rename = "id")]
    code: Option<TerrainCode>,
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    stable_id: Option<StableId>,
    color: String,
    #[serde(default)]
    walkable: bool,
    /// What a walkable terrain is in Play.
    #[serde(default, skip_serializing_if = "is_default")]
    surface: Word<Surface>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    groups: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    layer: Option<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GroupFile {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    on: Option<bool>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    on_in: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    off_in: Vec<String>,
    /// In a level where the group is on, no other rule writes to the layers that its rules write to.
    #[serde(default, skip_serializing_if = "is_default")]
    exclusive: bool,
}

impl RulesFile {
    pub fn of(rules: &RuleSet) -> Self {
        let slots = rules.slots.declared().map(|slot| (slot.name.clone(), slot.tile().map(tile_text)));
        let slot_ids = rules
            .slots
            .iter()
            .filter_map(|slot| Some((slot.name.clone(), StableId::of(slot.id.0, &slot.name)?)));
        Self {
            name: rules.name.clone(),
            terrains: rules.terrains.iter().map(TerrainFile::of).collect(),
            slots: slots.collect(),
            slot_ids: slot_ids.collect(),
            groups: rules.groups.iter().map(|group| GroupFile::of(group, rules)).collect(),
            lists: rules.lists.iter().map(|list| ListFile::of(list, rules)).collect(),
        }
    }

    pub fn into_model(self, tiles: &TileReader) -> Result<RuleSet> {
        let mut rules = RuleSet {
            name: self.name,
            terrains: read_terrains(self.terrains)?,
            slots: read_slots(&self.slots, self.slot_ids, tiles)?,
            ..RuleSet::default()
        };
        for file in self.groups {
            let place = format!("group \"{}\"", file.name);
            let group = file.into_model(&rules).within(|| place)?;
            rules.groups.push(group);
        }
        for file in self.lists {
            let place = format!("list \"{}\"", file.name);
            let list = file.into_model(&mut rules).within(|| place)?;
            rules.lists.push(list);
        }
        // A slot that was removed by hand can leave its id behind.
        for id in rules.stray_slots() {
            rules.slots.remove(id);
        }
        Ok(rules)
    }
}

fn read_slots(files: &SlotsFile, ids: StableIds, tiles: &TileReader) -> Result<Slots> {
    ensure_distinct("slot id", ids.values().copied().map(String::from))?;
    let mut slots = Slots::default();
    // The stored ids go in first, so that no other slot takes one of them.
    for (name, StableId(id)) in ids {
        slots.put(Slot { id: SlotId(id), name, binding: Binding::Undeclared });
    }
    for (name, tile) in files {
        let tile = tiles.parse_optional(tile.as_deref()).within(|| format!("slot \"{name}\""))?;
        slots.declare(name, tile);
    }
    Ok(slots)
}

fn read_terrains(files: Vec<TerrainFile>) -> Result<Vec<Terrain>> {
    let all_stored: HashSet<_> = files.iter().filter_map(|file| file.stable_id).collect();
    let terrains = convert_all(files.into_iter().zip(1..), |(file, position)| {
        let id = TerrainId(StableId::resolve(file.stable_id, &file.name, &all_stored));
        file.into_model(id, position)
    })?;
    // Rules find their terrains by name, so a repeated name is refused before they are read.
    ensure_distinct("terrain", terrains.iter().map(|terrain| &terrain.name))?;
    Ok(terrains)
}

impl TerrainFile {
    fn of(terrain: &Terrain) -> Self {
        Self {
            code: Some(terrain.code),
            name: terrain.name.clone(),
            stable_id: StableId::of(terrain.id.0, &terrain.name),
            color: colour_text(&terrain.color),
            walkable: terrain.walkable,
            surface: Word(terrain.surface),
            groups: terrain.groups.clone(),
            layer: unless(terrain.layer.as_str(), &MAIN_TERRAIN).map(String::from),
        }
    }

    fn into_model(self, id: TerrainId, position: usize) -> Result<Terrain> {
        let code = self.code.or(TerrainCode::try_from(position).ok());
        let code =
            code.ok_or_else(|| error!("there are more terrains than the limit of {}", TerrainCode::MAX))?;
        let [color @ .., _alpha] =
            parse_colour(&self.color).within(|| format!("terrain \"{}\"", self.name))?;
        let layer = self.layer.unwrap_or_else(|| MAIN_TERRAIN.into());
        Ok(Terrain {
            id,
            code,
            name: self.name,
            color,
            walkable: self.walkable,
            surface: self.surface.0,
            groups: self.groups,
            layer,
        })
    }
}

impl GroupFile {
    fn of(group: &Group, rules: &RuleSet) -> Self {
        Self {
            name: group.name.clone(),
            on: unless(group.on, &true),
            on_in: group.on_in.iter().map(|&id| terrain_name(id, rules)).collect(),
            off_in: group.off_in.iter().map(|&id| terrain_name(id, rules)).collect(),
            exclusive: group.exclusive,
        }
    }

    fn into_model(self, rules: &RuleSet) -> Result<Group> {
        Ok(Group {
            name: self.name,
            on: self.on.unwrap_or(true),
            on_in: convert_all(&self.on_in, |name| terrain_id(name, rules))?,
            off_in: convert_all(&self.off_in, |name| terrain_id(name, rules))?,
            exclusive: self.exclusive,
        })
    }
}
