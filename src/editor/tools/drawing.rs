//! Drawing entities that have a shape: boxes and ellipses by dragging, polygons and paths point by point.

use super::objects::{snap_step, snapped};
use super::{Gesture, Pointer, Tool, working_layer};
use crate::editor::View;
use crate::editor::dock::Pane;
use crate::editor::state::Ink;
use crate::grid::{Cell, Outline, Point, Rect, Shape};
use crate::id::Id;
use crate::project::{Edit, EntityKind, kinds};

pub fn begin(pointer: Pointer, view: &mut View) -> Option<Box<dyn Gesture>> {
    let cell = pointer.cell(view.document, view.state);
    let first = vertex(pointer, view);
    let points = |shape| Box::new(Chain { shape, points: vec![first], next: first });
    Some(match view.state.tool {
        _ if pointer.secondary => return None,
        Tool::Polygon => points(Shape::Polygon(Vec::new())),
        Tool::Path => points(Shape::Path(Vec::new())),
        Tool::Ellipse => Box::new(Span { shape: Shape::Ellipse, from: cell, to: cell }),
        _ => Box::new(Span { shape: Shape::Box, from: cell, to: cell }),
    })
}

/// On a corner, the middle of an edge or the centre of a cell.
fn vertex(pointer: Pointer, view: &View) -> Point {
    let at = pointer.on(view.document.level(), working_layer(view.document, view.state));
    snapped(at, snap_step(pointer, view, 0.5))
}

/// Of the kind on the brush, if the tool paints or that kind has no sprite; else a trigger or a path.
fn add(outline: Outline, view: &mut View) {
    let project = view.document.project();
    let on_brush = if let Ink::Entity(name) = &view.state.ink { project.kind(name) } else { None };
    let usual = if matches!(outline.shape, Shape::Path(_)) { kinds::PATH } else { kinds::TRIGGER };
    let is_own = |kind: &EntityKind| {
        kind.sprite.is_none() && ![kinds::PATH, kinds::TRIGGER].contains(&kind.name.as_str())
    };
    let known = on_brush.filter(|kind| view.state.tool.inks() || is_own(kind)).or(project.kind(usual));
    let kind = known.cloned().unwrap_or_else(|| EntityKind::new(usual));
    let entity = kind.instance(Id::random(), Cell::ZERO).with_outline(outline);
    view.state.chosen = [entity.id].into();
    view.state.preferences.dock.reveal(Pane::Properties);
    let define = known.is_none().then(|| Edit::PutKind(kind.name.clone(), Box::new(kind)));
    let put = Edit::PutEntities { layer: view.state.layer, entities: vec![entity] };
    view.edit(Edit::Named("draw shape", define.into_iter().chain([put]).collect()));
}

struct Span {
    shape: Shape,
    from: Cell,
    to: Cell,
}

impl Gesture for Span {
    fn move_to(&mut self, pointer: Pointer, view: &mut View) {
        self.to = pointer.cell(view.document, view.state);
    }

    fn release(&mut self, view: &mut View) -> bool {
        self.sketch().into_iter().for_each(|outline| add(outline, view));
        false
    }

    fn sketch(&self) -> Option<Outline> {
        Some(Outline { shape: self.shape.clone(), ..Rect::spanning(self.from, self.to).into() })
    }
}

struct Chain {
    shape: Shape,
    points: Vec<Point>,
    next: Point,
}

impl Gesture for Chain {
    fn move_to(&mut self, pointer: Pointer, view: &mut View) {
        self.next = vertex(pointer, view);
    }

    fn release(&mut self, _: &mut View) -> bool {
        true
    }

    /// A right click, a second click on the last point, or a click on a polygon's first, ends it.
    fn press(&mut self, pointer: Pointer, view: &mut View) -> bool {
        self.next = vertex(pointer, view);
        let closes = matches!(self.shape, Shape::Polygon(_)) && self.points.first() == Some(&self.next);
        let ends = pointer.secondary || closes || self.points.last() == Some(&self.next);
        if ends {
            self.finish(view);
        } else {
            self.points.push(self.next);
        }
        !ends
    }

    fn finish(&mut self, view: &mut View) {
        if self.points.len() >= if matches!(self.shape, Shape::Polygon(_)) { 3 } else { 2 } {
            add(Outline::through(&self.points, &self.shape), view);
        }
    }

    fn sketch(&self) -> Option<Outline> {
        Some(Outline::through(&[&self.points[..], &[self.next]].concat(), &self.shape))
    }
}
