//! Fields and Tiled's properties of type `file`. Their paths are absolute in memory, and count from its folder in any file.

use std::path::Path;

use serde::Serialize;
use serde_json::Value;

use super::json::lay_out;
use super::members::Members;
use super::paths::{reference, resolve};
use crate::error::{Error, Result};

/// The member under which Warren's own files hold what came from Tiled.
const FOREIGN_KEY: &str = "tiled";

type PathChange<'a> = &'a dyn Fn(&str) -> String;

/// What a file in `folder` means by a path.
pub fn resolved_path(path: &str, folder: &Path) -> String {
    let resolved = resolve(path, folder).ok().filter(|_| is_local(path));
    resolved.as_deref().and_then(Path::to_str).unwrap_or(path).into()
}

/// How a file in `folder` states a path.
pub fn related_path(path: &str, folder: &Path) -> String {
    let relative = reference(Path::new(path), folder).ok().filter(|_| Path::new(path).has_root());
    match relative {
        Some(relative) if relative.is_empty() => ".".into(),
        Some(relative) => relative,
        None => path.into(),
    }
}

/// Makes the path of each file property absolute, at any depth within members of a file in `folder`.
pub fn resolve_file_properties(members: &mut Members, folder: &Path) {
    change_paths(members, &|path| resolved_path(path, folder));
}

/// Makes the absolute path of each file property count from `folder`, at any depth.
pub fn relate_file_properties(members: &mut Members, folder: &Path) {
    change_paths(members, &|path| related_path(path, folder));
}

/// Relates the file fields and properties in one of Warren's own files, which will lie in `folder`.
pub fn relate_in_own_file(document: &mut Value, folder: &Path) {
    change_in_own_file(document, &|path| related_path(path, folder));
}

/// The text of one of Warren's own files, which will lie in `folder`.
pub fn own_file_text(file: &impl Serialize, folder: &Path) -> Result<String> {
    let mut document = serde_json::to_value(file).map_err(Error::new)?;
    relate_in_own_file(&mut document, folder);
    Ok(lay_out(&document))
}

/// The text of one of Warren's own files in `folder`, with its file fields and properties resolved. There is none if
/// the text cannot have any.
pub fn resolve_in_own_file(text: &str, folder: &Path) -> Option<String> {
    // Wherever a file names an image or an export, the word is the key of a string.
    let is_key_of_string = |rest: &str| {
        rest.trim_start().strip_prefix(':').is_some_and(|value| value.trim_start().starts_with('"'))
    };
    if text.split("\"file\"").skip(1).all(is_key_of_string) {
        return None;
    }
    let mut document = serde_json::from_str(text).ok()?;
    change_in_own_file(&mut document, &|path| resolved_path(path, folder));
    Some(document.to_string())
}

fn change_in_own_file(value: &mut Value, change: PathChange) {
    match value {
        Value::Array(items) => {
            for item in items {
                change_in_own_file(item, change);
            }
        }
        Value::Object(members) => {
            if let Some(Value::String(path)) = members.get_mut("file").and_then(|file| file.get_mut("path")) {
                *path = change(path);
            }
            for (key, member) in members {
                match member {
                    Value::Object(foreign) if key == FOREIGN_KEY => change_paths(foreign, change),
                    _ => change_in_own_file(member, change),
                }
            }
        }
        _ => {}
    }
}

fn change_paths(members: &mut Members, change: PathChange) {
    let value_type = members.get("type").and_then(Value::as_str);
    let is_file = value_type == Some("file");
    let is_class = value_type == Some("class");
    for (key, value) in members.iter_mut() {
        match value {
            Value::String(path) if is_file && key == "value" => *path = change(path),
            Value::Array(items) => {
                for item in items.iter_mut().filter_map(Value::as_object_mut) {
                    change_paths(item, change);
                }
            }
            // A class's value has no types, and its keys are the designer's own.
            Value::Object(inner) if key != "value" => change_paths(inner, change),
            _ => {}
        }
    }
    if is_class {
        copy_typed_members_to_value(members);
    }
}

/// A class property has its members twice: with their types under `properties`, and bare under `value`.
fn copy_typed_members_to_value(property: &mut Members) {
    let Some(Value::Array(typed)) = property.get("properties").cloned() else { return };
    let Some(Value::Object(bare)) = property.get_mut("value") else { return };
    for member in typed {
        if let Some(value) = member["name"].as_str().and_then(|name| bare.get_mut(name)) {
            *value = member["value"].clone();
        }
    }
}

/// Whether a value is a path on this computer. An empty one is not, nor a URL such as `res://door.tscn`, nor a path
/// on a drive of another system.
fn is_local(path: &str) -> bool {
    let first_part = path.split(['/', '\\']).next().unwrap_or_default();
    Path::new(path).has_root() || (!path.is_empty() && !first_part.contains(':'))
}

#[cfg(all(test, unix))]
mod tests {
    use serde_json::json;

    use super::*;

    fn moved(property: &Value) -> Value {
        let mut members = Members::from_iter([("layers".into(), json!([{"properties": [property]}]))]);
        resolve_file_properties(&mut members, Path::new("/game/maps"));
        relate_file_properties(&mut members, Path::new("/game/out"));
        members["layers"][0]["properties"][0].clone()
    }

    #[test]
    fn a_path_leads_to_the_same_file_from_another_folder() {
        for (before, after) in [
            ("a.ogg", "../maps/a.ogg"),
            ("..\\art\\a.png", "../art/a.png"),
            ("../out", "."),
            ("", ""),
            ("res://door.tscn", "res://door.tscn"),
            ("C:/art/a.png", "C:/art/a.png"),
        ] {
            assert_eq!(moved(&json!({"type": "file", "value": before}))["value"], after);
        }
        assert_eq!(moved(&json!({"type": "string", "value": "a.ogg"}))["value"], "a.ogg");
    }

    #[test]
    fn paths_in_classes_and_lists_move_too() {
        let list = json!({"type": "list", "value": [{"type": "file", "value": "a.ogg"}]});
        assert_eq!(moved(&list)["value"][0]["value"], "../maps/a.ogg");

        let class = moved(&json!({
            "type": "class",
            "properties": [{"name": "song", "type": "file", "value": "a.ogg"}],
            "value": {"song": "a.ogg", "own": {"type": "file", "value": "text"}},
        }));
        assert_eq!(class["properties"][0]["value"], "../maps/a.ogg");
        assert_eq!(
            class["value"],
            json!({"song": "../maps/a.ogg", "own": {"type": "file", "value": "text"}})
        );
    }
}
