//! An instance of a template states only what differs from it.

use serde_json::{Value, json};

use super::anchor::{follow_template_anchor, is_near, measure};
use crate::formats::shared::{folder_of, members_of, resolve};
use crate::formats::tiled::node::{Node, Take, items, text_of};
use crate::formats::tiled::notes;
use crate::formats::tiled::numbering::{GlobalIds, TilesetEntry, TilesetPlace};
use crate::formats::tiled::schema::MARKERS;
use crate::formats::tiled::source::{Source, TemplateSource};
use crate::project::Entity;
use crate::tileset::Tile;

const SIZE_KEYS: [&str; 2] = ["width", "height"];

/// The template that an entity is an instance of, unless that is missing.
pub fn template_of<'a>(entity: &Entity, source: &'a Source) -> Option<&'a TemplateSource> {
    source.templates.get(notes::template_of(entity)?)
}

/// How a template numbers its tile. Reading leaves that open if every instance has a tile of its own.
pub fn ids_of(template: &TemplateSource, source: &Source) -> GlobalIds {
    let Some(entry) = &template.tileset else { return template.ids.clone() };
    let path = folder_of(&template.file.path).and_then(|folder| resolve(text_of(entry, "source"), &folder));
    let first_gid = entry.get("firstgid").and_then(Value::as_u64).unwrap_or(1) as u32;
    let listed = source.tilesets.values().filter_map(|tileset| {
        let (file, _) = tileset.file.as_ref().filter(|(file, _)| Ok(&file.path) == path.as_ref())?;
        Some(TilesetEntry {
            first_gid,
            place: TilesetPlace::File(file.path.clone()),
            numbering: Some(tileset.numbering),
        })
    });
    GlobalIds { entries: listed.collect() }
}

/// The tile that an entity has from its template, unless it states another.
pub fn inherited_tile(entity: &Entity, source: &Source) -> Option<Tile> {
    let template = template_of(entity, source)?;
    ids_of(template, source).tile(template.object.get("gid")?.as_u64()? as u32)
}

/// An instance can have another shape or tile than its template, but cannot say that it has none.
pub fn can_inherit(template: &TemplateSource, object: &Node, entity: &Entity) -> bool {
    (has_shape(object) || !has_shape(&template.object))
        && (entity.sprite.own().is_some() || !template.object.contains_key("gid"))
}

fn has_shape(object: &Node) -> bool {
    let has_points = ["polygon", "polyline"].iter().any(|key| !items(object, key).is_empty());
    has_points
        || object.contains_key("text")
        || MARKERS.iter().any(|&key| object.get(key) == Some(&Value::Bool(true)))
}

/// The names of the template's properties that have been removed from an entity. Its object inherits them again.
pub fn lost_properties<'a>(template: &'a TemplateSource, entity: &Entity) -> Vec<&'a str> {
    let unread = members_of(&entity.foreign).map_or(&[][..], |members| items(members, "properties"));
    let is_there = |name: &str| {
        let member_prefix = format!("{name}.");
        entity.fields.keys().any(|field| field == name || field.starts_with(&member_prefix))
            || unread.iter().any(|property| property["name"] == name)
    };
    template
        .properties
        .iter()
        .map(|property| text_of(property, "name"))
        .filter(|name| !is_there(name))
        .collect()
}

/// Leaves only the overrides in an object's description. `reference` is how the map names the template.
pub fn subtract(object: &mut Node, template: &TemplateSource, reference: &str) {
    follow_template_anchor(object, &template.object);
    object.entry("opacity").or_insert(1.into());
    // Tiled takes a size only as a whole.
    if SIZE_KEYS.iter().all(|key| is_near(measure(object, key), measure(&template.object, key))) {
        object.discard(&SIZE_KEYS);
    }
    object.retain(|key, value| match key.as_str() {
        "id" | "x" | "y" | "width" | "height" | "gid" | "properties" => true,
        "type" => value != "",
        _ => !is_same(value, template.object.get(key).unwrap_or(&usual_value(key))),
    });
    object.insert("template".into(), reference.into());
}

fn usual_value(key: &str) -> Value {
    match key {
        "name" => json!(""),
        "rotation" => json!(0),
        "opacity" => json!(1),
        "visible" => json!(true),
        _ => Value::Null,
    }
}

fn is_same(first: &Value, second: &Value) -> bool {
    first.as_f64().zip(second.as_f64()).map_or(first == second, |(first, second)| is_near(first, second))
}
