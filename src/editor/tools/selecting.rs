//! Selecting cells by rectangle, by wand or by likeness, and dragging what is selected.

use super::painting::LIVE_AREA;
use super::{Gesture, Pointer, Tool};
use crate::editor::state::State;
use crate::editor::{Change, View};
use crate::grid::{Cell, Outline, Rect};
use crate::paint::{Selection, Surface, shapes};
use crate::project::{Document, Edit};

pub fn begin(pointer: Pointer, view: &mut View) -> Box<dyn Gesture> {
    let (from, before) = (pointer.cell(view.document, view.state), view.state.selection.clone());
    let mut select = Select { press: pointer, from, to: from, before };
    view.state.chosen.clear();
    let is_plain = !pointer.shift && !pointer.command && !pointer.secondary;
    if let Some(selection) = select.before.clone().filter(|it| is_plain && it.contains(from)) {
        let (base, surface) = (view.document.snapshot(), view.state.surface(view.document));
        return Box::new(Shift { base, surface, selection, select, by: None });
    }
    select.click(view);
    Box::new(select)
}

struct Select {
    press: Pointer,
    from: Cell,
    to: Cell,
    before: Option<Selection>,
}

impl Select {
    fn click(&mut self, view: &mut View) {
        let (level, surface) = (view.document.level(), view.state.surface(view.document));
        let (area, alike) = (surface.area(view.document), surface.likeness(view.document, self.from));
        let found = match view.state.tool {
            _ if self.press.secondary || !area.contains(self.from) => None,
            Tool::Wand => Selection::of(shapes::flood(self.from, area, alike), area.size()),
            Tool::Same => Selection::of(area.cells().filter(|&cell| alike(cell)).collect(), area.size()),
            _ if self.press.shift || self.press.command => Some(Rect::of(self.from).into()),
            // A click takes the pin or the room that it is in.
            _ => level
                .pins
                .iter()
                .copied()
                .find(|pin| pin.contains(self.from))
                .or(level.plan.room_at(self.from))
                .map(Into::into),
        };
        self.combine(found, view);
    }

    /// Shift adds to the selection, and Ctrl takes from it.
    fn combine(&self, found: Option<Selection>, view: &mut View) {
        let size = view.state.surface(view.document).area(view.document).size();
        view.state.selection = match (&self.before, found) {
            (Some(before), Some(found)) if self.press.shift => before.with(&found, size),
            (Some(before), Some(found)) if self.press.command => before.without(&found, size),
            (before, None) if self.press.shift || self.press.command => before.clone(),
            (_, found) => found.filter(|_| !self.press.command),
        };
    }
}

impl Gesture for Select {
    fn move_to(&mut self, pointer: Pointer, view: &mut View) {
        let to = pointer.cell(view.document, view.state);
        if std::mem::replace(&mut self.to, to) != to
            && view.state.tool == Tool::Select
            && !self.press.secondary
        {
            let area = Rect::spanning(self.from, to)
                .intersection(view.state.surface(view.document).area(view.document));
            self.combine((!area.is_empty()).then(|| area.into()), view);
        }
    }

    fn abandon(&mut self, state: &mut State) {
        state.selection = self.before.take();
    }
}

/// Dragging the selection, with what is in it.
struct Shift {
    base: Document,
    surface: Surface,
    selection: Selection,
    /// What the press is if it turns out to be a click.
    select: Select,
    by: Option<Cell>,
}

impl Shift {
    fn is_live(&self) -> bool {
        self.selection.bounds.size().area() <= LIVE_AREA
    }

    fn show(&self, by: Cell, view: &mut View) {
        let moved = (by != Cell::ZERO).then(|| self.surface.shift(&self.base, &self.selection, by));
        view.change(Change::EditInstead(moved.unwrap_or(Edit::Several(Vec::new()))));
        view.state.selection = self.selection.moved(by, self.surface.area(&self.base).size());
    }
}

impl Gesture for Shift {
    fn move_to(&mut self, pointer: Pointer, view: &mut View) {
        let by = pointer.cell(view.document, view.state) - self.select.from;
        if by != self.by.unwrap_or_default() {
            self.by = Some(by);
            if self.is_live() {
                self.show(by, view);
            }
        }
    }

    fn release(&mut self, view: &mut View) -> bool {
        match self.by {
            None => self.select.click(view),
            Some(by) if !self.is_live() => self.show(by, view),
            Some(_) => {}
        }
        false
    }

    fn abandon(&mut self, state: &mut State) {
        self.select.abandon(state);
    }

    fn sketch(&self) -> Option<Outline> {
        self.by.filter(|_| !self.is_live()).map(|by| self.selection.bounds.moved(by).into())
    }
}
