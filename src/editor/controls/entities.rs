//! What lists and menus call an entity, and the choice of the layer that the selected ones are on.

use eframe::egui::Ui;

use crate::editor::model::Context;
use crate::formats::tiled::{ObjectTemplate, PLAIN_OBJECT, TextObject, object_name};
use crate::grid::{Extent, Shape};
use crate::id::LayerId;
use crate::project::{Edit, Entity, LevelEdit};
use crate::tileset::{ImageSource, Sheet};

/// An entity's name. One that has none goes by whatever else says most about it.
pub fn entity_label(cx: &Context, entity: &Entity) -> String {
    let name = [Some(object_name(entity)), entity.text("name"), entity.text("Name")];
    if let Some(name) = name.into_iter().flatten().find(|name| !name.is_empty()) {
        return name.into();
    }
    let kind = cx.project().kind_name(entity.kind);
    if kind != PLAIN_OBJECT {
        return kind.into();
    }
    let words = TextObject::of(entity).and_then(|text| text.words.lines().next().map(String::from));
    words.or_else(|| file_stem(cx, entity)).unwrap_or_else(|| shape_name(entity).into())
}

/// The name of an entity's template, or of its picture if that is one of a collection.
fn file_stem(cx: &Context, entity: &Entity) -> Option<String> {
    let sheet = entity.sprite.own().and_then(|tile| cx.art.sheets.sheet_of(tile));
    let picture = match sheet.filter(|sheet| sheet.id.picture.is_some()).map(Sheet::source) {
        Some(ImageSource::File(path)) => Some(path.as_path()),
        _ => None,
    };
    let file = ObjectTemplate::of(cx.project(), entity).map(|template| template.file).or(picture)?;
    Some(file.file_stem()?.to_string_lossy().into())
}

fn shape_name(entity: &Entity) -> &'static str {
    match entity.shape {
        Shape::Box if entity.sprite.own().is_some() => "tile",
        Shape::Box if entity.size == Extent::zero() => "point",
        Shape::Box => "rectangle",
        Shape::Ellipse => "ellipse",
        Shape::Polygon(_) => "polygon",
        Shape::Path(_) => "path",
    }
}

/// A row for each entity layer, from the top down. A click moves the selected entities there.
pub fn layer_options(ui: &mut Ui, cx: &Context) {
    let current = cx.workspace.selection.entities().first().map(|&(layer, _)| layer);
    for layer in cx.level().layers.iter().rev().filter(|layer| layer.holds_entities()) {
        if ui.selectable_label(current == Some(layer.id), &layer.name).clicked() {
            move_to_layer(cx, layer.id);
        }
    }
}

pub fn move_to_layer(cx: &Context, layer: LayerId) {
    let level = cx.level().id;
    let elsewhere = cx.workspace.selection.entities().iter().filter(|&&(own, _)| own != layer);
    let entities: Vec<_> = elsewhere.map(|(_, entity)| entity.clone()).collect();
    let remove = LevelEdit::RemoveEntities(entities.iter().map(|entity| entity.id).collect());
    let put = LevelEdit::PutEntities { layer: Some(layer), entities };
    cx.emit(Edit::Named("move to layer", vec![remove.in_level(level), put.in_level(level)]));
}
