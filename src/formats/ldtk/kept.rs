//! What an LDtk project said that Warren has no place for. An export starts from it.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::foreign::{Foreign, Members};
use crate::project::{Level, Project};
use crate::rules::TerrainId;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Kept {
    pub settings: Members,
    /// These three are by name.
    pub layers: BTreeMap<String, Members>,
    pub entities: BTreeMap<String, Members>,
    pub enums: BTreeMap<String, Members>,
    pub level_fields: Vec<Members>,
    /// By Warren's id.
    pub tilesets: BTreeMap<String, Members>,
    /// Tilesets with no file, such as LDtk's own icons.
    pub atlases: Vec<Members>,
    /// By Warren's id.
    pub levels: BTreeMap<String, KeptLevel>,
    /// The number that each terrain had in its `IntGrid`, and its name there.
    pub values: BTreeMap<TerrainId, (i32, Option<String>)>,
    /// The Perlin scale and octaves of each rule that has them.
    pub noise: BTreeMap<u32, (f64, f64)>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct KeptLevel {
    pub settings: Members,
    /// Each layer's iid and its own offset, by its name.
    pub layers: BTreeMap<String, (Option<String>, [i16; 2])>,
    /// Each entity's iid, by Warren's id.
    pub entities: BTreeMap<String, String>,
}

impl Kept {
    pub fn of(foreign: &Foreign) -> Self {
        foreign.as_deref().and_then(|members| Self::deserialize(members).ok()).unwrap_or_default()
    }

    pub fn stored(&self) -> Foreign {
        serde_json::to_value(self).ok().and_then(|value| serde_json::from_value(value).ok()).map(Arc::new)
    }
}

pub fn backdrop<'a>(project: &'a Project, level: &Level) -> Option<&'a serde_json::Value> {
    project.ldtk.as_ref()?.get("levels")?[level.id.to_string()]["settings"].get("__bgColor")
}
