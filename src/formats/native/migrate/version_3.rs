//! From version 2 to version 3, which has keys of its own for what drawing used to read from the `tiled` members.

use std::sync::Arc;

use serde_json::Value;

use super::ldtk_keys::key_metadata_by_id;
use crate::formats::shared::members_of;
use crate::grid::PixelVector;
use crate::project::{DrawOrder, Entity, EntitySprite, Layer, LayerContent, Project, Template};
use crate::tileset::Tileset;

pub fn project_to_version_3(project: &mut Project) {
    for level in &mut project.levels {
        for layer in &mut Arc::make_mut(level).layers {
            upgrade_layer(layer, &project.tilesets);
        }
    }
    for stamp in &mut project.stamps {
        for entity in &mut Arc::make_mut(stamp).entities {
            upgrade_entity(entity);
        }
    }
    templates_to_version_3(Arc::make_mut(&mut project.templates).as_mut_slice());
    key_metadata_by_id(project);
}

pub fn templates_to_version_3(templates: &mut [Template]) {
    for entity in templates.iter_mut().flat_map(|template| &mut template.entities) {
        upgrade_entity(entity);
    }
}

fn upgrade_layer(layer: &mut Layer, tilesets: &[Tileset]) {
    layer.exact_offset = exact_offset(layer);
    match &mut layer.content {
        LayerContent::Entities(content) => {
            if layer.foreign.is_some() {
                content.order = DrawOrder::AsListed;
            }
            content.entities.rewrite(
                |entity| entity.foreign.is_some(),
                |mut entity| {
                    upgrade_entity(&mut entity);
                    Some(entity)
                },
            );
        }
        // An image layer with no picture named a tileset that was not there.
        LayerContent::Image(image) => {
            image.picture = image.picture.filter(|&id| tilesets.iter().any(|tileset| tileset.id == id));
        }
        LayerContent::Tiles(_) | LayerContent::Group => {}
    }
}

/// The offset that Tiled's file stated, if it has a fraction.
fn exact_offset(layer: &Layer) -> Option<PixelVector> {
    let members = members_of(&layer.foreign)?;
    let stated = |key: &str, own: i32| members.get(key).and_then(Value::as_f64).unwrap_or(own.into());
    let own = layer.style.offset;
    let exact = PixelVector::new(stated("offsetx", own.x), stated("offsety", own.y));
    (exact != exact.round()).then_some(exact)
}

/// An object from Tiled can be hidden, and never shows its kind's sprite.
fn upgrade_entity(entity: &mut Entity) {
    let Some(members) = members_of(&entity.foreign) else { return };
    entity.visible = members.get("visible") != Some(&Value::Bool(false));
    if entity.sprite == EntitySprite::OfKind {
        entity.sprite = EntitySprite::None;
    }
}
