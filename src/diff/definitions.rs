//! The changes to what belongs to no one level: tilesets, kinds, rules and settings.

use std::path::Path;

use serde_json::{Value, json};

use super::change::{Recorder, Verb};
use super::pairing::{Versions, tilesets};
use crate::error::Result;
use crate::foreign::Foreign;
use crate::formats::merge::{items, items_mut};
use crate::formats::{members_of, native};
use crate::project::Project;

/// Members of foreign data that are counted or derived, or that say only how a file is written.
const NO_CHANGES: [&str; 14] = [
    "warren",
    "warrenId",
    "nextlayerid",
    "nextobjectid",
    "nextUid",
    "appBuildId",
    "jsonVersion",
    "compressionlevel",
    "cachedPixelData",
    "pxWid",
    "pxHei",
    "worldX",
    "worldY",
    "id",
];

/// What a Tiled or LDtk file says of a thing, and Warren only keeps.
pub fn kept_members(foreign: &Foreign) -> Value {
    without_derived(members_of(foreign).cloned().unwrap_or_default().into())
}

/// It also leaves out what one syntax states and the other takes as given.
pub fn without_derived(mut members: Value) -> Value {
    if let Some(members) = members.as_object_mut() {
        let is_given = |key: &str, value: &Value| {
            *value == "" || *value == false || (key == "draworder" && *value == "topdown")
        };
        members.retain(|key, value| {
            !NO_CHANGES.contains(&key.as_str()) && !key.starts_with("__") && !is_given(key, value)
        });
    }
    for property in items_mut(&mut members, "properties").iter_mut().filter_map(Value::as_object_mut) {
        property.retain(|key, value| key != "type" || *value != "string");
    }
    members
}

pub fn compare_definitions(versions: &Versions, recorder: &mut Recorder) -> Result<()> {
    let mut old = describe(versions.old)?;
    let mut new = describe(versions.new)?;
    for tileset in
        versions.old.tilesets.iter().filter(|tileset| versions.tileset_now(tileset.id) != tileset.id)
    {
        replace_text(
            &mut old,
            &format!("{}:", tileset.id),
            &format!("{}:", versions.tileset_now(tileset.id)),
        );
    }
    let pairs = tilesets(versions.old, versions.new);
    for (list, verb) in [(&pairs.removed, Verb::Removed), (&pairs.added, Verb::Added)] {
        for tileset in list.iter().filter(|tileset| tileset.is_paintable()) {
            recorder.within(format!("tileset \"{}\"", tileset.name)).record(verb, verb.word());
        }
    }
    let [old_tilesets, new_tilesets] = [&mut old, &mut new].map(|project| project["tilesets"].take());
    for (old, new) in pairs.kept {
        let described = |list: &Value, id: String, foreign: &Foreign| {
            let mut tileset =
                items(list).iter().find(|tileset| tileset["id"] == id).cloned().unwrap_or(json!({}));
            tileset["id"] = Value::Null;
            tileset["tiled"] = kept_members(foreign);
            tileset["tiled"]["wangsets"] = Value::Null;
            tileset
        };
        let before = described(&old_tilesets, old.id.to_string(), &old.foreign);
        let after = described(&new_tilesets, new.id.to_string(), &new.foreign);
        recorder.within(format!("tileset \"{}\"", new.name)).compare("", &before, &after);
    }
    let [old_ldtk, new_ldtk] = [&mut old, &mut new].map(|project| project["ldtk"].take());
    for project in [&mut old, &mut new] {
        project["world seed"] = project["seamless"]["seed"].clone();
        project["seamless"] = project["seamless"].is_object().into();
    }
    if old["seamless"] != new["seamless"] {
        old["world seed"] = new["world seed"].clone();
    }
    recorder.compare("", &old, &new);
    compare_ldtk(&old_ldtk, &new_ldtk, recorder);
    Ok(())
}

/// A project's file without its levels. The kinds that a map has only because its objects name them are left out too.
fn describe(project: &Project) -> Result<Value> {
    let mut tree =
        native::project_json(&Project { levels: Vec::new(), ..project.clone() }, Path::new("project"))?;
    if project.is_imported() && !project.foreign.is_some() {
        if let Value::Array(kinds) = &mut tree["kinds"] {
            kinds.retain(|kind| kind.get("fields").is_some() || kind.get("sprite").is_some());
        }
        if let Some(Value::Array(stamps)) = tree.get_mut("stamps") {
            stamps.retain(|stamp| stamp.get("template").is_none());
        }
    }
    for terrain in items_mut(&mut tree["rules"], "terrains").iter_mut().filter_map(Value::as_object_mut) {
        terrain.shift_remove("id");
    }
    Ok(tree)
}

fn replace_text(tree: &mut Value, old: &str, new: &str) {
    match tree {
        Value::String(text) if text.starts_with(old) => *text = text.replacen(old, new, 1),
        Value::Array(list) => list.iter_mut().for_each(|item| replace_text(item, old, new)),
        Value::Object(members) => members.values_mut().for_each(|member| replace_text(member, old, new)),
        _ => {}
    }
}

/// What LDtk says of the project and of the definitions that both versions have.
fn compare_ldtk(old: &Value, new: &Value, recorder: &mut Recorder) {
    let plain = |members: &Value| without_derived(members.clone());
    recorder.compare("", &plain(&old["settings"]), &plain(&new["settings"]));
    recorder.compare("rule_groups", &old["rule_groups"], &new["rule_groups"]);
    for (key, what) in [
        ("layers", "layer definition"),
        ("entities", "entity definition"),
        ("tilesets", "tileset"),
        ("enums", "enum"),
    ] {
        for def in new[key].as_object().into_iter().flat_map(|defs| defs.values()) {
            let mut old_defs = old[key].as_object().into_iter().flat_map(|defs| defs.values());
            if let Some(old_def) = old_defs.find(|old_def| old_def["uid"] == def["uid"]) {
                recorder.within(format!("{what} {}", def["uid"])).compare("", &plain(old_def), &plain(def));
            }
        }
    }
}
