//! The Select, Wand and Same tools, which select cells and drag what is selected.

use std::collections::BTreeSet;

use super::gesture::{Gesture, LIVE_AREA};
use super::pointer::Pointer;
use crate::editor::model::{Context, SelectionAction, Tool};
use crate::grid::{Cell, Outline, Rect};
use crate::paint::{Selection, Surface, shapes};
use crate::project::{Edit, Level, TiledLevel};

pub fn begin(press: Pointer, cx: &Context) -> Box<dyn Gesture> {
    cx.emit(SelectionAction::SetEntities(BTreeSet::new()));
    let cell = press.cell(cx);
    let select =
        Select { press, from: cell, to: cell, selected_before: cx.workspace.selection.cells.clone() };
    let is_plain_press = !press.shift && !press.command && !press.is_secondary();
    match &cx.workspace.selection.cells {
        Some(selection) if is_plain_press && selection.contains(cell) => Box::new(MoveSelection {
            before: cx.tiles.clone(),
            surface: cx.surface(),
            selection: selection.clone(),
            click: select,
            by: None,
        }),
        _ => {
            select.click(cx);
            Box::new(select)
        }
    }
}

struct Select {
    press: Pointer,
    from: Cell,
    to: Cell,
    selected_before: Option<Selection>,
}

impl Select {
    fn click(&self, cx: &Context) {
        self.select(self.cells_at_press(cx), cx);
    }

    fn cells_at_press(&self, cx: &Context) -> Option<Selection> {
        let surface = cx.surface();
        let area = surface.area(cx.tiles);
        if self.press.is_secondary() || !area.contains(self.from) {
            return None;
        }
        let is_alike = surface.same_as(cx.tiles, self.from);
        match cx.workspace.brush.tool {
            Tool::Wand => {
                Selection::of(shapes::flood(cx.level().lattice, self.from, area, is_alike), area.size())
            }
            Tool::Same => Selection::of(area.cells().filter(|&cell| is_alike(cell)).collect(), area.size()),
            _ if self.press.shift || self.press.command => Some(Rect::of(self.from).into()),
            _ => pin_or_room_at(cx.level(), self.from).map(Selection::from),
        }
    }

    /// Selects `cells`. With Shift they are added to the selection, with Ctrl taken from it, and with both they cut it down.
    fn select(&self, cells: Option<Selection>, cx: &Context) {
        let size = cx.surface().area(cx.tiles).size();
        let Pointer { shift, command, .. } = self.press;
        let selection = match (&self.selected_before, cells) {
            (Some(before), Some(cells)) if shift && command => {
                Selection::of(before.cells().filter(|&cell| cells.contains(cell)).collect(), size)
            }
            (Some(before), Some(cells)) if shift => before.with(&cells, size),
            (Some(before), Some(cells)) if command => before.without(&cells, size),
            (before, None) if shift || command => before.clone(),
            _ if command => None,
            (_, cells) => cells,
        };
        cx.emit(SelectionAction::SetCells(selection));
    }
}

fn pin_or_room_at(level: &Level, cell: Cell) -> Option<Rect> {
    level.pins.iter().copied().find(|pin| pin.contains(cell)).or(level.plan.room_at(cell))
}

impl Gesture for Select {
    fn move_to(&mut self, pointer: Pointer, cx: &Context) {
        let to = pointer.cell(cx);
        let drags_a_box = cx.workspace.brush.tool == Tool::Select && !self.press.is_secondary();
        if to == self.to || !drags_a_box {
            return;
        }
        self.to = to;
        let area = Rect::spanning(self.from, to).intersection(cx.surface().area(cx.tiles));
        self.select((!area.is_empty()).then(|| area.into()), cx);
    }

    fn abandon(&mut self, cx: &Context) {
        cx.emit(SelectionAction::SetCells(self.selected_before.clone()));
    }
}

/// Dragging the selection, with what is in it or, with Alt, with a copy of that.
struct MoveSelection {
    /// The level before the move.
    before: TiledLevel,
    surface: Surface,
    selection: Selection,
    /// What the press does if the pointer never leaves its cell.
    click: Select,
    /// The steps by which the selection has been dragged, once the pointer has left its cell.
    by: Option<Cell>,
}

impl MoveSelection {
    fn is_live(&self) -> bool {
        self.selection.bounds.size().area() <= LIVE_AREA
    }

    fn move_by(&self, by: Cell, cx: &Context) {
        if by == Cell::ZERO {
            cx.edit_instead(Edit::Several(Vec::new()));
        } else if self.click.press.alt {
            cx.edit_instead(self.surface.repeat(&self.before, &self.selection, by));
        } else {
            cx.edit_instead(self.surface.shift(&self.before, &self.selection, by));
        }
        let size = self.surface.area(&self.before).size();
        cx.emit(SelectionAction::SetCells(self.selection.moved(cx.level().lattice, by, size)));
    }
}

impl Gesture for MoveSelection {
    fn move_to(&mut self, pointer: Pointer, cx: &Context) {
        let by = cx.level().lattice.steps_between(self.click.from, pointer.cell(cx));
        if by == self.by.unwrap_or(Cell::ZERO) {
            return;
        }
        self.by = Some(by);
        if self.is_live() {
            self.move_by(by, cx);
        }
    }

    fn finish(&mut self, cx: &Context) {
        match self.by {
            None => self.click.click(cx),
            Some(by) if !self.is_live() => self.move_by(by, cx),
            Some(_) => {}
        }
    }

    fn abandon(&mut self, cx: &Context) {
        self.click.abandon(cx);
    }

    fn sketch(&self) -> Option<Outline> {
        if self.is_live() {
            return None;
        }
        let bounds = self.selection.bounds;
        let projection = self.before.level().projection();
        Some(projection.shape_round(Rect::at(projection.lattice.step(bounds.min, self.by?), bounds.size())))
    }
}
