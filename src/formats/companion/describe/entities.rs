//! Describes the entities of one layer, where they are not just what the file's objects say.

use std::collections::HashMap;

use serde_json::Value;

use super::held::{Describer, Pair};
use super::ldtk_fields::{clear_dead_references, take_made_definitions};
use crate::error::Result;
use crate::formats::companion::file::EntityEntry;
use crate::formats::companion::members::{digest_of_entity, of_entity};
use crate::formats::companion::patch::Patch;
use crate::formats::native::parts::entities_file;
use crate::grid::{Cell, Shape};
use crate::project::{Entity, EntitySprite, Level};

/// Adds to `entries`. An entity that the file lacks is added whole to `further`.
pub fn describe_entities(
    describer: Describer,
    pair: &Pair,
    (level, held_level): (&Level, &Level),
    further: &mut Vec<Value>,
    entries: &mut Vec<EntityEntry>,
) -> Result<()> {
    let key_of = |object: &Entity| describer.held_host.entity_key(held_level.id, object.id).0;
    let digest_of = |object: &Entity| digest_of_entity(object, describer.held, Cell::ZERO);
    let mut objects: HashMap<_, _> =
        pair.held.entities().iter().map(|object| (key_of(object), object)).collect();
    let keys: Vec<_> = pair.held.entities().iter().map(key_of).collect();
    let mut ids: Vec<_> =
        pair.layer.entities().iter().map(|entity| describer.host.entity_key(level.id, entity.id).0).collect();
    // Before LDtk had iids, an entity's id follows from its place in the list.
    if !describer.host.is_tiled() && ids.len() == keys.len() && ids.iter().any(|id| !objects.contains_key(id))
    {
        ids = keys;
    }
    for (entity, id) in pair.layer.entities().iter().zip(ids) {
        let Some(object) = objects.remove(&id) else {
            for file in entities_file([entity], &describer.project.kinds) {
                further.push(describer.value_of(&file)?);
            }
            continue;
        };
        let changes = changes_to(entity, object, describer)?;
        if !changes.is_empty() || !entity.by_hand {
            let generated = (!entity.by_hand).then(|| digest_of(object));
            entries.push(EntityEntry { id, generated, placed: None, changes });
        }
    }
    for object in pair.held.entities().iter().filter(|object| objects.contains_key(&key_of(object))) {
        entries.push(EntityEntry {
            id: key_of(object),
            placed: Some(digest_of(object)),
            ..EntityEntry::default()
        });
    }
    Ok(())
}

fn changes_to(entity: &Entity, object: &Entity, describer: Describer) -> Result<Patch> {
    if entity == object {
        return Ok(Patch::default());
    }
    let mut entity = entity.clone();
    let kind = describer.project.kind(entity.kind);
    let kind_has_no_sprite = kind.is_none_or(|kind| kind.tiles().next().is_none());
    if entity.sprite == EntitySprite::OfKind && object.sprite == EntitySprite::None && kind_has_no_sprite {
        entity.sprite = EntitySprite::None;
    }
    if !describer.host.is_tiled() {
        take_what_ldtk_implies(&mut entity, object, describer);
    }
    Ok(describer.patch(of_entity(&entity)?, of_entity(object)?))
}

/// LDtk gives an entity the look of its definition, and every field with its default. That is no difference.
fn take_what_ldtk_implies(entity: &mut Entity, object: &Entity, describer: Describer) {
    clear_dead_references(&mut entity.fields, describer.project);
    let Some(held_kind) = describer.held.kind(object.kind) else { return };
    if entity.sprite == EntitySprite::OfKind
        && object.sprite.own().is_some_and(|tile| held_kind.sprite == Some(tile))
    {
        entity.sprite = object.sprite;
    }
    if entity.shape == Shape::Box && object.shape == Shape::Ellipse && held_kind.sprite.is_none() {
        let has_sprite =
            describer.project.kind(entity.kind).is_some_and(|kind| kind.sprite_of(entity).is_some());
        entity.shape = if has_sprite { Shape::Box } else { Shape::Ellipse };
    }
    let mut defs = describer.project.kind(entity.kind).map(|kind| kind.fields.clone()).unwrap_or_default();
    take_made_definitions(&mut defs, &held_kind.fields, None);
    let own_values = defs.fill_in(&entity.fields);
    entity.fields.retain(|name, field| {
        object.fields.contains_key(name) || held_kind.fields.default_of(name) != Some(field)
    });
    for (name, field) in &object.fields {
        if own_values.get(name) == Some(field) {
            entity.fields.insert(name.clone(), field.clone());
        }
    }
}
