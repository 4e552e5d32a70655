//! The Line, Rectangle and Ellipse tools, which paint a figure between the press and the pointer.

use super::gesture::{Gesture, LIVE_AREA};
use super::inking::Inking;
use super::pointer::Pointer;
use crate::editor::model::{BrushAction, Context};
use crate::grid::{Cell, Outline, Rect, Shape};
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
    let figure = Figure { kind, before: cx.tiles.clone(), press, from: cell, to: cell };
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
        let paintable = bounds.intersection(inking.area());
        let (label, cells) = match self.kind {
            Kind::Line => ("draw line", inking.trace(self.from, self.to)),
            Kind::Rectangle => {
                ("draw rectangle", shapes::figure(paintable, |cell| bounds.contains(cell), edge_width))
            }
            Kind::Ellipse => {
                ("draw ellipse", shapes::figure(paintable, shapes::in_ellipse(bounds), edge_width))
            }
        };
        cx.edit_instead(Edit::Named(label, inking.cover(&cells, bounds.min)));
    }

    /// The nearest span that makes a line straight or diagonal, or a box square.
    fn constrained(&self, span: Cell) -> Cell {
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
        let mut span = pointer.cell(cx) - self.from;
        // With the right button, Shift already chooses how to erase.
        if pointer.shift && !self.press.is_secondary() {
            span = self.constrained(span);
        }
        let to = self.from + span;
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
        Some(match self.kind {
            Kind::Line => Outline::through(&[self.from.centre(), self.to.centre()], &Shape::Path(Vec::new())),
            Kind::Rectangle => self.bounds().into(),
            Kind::Ellipse => Outline { shape: Shape::Ellipse, ..self.bounds().into() },
        })
    }
}
