//! What an LDtk project said that Warren has no place for, such as uids and pivots. An export starts from it.
//!
//! Everything that has an id in Warren is keyed by that id, so a rename loses nothing. The project file stores this
//! as JSON under `ldtk`, so a change of its shape needs a step in `formats::native::migrate`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::identifier::IdentifierStyle;
use crate::foreign::Foreign;
use crate::formats::shared::{Members, members_of};
use crate::grid::{PixelOffset, PixelSize};
use crate::id::{EntityId, FieldId, KindId, LayerId, LevelId, TerrainId, TilesetId};
use crate::project::{Level, Project};

/// The member of a field definition that holds Warren's id. Fields are in a list, since their order matters.
const FIELD_ID: &str = "warrenId";

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Metadata {
    pub settings: Members,
    layers: BTreeMap<String, Members>,
    #[serde(rename = "entities")]
    kinds: BTreeMap<String, Members>,
    /// An enum has no id and cannot be renamed, so the key is its name.
    pub enums: BTreeMap<String, Members>,
    pub level_fields: Vec<Members>,
    tilesets: BTreeMap<String, Members>,
    /// The tilesets with no file, such as LDtk's own icons.
    pub atlases: Vec<Members>,
    levels: BTreeMap<String, LevelMetadata>,
    /// The members of [`IntGridValue`], for each terrain.
    values: BTreeMap<String, (i32, Option<String>)>,
    /// The members of [`Perlin`], by the uid of the rule.
    noise: BTreeMap<u32, (f64, f64)>,
    /// The worlds of a project that has several.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub worlds: Vec<WorldMetadata>,
    /// The file is from a version that lists the next and the previous level of a linear world as neighbours.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_linear_neighbours: bool,
    /// The uids of the layers, the top one first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub layer_order: Vec<u32>,
    /// The rule groups of each layer, by its uid.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub rule_groups: BTreeMap<u32, Vec<GroupMetadata>>,
    /// The digits that say which tiles of a tileset are opaque, by its uid.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub opaque_tiles: BTreeMap<u32, String>,
    /// How each picture was the background of a level.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    backgrounds: BTreeMap<String, BackgroundMetadata>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct WorldMetadata {
    pub settings: Members,
    /// How far the world's levels were moved down, to lie below those of earlier worlds.
    pub drop: i32,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct GroupMetadata {
    /// The name that the import gave the group.
    pub name: String,
    pub settings: Members,
    pub rules: Vec<RuleMetadata>,
}

/// Which of several ways with the same effect a rule was written in.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct RuleMetadata {
    pub uid: u32,
    /// The side of the pattern, if its outermost cells ask for nothing.
    pub loose_size: Option<u8>,
    pub is_stamp: bool,
    pub pivot: [f64; 2],
    pub offset: [i16; 2],
    pub alpha: f64,
    /// The seed, scale and octaves of its Perlin noise, which stay while that is off.
    pub noise: [f64; 3],
}

#[derive(Debug, Serialize, Deserialize)]
pub struct BackgroundMetadata {
    pub file: String,
    /// The level's members that say how the image is fitted.
    pub settings: Members,
    /// The size of the whole image, if it could be read.
    pub size: Option<[i32; 2]>,
}

/// What a level was called and where it was, in a project that has been imported since these were noted.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct LevelOrigin {
    pub identifier: String,
    /// The name that the import gave it, since levels of different worlds may have one identifier.
    pub name: String,
    /// 0 is the project's own list of levels, and the others count through its worlds.
    pub world: usize,
    /// The uids of the tilesets that the level gives layers in place of their usual ones, by the layer's uid.
    pub tilesets: BTreeMap<u32, u32>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct LevelMetadata {
    pub settings: Members,
    /// The iid of each layer, and the share of its offset that is the level's own.
    layers: BTreeMap<String, (Option<String>, [i16; 2])>,
    /// The iid of each entity.
    entities: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<LevelOrigin>,
}

/// What a terrain was in its `IntGrid`.
#[derive(Clone, Copy)]
pub struct IntGridValue<'a> {
    pub number: i32,
    pub name: Option<&'a str>,
}

#[derive(Clone, Copy)]
pub struct Perlin {
    pub scale: f64,
    pub octaves: f64,
}

impl Metadata {
    /// A project that did not come from LDtk has empty metadata.
    pub fn of(project: &Project) -> Self {
        let Some(members) = members_of(&project.foreign) else { return Self::default() };
        Self::deserialize(members).unwrap_or_else(|cause| {
            log::warn!("the project's LDtk metadata is unreadable, and is ignored: {cause}");
            Self::default()
        })
    }

    pub fn to_foreign(&self) -> Foreign {
        match serde_json::to_value(self) {
            Ok(Value::Object(members)) => Foreign::new(members),
            _ => Foreign::default(),
        }
    }

    /// A project that came from LDtk and names no style has LDtk's default one.
    pub fn identifier_style(&self) -> IdentifierStyle {
        let stated =
            self.settings.get("identifierStyle").and_then(|style| IdentifierStyle::deserialize(style).ok());
        stated.unwrap_or(if self.levels.is_empty() {
            IdentifierStyle::Free
        } else {
            IdentifierStyle::Capitalize
        })
    }

    pub fn is_set(&self, setting: &str) -> bool {
        self.settings.get(setting).is_some_and(|value| *value == true)
    }

    pub fn has_flag(&self, flag: &str) -> bool {
        let flags = self.settings.get("flags").and_then(Value::as_array);
        flags.is_some_and(|flags| flags.iter().any(|own| own == flag))
    }

    /// Whether a field of levels switches the rule groups of any layer.
    pub fn has_biome_field(&self) -> bool {
        self.layers.values().any(|def| def.contains_key("biomeFieldUid"))
    }

    pub fn background(&self, picture: TilesetId) -> Option<&BackgroundMetadata> {
        self.backgrounds.get(&picture.to_string())
    }

    pub fn set_background(&mut self, picture: TilesetId, background: BackgroundMetadata) {
        self.backgrounds.insert(picture.to_string(), background);
    }

    pub fn layer(&self, id: LayerId) -> Option<&Members> {
        self.layers.get(&id.to_string())
    }

    pub fn set_layer(&mut self, id: LayerId, def: Members) {
        self.layers.insert(id.to_string(), def);
    }

    pub fn kind(&self, id: KindId) -> Option<&Members> {
        self.kinds.get(&id.to_string())
    }

    pub fn set_kind(&mut self, id: KindId, def: Members) {
        self.kinds.insert(id.to_string(), def);
    }

    pub fn tileset(&self, id: TilesetId) -> Option<&Members> {
        self.tilesets.get(&id.to_string())
    }

    pub fn tilesets(&self) -> impl Iterator<Item = &Members> {
        self.tilesets.values()
    }

    pub fn set_tileset(&mut self, id: TilesetId, def: Members) {
        self.tilesets.insert(id.to_string(), def);
    }

    pub fn level(&self, id: LevelId) -> Option<&LevelMetadata> {
        self.levels.get(&id.to_string())
    }

    pub fn set_level(&mut self, id: LevelId, level: LevelMetadata) {
        self.levels.insert(id.to_string(), level);
    }

    pub fn value(&self, terrain: TerrainId) -> Option<IntGridValue<'_>> {
        let (number, name) = self.values.get(&terrain.to_string())?;
        Some(IntGridValue { number: *number, name: name.as_deref() })
    }

    pub fn set_value(&mut self, terrain: TerrainId, value: IntGridValue) {
        self.values.insert(terrain.to_string(), (value.number, value.name.map(String::from)));
    }

    pub fn perlin(&self, rule_uid: u32) -> Option<Perlin> {
        self.noise.get(&rule_uid).map(|&(scale, octaves)| Perlin { scale, octaves })
    }

    pub fn set_perlin(&mut self, rule_uid: u32, perlin: Perlin) {
        self.noise.insert(rule_uid, (perlin.scale, perlin.octaves));
    }
}

impl LevelMetadata {
    pub fn new(settings: Members, origin: LevelOrigin) -> Self {
        Self { settings, origin: Some(origin), ..Self::default() }
    }

    pub fn layer_iid(&self, id: LayerId) -> Option<&str> {
        let (iid, _) = self.layers.get(&id.to_string())?;
        iid.as_deref()
    }

    pub fn layer_offset(&self, id: LayerId) -> Option<PixelOffset> {
        let (_, offset) = self.layers.get(&id.to_string())?;
        Some(offset.map(i32::from).into())
    }

    pub fn set_layer(&mut self, id: LayerId, iid: Option<String>, offset: [i16; 2]) {
        self.layers.insert(id.to_string(), (iid, offset));
    }

    pub fn entity_iid(&self, id: EntityId) -> Option<&str> {
        self.entities.get(&id.to_string()).map(String::as_str)
    }

    pub fn set_entity_iid(&mut self, id: EntityId, iid: String) {
        self.entities.insert(id.to_string(), iid);
    }
}

/// Ties a field definition that has just been imported to Warren's definition of the same name.
pub fn add_field_id(def: &mut Members) {
    if let Some(name) = def.get("identifier").and_then(Value::as_str) {
        let id = FieldId::from_name(name);
        def.insert(FIELD_ID.into(), id.to_string().into());
    }
}

pub fn field_id(def: &Members) -> Option<FieldId> {
    FieldId::parse(def.get(FIELD_ID)?.as_str()?)
}

/// The colour that LDtk shows behind a level.
pub fn backdrop<'a>(project: &'a Project, level: &Level) -> Option<&'a Value> {
    members_of(&project.foreign)?.get("levels")?[level.id.to_string()]["settings"].get("__bgColor")
}

/// How many pixels a level lacks of its last column and row, since an LDtk level need not be whole cells.
/// Resizing the level does not change that.
pub fn shortfall(settings: Option<&Members>, level: &Level) -> PixelSize {
    let imported = |key: &str| i32::try_from(settings?.get(key)?.as_u64()?).ok();
    let exact = level.exact_size.or_else(|| Some(PixelSize::new(imported("pxWid")?, imported("pxHei")?)));
    let lacking = |side: i32, cell_side: i32| (-side).rem_euclid(cell_side);
    exact.map_or(PixelSize::zero(), |exact| {
        PixelSize::new(
            lacking(exact.width, level.cell_size.width),
            lacking(exact.height, level.cell_size.height),
        )
    })
}

/// The grid that the edges of a world's levels must lie on, if it has one.
pub fn grid_of_world(settings: &Members) -> Option<PixelSize> {
    let side = |key: &str| settings.get(key)?.as_u64().map(|side| side.clamp(1, i32::MAX as u64) as i32);
    let has_grid = settings.get("worldLayout").is_some_and(|layout| layout == "GridVania");
    side("worldGridWidth").zip(side("worldGridHeight")).filter(|_| has_grid).map(Into::into)
}

/// The grid of a project that has just one world.
pub fn world_grid(project: &Project) -> Option<PixelSize> {
    let metadata = Metadata::of(project);
    grid_of_world(&metadata.settings).filter(|_| metadata.worlds.is_empty())
}
