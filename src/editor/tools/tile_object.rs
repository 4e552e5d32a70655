//! The Brush with an object on it: a template, or one tile while an entity layer is selected.

use super::gesture::Gesture;
use super::hit_test::entity_at;
use super::objects;
use super::plain_object::kind_or_new;
use super::pointer::{Pointer, working_layer, working_projection};
use crate::editor::model::{Context, Ink, SelectionAction};
use crate::formats::tiled::{ObjectTemplate, PLAIN_OBJECT};
use crate::formats::without_diagonal_flip;
use crate::grid::{Cell, CellSize, Lattice, Vector};
use crate::id::EntityId;
use crate::project::{Edit, Entity, EntitySprite, Layer, LevelEdit};

/// Whether the Brush puts down objects, and the Eraser removes them.
pub fn is_on_brush(cx: &Context) -> bool {
    let ink = &cx.workspace.brush.ink;
    let is_on_entity_layer = cx.selected_layer().is_some_and(Layer::holds_entities);
    ink.is_template() || (is_on_entity_layer && ink.single_tile().is_some())
}

pub fn begin(press: Pointer, cx: &Context) -> Option<Box<dyn Gesture>> {
    if press.is_secondary() {
        return erase(press, cx);
    }
    let (edits, entity) = placing(press, cx)?;
    cx.emit(Edit::Named("place object", edits));
    cx.emit(SelectionAction::SetEntities([entity.id].into()));
    Some(objects::carry(vec![entity], press, cx))
}

/// Removes the object under the pointer.
pub fn erase(press: Pointer, cx: &Context) -> Option<Box<dyn Gesture>> {
    let (_, entity) = entity_at(cx, press)?;
    cx.edit_level(LevelEdit::RemoveEntities(vec![entity.id]));
    None
}

/// The edits that put the object down, and the object as it stands on the cell's bottom-left corner, like a painted
/// tile. With Ctrl, the edits move it by as much as the pointer is from the middle of the cell.
pub fn placing(press: Pointer, cx: &Context) -> Option<(Vec<Edit>, Entity)> {
    let level = cx.level();
    let layer = working_layer(cx);
    let mut edits = Vec::new();
    let object = object_on_brush(cx, &mut edits)?;
    let cell = press.cell(cx);
    let position = match level.lattice {
        Lattice::Orthogonal => cell.point() + Vector::new(0.0, 1.0 - object.size.height),
        _ => cell.centre() - object.size.to_vector() / 2.0,
    };
    let entity = without_diagonal_flip(Entity { id: EntityId::random(), position, ..object }, level);
    let mut placed = entity.clone();
    if press.command {
        let projection = working_projection(cx);
        let off_centre = press.pixel_on(level, layer) - projection.centre_of(cell);
        placed = cx.project().pose(&entity, projection).moved(off_centre.round());
    }
    let put = LevelEdit::PutEntities { layer: layer.map(|layer| layer.id), entities: vec![placed] };
    edits.push(put.in_level(level.id));
    Some((edits, entity))
}

/// As in Tiled, a tile's object has its size and its class. A class that is no kind yet is added to `edits`.
fn object_on_brush(cx: &Context, edits: &mut Vec<Edit>) -> Option<Entity> {
    let project = cx.project();
    let ink = &cx.workspace.brush.ink;
    if let Ink::Stamp(stamp) = ink
        && let Some(template) = ObjectTemplate::in_stamp(stamp)
    {
        return Some(template.instance(project, cx.level()));
    }
    let tile = ink.single_tile()?;
    let class = project.tile_info(tile).map(|info| info.name.as_str()).filter(|name| !name.is_empty());
    let kind = kind_or_new(class.unwrap_or(PLAIN_OBJECT), project, edits);
    let pixels = tile.flips.turn_pixel_size(cx.art.sheets.locate(tile)?.0.tile_size());
    Some(Entity {
        size: cx.level().cell_size.extent_to_cells(pixels.to_f64()),
        sprite: EntitySprite::Own(tile),
        ..Entity::new(EntityId(0), kind, Cell::ZERO)
    })
}
