//! Rule sets: alone in a rule file, or inside a project.

use std::collections::BTreeMap;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::field::{colour_text, parse_colour};
use super::rule::ListFile;
use super::tileset::{TilesetFile, parse_tile, tile_text};
use super::{convert_all, is_default, unless};
use crate::assets;
use crate::error::{Context, Result, ensure, error};
use crate::formats::files::folder_of;
use crate::formats::json;
use crate::names::ensure_distinct;
use crate::rules::{Group, LayerSpec, Look, MAIN_TERRAIN, Role, RuleSet, Terrain};
use crate::tileset::ensure_tile_size;

pub const FORMAT: &str = "warren-rules";
const VERSION: u32 = 2;

/// A Warren rule set, with the tilesets and layers that it needs.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LookFile {
    format: String,
    version: u32,
    name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    description: String,
    cell_size: [i32; 2],
    tilesets: Vec<TilesetFile>,
    /// Bottom to top.
    layers: Vec<LayerSpecFile>,
    // These repeat `RulesFile`, since serde's `flatten` loses an error's line and lets unknown keys through.
    terrains: Vec<TerrainFile>,
    slots: BTreeMap<String, Option<String>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    groups: Vec<GroupFile>,
    lists: Vec<ListFile>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RulesFile {
    name: String,
    terrains: Vec<TerrainFile>,
    /// Each slot's tile, or null where it has none yet.
    slots: BTreeMap<String, Option<String>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    groups: Vec<GroupFile>,
    lists: Vec<ListFile>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct TerrainFile {
    /// Without it, its position in the list, from 1.
    id: Option<u8>,
    name: String,
    color: String,
    #[serde(default)]
    walkable: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    groups: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    layer: Option<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct GroupFile {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    on: Option<bool>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    on_in: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    off_in: Vec<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LayerSpecFile {
    name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    entities: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    stack: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    opacity: Option<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    offset: [i32; 2],
    #[serde(default, skip_serializing_if = "is_default")]
    overhang: bool,
}

impl From<&LayerSpec> for LayerSpecFile {
    fn from(spec: &LayerSpec) -> Self {
        Self {
            name: spec.name.clone(),
            entities: spec.role == Role::Entities,
            stack: spec.role == Role::Stack,
            opacity: unless(spec.opacity, &1.0),
            offset: spec.offset.into(),
            overhang: spec.overhang,
        }
    }
}

impl From<LayerSpecFile> for LayerSpec {
    fn from(file: LayerSpecFile) -> Self {
        let role = match file {
            LayerSpecFile { entities: true, .. } => Role::Entities,
            LayerSpecFile { stack: true, .. } => Role::Stack,
            _ => Role::Replace,
        };
        Self {
            name: file.name,
            role,
            opacity: file.opacity.unwrap_or(1.0),
            offset: file.offset.into(),
            overhang: file.overhang,
        }
    }
}

impl TerrainFile {
    fn of(terrain: &Terrain) -> Self {
        Self {
            id: Some(terrain.id),
            name: terrain.name.clone(),
            color: colour_text(&terrain.color),
            walkable: terrain.walkable,
            groups: terrain.groups.clone(),
            layer: unless(terrain.layer.as_str(), &MAIN_TERRAIN).map(String::from),
        }
    }

    fn into_model(self, position: usize) -> Result<Terrain> {
        let id = self
            .id
            .or(position.try_into().ok())
            .ok_or_else(|| error!("there are more terrains than the limit of 255"))?;
        let [color @ .., _] = parse_colour(&self.color).within(|| format!("terrain \"{}\"", self.name))?;
        let layer = self.layer.unwrap_or_else(|| MAIN_TERRAIN.into());
        Ok(Terrain { id, name: self.name, color, walkable: self.walkable, groups: self.groups, layer })
    }
}

impl RulesFile {
    pub fn of(rules: &RuleSet) -> Self {
        let group = |group: &Group| GroupFile {
            name: group.name.clone(),
            on: unless(group.on, &true),
            on_in: group.on_in.clone(),
            off_in: group.off_in.clone(),
        };
        Self {
            name: rules.name.clone(),
            terrains: rules.terrains.iter().map(TerrainFile::of).collect(),
            slots: rules.slots.iter().map(|(name, tile)| (name.clone(), tile.map(tile_text))).collect(),
            groups: rules.groups.iter().map(group).collect(),
            lists: rules.lists.iter().map(ListFile::of).collect(),
        }
    }

    pub fn into_model(self) -> Result<RuleSet> {
        let slot = |(name, tile): (String, Option<String>)| {
            let tile = tile.as_deref().map(parse_tile).transpose().within(|| format!("slot \"{name}\""))?;
            Ok((name, tile))
        };
        let group =
            |GroupFile { name, on, on_in, off_in }| Group { name, on: on.unwrap_or(true), on_in, off_in };
        Ok(RuleSet {
            name: self.name,
            terrains: convert_all(self.terrains.into_iter().zip(1..), |(terrain, position)| {
                terrain.into_model(position)
            })?,
            slots: self.slots.into_iter().map(slot).collect::<Result<_>>()?,
            groups: self.groups.into_iter().map(group).collect(),
            lists: convert_all(self.lists, ListFile::into_model)?,
        })
    }
}

pub fn default_look() -> Result<Look> {
    load_look(Path::new(assets::RULE_SETS[0].0))
}

/// A built-in name or a file.
pub fn load_look(name: &Path) -> Result<Look> {
    super::load(name, "rule set", assets::RULE_SETS, |text, folder| {
        let file: LookFile = json::parse(text, FORMAT, VERSION)?;
        let LookFile { name, terrains, slots, groups, lists, .. } = file;
        let look = Look {
            description: file.description,
            cell_size: file.cell_size.into(),
            tilesets: convert_all(file.tilesets, |tileset| tileset.into_model(folder))?,
            layers: file.layers.into_iter().map(Into::into).collect(),
            rules: RulesFile { name, terrains, slots, groups, lists }.into_model()?,
        };
        validate(&look).map(|()| look)
    })
}

fn validate(look: &Look) -> Result<()> {
    ensure_tile_size("the cell size", look.cell_size)?;
    ensure_distinct("layer", look.layers.iter().map(|layer| &layer.name))?;
    ensure_distinct("tileset id", look.tilesets.iter().map(|tileset| tileset.id.to_string()))?;
    look.layers.iter().try_for_each(LayerSpec::validate)?;
    for (name, tile) in &look.rules.slots {
        let known = tile.is_none_or(|tile| look.tilesets.iter().any(|tileset| tileset.id == tile.tileset));
        ensure!(known, "slot \"{name}\" is bound to a tileset that the file does not have");
    }
    for name in look.rules.written_layers() {
        ensure!(
            look.layers.iter().any(|layer| layer.name == name),
            "rules write to layer \"{name}\", which is not among its layers"
        );
    }
    look.rules.validate()
}

/// The text of a rule file that will lie at `path`.
pub fn write_look(look: &Look, path: &Path) -> Result<String> {
    let folder = folder_of(path)?;
    let RulesFile { name, terrains, slots, groups, lists } = RulesFile::of(&look.rules);
    json::pretty(&LookFile {
        format: FORMAT.into(),
        version: VERSION,
        name,
        description: look.description.clone(),
        cell_size: look.cell_size.into(),
        tilesets: convert_all(&look.tilesets, |tileset| TilesetFile::of(tileset, &folder))?,
        layers: look.layers.iter().map(Into::into).collect(),
        terrains,
        slots,
        groups,
        lists,
    })
}
