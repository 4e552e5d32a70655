//! What an LDtk project said that Warren has no place for, such as uids and pivots. An export starts from it.
//!
//! Everything that has an id in Warren is keyed by that id, so a rename loses nothing. The project file stores this
//! as JSON under `ldtk`, so a change of its shape needs a step in `formats::native::migrate`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::foreign::Foreign;
use crate::formats::shared::{Members, members_of};
use crate::grid::PixelOffset;
use crate::id::{EntityId, FieldId, KindId, LayerId, LevelId, TerrainId, TilesetId};
use crate::project::{Level, Project};

/// The member of a field definition that holds Warren's id. Fields are in a list, since their order matters.
const FIELD_ID: &str = "warrenId";

#[derive(Default, Serialize, Deserialize)]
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
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct LevelMetadata {
    pub settings: Members,
    /// The iid of each layer, and the share of its offset that is the level's own.
    layers: BTreeMap<String, (Option<String>, [i16; 2])>,
    /// The iid of each entity.
    entities: BTreeMap<String, String>,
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
    pub fn new(settings: Members) -> Self {
        Self { settings, ..Self::default() }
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
