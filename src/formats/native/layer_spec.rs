//! The settings that a layer has both in a rule file and in a level, as they are stored.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::convert::{is_default, unless};
use crate::rules::{LayerSpec, Role};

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

impl LayerSpecFile {
    pub fn of(spec: &LayerSpec) -> Self {
        Self {
            name: spec.name.clone(),
            entities: spec.role == Role::Entities,
            stack: spec.role == Role::Stack,
            opacity: unless(spec.opacity, &1.0),
            offset: spec.offset.to_array(),
            overhang: spec.overhang,
        }
    }

    pub fn to_model(&self) -> LayerSpec {
        let role = if self.entities {
            Role::Entities
        } else if self.stack {
            Role::Stack
        } else {
            Role::Replace
        };
        LayerSpec {
            name: self.name.clone(),
            role,
            opacity: self.opacity.unwrap_or(1.0),
            offset: self.offset.into(),
            overhang: self.overhang,
        }
    }
}
