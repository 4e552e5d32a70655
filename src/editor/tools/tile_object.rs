//! The Brush with one tile on it, on an object layer of a Tiled map, which puts the tile down as an object.

use super::gesture::Gesture;
use super::objects;
use super::pointer::Pointer;
use crate::editor::model::{Context, SelectionAction};
use crate::formats::tiled::PLAIN_OBJECT;
use crate::grid::{Extent, Vector};
use crate::id::{EntityId, KindId};
use crate::project::{Edit, Entity, EntityKind, EntitySprite, LevelEdit};
use crate::tileset::Tile;

/// The tile that a click with the Brush would put down as an object.
pub fn tile_to_place(press: Pointer, cx: &Context) -> Option<Tile> {
    let is_tiled_map = cx.source?.file_of(cx.level().id).is_some();
    let stamp = cx.workspace.brush.ink.tiles()?;
    let is_one_tile = stamp.size.area() == 1;
    let places =
        is_tiled_map && is_one_tile && cx.selected_layer()?.holds_entities() && !press.is_secondary();
    stamp.all_tiles().next().filter(|_| places)
}

pub fn begin(press: Pointer, cx: &Context) -> Option<Box<dyn Gesture>> {
    let (edits, entity) = placing(press, cx)?;
    cx.emit(Edit::Named("place object", edits));
    cx.emit(SelectionAction::SetEntities([entity.id].into()));
    Some(objects::carry(vec![entity], press, cx))
}

/// The edits that put the object down, and the object. As in Tiled, it has its tile's size and class.
pub fn placing(press: Pointer, cx: &Context) -> Option<(Vec<Edit>, Entity)> {
    let project = cx.project();
    let tile = tile_to_place(press, cx)?;
    let class = project.tile_info(tile).map(|info| info.name.as_str()).filter(|name| !name.is_empty());
    let name = class.unwrap_or(PLAIN_OBJECT);
    let mut edits = Vec::new();
    let kind = if let Some(kind) = project.kind_named(name) {
        kind.id
    } else {
        let id = KindId::unused(name, |id| project.kind(id).is_some());
        edits.push(Edit::PutKind(Box::new(EntityKind { id, ..EntityKind::new(name) })));
        id
    };

    let pixels = cx.art.sheets.locate(tile)?.0.tile_size().to_f64();
    let cell_size = cx.level().cell_size.to_f64();
    let size = Extent::new(pixels.width / cell_size.width, pixels.height / cell_size.height);
    let cell = press.cell(cx);
    // It stands on the cell's bottom-left corner, as a painted tile would.
    let position = cell.point() + Vector::new(0.0, 1.0 - size.height);
    let entity = Entity {
        position,
        size,
        sprite: EntitySprite::Own(tile),
        ..Entity::new(EntityId::random(), kind, cell)
    };
    let put = LevelEdit::PutEntities { layer: cx.workspace.layers.selected, entities: vec![entity.clone()] };
    edits.push(put.in_level(cx.level().id));
    Some((edits, entity))
}
