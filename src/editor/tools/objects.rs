//! The Objects tool, which selects, moves and reshapes entities, many at once.

use std::collections::BTreeSet;

use super::gesture::Gesture;
use super::hit_test::{editable, entity_at, handles};
use super::pointer::{Pointer, snapped, working_layer};
use crate::editor::model::{Command, Context, Pane, SelectionAction, Tool};
use crate::grid::{Cell, Extent, Outline, Point, Shape, Vector};
use crate::id::{EntityId, LayerId};
use crate::project::{Edit, Entity, Layer, Level, LevelEdit};

pub fn begin(press: Pointer, cx: &Context) -> Box<dyn Gesture> {
    // Only the Objects tool shows handles. The Brush comes here too, to move an entity.
    if cx.workspace.brush.tool == Tool::Objects
        && let Some(drag) = grab_handle(press, cx)
    {
        return Box::new(drag);
    }
    match entity_at(cx, press) {
        Some((layer, entity)) => Box::new(grab_entity(layer, entity, press, cx)),
        None => Box::new(RubberBand::begin(press, cx)),
    }
}

/// Goes on to drag entities that have just been put down.
pub fn carry(entities: Vec<Entity>, press: Pointer, cx: &Context) -> Box<dyn Gesture> {
    let layer = working_layer(cx);
    let from = Cell::under(press.on(cx.level(), layer)).centre();
    Box::new(Drag::new(entities, layer.map(|layer| layer.id), from, Grip::Body))
}

/// Selects the entity, or with Shift toggles it, and takes hold of all that are then selected.
fn grab_entity(layer: &Layer, entity: &Entity, press: Pointer, cx: &Context) -> Drag {
    let selected = &cx.workspace.selection.entity_ids;
    let clicked = BTreeSet::from([entity.id]);
    let ids = if press.shift {
        selected ^ &clicked
    } else if selected.contains(&entity.id) {
        selected.clone()
    } else {
        clicked
    };
    let level = cx.level();
    let originals = level.entities().filter(|entity| ids.contains(&entity.id)).cloned().collect();
    cx.emit(SelectionAction::SetEntities(ids));
    show_entity_properties(cx);
    Drag::new(originals, Some(layer.id), press.on(level, Some(layer)), Grip::Body)
}

/// A vertex reshapes its own entity. A corner resizes all the selected entities.
fn grab_handle(press: Pointer, cx: &Context) -> Option<Drag> {
    let level = cx.level();
    let selected = cx.workspace.selection.entities();
    for (layer, entity) in selected {
        let from = press.on(level, level.layer(*layer));
        let has_vertices = !entity.shape.points().is_empty();
        let mut slack = press.slack_in_cells(level);
        if !has_vertices {
            // The corners of a small box must leave some of its body to grab.
            slack = slack.min(entity.size.to_vector().length() / 4.0);
        }
        let is_near = |handle: &Point| (*handle - from).length() <= slack;
        let Some(index) = handles(&entity.outline()).iter().position(is_near) else { continue };
        if has_vertices {
            return Some(Drag::new(vec![entity.clone()], Some(*layer), from, Grip::Vertex(index)));
        }
        let originals = selected.iter().map(|(_, entity)| entity.clone()).collect();
        let corner = Corner { is_right: index % 2 == 1, is_bottom: index >= 2 };
        return Some(Drag::new(originals, Some(*layer), from, Grip::Corner(corner)));
    }
    None
}

/// Deselects cells, so that only entities are selected, and brings their properties to the front.
fn show_entity_properties(cx: &Context) {
    cx.emit(SelectionAction::SetCells(None));
    cx.emit(Command::Pane(Pane::Properties));
}

/// What an entity is held by.
#[derive(Clone, Copy)]
enum Grip {
    Body,
    Corner(Corner),
    /// The point of a polygon or a path with this index.
    Vertex(usize),
}

#[derive(Clone, Copy)]
struct Corner {
    is_right: bool,
    is_bottom: bool,
}

impl Corner {
    /// The outline with this corner moved and the opposite one in place. No side shrinks to less than `step`.
    fn moved(self, outline: &Outline, by: Vector, step: Vector) -> Outline {
        let Extent { width, height, .. } = outline.size;
        let wider_by = if self.is_right { by.x } else { -by.x };
        let taller_by = if self.is_bottom { by.y } else { -by.y };
        let size = Extent::new(
            (width + wider_by).max(step.x.min(width)),
            (height + taller_by).max(step.y.min(height)),
        );
        let left = if self.is_right { outline.position.x } else { outline.end().x - size.width };
        let top = if self.is_bottom { outline.position.y } else { outline.end().y - size.height };
        outline.stretched(Point::new(left, top), size)
    }
}

struct Drag {
    /// The entities as they were at the press.
    originals: Vec<Entity>,
    /// The layer in whose cells `from` and `by` are.
    layer: Option<LayerId>,
    from: Point,
    by: Vector,
    grip: Grip,
}

impl Drag {
    fn new(originals: Vec<Entity>, layer: Option<LayerId>, from: Point, grip: Grip) -> Self {
        Self { originals, layer, from, by: Vector::zero(), grip }
    }

    fn dragged(&self, entity: &Entity, step: Vector) -> Entity {
        let outline = entity.outline();
        let dragged = match self.grip {
            Grip::Body => Outline { position: outline.position + self.by, ..outline },
            Grip::Corner(corner) => corner.moved(&outline, self.by, step),
            Grip::Vertex(index) => {
                let mut points = outline.control_points();
                points[index] += self.by;
                Outline::through(&points, &outline.shape)
            }
        };
        entity.clone().with_outline(dragged)
    }
}

impl Gesture for Drag {
    fn move_to(&mut self, pointer: Pointer, cx: &Context) {
        let level = cx.level();
        let (label, usual_step) = match self.grip {
            Grip::Body => ("move entities", 1.0),
            Grip::Corner(_) => ("reshape entities", 1.0),
            Grip::Vertex(_) => ("reshape entities", 0.5),
        };
        let step = pointer.snap_step(level, usual_step);
        let layer = self.layer.and_then(|id| level.layer(id));
        let point = pointer.on(level, layer).clamp(Point::zero(), level.size.rect().max.point());
        let by = snapped(point - self.from, step);
        if by == self.by {
            return;
        }
        self.by = by;
        let entities = self.originals.iter().map(|entity| self.dragged(entity, step)).collect();
        let put = LevelEdit::PutEntities { layer: self.layer, entities };
        cx.emit(Edit::Named(label, vec![put.in_level(level.id)]));
    }
}

/// A box that selects the entities that it touches. With Shift, it adds them to the selection.
struct RubberBand {
    press: Pointer,
    selected_before: BTreeSet<EntityId>,
    outline: Option<Outline>,
}

impl RubberBand {
    fn begin(press: Pointer, cx: &Context) -> Self {
        if !press.shift {
            cx.emit(SelectionAction::SetEntities(BTreeSet::new()));
        }
        Self { press, selected_before: cx.workspace.selection.entity_ids.clone(), outline: None }
    }

    fn outline_on(&self, level: &Level, layer: Option<&Layer>, pointer: Pointer) -> Outline {
        Outline::through(&[self.press.on(level, layer), pointer.on(level, layer)], &Shape::Box)
    }
}

impl Gesture for RubberBand {
    fn move_to(&mut self, pointer: Pointer, cx: &Context) {
        let level = cx.level();
        let mut ids = if self.press.shift { self.selected_before.clone() } else { BTreeSet::new() };
        for layer in editable(cx) {
            let cells = self.outline_on(level, Some(layer), pointer).cells();
            ids.extend(layer.entities().within(cells).map(|entity| entity.id));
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
