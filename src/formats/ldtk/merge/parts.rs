//! Finds the levels, layers and entities in the JSON of an LDtk project.

use serde_json::Value;

use crate::formats::merge::{items, items_mut};

pub fn integer(owner: &Value, key: &str) -> i32 {
    owner[key].as_f64().unwrap_or(0.0) as i32
}

/// The project's own levels and then those of its worlds, which is the order of the import.
pub fn levels(project: &Value) -> impl Iterator<Item = &Value> {
    std::iter::once(project).chain(items(&project["worlds"])).flat_map(|world| items(&world["levels"]))
}

pub fn change_levels(project: &mut Value, mut change: impl FnMut(&mut Value)) {
    for level in items_mut(project, "levels") {
        change(level);
    }
    for level in items_mut(project, "worlds").iter_mut().flat_map(|world| items_mut(world, "levels")) {
        change(level);
    }
}

pub fn has_level_files(project: &Value) -> bool {
    project["externalLevels"] == true
}

/// Sets a member, unless the owner lacks it, as the files of older versions do.
pub fn update(owner: &mut Value, key: &str, value: impl Into<Value>) {
    if let Some(member) = owner.get_mut(key) {
        *member = value.into();
    }
}

/// Calls `visit` with each object at any depth, outermost first, and the key of the member that it lies in.
pub fn visit_objects(key: &str, value: &mut Value, visit: &mut impl FnMut(&str, &mut Value)) {
    if value.is_object() {
        visit(key, value);
    }
    match value {
        Value::Array(list) => {
            for item in list {
                visit_objects(key, item, visit);
            }
        }
        Value::Object(members) => {
            for (key, member) in members {
                visit_objects(key, member, visit);
            }
        }
        _ => {}
    }
}
