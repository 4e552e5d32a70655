//! Reading a file's `defs`: once as typed definitions, and once as the metadata that an export writes back.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::dungeon::is_builtin_kind;
use crate::error::{Context, Result};
use crate::formats::ldtk::conventions::BUILTIN_TAG;
use crate::formats::ldtk::metadata::{Metadata, add_field_id};
use crate::formats::ldtk::schema::{Definitions, EntityDef, LayerType};
use crate::formats::shared::{Members, json};
use crate::grid::PixelSize;
use crate::id::{KindId, LayerId};
use crate::tileset::{BUILTIN_TILE, ensure_tile_size};

pub fn remove_nulls(value: &mut Value) {
    match value {
        Value::Object(members) => {
            members.retain(|_, member| !member.is_null());
            for member in members.values_mut() {
                remove_nulls(member);
            }
        }
        Value::Array(items) => {
            items.retain(|item| !item.is_null());
            for item in items {
                remove_nulls(item);
            }
        }
        _ => {}
    }
}

/// `raw` has had its nulls removed.
pub fn parse_definitions(raw: &Value) -> Result<Definitions> {
    let defs = json::from_value::<Definitions>(raw)
        .within(|| faulty_definition(raw).unwrap_or("\"defs\"".into()))?;
    for def in &defs.layers {
        let what = format!("the grid of layer \"{}\"", def.identifier);
        ensure_tile_size(&what, PixelSize::splat(def.grid_size))?;
    }
    Ok(defs)
}

/// Names the first definition that cannot be read by itself.
fn faulty_definition(raw: &Value) -> Option<String> {
    for (key, list) in raw.as_object()? {
        for def in list.as_array().into_iter().flatten() {
            if Definitions::deserialize(json!({key: [def]})).is_err() {
                return Some(format!("{} among its {key}", def["identifier"]));
            }
        }
    }
    None
}

/// The grid size that most layers have. Those with terrain count the most, and those with entities the least.
pub fn usual_grid(defs: &Definitions) -> i32 {
    let grids = defs.layers.iter().map(|def| def.grid_size);
    grids.max_by_key(|&grid| votes_for(grid, defs)).unwrap_or(BUILTIN_TILE)
}

fn votes_for(grid: i32, defs: &Definitions) -> u32 {
    let layers = defs.layers.iter().filter(|def| def.grid_size == grid);
    layers
        .map(|def| match def.kind {
            LayerType::IntGrid => 4,
            LayerType::Tiles | LayerType::AutoLayer => 2,
            LayerType::Entities => 1,
        })
        .sum()
}

/// The name of the kind that a definition becomes. A built-in kind whose name was no identifier has it in a tag.
pub fn kind_name<'a>(def: &'a EntityDef, defs: &Definitions) -> &'a str {
    let tagged = def.tags.iter().find_map(|tag| tag.strip_prefix(BUILTIN_TAG));
    // A definition that was copied in LDtk has the tag too.
    let is_free = |name: &&str| {
        let claims =
            |other: &&EntityDef| other.tags.iter().any(|tag| tag.strip_prefix(BUILTIN_TAG) == Some(name));
        let is_first = defs.entities.iter().find(claims).is_some_and(|first| first.uid == def.uid);
        is_first && defs.entities.iter().all(|other| other.identifier != *name)
    };
    tagged.filter(|name| is_builtin_kind(name)).filter(is_free).unwrap_or(&def.identifier)
}

/// One more than the greatest uid within `value`.
pub fn uid_after(value: &Value) -> u64 {
    match value {
        Value::Object(members) => {
            let own = members.get("uid").and_then(Value::as_u64).map_or(0, |uid| uid.saturating_add(1));
            members.values().map(uid_after).fold(own, u64::max)
        }
        Value::Array(items) => items.iter().map(uid_after).max().unwrap_or(0),
        _ => 0,
    }
}

/// The metadata of the settings, layers, entities, enums and level fields. The import gives each of them the id
/// that follows from its name.
pub fn metadata_of(defs: &Definitions, raw: &Value, settings: &Members) -> Metadata {
    let mut metadata = Metadata::default();
    metadata.settings.clone_from(settings);
    metadata.settings.retain(|key, _| !["__header__", "toc", "customCommands"].contains(&key.as_str()));
    for (name, mut def) in named_defs(&raw["layers"]) {
        def.shift_remove("autoRuleGroups");
        metadata.set_layer(LayerId::named(&name), def);
    }
    metadata.layer_order = defs.layers.iter().map(|def| def.uid).collect();
    for (kind, mut def) in defs.entities.iter().zip(objects_in(&raw["entities"])) {
        def.shift_remove("identifier");
        let fields = def.get_mut("fieldDefs").and_then(Value::as_array_mut);
        for field in fields.into_iter().flatten().filter_map(Value::as_object_mut) {
            add_field_id(field);
        }
        metadata.set_kind(KindId::from_name(kind_name(kind, defs)), def);
    }
    metadata.enums.extend(named_defs(&raw["enums"]));
    metadata.enums.extend(named_defs(&raw["externalEnums"]));
    for mut field in objects_in(&raw["levelFields"]) {
        add_field_id(&mut field);
        metadata.level_fields.push(field);
    }
    metadata
}

fn objects_in(list: &Value) -> impl Iterator<Item = Members> {
    list.as_array().into_iter().flatten().filter_map(Value::as_object).cloned()
}

/// Each definition's name, and the rest of it.
fn named_defs(list: &Value) -> Vec<(String, Members)> {
    let mut defs = Vec::new();
    for mut def in objects_in(list) {
        if let Some(Value::String(name)) = def.shift_remove("identifier") {
            defs.push((name, def));
        }
    }
    defs
}
