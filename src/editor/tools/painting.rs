//! The brush, the eraser, lines, rectangles, ellipses and fill.

use std::borrow::Cow;
use std::collections::HashSet;

use super::{Gesture, Pointer, Tool, drawing, objects};
use crate::editor::state::{Ink, State};
use crate::editor::{Change, View};
use crate::grid::{Cell, Outline, Rect, Shape};
use crate::id::Id;
use crate::paint::{Painter, Selection, Surface, shapes};
use crate::project::{Document, Edit, Stamp, kinds};
use crate::tileset::Paint;

/// Up to this many cells, a shape is painted and tiled as it is dragged; a larger one is only outlined.
pub const LIVE_AREA: usize = 1 << 16;
/// How far from the pointer the ghost of a fill or a stamp goes, in cells.
const GHOST_REACH: i32 = 96;
/// More entities than this from one line or fill is a slip.
const MOST_SCATTERED: usize = 10_000;

pub fn painter<'a>(document: &'a Document, state: &'a State) -> Painter<'a> {
    Painter {
        level: document.level(),
        brush: state.brush,
        layer: state.layer,
        selection: state.selection.as_ref(),
    }
}

/// What is on the brush, as one press of a button uses it.
struct Inking<'a> {
    document: &'a Document,
    state: &'a State,
    pointer: Pointer,
}

impl<'a> Inking<'a> {
    fn of(view: &'a View, pointer: Pointer) -> Self {
        Self { document: view.document, state: view.state, pointer }
    }

    fn erases(&self) -> bool {
        self.pointer.secondary || self.state.tool == Tool::Eraser
    }

    /// A stamp that the brush puts down whole, and not cell by cell.
    fn whole_stamp(&self) -> Option<&'a Stamp> {
        let Ink::Stamp(stamp) = &self.state.ink else { return None };
        let is_whole = stamp.size.area() > 1 || !stamp.entities.is_empty();
        (is_whole && !self.erases() && !self.state.brush.random).then_some(stamp)
    }

    fn area(&self) -> Rect {
        self.state.surface(self.document).area(self.document)
    }

    fn cover(&self, cells: &[Cell], origin: Cell) -> Vec<Edit> {
        if self.erases() {
            return self.erase(cells);
        }
        let (painter, project) = (painter(self.document, self.state), self.document.project());
        let stamp = match &self.state.ink {
            &Ink::Terrain(id) => {
                project.rules.terrain(id).map(|it| Cow::Owned(Stamp::of_terrain(&it.layer, id)))
            }
            Ink::Stamp(stamp) => Some(Cow::Borrowed(stamp.as_ref())),
            Ink::Entity(kind) => {
                let cells =
                    cells.iter().filter(|&&cell| painter.brush.hits(cell)).take(MOST_SCATTERED).zip(0..);
                let entities =
                    cells.filter_map(|(&cell, index)| Some(project.kind(kind)?.instance(Id(index), cell)));
                return painter.scatter(&entities.collect::<Vec<_>>(), None).into_iter().collect();
            }
        };
        stamp.map(|stamp| painter.fill(&stamp, cells, origin)).unwrap_or_default()
    }

    fn erase(&self, cells: &[Cell]) -> Vec<Edit> {
        let (painter, level) = (painter(self.document, self.state), self.document.level());
        let reached = || Selection::of(painter.reached(cells), level.size);
        match (&self.state.ink, self.state.surface(self.document)) {
            (_, Surface::Tiles(layer)) => {
                let paint = if self.pointer.shift { Paint::UNTOUCHED } else { Paint::ERASED };
                vec![Edit::PaintTiles { layer, cells: painter.reached(cells), paint }]
            }
            (Ink::Terrain(_), Surface::Terrain(layer) | Surface::Everything(layer)) => {
                vec![Edit::PaintTerrain { layer, cells: painter.reached(cells), terrain: 0 }]
            }
            (Ink::Stamp(_), surface) => {
                reached().map(|it| surface.clear(self.document, &it)).unwrap_or_default()
            }
            (Ink::Entity(_), _) => {
                let Some(reached) = reached() else { return Vec::new() };
                let near = objects::editable(self.document, self.state)
                    .flat_map(|it| it.entities.within(reached.bounds));
                let under = near.filter(|it| {
                    it.cells().intersection(reached.bounds).cells().any(|at| reached.contains(at))
                });
                vec![Edit::RemoveEntities(under.map(|entity| entity.id).collect())]
            }
        }
    }

    fn flood(&self, start: Cell, bounds: Rect) -> Vec<Edit> {
        let alike = self.state.surface(self.document).likeness(self.document, start);
        let is_open = |cell| alike(cell) && self.state.selection.as_ref().is_none_or(|it| it.contains(cell));
        self.cover(&shapes::flood(start, bounds.intersection(self.area()), is_open), start)
    }
}

/// The box round what a click on `cell` covers.
pub fn footprint(state: &State, cell: Cell) -> Option<Rect> {
    match (state.tool, &state.ink) {
        (Tool::Pan | Tool::Objects | Tool::Polygon | Tool::Path, _) => None,
        (Tool::Brush, Ink::Stamp(stamp)) if stamp.size.area() > 1 && !state.brush.random => {
            Some(Rect::at(cell - stamp.grip(), stamp.size))
        }
        (Tool::Eraser, _) | (Tool::Brush | Tool::Line, Ink::Terrain(_) | Ink::Stamp(_)) => {
            Some(state.brush.tip().moved(cell))
        }
        _ => Some(Rect::of(cell)),
    }
}

/// What a click would do, near the pointer.
pub fn ghost(document: &Document, state: &State, pointer: Pointer) -> Vec<Edit> {
    let (inking, cell) = (Inking { document, state, pointer }, pointer.cell(document, state));
    let near = Rect::of(cell).grown(GHOST_REACH);
    match (state.tool, inking.whole_stamp()) {
        (Tool::Fill, _) => inking.flood(cell, near),
        (Tool::Brush, Some(stamp)) if stamp.size.fits_in(near.size()) => {
            painter(document, state).place(stamp, cell - stamp.grip())
        }
        (Tool::Brush, Some(stamp)) => {
            let origin = cell - stamp.grip();
            inking.cover(&Rect::at(origin, stamp.size).intersection(near).cells().collect::<Vec<_>>(), origin)
        }
        (Tool::Brush | Tool::Line, _) if matches!(state.ink, Ink::Entity(_)) => inking.cover(&[cell], cell),
        (Tool::Brush | Tool::Eraser | Tool::Line, _) => {
            inking.cover(&state.brush.trace([cell].into_iter()), cell)
        }
        (Tool::Rectangle | Tool::Ellipse, _) => inking.cover(&[cell], cell),
        _ => Vec::new(),
    }
}

pub fn begin(pointer: Pointer, view: &mut View) -> Option<Box<dyn Gesture>> {
    let (inking, cell) = (Inking::of(view, pointer), pointer.cell(view.document, view.state));
    let places = matches!(view.state.ink, Ink::Entity(_)) && !inking.erases();
    let mut gesture: Box<dyn Gesture> = match view.state.tool {
        Tool::Fill => {
            let edits = inking.flood(cell, inking.area());
            view.edit(Edit::Named("fill", edits));
            view.state.brush.seed += 1;
            return None;
        }
        Tool::Brush if places => return place(pointer, view),
        Tool::Rectangle | Tool::Ellipse if places => return drawing::begin(pointer, view),
        Tool::Brush | Tool::Eraser => {
            // With Shift, a click joins up with the last stroke.
            let joined = view.state.last_painted.filter(|_| pointer.shift && !inking.erases());
            Box::new(Stroke {
                press: pointer,
                first: joined.unwrap_or(cell),
                last: joined,
                placed: HashSet::new(),
            })
        }
        _ => Box::new(Figure { base: view.document.snapshot(), press: pointer, from: cell, to: None }),
    };
    gesture.move_to(pointer, view);
    Some(gesture)
}

/// Takes hold of the entity under the pointer, or else puts one there. A level has one start, which moves.
fn place(pointer: Pointer, view: &mut View) -> Option<Box<dyn Gesture>> {
    let (Ink::Entity(kind), level) = (&view.state.ink, view.document.level()) else { return None };
    let has_sprite =
        |kind: &str| view.document.project().kind(kind).is_some_and(|kind| kind.sprite.is_some());
    if objects::entity_at(view.document, view.state, pointer)
        .is_some_and(|(_, it)| it.kind == *kind || has_sprite(&it.kind))
    {
        return Some(objects::begin(pointer, view));
    }
    let cell = pointer.cell(view.document, view.state);
    let new = view.document.project().kind(kind)?.instance(Id::random(), cell);
    let Edit::PutEntities { layer, mut entities } =
        painter(view.document, view.state).scatter(&[new], None)?
    else {
        return None;
    };
    if *kind == kinds::START {
        entities.drain(..entities.len() - 1);
        if let Some(start) = level.entities().find(|entity| entity.kind == *kind) {
            entities[0] = crate::project::Entity { position: entities[0].position, ..start.clone() };
        }
    }
    view.state.chosen = entities.iter().map(|entity| entity.id).collect();
    view.edit(Edit::PutEntities { layer, entities: entities.clone() });
    Some(objects::carry(entities, pointer, view))
}

struct Stroke {
    press: Pointer,
    first: Cell,
    last: Option<Cell>,
    /// Where a whole stamp has been put.
    placed: HashSet<Cell>,
}

impl Gesture for Stroke {
    fn move_to(&mut self, pointer: Pointer, view: &mut View) {
        let (inking, cell) = (Inking::of(view, self.press), pointer.cell(view.document, view.state));
        let last = self.last.replace(cell);
        if last == Some(cell) && !self.placed.is_empty() {
            return;
        }
        let path = last.unwrap_or(cell).line_to(cell);
        let edits = if let Some(stamp) = inking.whole_stamp() {
            // Side by side from the first, so that a drag lays an unbroken pattern.
            let corner = self.first - stamp.grip();
            let origins =
                path.map(|at| corner + stamp.size.scale(stamp.size.cells_under(Rect::of(at - corner)).min));
            let painter = painter(view.document, view.state);
            origins
                .filter(|&origin| self.placed.insert(origin))
                .flat_map(|origin| painter.place(stamp, origin))
                .collect()
        } else {
            self.placed.insert(self.first);
            let near = inking.area().grown(view.state.brush.size);
            inking.cover(&view.state.brush.trace(path.filter(|&at| near.contains(at))), self.first)
        };
        view.edit(Edit::Several(edits));
    }

    fn release(&mut self, view: &mut View) -> bool {
        view.state.last_painted = self.last;
        view.state.brush.seed += 1;
        false
    }
}

/// A line, a rectangle or an ellipse.
struct Figure {
    /// The level without the figure.
    base: Document,
    press: Pointer,
    from: Cell,
    to: Option<(Cell, Tool)>,
}

impl Figure {
    fn is_live(&self) -> bool {
        self.to.is_some_and(|(to, tool)| {
            tool == Tool::Line || Rect::spanning(self.from, to).size().area() <= LIVE_AREA
        })
    }

    fn edit(&self, view: &View) -> Edit {
        let (inking, brush) =
            (Inking { document: &self.base, ..Inking::of(view, self.press) }, view.state.brush);
        let (to, tool) = self.to.unwrap_or((self.from, view.state.tool));
        let (area, edge) = (Rect::spanning(self.from, to), view.state.hollow.then_some(brush.size));
        let bounds = area.intersection(inking.area());
        let (label, cells) = match tool {
            Tool::Line => (
                "draw line",
                brush.trace(self.from.line_to(to).filter(|&at| inking.area().grown(brush.size).contains(at))),
            ),
            Tool::Ellipse => ("draw ellipse", shapes::figure(bounds, shapes::in_ellipse(area), edge)),
            _ => ("draw rectangle", shapes::figure(bounds, |cell| area.contains(cell), edge)),
        };
        Edit::Named(label, inking.cover(&cells, area.min))
    }
}

/// With Shift, a line is straight or diagonal, and a box is square.
fn constrained(span: Cell, tool: Tool) -> Cell {
    let side = |own: i32| {
        if tool == Tool::Line && own.abs() * 2 < span.reach() {
            0
        } else {
            span.reach() * if own < 0 { -1 } else { 1 }
        }
    };
    Cell::new(side(span.x), side(span.y))
}

impl Gesture for Figure {
    fn move_to(&mut self, pointer: Pointer, view: &mut View) {
        let (span, tool) = (pointer.cell(view.document, view.state) - self.from, view.state.tool);
        let to = (
            self.from + if pointer.shift && !self.press.secondary { constrained(span, tool) } else { span },
            tool,
        );
        if self.to.replace(to) != Some(to) {
            view.change(Change::EditInstead(if self.is_live() {
                self.edit(view)
            } else {
                Edit::Several(Vec::new())
            }));
        }
    }

    fn release(&mut self, view: &mut View) -> bool {
        if !self.is_live() {
            view.change(Change::EditInstead(self.edit(view)));
        }
        view.state.brush.seed += 1;
        false
    }

    fn sketch(&self) -> Option<Outline> {
        let (to, tool) = self.to?;
        Some(match tool {
            Tool::Line => Outline::through(&[self.from.centre(), to.centre()], &Shape::Path(Vec::new())),
            Tool::Ellipse => Outline { shape: Shape::Ellipse, ..Rect::spanning(self.from, to).into() },
            _ => Rect::spanning(self.from, to).into(),
        })
    }
}
