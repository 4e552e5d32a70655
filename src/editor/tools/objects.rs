//! The Objects tool, which selects and moves entities, many at once. Their handles lead to `reshape`.

use std::collections::BTreeSet;

use super::gesture::Gesture;
use super::handles::handle_at;
use super::hit_test::{editable, entities_near, entity_at};
use super::pointer::{Pointer, projection_of, working_layer, working_projection};
use super::reshape;
use crate::editor::model::{Command, Context, LayerAction, Pane, SelectionAction, Tool};
use crate::grid::{Cell, Outline, PixelBox, PixelPoint, PixelVector, Shape};
use crate::id::{EntityId, LayerId};
use crate::project::{Edit, Entity, Layer, Level, LevelEdit};

pub fn begin(press: Pointer, cx: &Context) -> Option<Box<dyn Gesture>> {
    // The right button opens a menu.
    if press.is_secondary() {
        return None;
    }
    // Only the Objects tool shows handles. The Brush comes here too, to move an entity.
    if cx.workspace.brush.tool == Tool::Objects
        && let Some(held) = handle_at(cx, press)
    {
        return reshape::begin(held, press, cx);
    }
    // Alt takes hold of what is selected, wherever it is and whatever covers it.
    let selected = cx.workspace.selection.entities().first().filter(|_| press.alt);
    let selected = selected.and_then(|(layer, entity)| Some((cx.level().layer(*layer)?, entity)));
    Some(match selected.or_else(|| entity_at(cx, press)) {
        Some((layer, entity)) if !press.shift => Box::new(grab_entity(layer, entity, press, cx)),
        hit => Box::new(RubberBand::begin(press, hit.map(|(_, entity)| entity.id), cx)),
    })
}

/// Goes on to drag entities that have just been put down.
pub fn carry(entities: Vec<Entity>, press: Pointer, cx: &Context) -> Box<dyn Gesture> {
    let layer = working_layer(cx);
    let from = working_projection(cx).centre_of(Cell::under(press.on(cx.level(), layer)));
    Box::new(Drag::new(entities, layer.map(|layer| layer.id), from))
}

/// Selects the entity unless it is selected, and takes hold of all that are then selected.
fn grab_entity(layer: &Layer, entity: &Entity, press: Pointer, cx: &Context) -> Drag {
    let selected = &cx.workspace.selection.entity_ids;
    let ids = if selected.contains(&entity.id) { selected.clone() } else { BTreeSet::from([entity.id]) };
    let level = cx.level();
    let originals = level.entities().filter(|entity| ids.contains(&entity.id)).cloned().collect();
    cx.emit(SelectionAction::SetEntities(ids));
    // The next object then goes beside this one. A tile layer stays selected, since the brush paints on it.
    if cx.selected_layer().is_some_and(Layer::holds_entities) {
        cx.emit(LayerAction::SelectOnly(layer.id));
    }
    show_entity_properties(cx);
    Drag::new(originals, Some(layer.id), press.pixel_on(level, Some(layer)))
}

/// Deselects cells, so that only entities are selected, and brings their properties to the front.
fn show_entity_properties(cx: &Context) {
    cx.emit(SelectionAction::SetCells(None));
    cx.emit(Command::Pane(Pane::Properties));
}

struct Drag {
    /// The entities as they were at the press.
    originals: Vec<Entity>,
    /// The layer in whose pixels `from` and `by` are.
    layer: Option<LayerId>,
    from: PixelPoint,
    by: PixelVector,
}

impl Drag {
    fn new(originals: Vec<Entity>, layer: Option<LayerId>, from: PixelPoint) -> Self {
        Self { originals, layer, from, by: PixelVector::zero() }
    }
}

impl Gesture for Drag {
    fn move_to(&mut self, pointer: Pointer, cx: &Context) {
        let level = cx.level();
        let layer = self.layer.and_then(|id| level.layer(id));
        let projection = projection_of(level, layer);
        let dragged = pointer.within_reach(level, layer) - self.from;
        let start = projection.centre_of(Cell::ZERO);
        let by = if pointer.command {
            dragged.round()
        } else {
            projection.centre_of(projection.cell_at(start + dragged)) - start
        };
        if by == self.by {
            return;
        }
        self.by = by;
        let moved = |entity: &Entity| cx.project().pose(entity, projection).moved(by);
        let entities = self.originals.iter().map(moved).collect();
        let put = LevelEdit::PutEntities { layer: self.layer, entities };
        cx.emit(Edit::Named("move entities", vec![put.in_level(level.id)]));
    }
}

/// A box that selects the entities that it touches. With Shift, it adds them to the selection, and a click toggles one.
struct RubberBand {
    press: Pointer,
    selected_before: BTreeSet<EntityId>,
    outline: Option<Outline>,
}

impl RubberBand {
    fn begin(press: Pointer, pressed: Option<EntityId>, cx: &Context) -> Self {
        let selected_before = cx.workspace.selection.entity_ids.clone();
        let ids =
            if press.shift { &selected_before ^ &pressed.into_iter().collect() } else { BTreeSet::new() };
        cx.emit(SelectionAction::SetEntities(ids));
        Self { press, selected_before, outline: None }
    }

    fn outline_on(&self, level: &Level, layer: Option<&Layer>, pointer: Pointer) -> Outline {
        let PixelBox { min, max } = self.pixels_on(level, layer, pointer);
        let projection = projection_of(level, layer).for_shapes();
        let corners = [min, PixelPoint::new(max.x, min.y), max, PixelPoint::new(min.x, max.y)];
        Outline::through(&corners.map(|corner| projection.to_cells(corner)), &Shape::Polygon(Vec::new()))
    }

    fn pixels_on(&self, level: &Level, layer: Option<&Layer>, pointer: Pointer) -> PixelBox {
        PixelBox::from_points([self.press, pointer].map(|end| end.pixel_on(level, layer)))
    }
}

impl Gesture for RubberBand {
    fn move_to(&mut self, pointer: Pointer, cx: &Context) {
        if self.outline.is_none() && pointer.at.distance_to(self.press.at) <= pointer.slack {
            return;
        }
        let level = cx.level();
        let mut ids = if self.press.shift { self.selected_before.clone() } else { BTreeSet::new() };
        for layer in editable(cx) {
            let pixels = self.pixels_on(level, Some(layer), pointer);
            // The cells of a rotated entity are all those that it could swing through.
            let touches = |entity: &&Entity| {
                let is_plain = entity.rotation == 0.0 && level.lattice.is_orthogonal();
                is_plain || cx.pose(layer.id, entity).bounds().inflate(0.5, 0.5).intersects(&pixels)
            };
            ids.extend(entities_near(level, layer, pixels).filter(touches).map(|entity| entity.id));
        }
        cx.emit(SelectionAction::SetEntities(ids));
        self.outline = Some(self.outline_on(level, working_layer(cx), pointer));
    }

    fn finish(&mut self, cx: &Context) {
        if !cx.workspace.selection.entity_ids.is_empty() {
            show_entity_properties(cx);
        }
    }

    fn abandon(&mut self, cx: &Context) {
        cx.emit(SelectionAction::SetEntities(self.selected_before.clone()));
    }

    fn sketch(&self) -> Option<Outline> {
        self.outline.clone()
    }
}
