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

    /// An object of a type that is a key of `defaults.json`, with its members in LDtk's order. Each comes from `own`,
    /// or else from the metadata, or else from the defaults.
    ///
    /// Old files have members that the schema refuses, so only metadata that has a default is taken.
    pub fn complete(&self, object_type: &str, metadata: Option<&Members>, own: Value) -> Members {
        let mut own = into_members(own);
        let mut members = Members::new();
        for (key, default) in self.0[object_type].as_object().into_iter().flatten() {
            let value = own.swap_remove(key).unwrap_or_else(|| {
                let imported = metadata.and_then(|metadata| metadata.get(key));
                imported.filter(|value| may_replace(default, value)).unwrap_or(default).clone()
            });
            members.insert(key.clone(), value);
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
