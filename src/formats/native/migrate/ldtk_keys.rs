//! Version 2 keyed a project's LDtk metadata by names and terrain codes, so a rename lost it. Version 3 keys it by id.
//!
//! `formats::ldtk::Metadata` describes the shape that results. A key that names nothing in the project gets the id
//! that follows from its name, which a layer that was renamed after the import still has.

use serde_json::Value;

use crate::foreign::Foreign;
use crate::formats::shared::{Members, members_of};
use crate::id::{FieldId, KindId, LayerId, LevelId};
use crate::project::{Level, Project};

pub fn key_metadata_by_id(project: &mut Project) {
    let Some(mut metadata) = members_of(&project.foreign).cloned() else { return };

    // A file of version 2 stores no ids for kinds and fields, so each follows from its name.
    rekey(metadata.get_mut("entities"), |name| Some(KindId::from_name(name).to_string()));
    for (_, kind) in members_in(metadata.get_mut("entities")) {
        add_field_ids(kind.get_mut("fieldDefs"));
    }
    add_field_ids(metadata.get_mut("level_fields"));

    // The number of a terrain that has been removed is of no use to any export.
    rekey(metadata.get_mut("values"), |code| {
        let terrain = project.rules.terrain_coded(code.parse().ok()?)?;
        Some(terrain.id.to_string())
    });

    rekey(metadata.get_mut("layers"), |name| Some(layer_key(name, None, project)));
    for (id, level_metadata) in members_in(metadata.get_mut("levels")) {
        let level = project.level(LevelId::named(id));
        rekey(level_metadata.get_mut("layers"), |name| Some(layer_key(name, level, project)));
    }
    project.foreign = Foreign::new(metadata);
}

/// The id of the layer with this name: in `level` if that has one, or else in the first level that does.
fn layer_key(name: &str, level: Option<&Level>, project: &Project) -> String {
    let mut levels = level.into_iter().chain(project.levels.iter().map(|level| &***level));
    let layer = levels.find_map(|level| level.layer_named(name));
    layer.map_or(LayerId::named(name), |layer| layer.id).to_string()
}

fn members_in(object: Option<&mut Value>) -> impl Iterator<Item = (&String, &mut Value)> {
    object.and_then(Value::as_object_mut).into_iter().flatten()
}

/// Gives each member of an object its new key, and drops one that has none.
fn rekey(object: Option<&mut Value>, new_key: impl Fn(&str) -> Option<String>) {
    let Some(members) = object.and_then(Value::as_object_mut) else { return };
    let old: Members = std::mem::take(members);
    *members = old.into_iter().filter_map(|(key, value)| Some((new_key(&key)?, value))).collect();
}

fn add_field_ids(defs: Option<&mut Value>) {
    let Some(defs) = defs.and_then(Value::as_array_mut) else { return };
    for def in defs.iter_mut().filter_map(Value::as_object_mut) {
        if let Some(name) = def.get("identifier").and_then(Value::as_str) {
            let id = FieldId::from_name(name);
            def.insert("warrenId".into(), id.to_string().into());
        }
    }
}
