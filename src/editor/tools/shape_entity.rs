//! Drawing an entity that has a shape: a box or an ellipse by dragging, a polygon or a path point by point.

use super::gesture::{Gesture, Progress};
use super::pointer::{Pointer, snapped, working_layer, working_projection};
use crate::editor::model::{Command, Context, Ink, Pane, SelectionAction};
use crate::formats::imported_kind;
use crate::grid::{Cell, Outline, Point, Projection, Rect, Shape};
use crate::id::{EntityId, KindId};
use crate::project::{Edit, EntityKind, Footing, LevelEdit};

/// The names of the kinds that shapes have unless the brush has a kind for them. Each is defined on first use.
const TRIGGER_KIND: &str = "trigger";
const PATH_KIND: &str = "path";

/// `shape` is a box or an ellipse.
pub fn begin_drag(shape: Shape, press: Pointer, cx: &Context) -> Option<Box<dyn Gesture>> {
    if press.is_secondary() {
        return None;
    }
    let cell = press.cell(cx);
    Some(Box::new(DraggedShape { shape, from: cell, to: cell, projection: working_projection(cx) }))
}

/// `shape` is a polygon or a path, with no points yet.
pub fn begin_points(shape: Shape, press: Pointer, cx: &Context) -> Option<Box<dyn Gesture>> {
    if press.is_secondary() {
        return None;
    }
    let first = vertex_at(press, cx);
    Some(Box::new(ClickedShape { shape, points: vec![first], next: first }))
}

struct DraggedShape {
    shape: Shape,
    from: Cell,
    to: Cell,
    projection: Projection,
}

impl DraggedShape {
    fn outline(&self) -> Outline {
        Outline {
            shape: self.shape.clone(),
            ..self.projection.shape_round(Rect::spanning(self.from, self.to))
        }
    }
}

impl Gesture for DraggedShape {
    fn move_to(&mut self, pointer: Pointer, cx: &Context) {
        self.to = pointer.cell(cx);
    }

    fn finish(&mut self, cx: &Context) {
        add_entity(self.outline(), cx);
    }

    fn sketch(&self) -> Option<Outline> {
        Some(self.outline())
    }
}

struct ClickedShape {
    shape: Shape,
    points: Vec<Point>,
    /// The point that a click would add.
    next: Point,
}

impl ClickedShape {
    fn is_polygon(&self) -> bool {
        matches!(self.shape, Shape::Polygon(_))
    }
}

impl Gesture for ClickedShape {
    fn move_to(&mut self, pointer: Pointer, cx: &Context) {
        self.next = vertex_at(pointer, cx);
    }

    fn release(&mut self, _: &Context) -> Progress {
        Progress::Continues
    }

    fn press(&mut self, pointer: Pointer, cx: &Context) -> Progress {
        self.next = vertex_at(pointer, cx);
        let closes_polygon = self.is_polygon() && self.points.first() == Some(&self.next);
        let repeats_last_point = self.points.last() == Some(&self.next);
        if pointer.is_secondary() || closes_polygon || repeats_last_point {
            self.finish(cx);
            return Progress::Ended;
        }
        self.points.push(self.next);
        Progress::Continues
    }

    fn finish(&mut self, cx: &Context) {
        let fewest_points = if self.is_polygon() { 3 } else { 2 };
        if self.points.len() >= fewest_points {
            add_entity(Outline::through(&self.points, &self.shape), cx);
        }
    }

    fn sketch(&self) -> Option<Outline> {
        let mut points = self.points.clone();
        points.push(self.next);
        Some(Outline::through(&points, &self.shape))
    }
}

/// A vertex snaps to a cell's corner, the middle of its edge or its centre.
fn vertex_at(pointer: Pointer, cx: &Context) -> Point {
    let level = cx.level();
    let layer = working_layer(cx);
    if level.lattice.stagger().is_some() && !pointer.command {
        let projection = working_projection(cx);
        let pixel = pointer.pixel_on(level, layer);
        let cell = projection.cell_at(pixel);
        let spots = projection.corners_of(cell).into_iter().chain([projection.centre_of(cell)]);
        let nearest =
            spots.min_by(|first, second| first.distance_to(pixel).total_cmp(&second.distance_to(pixel)));
        return projection.for_shapes().to_cells(nearest.unwrap_or(pixel));
    }
    let point = pointer.among_shapes(level, layer);
    snapped(point.to_vector(), pointer.snap_step(cx.level(), 0.5)).to_point()
}

fn add_entity(outline: Outline, cx: &Context) {
    let usual_name = if matches!(outline.shape, Shape::Path(_)) { PATH_KIND } else { TRIGGER_KIND };
    let mut edits = Vec::new();
    let kind = if let Some(kind) = kind_on_brush(cx).or(cx.project().kind_named(usual_name)) {
        kind.clone()
    } else {
        // The id that follows from the name may belong to a kind that has since been renamed.
        let kind = EntityKind { id: KindId::random(), ..new_kind(usual_name, cx) };
        edits.push(Edit::PutKind(Box::new(kind.clone())));
        kind
    };
    let id = EntityId::random();
    let footing = Footing {
        projection: working_projection(cx),
        has_sprite: kind.sprite.is_some() && outline.shape == Shape::Box,
    };
    let entities = vec![kind.instance(id, Cell::ZERO).with_outline(footing.of_drawn(outline))];
    edits.push(
        LevelEdit::PutEntities { layer: cx.workspace.layers.selected, entities }.in_level(cx.level().id),
    );
    cx.emit(Edit::Named("draw shape", edits));
    cx.emit(SelectionAction::SetEntities([id].into()));
    cx.emit(Command::Pane(Pane::Properties));
}

/// In a Tiled map it is the kind that the class will be read as, so that no companion file has to tell the difference.
fn new_kind(name: &str, cx: &Context) -> EntityKind {
    if cx.is_on_tiled_map() { imported_kind(name) } else { EntityKind::new(name) }
}

/// A painting tool draws whatever kind is on the brush. A shape tool does so only for a kind of the designer's own
/// that has no sprite.
fn kind_on_brush<'a>(cx: &Context<'a>) -> Option<&'a EntityKind> {
    let brush = &cx.workspace.brush;
    let Ink::Entity(id) = brush.ink else { return None };
    let kind = cx.project().kind(id)?;
    let is_own_shape = kind.sprite.is_none() && kind.name != PATH_KIND && kind.name != TRIGGER_KIND;
    (brush.tool.inks() || is_own_shape).then_some(kind)
}
