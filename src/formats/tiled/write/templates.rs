//! Writes the templates that imported objects came from again, and makes those objects instances of them.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Value, json};

use super::map::{Map, objects_in};
use super::xml;
use crate::error::Result;
use crate::formats::shared::{Bundle, file_name_from, name_hash};
use crate::formats::tiled::gid::FLIP_MASK;
use crate::formats::tiled::node::{Node, Take, items, node};
use crate::formats::tiled::schema::Inheritance;

struct Instance<'a> {
    object: &'a mut Node,
    inheritance: Inheritance,
}

/// Leaves every object whole, with no word of its template.
pub fn forget(map: &mut Map) {
    for object in objects_in(&mut map.layers) {
        object.shift_remove(Inheritance::KEY);
    }
}

/// Writes the templates beside the map, with the tilesets that they use. Each instance keeps only what differs.
pub fn restore(map: &mut Map, folder: &Path, bundle: &mut Bundle) -> Result<()> {
    let mut by_template = BTreeMap::<String, Vec<Instance>>::new();
    for object in objects_in(&mut map.layers) {
        if let Ok(Some(inheritance)) = object.take_optional::<Inheritance>(Inheritance::KEY) {
            by_template.entry(inheritance.name.clone()).or_default().push(Instance { object, inheritance });
        }
    }
    for (name, instances) in by_template {
        let template = template_object(&instances);
        let Some(file) = template_file(&template, &mut map.tilesets, folder, bundle)? else { continue };
        let source = add_file(&name, "tx", xml::file("template", &file), folder, bundle);
        for instance in instances {
            subtract_template(instance, &template, &source);
        }
    }
    Ok(())
}

/// The template has each value as the first instance that inherited it has it.
fn template_object(instances: &[Instance]) -> Node {
    let mut template = Node::new();
    let mut properties = Vec::new();
    for Instance { object, inheritance } in instances {
        for (key, value) in object.iter().filter(|(key, _)| inheritance.members.contains(key)) {
            template.entry(key).or_insert_with(|| value.clone());
        }
        for property in items(object, "properties") {
            if inheritance.has_property(property) && !has_namesake(&properties, property) {
                properties.push(property.clone());
            }
        }
    }
    template.extend(node(json!({"properties": properties})));
    template
}

fn has_namesake(properties: &[Value], property: &Value) -> bool {
    properties.iter().any(|other| other["name"] == property["name"])
}

/// The content of a template's file. There is none if its tile is in none of the map's tilesets.
fn template_file(
    template: &Node,
    tilesets: &mut [Node],
    folder: &Path,
    bundle: &mut Bundle,
) -> Result<Option<Node>> {
    let Some(gid) = template.get("gid").and_then(Value::as_u64) else {
        return Ok(Some(node(json!({"object": template}))));
    };
    let id = gid & !u64::from(FLIP_MASK);
    let Some(tileset) = tilesets.iter_mut().rfind(|tileset| first_gid(tileset) <= id) else {
        return Ok(None);
    };
    let mut object = template.clone();
    object["gid"] = (gid + 1 - first_gid(tileset)).into();
    let source = move_to_own_file(tileset, folder, bundle)?;
    Ok(Some(node(json!({"tileset": {"firstgid": 1, "source": source}, "object": object}))))
}

fn first_gid(tileset: &Node) -> u64 {
    tileset["firstgid"].as_u64().unwrap_or(1)
}

/// A template's tileset must be a file of its own. Returns that file's name.
fn move_to_own_file(tileset: &mut Node, folder: &Path, bundle: &mut Bundle) -> Result<Value> {
    if !tileset.contains_key("source") {
        let first_gid: u32 = tileset.take_or_default("firstgid")?;
        let name = tileset["name"].as_str().unwrap_or_default();
        let source = add_file(name, "tsx", xml::file("tileset", tileset), folder, bundle);
        *tileset = node(json!({"firstgid": first_gid, "source": source}));
    }
    Ok(tileset["source"].clone())
}

/// An object that has lost something that the template has stays whole, since it would inherit it again.
fn subtract_template(Instance { object, inheritance }: Instance, template: &Node, source: &str) {
    let own_properties = items(object, "properties");
    let template_properties = items(template, "properties");
    let has_all_members = template.keys().all(|key| object.contains_key(key));
    let has_all_properties =
        template_properties.iter().all(|property| has_namesake(own_properties, property));
    if !has_all_members || !has_all_properties {
        return;
    }
    let mut properties = own_properties.to_vec();
    properties
        .retain(|property| !(inheritance.has_property(property) && template_properties.contains(property)));
    object.shift_remove("properties");
    object.retain(|key, value| match template.get(key) {
        Some(inherited) => inherited != value || !inheritance.members.contains(key),
        None => !is_default(key, value),
    });
    object.extend(node(json!({"template": source, "properties": properties})));
}

/// Whether an instance can leave out a member that its template lacks. It always needs its position.
fn is_default(key: &str, value: &Value) -> bool {
    *value == "" || (*value == 0 && key != "x" && key != "y")
}

/// Returns the file's name. It has a hash of the content, so it overwrites nobody's file.
fn add_file(stem: &str, extension: &str, bytes: Vec<u8>, folder: &Path, bundle: &mut Bundle) -> String {
    let mut hash = name_hash(&String::from_utf8_lossy(&bytes));
    loop {
        let name = format!("{}-{hash}.{extension}", file_name_from(stem));
        let path = folder.join(&name);
        // The file of an earlier export that has since been saved in Tiled is the designer's own.
        let is_taken = crate::read::bytes(&path).is_ok_and(|on_disk| on_disk != bytes);
        if !is_taken {
            bundle.add_shared(path, bytes);
            return name;
        }
        hash = name_hash(&name);
    }
}
