//! Describes one level: its settings, and the layers that its file lacks or orders in another way.

use std::collections::BTreeSet;

use super::entities::describe_entities;
use super::held::{Describer, Pair};
use super::layers::describe_layer;
use super::ldtk_fields::{clear_dead_references, take_made_definitions};
use super::terrains::describe_terrains;
use crate::error::Result;
use crate::field::FieldDefs;
use crate::formats::companion::file::LevelEntry;
use crate::formats::companion::members::{of_level, without};
use crate::formats::native::parts::LayerFile;
use crate::project::{Layer, Level};

/// The entry has members of its own for these.
const MEASURES: [&str; 4] = ["id", "size", "exact_size", "position"];

/// `named` are the layers that the companion's rules name. There is no entry if the file holds the whole level.
pub fn describe_level(
    describer: Describer,
    level: &Level,
    held: &Level,
    named: &BTreeSet<String>,
) -> Result<Option<LevelEntry>> {
    let Describer { project, host, opening, .. } = describer;
    let (pairs, absent) = describer.pair_layers(level, held);
    let mut settings = of_level(level)?;
    let mut held_settings = of_level(held)?;
    if !host.is_tiled() {
        settings = of_level(&with_fields_like(level, held, describer))?;
    } else if opening.baseline.level(level.id).is_none() {
        let stem = host.map_path(level.id).and_then(|path| path.file_stem()).unwrap_or_default();
        held_settings["name"] = stem.to_string_lossy().into();
    }
    let mut entry = LevelEntry {
        id: describer.level_key(level.id).to_string(),
        size: level.size.into(),
        map_size: (held.size != level.size).then(|| held.size.into()),
        origin: host.infinite_origin(held).map(Into::into),
        changes: describer.patch(without(settings, &MEASURES), without(held_settings, &MEASURES)),
        terrains: describe_terrains(describer, level, held, &pairs),
        ..LevelEntry::default()
    };
    for pair in &pairs {
        let mut layer = describe_layer(describer, pair, held)?;
        describe_entities(describer, pair, (level, held), &mut layer.entities, &mut entry.entities)?;
        if !layer.is_empty() || named.contains(&layer.name) {
            entry.layers.push(layer);
        }
    }
    let is_paired = |layer: &&Layer| pairs.iter().any(|pair| pair.layer.id == layer.id);
    let further: Vec<_> = level.layers.iter().filter(|layer| !is_paired(layer)).collect();
    for layer in &further {
        entry.further_layers.push(describer.value_of(&LayerFile::of(layer, &project.kinds))?);
    }
    entry.layer_order = layer_order(level, &pairs, &further);
    entry.absent_layers =
        absent.iter().filter_map(|layer| describer.held_host.layer_key(held.id, layer)).collect();
    // Only a world holds every position, and LDtk lays out the levels of a linear one itself.
    let is_in_world = host.tiled().is_some_and(|source| source.world().is_some());
    let is_placed_by_file = is_in_world || entry.origin.is_some() || held.position == level.position;
    let is_new_map = host.is_tiled() && !is_in_world && opening.baseline.level(level.id).is_none();
    entry.position = (!is_placed_by_file || is_new_map).then(|| level.position.to_array());
    Ok(is_worth_keeping(&entry, describer, level).then_some(entry))
}

/// LDtk gives a level every field, with its default. That is no difference.
fn with_fields_like(level: &Level, held: &Level, describer: Describer) -> Level {
    let mut fields = level.fields.clone();
    clear_dead_references(&mut fields, describer.project);
    let mut own_defaults = FieldDefs::clone(&describer.project.level_fields);
    take_made_definitions(&mut own_defaults, &describer.held.level_fields, None);
    fields.retain(|name, field| {
        held.fields.contains_key(name) || describer.held.level_fields.default_of(name) != Some(field)
    });
    for (name, field) in &held.fields {
        if own_defaults.default_of(name) == Some(field) {
            fields.entry(name.clone()).or_insert_with(|| field.clone());
        }
    }
    Level { fields, ..level.clone() }
}

fn layer_order(level: &Level, pairs: &[Pair], further: &[&Layer]) -> Vec<String> {
    let as_opened = pairs.iter().map(|pair| pair.layer.id).chain(further.iter().map(|layer| layer.id));
    if as_opened.eq(level.layers.iter().map(|layer| layer.id)) {
        return Vec::new();
    }
    level.layers.iter().map(|layer| layer.name.clone()).collect()
}

/// Some differences come about by the way, as when resizing moves a level, or when LDtk gives a new layer to every
/// level. They are no reason for a companion.
fn is_worth_keeping(entry: &LevelEntry, describer: Describer, level: &Level) -> bool {
    let Describer { host, opening, .. } = describer;
    if !(LevelEntry { position: None, absent_layers: Vec::new(), ..entry.clone() }).is_empty() {
        return true;
    }
    let Some(opened) = opening.lifted.level(level.id) else { return false };
    let earlier = opening.store.entry_of(level.id, host);
    let was_moved = (level.size == opened.size && level.position != opened.position)
        || earlier.is_some_and(|earlier| earlier.position.is_some());
    let had_layer = |&key: &u32| {
        opened.layers.iter().any(|layer| host.layer_key(level.id, layer) == Some(key))
            || earlier.is_some_and(|earlier| earlier.absent_layers.contains(&key))
    };
    // Tiled finds the bounds of an infinite map from its tiles.
    let has_own_bounds =
        entry.origin.is_some() && opening.baseline.level(level.id).is_some_and(|map| map.size != level.size);
    (entry.position.is_some() && was_moved) || entry.absent_layers.iter().any(had_layer) || has_own_bounds
}
