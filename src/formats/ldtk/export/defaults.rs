//! LDtk's defaults for the members of each type of object that Warren has no opinion on.

use std::mem::discriminant;

use serde_json::Value;

use crate::error::{Error, Result};
use crate::formats::shared::Members;

/// A render mode of old files, which the current schema refuses.
const OBSOLETE_VALUE: &str = "Crop";

pub struct Defaults(Value);

impl Defaults {
    pub fn load() -> Result<Self> {
        serde_json::from_str(include_str!("defaults.json")).map(Self).map_err(Error::new)
    }

    /// An object with the members of `own`, then those of its metadata, then the defaults for its type, which is
    /// a key of `defaults.json`.
    ///
    /// Old files have members that the schema refuses, so only metadata that has a default is taken.
    pub fn complete(&self, object_type: &str, metadata: Option<&Members>, own: Value) -> Members {
        let mut members = into_members(own);
        for (key, default) in self.0[object_type].as_object().into_iter().flatten() {
            if !members.contains_key(key) {
                let imported = metadata.and_then(|metadata| metadata.get(key));
                let value = imported.filter(|value| may_replace(default, value)).unwrap_or(default);
                members.insert(key.clone(), value.clone());
            }
        }
        members
    }
}

fn may_replace(default: &Value, imported: &Value) -> bool {
    let has_right_type = default.is_null() || discriminant(imported) == discriminant(default);
    has_right_type && imported != OBSOLETE_VALUE
}

/// The members of an object. Any other value has none.
pub fn into_members(value: Value) -> Members {
    match value {
        Value::Object(members) => members,
        _ => Members::new(),
    }
}
