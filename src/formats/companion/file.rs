//! A companion file as it is stored. The doc comments of its types become the descriptions in `docs/schemas`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::patch::Patch;
use crate::error::Result;
use crate::formats::native::parts::{
    EntityFile, ExportFile, LayerFile, LevelFile, RulesFile, SparseRows, StampFile, TemplateFile,
    TilesetFile, is_default,
};
use crate::formats::shared::{has_extension, json, read_text};
use crate::rules::TerrainCode;

const FORMAT: &str = "warren-companion";
const VERSION: u32 = 1;
const EXTENSION: &str = "warren";
/// The extensions of the files that can have a companion.
const HOST_EXTENSIONS: [&str; 6] = ["tmx", "tmj", "json", "world", "tiled-project", "ldtk"];

/// The symbol of a cell whose tile in the map was painted by hand.
pub const BY_HAND: char = 'x';

/// The name of each terrain by its code, which is what a grid's symbols stand for.
pub type TerrainNames = BTreeMap<TerrainCode, String>;

/// What Warren knows of a Tiled or LDtk file that the file itself cannot hold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CompanionFile {
    format: String,
    version: u32,
    /// The companion that has the definitions, where several maps share them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub definitions_in: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub definitions: Option<Definitions>,
    /// A map has one level, and an LDtk project has several.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub levels: Vec<LevelEntry>,
    /// Whole levels, for which a lone map has no room.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Vec<LevelFile>")]
    pub further_levels: Vec<Value>,
    /// The names of all levels, if their order is not that of the files.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub level_order: Vec<String>,
}

/// What belongs to no one level.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Definitions {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tilesets: Vec<TilesetEntry>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub kinds: Vec<KindEntry>,
    /// Changes to a project's `enums` and `level_fields`, and as `seamless` the seed and the origin of a seamless world.
    #[serde(skip_serializing_if = "Patch::is_empty")]
    pub field_changes: Patch,
    /// The rules beside a Tiled file.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<RulesFile>")]
    pub rules: Option<Value>,
    /// Changes to an LDtk project's own `terrains`, `slots`, `groups` and `lists`, each by its name.
    #[serde(skip_serializing_if = "Patch::is_empty")]
    pub rule_changes: Patch,
    /// The codes of the terrains, for the stamps and for `rule_changes`.
    #[serde(skip_serializing_if = "is_default")]
    pub terrain_names: TerrainNames,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Vec<TemplateFile>")]
    pub templates: Vec<Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Vec<StampFile>")]
    pub stamps: Vec<Value>,
    /// Sound files, by the name of the built-in sound that each replaces.
    #[serde(skip_serializing_if = "is_default")]
    pub sounds: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Vec<ExportFile>")]
    pub exports: Vec<Value>,
}

/// A tileset that the companion refers to, or that the other files lack or hold only in part.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TilesetEntry {
    /// Its id is the one that tiles in the companion have. The rest counts only while the other files lack it.
    #[schemars(with = "TilesetFile")]
    pub tileset: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub found_by: Option<TilesetKey>,
    #[serde(default, skip_serializing_if = "Patch::is_empty")]
    pub changes: Patch,
}

/// How a tileset is found in the other files. Either of the two is enough.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TilesetKey {
    pub name: String,
    /// The path of its first image.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub image: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct KindEntry {
    /// The name of the class or entity in the other files.
    pub name: String,
    /// The name of the built-in kind that it is, which generators place.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub builtin: Option<String>,
    #[serde(default, skip_serializing_if = "Patch::is_empty")]
    pub changes: Patch,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LevelEntry {
    /// The id by which references in the companion name the level.
    pub id: String,
    pub size: [i32; 2],
    /// The size of the map when it was saved, if that was not the level's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub map_size: Option<[i32; 2]>,
    /// The cell of an infinite map that is the level's top-left one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<[i32; 2]>,
    /// The level's place in the world, if no other file holds it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<[i32; 2]>,
    #[serde(default, skip_serializing_if = "Patch::is_empty")]
    pub changes: Patch,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub terrains: Vec<TerrainEntry>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub layers: Vec<LayerEntry>,
    /// Whole layers of a type that the file lacks.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Vec<LayerFile>")]
    pub further_layers: Vec<Value>,
    /// The ids of the file's empty layers that the level does not have.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub absent_layers: Vec<u32>,
    /// The names of all layers, if their order is not the file's.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub layer_order: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub entities: Vec<EntityEntry>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TerrainEntry {
    pub name: String,
    /// The name of the layer whose grid the terrain lies on, in place of the level's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grid_of: Option<String>,
    /// The id of the LDtk layer that holds the finished cells.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub held_by: Option<u32>,
    /// The digest of those cells, by which a colleague's painting is noticed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub digest: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub terrain_names: TerrainNames,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub generated: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub painted: SparseRows,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LayerEntry {
    /// The layer's id in Tiled, or the uid of its definition in LDtk.
    pub id: u32,
    /// The name that it has in Warren, by which rules refer to it.
    pub name: String,
    #[serde(default, skip_serializing_if = "Patch::is_empty")]
    pub changes: Patch,
    /// The ids of the further layers that hold its stacked, shifted or faded tiles.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<u32>,
    /// In LDtk, the digest of its tiles and those of its parts, by which a colleague's painting is noticed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub digest: Option<String>,
    /// If rules placed any of its tiles: an `x` on each cell whose tile was painted by hand.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by_hand: Option<SparseRows>,
    /// The tiles of templates.
    #[serde(default, skip_serializing_if = "is_default")]
    pub generated: SparseRows,
    /// Hand work that the file does not show, such as erased cells.
    #[serde(default, skip_serializing_if = "is_default")]
    pub painted: SparseRows,
    /// Whole entities that the file has no room for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Vec<EntityFile>")]
    pub entities: Vec<Value>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct EntityEntry {
    /// The object's id in Tiled, or the number that follows from its iid in LDtk.
    pub id: u32,
    /// A generator made it. This is its digest; once that differs, it is hand work.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub generated: Option<String>,
    /// A rule places it. This is its digest; once that differs, it is hand work.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub placed: Option<String>,
    #[serde(default, skip_serializing_if = "Patch::is_empty")]
    pub changes: Patch,
}

impl Default for CompanionFile {
    fn default() -> Self {
        Self {
            format: FORMAT.into(),
            version: VERSION,
            definitions_in: None,
            definitions: None,
            levels: Vec::new(),
            further_levels: Vec::new(),
            level_order: Vec::new(),
        }
    }
}

impl CompanionFile {
    pub fn parse(text: &str) -> Result<Self> {
        json::parse(text, FORMAT, VERSION)
    }

    /// Whether it holds nothing of its own.
    pub fn is_empty(&self) -> bool {
        self.definitions.is_none()
            && self.levels.is_empty()
            && self.further_levels.is_empty()
            && self.level_order.is_empty()
    }
}

impl LevelEntry {
    /// Whether the level is just what its file says.
    pub fn is_empty(&self) -> bool {
        *self == Self { id: self.id.clone(), size: self.size, origin: self.origin, ..Self::default() }
    }
}

impl LayerEntry {
    pub fn is_empty(&self) -> bool {
        *self == Self { id: self.id, name: self.name.clone(), ..Self::default() }
    }
}

/// The companion of a map, a world or a project.
pub fn path_beside(path: &Path) -> PathBuf {
    path.with_added_extension(EXTENSION)
}

/// If `path` is a companion, the file that it lies beside.
pub fn map_of(path: &Path) -> Option<PathBuf> {
    let map = path.with_extension("");
    let is_named_so = has_extension(path, EXTENSION)
        && HOST_EXTENSIONS.iter().any(|extension| has_extension(&map, extension));
    if !is_named_so {
        return None;
    }
    let header = json::header(&read_text(path).ok()?).ok()?;
    (header.format.as_deref() == Some(FORMAT)).then_some(map)
}
