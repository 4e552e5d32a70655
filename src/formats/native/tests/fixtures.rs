//! The fixtures hold each released format version to its promise: its files open whole.

use std::path::Path;

use serde_json::{Value, json};

use super::support::{all_fixtures, reopened};
use crate::dungeon::is_builtin_kind;
use crate::formats::native::{load_look, load_preset, read_project, write_look, write_preset, write_project};

fn rewritten(path: &Path, format: &Value) -> String {
    let text = match format.as_str().unwrap() {
        "warren-project" => write_project(&read_project(path).unwrap(), path),
        "warren-rules" => write_look(&load_look(path).unwrap(), path),
        _ => write_preset(&load_preset(path).unwrap(), path),
    };
    text.unwrap()
}

/// The place of the first value of `old` that `new` does not have.
fn first_lost(old: &Value, new: &Value, place: &str) -> Option<String> {
    match old {
        Value::Object(members) => {
            members.iter().find_map(|(key, old)| first_lost(old, &new[key], &format!("{place}/{key}")))
        }
        Value::Array(items) => {
            let mut numbered = items.iter().enumerate();
            numbered.find_map(|(index, old)| first_lost(old, &new[index], &format!("{place}/{index}")))
        }
        _ => (old != new).then(|| format!("{place}: {old} became {new}")),
    }
}

fn items_mut(list: Option<&mut Value>) -> impl Iterator<Item = &mut Value> {
    list.and_then(Value::as_array_mut).into_iter().flatten()
}

fn forget_builtin_kinds(file: &mut Value) {
    for kind in items_mut(file.get_mut("kinds")) {
        if is_builtin_kind(kind["name"].as_str().unwrap()) {
            *kind = json!({});
        }
    }
}

/// Replaces the objects of the LDtk metadata whose keys changed in version 3 with lists of their values.
fn forget_metadata_keys(file: &mut Value) {
    let Some(metadata) = file.get_mut("ldtk") else { return };
    let forget = |object: &mut Value| *object = object.as_object().unwrap().values().cloned().collect();
    for key in ["layers", "entities", "values"] {
        forget(&mut metadata[key]);
    }
    for level in metadata["levels"].as_object_mut().unwrap().values_mut() {
        forget(&mut level["layers"]);
    }
}

fn count_old_pictures(file: &Value) -> usize {
    file["tilesets"]
        .as_array()
        .into_iter()
        .flatten()
        .filter(|tileset| tileset.get("member").is_some())
        .count()
}

/// An old file that has a collection of one picture, as version 3 writes it.
fn with_picture_in_collection(mut file: Value) -> Value {
    let tileset =
        items_mut(file.get_mut("tilesets")).find(|tileset| tileset.get("member").is_some()).unwrap();
    let id = tileset["id"].as_str().unwrap().to_owned();
    let number = tileset["member"][1].clone();
    let mut take = |key: &str| tileset.as_object_mut().unwrap().remove(key);
    let picture =
        json!({"number": number, "image": take("image"), "size": take("tile_size"), "crop": take("crop")});
    take("member");
    take("picture");
    tileset["pictures"] = json!([picture]);
    let mut text = file.to_string();
    for separator in [':', ' '] {
        text = text.replace(&format!("{id}{separator}0,0"), &format!("{id}{separator}{number},0"));
    }
    serde_json::from_str(&text).unwrap()
}

#[test]
fn every_fixture_of_every_version_opens_whole() {
    for (path, mut old) in all_fixtures() {
        let mut new: Value = serde_json::from_str(&rewritten(&path, &old["format"])).unwrap();
        assert_eq!(
            new["version"],
            match old["format"].as_str().unwrap() {
                "warren-rules" => 4,
                "warren-project" => 6,
                _ => 5,
            }
        );
        let version = old.as_object_mut().unwrap().shift_remove("version").unwrap();
        if version == 1 {
            forget_builtin_kinds(&mut old);
        }
        if version == 2 {
            forget_metadata_keys(&mut old);
            forget_metadata_keys(&mut new);
        }
        match count_old_pictures(&old) {
            0 => {}
            1 => old = with_picture_in_collection(old),
            // Merging pictures moves tilesets and tiles, so `migration` and the LDtk tests check those files.
            _ => continue,
        }
        assert_eq!(first_lost(&old, &new, ""), None, "{}", path.display());
    }
}

#[test]
fn every_fixture_is_the_same_after_it_is_saved_and_opened_again() {
    let folder = tempfile::tempdir().unwrap();
    let copy = folder.path().join("copy.json");
    for (path, file) in all_fixtures() {
        match file["format"].as_str().unwrap() {
            "warren-project" => {
                let project = read_project(&path).unwrap();
                assert_eq!(reopened(&project), project, "{}", path.display());
            }
            "warren-rules" => {
                let look = load_look(&path).unwrap();
                std::fs::write(&copy, write_look(&look, &copy).unwrap()).unwrap();
                assert_eq!(load_look(&copy).unwrap(), look, "{}", path.display());
            }
            _ => {
                let preset = load_preset(&path).unwrap();
                std::fs::write(&copy, write_preset(&preset, &copy).unwrap()).unwrap();
                assert_eq!(load_preset(&copy).unwrap(), preset, "{}", path.display());
            }
        }
    }
}
