//! Finding the parts of an LDtk project in its JSON.

use serde_json::Value;

pub(crate) use crate::{int, list};

/// Every layer instance, with its level.
pub fn layers(project: &Value) -> impl Iterator<Item = (&Value, &Value)> {
    let levels = list(&project["levels"]).iter();
    levels.flat_map(|level| list(&level["layerInstances"]).iter().map(move |layer| (level, layer)))
}

/// The first object of a list whose member `key` has this value, or null.
pub fn find<'a>(objects: &'a Value, key: &str, value: &Value) -> &'a Value {
    list(objects).iter().find(|object| object[key] == *value).unwrap_or(&Value::Null)
}
