//! The Brush and the Eraser, which paint along the pointer's path.

use std::collections::HashSet;

use super::gesture::Gesture;
use super::inking::{Inking, painter};
use super::pointer::Pointer;
use crate::editor::model::{BrushAction, Context};
use crate::grid::{Cell, Size};
use crate::project::{Edit, Stamp};

pub fn begin(press: Pointer, cx: &Context) -> Box<dyn Gesture> {
    let cell = press.cell(cx);
    let joins_last_stroke = press.shift && !Inking::new(cx, press).erases();
    let first = match cx.workspace.brush.last_painted {
        Some(end_of_last_stroke) if joins_last_stroke => end_of_last_stroke,
        _ => cell,
    };
    let mut stroke = Stroke { press, first, last: first, stamp_origins: HashSet::new(), has_painted: false };
    let waits_for_direction = first == cell && Inking::new(cx, press).draws_paths();
    if !waits_for_direction {
        stroke.paint_to(cell, cx);
    }
    Box::new(stroke)
}

struct Stroke {
    press: Pointer,
    first: Cell,
    last: Cell,
    /// Where a whole stamp has been put, so that none is put twice.
    stamp_origins: HashSet<Cell>,
    has_painted: bool,
}

impl Stroke {
    fn paint_to(&mut self, cell: Cell, cx: &Context) {
        let inking = Inking::new(cx, self.press);
        let edits = match inking.whole_stamp() {
            Some(stamp) => self.lay_stamps(stamp, cell, cx),
            None => inking.cover(&inking.trace(self.last, cell), self.first),
        };
        self.last = cell;
        self.has_painted = true;
        cx.emit(Edit::Several(inking.across_borders(edits)));
    }

    /// Stamps lie side by side from the first, so that a drag lays an unbroken pattern.
    fn lay_stamps(&mut self, stamp: &Stamp, to: Cell, cx: &Context) -> Vec<Edit> {
        let painter = painter(cx);
        let lattice = cx.level().lattice;
        let first_origin = stamp.origin_under(self.first, lattice);
        let mut edits = Vec::new();
        for cell in lattice.line(self.last, to) {
            let origin = first_origin + rounded_down(cell - self.first + stamp.grip(), stamp.size);
            if self.stamp_origins.insert(origin) {
                edits.extend(painter.place(stamp, origin));
            }
        }
        edits
    }
}

impl Gesture for Stroke {
    fn move_to(&mut self, pointer: Pointer, cx: &Context) {
        let cell = pointer.cell(cx);
        if cell != self.last {
            self.paint_to(cell, cx);
        }
    }

    fn finish(&mut self, cx: &Context) {
        if !self.has_painted {
            self.paint_to(self.last, cx);
        }
        cx.emit(BrushAction::EndStrokeAt(Some(self.last)));
        cx.emit(BrushAction::Reseed);
    }
}

/// Rounds each coordinate down to a multiple of `step`.
fn rounded_down(cell: Cell, step: Size) -> Cell {
    cell - Cell::new(cell.x.rem_euclid(step.width), cell.y.rem_euclid(step.height))
}
