//! The Line, Rectangle and Ellipse tools, which paint a figure between the press and the pointer.

use super::gesture::{Gesture, LIVE_AREA};
use super::inking::Inking;
use super::pointer::{Pointer, working_projection};
use crate::editor::model::{BrushAction, Context};
use crate::grid::{Cell, Outline, Projection, Rect, Shape};
use crate::paint::shapes;
use crate::project::{Edit, TiledLevel};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Line,
    Rectangle,
    Ellipse,
}

pub fn begin(kind: Kind, press: Pointer, cx: &Context) -> Box<dyn Gesture> {
    let cell = press.cell(cx);
    let figure = Figure {
        kind,
        before: cx.tiles.clone(),
        press,
        from: cell,
        to: cell,
        projection: working_projection(cx),
    };
    figure.paint(cx);
    Box::new(figure)
}

struct Figure {
    kind: Kind,
    /// The level without the figure.
    before: TiledLevel,
    press: Pointer,
    from: Cell,
    to: Cell,
    projection: Projection,
}

impl Figure {
    fn bounds(&self) -> Rect {
        Rect::spanning(self.from, self.to)
    }

    fn is_live(&self) -> bool {
        self.kind == Kind::Line || self.bounds().size().area() <= LIVE_AREA
    }

    /// Paints the figure in place of what it was when last painted.
    fn paint(&self, cx: &Context) {
        let inking = Inking::new(cx, self.press).on(&self.before);
        let brush = &cx.workspace.brush;
        let edge_width = brush.hollow.then_some(brush.tip.size);
        let bounds = self.bounds();
        let paintable = bounds.intersection(inking.reach());
        let (label, cells) = match self.kind {
            Kind::Line => ("draw line", inking.trace(self.from, self.to)),
            Kind::Rectangle => (
                "draw rectangle",
                shapes::figure(self.projection.lattice, paintable, |cell| bounds.contains(cell), edge_width),
            ),
            Kind::Ellipse => (
                "draw ellipse",
                shapes::figure(self.projection.lattice, paintable, shapes::in_ellipse(bounds), edge_width),
            ),
        };
        cx.edit_instead(Edit::Named(label, inking.across_borders(inking.cover(&cells, bounds.min))));
    }

    /// The cell nearest to `to` that makes a line straight or diagonal, or a box square.
    fn constrained(&self, to: Cell) -> Cell {
        let lattice = self.projection.lattice;
        if self.kind != Kind::Line {
            return self.from + self.constrained_span(to - self.from);
        }
        let steps = lattice.steps_between(self.from, to);
        if !lattice.is_hexagonal() {
            return lattice.step(self.from, self.constrained_span(steps));
        }
        let progress = |side: Cell| lattice.on_ground(side).dot(lattice.on_ground(steps));
        let side = lattice
            .sides()
            .iter()
            .copied()
            .max_by(|&first, &second| progress(first).total_cmp(&progress(second)));
        let side = side.unwrap_or_default();
        let length = progress(side).round() as i32;
        lattice.step(self.from, Cell::new(side.x * length, side.y * length))
    }

    fn constrained_span(&self, span: Cell) -> Cell {
        let longest = span.reach();
        let constrain = |length: i32| {
            if self.kind == Kind::Line && length.abs() * 2 < longest {
                0
            } else if length < 0 {
                -longest
            } else {
                longest
            }
        };
        Cell::new(constrain(span.x), constrain(span.y))
    }
}

impl Gesture for Figure {
    fn move_to(&mut self, pointer: Pointer, cx: &Context) {
        let mut to = pointer.cell(cx);
        // With the right button, Shift already chooses how to erase.
        if pointer.shift && !self.press.is_secondary() {
            to = self.constrained(to);
        }
        if to == self.to {
            return;
        }
        self.to = to;
        if self.is_live() {
            self.paint(cx);
        } else {
            cx.edit_instead(Edit::Several(Vec::new()));
        }
    }

    fn finish(&mut self, cx: &Context) {
        if !self.is_live() {
            self.paint(cx);
        }
        cx.emit(BrushAction::Reseed);
    }

    fn sketch(&self) -> Option<Outline> {
        let round = |cells| self.projection.shape_round(cells);
        let middle_of = |cell| round(Rect::of(cell)).position + round(Rect::of(cell)).size / 2.0;
        Some(match self.kind {
            Kind::Line => Outline::through(&[self.from, self.to].map(middle_of), &Shape::Path(Vec::new())),
            Kind::Rectangle => round(self.bounds()),
            Kind::Ellipse => Outline { shape: Shape::Ellipse, ..round(self.bounds()) },
        })
    }
}
