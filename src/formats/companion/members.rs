//! Parts of the model as the members that a project file has for them, which is what a patch compares and changes.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::patch::{Patch, object_in};
use crate::error::{Error, Result, error};
use crate::field::{Field, FieldType, Reference};
use crate::foreign::Foreign;
use crate::formats::native::parts::{
    KindFile, LayerFile, Legend, LevelFile, Reader, RulesFile, TileReader, entities_file, entities_model,
    field_limits_file, fields_file, read_kinds, read_tilesets, tilesets_file,
};
use crate::formats::shared::{Members, json, name_hash};
use crate::grid::Cell;
use crate::id::{EntityId, LevelId};
use crate::project::{Entities, Entity, EntityKind, Layer, LayerContent, Level, Project, TileStrata};
use crate::rules::{ImportedTiles, RuleSet};
use crate::tileset::Tileset;

/// The members of a rule set that are lists of named things.
pub const NAMED_RULE_PARTS: [&str; 3] = ["terrains", "groups", "lists"];
/// The member of a rule set that has the names of all lists, if their order is not the one that a patch gives.
pub const LIST_ORDER: &str = "list_order";
const FIELD_PREFIX: &str = "field ";

pub fn to_value(file: &impl Serialize) -> Result<Value> {
    serde_json::to_value(file).map_err(Error::new)
}

pub fn from_value<T: DeserializeOwned>(value: impl Into<Value>) -> Result<T> {
    json::from_value(value.into())
}

fn to_members(file: &impl Serialize) -> Result<Members> {
    from_value(to_value(file)?)
}

pub fn without(mut members: Members, keys: &[&str]) -> Members {
    members.retain(|key, _| !keys.contains(&key.as_str()));
    members
}

fn only_item<T>(items: Vec<T>) -> Result<T> {
    items.into_iter().next().ok_or_else(|| error!("a part is missing"))
}

/// Changes every reference to an entity within the JSON of a project's parts.
pub fn change_references(members: &mut Members, change: &impl Fn(Reference) -> Reference) {
    for (key, member) in members {
        match reference_in(member) {
            Some(old) if key == "reference" => {
                let new = change(old);
                *member = vec![new.level.to_string(), new.entity.to_string()].into();
            }
            _ => change_references_within(member, change),
        }
    }
}

pub fn change_references_within(value: &mut Value, change: &impl Fn(Reference) -> Reference) {
    match value {
        Value::Object(members) => change_references(members, change),
        Value::Array(items) => {
            for item in items {
                change_references_within(item, change);
            }
        }
        _ => {}
    }
}

fn reference_in(value: &Value) -> Option<Reference> {
    let [Value::String(level), Value::String(entity)] = &value.as_array()?[..] else { return None };
    let reference = Reference { level: LevelId::named(level), entity: EntityId::named(entity) };
    (reference.level.to_string() == *level && reference.entity.to_string() == *entity).then_some(reference)
}

/// Every format holds an entity's kind, so that is not among its members.
pub fn of_entity(entity: &Entity) -> Result<Members> {
    let bare = Entity { foreign: Foreign::default(), by_hand: false, ..entity.clone() };
    Ok(without(to_members(&only_item(entities_file([&bare], &[]))?)?, &["id", "kind"]))
}

pub fn patched_entity(entity: &Entity, patch: &Patch) -> Result<Entity> {
    if patch.is_empty() {
        return Ok(entity.clone());
    }
    let mut members = of_entity(entity)?;
    patch.apply(&mut members);
    members.insert("id".into(), entity.id.to_string().into());
    members.insert("kind".into(), "".into());
    let patched = only_item(entities_model(vec![from_value(members)?], &mut Reader::default())?)?;
    Ok(Entity { kind: entity.kind, foreign: entity.foreign.clone(), by_hand: entity.by_hand, ..patched })
}

/// What a colleague would change by editing an entity. `origin` is the cell from which its place is measured.
pub fn digest_of_entity(entity: &Entity, project: &Project, origin: Cell) -> String {
    const STEPS_PER_CELL: f64 = 64.0;
    let position = entity.position - origin.vector();
    let measures = [position.x, position.y, entity.size.width, entity.size.height];
    let mut text = format!("{:?}", measures.map(|cells| (cells * STEPS_PER_CELL).round() as i64));
    let mut inherited = entity.clone();
    inherited.fields.clear();
    let inherited = project.fields_of(&inherited);
    let mut fields = entity.fields.clone();
    // The ids in a reference or a tile change as it is saved, and a path differs from one computer to the next.
    let is_lasting = |field: &Field| {
        !matches!(field, Field::Reference(_))
            && !matches!(field.item_type(), FieldType::File | FieldType::Tile)
    };
    fields.retain(|name, field| inherited.get(name) != Some(field) && is_lasting(field));
    text.push_str(&serde_json::to_string(&fields_file(&fields)).unwrap_or_default());
    name_hash(&text)
}

/// A layer with its settings, and with nothing on it.
pub fn emptied(layer: &Layer) -> Layer {
    let mut emptied = layer.clone();
    match &mut emptied.content {
        LayerContent::Tiles(tiles) => {
            tiles.strata = TileStrata::blank(tiles.strata.size());
            tiles.imported = ImportedTiles::default();
        }
        LayerContent::Entities(content) => content.entities = Entities::default(),
        LayerContent::Image(_) | LayerContent::Group => {}
    }
    emptied
}

/// A layer's settings, and any imported tiles that it has.
pub fn of_layer(layer: &Layer) -> Result<Members> {
    let mut bare = Layer { foreign: Foreign::default(), ..emptied(layer) };
    if let (Some(tiles), Some(own)) = (bare.tiles_mut(), layer.tiles()) {
        tiles.imported = own.imported.clone();
    }
    to_members(&LayerFile::of(&bare, &[]))
}

/// The layer's settings, for a layer of `level`. It is empty but for any imported tiles that the patch has.
pub fn patched_layer(layer: &Layer, patch: &Patch, level: &Level) -> Result<Layer> {
    let mut members = of_layer(&emptied(layer))?;
    patch.apply(&mut members);
    let patched = from_value::<LayerFile>(members)?.into_model(level, &mut Reader::default())?;
    Ok(Layer { id: layer.id, foreign: layer.foreign.clone(), ..patched })
}

/// A level's settings, without its layers and terrain.
pub fn of_level(level: &Level) -> Result<Members> {
    let bare =
        Level { foreign: Foreign::default(), layers: Vec::new(), terrains: Vec::new(), ..level.clone() };
    to_members(&LevelFile::of(&bare, &[]))
}

/// The level's settings, with no layers or terrain.
pub fn patched_level(level: &Level, patch: &Patch) -> Result<Level> {
    let mut members = of_level(level)?;
    patch.apply(&mut members);
    members.insert("terrains".into(), Value::Array(Vec::new()));
    let legend = Legend::of(&RuleSet::default());
    let patched =
        from_value::<LevelFile>(members)?.into_model(level.position, &legend, &mut Reader::default())?;
    Ok(Level { id: level.id, foreign: level.foreign.clone(), ..patched })
}

/// A kind and its fields get their ids from their names.
pub fn of_kind(kind: &EntityKind) -> Result<Members> {
    Ok(without(to_members(&KindFile::of(kind))?, &["stable_id", "field_ids"]))
}

pub fn patched_kind(kind: &EntityKind, patch: &Patch) -> Result<EntityKind> {
    if patch.is_empty() {
        return Ok(kind.clone());
    }
    let mut members = of_kind(kind)?;
    patch.apply(&mut members);
    only_item(read_kinds(vec![from_value(members)?], &TileReader::default())?)
}

pub fn tileset_value(tileset: &Tileset, folder: &Path) -> Result<Value> {
    to_value(&only_item(tilesets_file(std::slice::from_ref(tileset), folder)?)?)
}

pub fn tileset_from(value: Value, folder: &Path) -> Result<Tileset> {
    only_item(read_tilesets(vec![from_value(value)?], folder, &HashSet::new())?.0)
}

/// The settings of all tiles are one object, with keys such as `[3,0] solid` and `[3,0] field cost`.
pub fn of_tileset(tileset: &Tileset, folder: &Path) -> Result<Members> {
    let mut members = without(from_value(tileset_value(tileset, folder)?)?, &["tiled"]);
    let tiles: Vec<Members> = members.shift_remove("tiles").map(from_value).transpose()?.unwrap_or_default();
    let mut settings = Members::new();
    for tile in tiles {
        let at = tile["at"].to_string();
        for (name, field) in object_in(&tile, "fields") {
            settings.insert(format!("{at} {FIELD_PREFIX}{name}"), field);
        }
        for (key, value) in without(tile, &["at", "fields", "tiled"]) {
            settings.insert(format!("{at} {key}"), value);
        }
    }
    members.insert("tiles".into(), settings.into());
    Ok(members)
}

/// The list of tiles that a project file has for these settings from [`of_tileset`].
fn tiles_from(settings: Members) -> Result<Value> {
    let mut tiles = BTreeMap::new();
    for (key, value) in settings {
        let unreadable = || error!("\"{key}\" is no setting of a tile");
        let (at, setting) = key.split_once(' ').ok_or_else(unreadable)?;
        let at: [i32; 2] = serde_json::from_str(at).map_err(|_| unreadable())?;
        let (tile, fields) = tiles.entry(at).or_insert_with(|| (Members::new(), Members::new()));
        match setting.strip_prefix(FIELD_PREFIX) {
            Some(name) => fields.insert(name.into(), value),
            None => tile.insert(setting.into(), value),
        };
    }
    let mut list = Vec::new();
    for (at, (mut tile, fields)) in tiles {
        tile.insert("at".into(), at.to_vec().into());
        tile.insert("fields".into(), fields.into());
        list.push(tile);
    }
    Ok(list.into())
}

pub fn patched_tileset(tileset: &Tileset, patch: &Patch, folder: &Path) -> Result<Tileset> {
    if patch.is_empty() {
        return Ok(tileset.clone());
    }
    let mut members = of_tileset(tileset, folder)?;
    patch.apply(&mut members);
    let tiles = tiles_from(object_in(&members, "tiles"))?;
    members.insert("tiles".into(), tiles);
    let mut patched = Tileset { foreign: tileset.foreign.clone(), ..tileset_from(members.into(), folder)? };
    for (&at, info) in tileset.tiles.iter().filter(|(_, info)| info.foreign.is_some()) {
        Arc::make_mut(&mut patched.tiles).entry(at).or_default().foreign = info.foreign.clone();
    }
    Ok(patched)
}

/// A project's enums and level fields.
pub fn of_fields(project: &Project) -> Result<Members> {
    let mut members = Members::new();
    members.insert("enums".into(), to_value(&project.enums)?);
    members.insert("level_fields".into(), to_value(&fields_file(&project.level_fields.defaults()))?);
    members.insert("level_field_limits".into(), to_value(&field_limits_file(&project.level_fields))?);
    members.insert(
        "seamless".into(),
        project.seamless.map(|dice| serde_json::json!([dice.seed, dice.origin.x, dice.origin.y])).into(),
    );
    Ok(members)
}

/// The terrains, groups and lists are objects by their names. Terrains have neither ids nor codes.
pub fn of_rules(rules: &RuleSet) -> Result<Members> {
    let mut members = without(to_members(&RulesFile::of(rules))?, &["slot_ids"]);
    for key in NAMED_RULE_PARTS {
        let mut by_name = Members::new();
        for item in from_value::<Vec<Members>>(members.shift_remove(key).unwrap_or(Value::Array(Vec::new())))?
        {
            let name = item["name"].as_str().unwrap_or_default().to_owned();
            by_name.insert(name, without(item, &["name", "id", "stable_id"]).into());
        }
        members.insert(key.into(), by_name.into());
    }
    Ok(members)
}
