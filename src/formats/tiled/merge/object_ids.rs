//! Gives their new layers and objects other ids where ours have taken the same, and follows the references to them.

use std::collections::{BTreeMap, HashMap};

use serde_json::Value;

use super::tree::{objects, objects_mut, stated_id};
use crate::formats::merge::{ID_NOTE, OWNER, Sides, items, items_mut};
use crate::formats::tiled::properties::PropertyTypes;

/// New ids by the old ones.
type NewIds = HashMap<u64, u64>;

/// Returns the identity that each of their renumbered parts had, by the one that it has now.
pub fn tell_new_parts_apart(maps: &mut Sides<Value>, types: &PropertyTypes) -> HashMap<String, String> {
    let (layer_ids, next_layer) =
        new_ids(maps.as_ref(), "nextlayerid", |map| items(&map["layers"]).iter().collect());
    let (object_ids, next_object) = new_ids(maps.as_ref(), "nextobjectid", |map| objects(map).collect());
    for (counter, next) in [("nextlayerid", next_layer), ("nextobjectid", next_object)] {
        for map in maps.as_mut().all() {
            if let Some(stated) = map.get_mut(counter) {
                *stated = next.into();
            }
        }
    }

    let mut earlier = HashMap::new();
    let mut renumber = |part: &mut Value, what: &str, ids: &NewIds| {
        if let Some((old, &new)) = stated_id(part).and_then(|id| ids.get_key_value(&id)) {
            part["id"] = new.into();
            part[ID_NOTE] = format!("{what} {new}").into();
            earlier.insert(format!("{what} {new}"), format!("{what} {old}"));
        }
        follow_references(part, &object_ids, types);
    };
    let theirs = &mut maps.theirs;
    for object in objects_mut(theirs) {
        renumber(object, "object", &object_ids);
    }
    for layer in items_mut(theirs, "layers") {
        renumber(layer, "layer", &layer_ids);
        if let Some(new) = layer_ids.iter().find(|(old, _)| layer[OWNER] == format!("layer {old}")) {
            layer[OWNER] = format!("layer {}", new.1).into();
        }
    }
    follow_references(theirs, &object_ids, types);
    earlier
}

/// The new ids for their parts, and the counter that the merged map needs. Parts that both have added alike are one.
fn new_ids<'a>(
    maps: Sides<&'a Value>,
    counter: &str,
    parts_of: impl Fn(&'a Value) -> Vec<&'a Value>,
) -> (NewIds, u64) {
    let parts = maps.map(|map| {
        parts_of(map)
            .into_iter()
            .filter_map(|part| Some((stated_id(part)?, part)))
            .collect::<BTreeMap<_, _>>()
    });
    let after_parts =
        parts.as_ref().all().into_iter().filter_map(|parts| Some(parts.keys().last()?.saturating_add(1)));
    let mut next =
        maps.all().iter().filter_map(|map| map[counter].as_u64()).chain(after_parts).max().unwrap_or(1);
    let mut ids = NewIds::new();
    for (id, part) in &parts.theirs {
        if !parts.base.contains_key(id) && parts.ours.get(id).is_some_and(|ours| ours != part) {
            ids.insert(*id, next);
            next = next.saturating_add(1);
        }
    }
    (ids, next)
}

fn follow_references(owner: &mut Value, ids: &NewIds, types: &PropertyTypes) {
    if ids.is_empty() {
        return;
    }
    for property in items_mut(owner, "properties") {
        follow_in_property(property, ids, types);
    }
}

fn follow_in_property(property: &mut Value, ids: &NewIds, types: &PropertyTypes) {
    let description = property.clone();
    if let Some(value) = property.get_mut("value") {
        follow_in_value(&description, value, ids, types);
    }
    follow_references(property, ids, types);
}

/// `description` is the property, or the member of a class, that gives the value its type.
fn follow_in_value(description: &Value, value: &mut Value, ids: &NewIds, types: &PropertyTypes) {
    match description["type"].as_str() {
        Some("object") => {
            if let Some(&new) = value.as_u64().and_then(|id| ids.get(&id)) {
                *value = new.into();
            }
        }
        Some("list") => {
            for item in value.as_array_mut().into_iter().flatten() {
                follow_in_property(item, ids, types);
            }
        }
        // XML says what type each member has, and for JSON only the project does.
        Some("class") => {
            let mut members = items(&description["properties"]).to_vec();
            let name = description.get("propertytype").or(description.get("propertyType"));
            let class = types.classes.iter().find(|class| name.is_some_and(|name| *name == class.name));
            if let Some(class) = class.filter(|_| members.is_empty()) {
                members.extend(class.members.iter().cloned().map(Value::Object));
            }
            for member in &members {
                if let Some(value) = member["name"].as_str().and_then(|name| value.get_mut(name)) {
                    follow_in_value(member, value, ids, types);
                }
            }
        }
        _ => {}
    }
}
