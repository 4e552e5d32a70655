//! Choosing, moving and resizing entities, many at once.

use std::collections::BTreeSet;

use super::{Gesture, Pointer, Tool, working_layer};
use crate::editor::View;
use crate::editor::dock::Pane;
use crate::editor::state::State;
use crate::grid::{Cell, Outline, Point, Rect, Shape, length, minus, plus};
use crate::id::Id;
use crate::project::{Document, Edit, Entity, Layer};

/// The entity layers that can be seen and are not locked, bottom to top.
pub fn editable<'a>(document: &'a Document, state: &State) -> impl DoubleEndedIterator<Item = &'a Layer> {
    let level = document.level();
    level
        .layers
        .iter()
        .filter(move |it| it.holds_entities() && !level.is_locked(it) && state.shows(level, it))
}

/// The smallest under the pointer, so that a trigger does not hide what is in it.
pub fn entity_at<'a>(
    document: &'a Document,
    state: &State,
    pointer: Pointer,
) -> Option<(&'a Layer, &'a Entity)> {
    let level = document.level();
    let slack = pointer.slack / f64::from(level.cell_size.width);
    let under = editable(document, state).flat_map(|layer| {
        let at = pointer.on(level, Some(layer));
        let near = layer.entities.within(Rect::of(Cell::under(at)).grown(slack.ceil() as i32));
        let slack_of = move |it: &Entity| {
            if it.shape == Shape::Box && it.size[0].min(it.size[1]) > slack { 0.0 } else { slack }
        };
        near.filter(move |it| it.outline().touches(at, slack_of(it))).map(move |entity| (layer, entity))
    });
    let area = |entity: &Entity| {
        if matches!(entity.shape, Shape::Path(_)) { 1.5 } else { entity.size[0] * entity.size[1] }
    };
    under.max_by(|a, b| area(b.1).total_cmp(&area(a.1)))
}

/// The points of a polygon or a path, or else the corners of its box.
pub fn handles(outline: &Outline) -> Vec<Point> {
    let ([left, top], [right, bottom]) = (outline.position, outline.end());
    if outline.shape.points().is_empty() {
        vec![[left, top], [right, top], [left, bottom], [right, bottom]]
    } else {
        outline.anchors()
    }
}

#[derive(Clone, Copy)]
enum Grip {
    Body,
    /// By its index among the handles.
    Corner(usize),
    Vertex(usize),
}

pub fn begin(pointer: Pointer, view: &mut View) -> Box<dyn Gesture> {
    let (document, level) = (view.document, view.document.level());
    if let Some(drag) = grab_handle(pointer, view).filter(|_| view.state.tool == Tool::Objects) {
        return Box::new(drag);
    }
    let before = view.state.chosen.clone();
    let Some((layer, entity)) = entity_at(document, view.state, pointer) else {
        view.state.chosen.retain(|_| pointer.shift);
        return Box::new(Band { press: pointer, before, outline: None });
    };
    if pointer.shift {
        view.state.chosen = &before ^ &[entity.id].into();
    } else if !before.contains(&entity.id) {
        view.state.chosen = [entity.id].into();
    }
    view.state.selection = None;
    view.state.preferences.dock.reveal(Pane::Properties);
    let originals = level.entities().filter(|it| view.state.chosen.contains(&it.id)).cloned().collect();
    Box::new(Drag {
        originals,
        layer: Some(layer.id),
        from: pointer.on(level, Some(layer)),
        grip: Grip::Body,
        by: [0.0; 2],
    })
}

/// Goes on to drag entities that have just been put down.
pub fn carry(originals: Vec<Entity>, pointer: Pointer, view: &View) -> Box<dyn Gesture> {
    let layer = working_layer(view.document, view.state);
    let from = Cell::under(pointer.on(view.document.level(), layer)).centre();
    Box::new(Drag { originals, layer: layer.map(|it| it.id), from, grip: Grip::Body, by: [0.0; 2] })
}

fn grab_handle(pointer: Pointer, view: &View) -> Option<Drag> {
    let (level, chosen) = (view.document.level(), view.state.roster.chosen());
    chosen.iter().find_map(|(layer, entity)| {
        let from = pointer.on(level, level.layer(*layer));
        let slack = pointer.slack / f64::from(level.cell_size.width);
        let slack =
            if entity.shape.points().is_empty() { slack.min(length(entity.size) / 4.0) } else { slack };
        let index = handles(&entity.outline()).into_iter().position(|at| length(minus(at, from)) <= slack)?;
        let (grip, originals) = if entity.shape.points().is_empty() {
            (Grip::Corner(index), chosen.iter().map(|it| it.1.clone()).collect())
        } else {
            (Grip::Vertex(index), vec![entity.clone()])
        };
        Some(Drag { originals, layer: Some(*layer), from, grip, by: [0.0; 2] })
    })
}

struct Drag {
    originals: Vec<Entity>,
    layer: Option<Id>,
    from: Point,
    grip: Grip,
    by: Point,
}

impl Drag {
    fn dragged(&self, outline: &Outline, step: Point) -> Outline {
        match self.grip {
            Grip::Body => Outline { position: plus(outline.position, self.by), ..outline.clone() },
            Grip::Vertex(index) => {
                let mut points = outline.anchors();
                points[index] = plus(points[index], self.by);
                Outline::through(&points, &outline.shape)
            }
            Grip::Corner(index) => {
                let is_far = |axis: usize| index >> axis & 1 == 1;
                let size = [0, 1].map(|axis| {
                    let growth = if is_far(axis) { self.by[axis] } else { -self.by[axis] };
                    (outline.size[axis] + growth).max(step[axis].min(outline.size[axis]))
                });
                let near = |axis: usize| {
                    if is_far(axis) { outline.position[axis] } else { outline.end()[axis] - size[axis] }
                };
                outline.stretched([0, 1].map(near), size)
            }
        }
    }
}

/// What a position snaps to, in cells: `usual`, or with Ctrl one pixel.
pub fn snap_step(pointer: Pointer, view: &View, usual: f64) -> Point {
    view.document
        .level()
        .cell_size
        .rect()
        .max
        .point()
        .map(|pixels| if pointer.command { 1.0 / pixels } else { usual })
}

pub fn snapped(point: Point, step: Point) -> Point {
    // Adding zero turns -0 into 0, which is what a file should say.
    [0, 1].map(|axis| (point[axis] / step[axis]).round() * step[axis] + 0.0)
}

impl Gesture for Drag {
    fn move_to(&mut self, pointer: Pointer, view: &mut View) {
        let level = view.document.level();
        let step = snap_step(pointer, view, if matches!(self.grip, Grip::Vertex(_)) { 0.5 } else { 1.0 });
        let at = pointer.on(level, self.layer.and_then(|id| level.layer(id)));
        let end = level.size.rect().max.point();
        let by = snapped(minus([0, 1].map(|axis| at[axis].clamp(0.0, end[axis])), self.from), step);
        if std::mem::replace(&mut self.by, by) != by {
            let dragged =
                |entity: &Entity| entity.clone().with_outline(self.dragged(&entity.outline(), step));
            let put = Edit::PutEntities {
                layer: self.layer,
                entities: self.originals.iter().map(dragged).collect(),
            };
            view.edit(Edit::Named(
                if matches!(self.grip, Grip::Body) { "move entities" } else { "reshape entities" },
                vec![put],
            ));
        }
    }
}

/// A box that chooses what it touches.
struct Band {
    press: Pointer,
    before: BTreeSet<Id>,
    outline: Option<Outline>,
}

impl Gesture for Band {
    fn move_to(&mut self, pointer: Pointer, view: &mut View) {
        let level = view.document.level();
        let band =
            |layer| Outline::through(&[self.press.on(level, layer), pointer.on(level, layer)], &Shape::Box);
        let touched =
            editable(view.document, view.state).flat_map(|it| it.entities.within(band(Some(it)).cells()));
        let kept = self.before.iter().copied().filter(|_| self.press.shift);
        view.state.chosen = touched.map(|entity| entity.id).chain(kept).collect();
        self.outline = Some(band(working_layer(view.document, view.state)));
    }

    fn release(&mut self, view: &mut View) -> bool {
        if !view.state.chosen.is_empty() {
            view.state.selection = None;
            view.state.preferences.dock.reveal(Pane::Properties);
        }
        false
    }

    fn abandon(&mut self, state: &mut State) {
        state.chosen = std::mem::take(&mut self.before);
    }

    fn sketch(&self) -> Option<Outline> {
        self.outline.clone()
    }
}
