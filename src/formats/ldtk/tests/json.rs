//! Finding and comparing the parts of an LDtk project in its JSON, with no help from Warren.

use serde_json::Value;

/// The members that tell an object from the others of its list, in order of preference.
const IDENTITIES: [&str; 6] = ["layerDefUid", "iid", "uid", "defUid", "enumValueId", "value"];

pub fn int(value: &Value) -> i32 {
    value.as_f64().unwrap_or(0.0) as i32
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The first object of a list whose member `key` has this value, or null.
pub fn find<'a>(objects: &'a Value, key: &str, value: &Value) -> &'a Value {
    list(objects).iter().find(|object| object[key] == *value).unwrap_or(&Value::Null)
}

pub fn named<'a>(objects: &'a Value, name: &str) -> &'a Value {
    let has_name = |object: &&Value| object["identifier"] == name || object["__identifier"] == name;
    list(objects).iter().find(has_name).unwrap_or_else(|| panic!("there is no {name}"))
}

/// The project itself, which has a list of levels too, and then its worlds.
pub fn worlds(project: &Value) -> impl Iterator<Item = &Value> {
    std::iter::once(project).chain(list(&project["worlds"]))
}

pub fn levels(project: &Value) -> impl Iterator<Item = &Value> {
    worlds(project).flat_map(|world| list(&world["levels"]))
}

/// The path of each value that differs, as the keys and identities that lead to it. An item that only one side has
/// ends in `+` or `-`, and a list whose order differs in `order`.
pub fn differences(old: &Value, new: &Value) -> Vec<String> {
    let mut paths = Vec::new();
    add_differences(old, new, "", &mut paths);
    paths
}

fn add_differences(old: &Value, new: &Value, path: &str, paths: &mut Vec<String>) {
    match (old, new) {
        _ if old == new || old.is_number() && old.as_f64() == new.as_f64() => {}
        (Value::Object(old_members), Value::Object(new_members)) => {
            let added = new_members.keys().filter(|&key| !old_members.contains_key(key));
            for key in old_members.keys().chain(added) {
                add_differences(&old[key], &new[key], &format!("{path}/{key}"), paths);
            }
        }
        (Value::Array(old), Value::Array(new)) => match identity_key(old, new) {
            Some(key) => add_item_differences(old, new, key, path, paths),
            None if old.len() == new.len() => {
                for (old, new) in old.iter().zip(new) {
                    add_differences(old, new, path, paths);
                }
            }
            None => paths.push(path.into()),
        },
        _ => paths.push(path.into()),
    }
}

fn identity_key(old: &[Value], new: &[Value]) -> Option<&'static str> {
    let are_distinct = |items: &[Value], key: &str| {
        (0..items.len()).all(|index| items[..index].iter().all(|earlier| earlier[key] != items[index][key]))
    };
    let mut keys =
        IDENTITIES.into_iter().filter(|&key| old.iter().chain(new).all(|item| !item[key].is_null()));
    keys.find(|key| are_distinct(old, key) && are_distinct(new, key))
}

fn add_item_differences(old: &[Value], new: &[Value], key: &str, path: &str, paths: &mut Vec<String>) {
    let mut positions = Vec::new();
    for item in new {
        match old.iter().position(|earlier| earlier[key] == item[key]) {
            Some(position) => {
                add_differences(&old[position], item, &format!("{path}/{}", item[key]), paths);
                positions.push(position);
            }
            None => paths.push(format!("{path}+")),
        }
    }
    if positions.len() < old.len() {
        paths.push(format!("{path}-"));
    }
    if !positions.is_sorted() {
        paths.push(format!("{path} order"));
    }
}

/// `whole` must have all that `part` has.
#[track_caller]
pub fn assert_is_within(part: &Value, whole: &Value) {
    match part {
        Value::Object(members) => {
            for (key, value) in members {
                assert_is_within(value, &whole[key]);
            }
        }
        Value::Array(items) => {
            assert_eq!(items.len(), list(whole).len(), "{part}");
            for (item, other) in items.iter().zip(list(whole)) {
                assert_is_within(item, other);
            }
        }
        _ => assert!(differences(part, whole).is_empty(), "{part} became {whole}"),
    }
}
