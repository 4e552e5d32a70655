//! From version 2 to version 3, which has keys of its own for what drawing used to read from the `tiled` members.

use std::sync::Arc;

use serde_json::Value;

use super::ldtk_keys::key_metadata_by_id;
use crate::foreign::Foreign;
use crate::formats::shared::{Named, members_of, parse_colour};
use crate::grid::{PixelPoint, PixelVector};
use crate::project::{DrawOrder, Entity, EntitySprite, Layer, LayerContent, Level, Project, Template};
use crate::tileset::Tileset;

pub fn project_to_version_3(project: &mut Project) {
    for tileset in Arc::make_mut(&mut project.tilesets) {
        tileset.render_size = stated_word(&tileset.foreign, "tilerendersize");
        tileset.fill_mode = stated_word(&tileset.foreign, "fillmode");
    }
    for level in &mut project.levels {
        let level = Arc::make_mut(level);
        upgrade_level(level, &project.tilesets);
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

fn upgrade_level(level: &mut Level, tilesets: &[Tileset]) {
    level.render_order = stated_word(&level.foreign, "renderorder");
    let origin = ["parallaxoriginx", "parallaxoriginy"].map(|key| stated_number(&level.foreign, key));
    level.parallax_origin = PixelPoint::from(origin.map(Option::unwrap_or_default));
    // An infinite map's own origin is the world's, and not the level's top-left corner.
    if members_of(&level.foreign).is_some_and(|members| members.get("infinite") == Some(&Value::Bool(true))) {
        level.parallax_origin -= level.position.to_f64().to_vector();
    }
    for layer in &mut level.layers {
        upgrade_layer(layer, tilesets);
    }
}

fn stated_word<T: Named + Default>(foreign: &Foreign, key: &str) -> T {
    let word = members_of(foreign).and_then(|members| members.get(key)?.as_str());
    word.and_then(T::from_name).unwrap_or_default()
}

fn stated_number(foreign: &Foreign, key: &str) -> Option<f64> {
    members_of(foreign)?.get(key)?.as_f64()
}

/// The alpha of the tint that Tiled's file stated, as long as the layer still has that colour.
fn tint_alpha(layer: &Layer) -> Option<u8> {
    let text = members_of(&layer.foreign)?.get("tintcolor")?.as_str()?;
    let [alpha, colour @ ..] = parse_colour(text).ok()?;
    (text.len() == "#aarrggbb".len() && colour == layer.style.tint).then_some(alpha)
}

fn upgrade_layer(layer: &mut Layer, tilesets: &[Tileset]) {
    layer.exact_offset = exact_offset(layer);
    layer.style.tint_alpha = tint_alpha(layer).unwrap_or(u8::MAX);
    layer.style.blend = stated_word(&layer.foreign, "mode");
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
    entity.opacity = stated_number(&entity.foreign, "opacity").unwrap_or(1.0).clamp(0.0, 1.0);
    if entity.sprite == EntitySprite::OfKind {
        entity.sprite = EntitySprite::None;
    }
}
