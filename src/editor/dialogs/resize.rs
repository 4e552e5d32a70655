//! The dialog that resizes the level, as a whole or at any edge.

use eframe::egui::{self, Ui};

use super::frame::{self, Next};
use crate::editor::model::{Command, Context};
use crate::editor::ui::widgets;
use crate::grid::{MAX_SIDE, Rect, Size};
use crate::project::LevelEdit;

pub struct ResizeDialog {
    /// The new bounds, in the cells that the level has before it is resized.
    bounds: Rect,
}

impl ResizeDialog {
    pub fn new(size: Size) -> Self {
        Self { bounds: size.rect() }
    }

    pub fn show(&mut self, context: &egui::Context, cx: &Context) -> Next {
        frame::modal(context, "Resize level", |ui| {
            ui.set_width(320.0);
            widgets::row(ui, "Size", "In cells", |ui| self.size_fields(ui));
            widgets::hint(
                ui,
                "Or add cells at any edge. A negative number crops; Undo brings back what is cut off.",
            );
            self.edge_fields(ui, cx.level().size.rect());
            frame::button_row(ui, |ui| self.buttons(ui, cx))
        })
    }

    fn size_fields(&mut self, ui: &mut Ui) {
        let mut size = self.bounds.size();
        widgets::number(ui, "New width", &mut size.width, 1..=MAX_SIDE);
        ui.label("×");
        widgets::number(ui, "New height", &mut size.height, 1..=MAX_SIDE);
        self.bounds = Rect::at(self.bounds.min, size);
    }

    fn edge_fields(&mut self, ui: &mut Ui, old_bounds: Rect) {
        let mut added_before = old_bounds.min - self.bounds.min;
        let mut added_after = self.bounds.max - old_bounds.max;
        edge_field(ui, "Left", &mut added_before.x);
        edge_field(ui, "Right", &mut added_after.x);
        edge_field(ui, "Top", &mut added_before.y);
        edge_field(ui, "Bottom", &mut added_after.y);
        self.bounds = Rect { min: old_bounds.min - added_before, max: old_bounds.max + added_after };
    }

    fn buttons(&self, ui: &mut Ui, cx: &Context) -> Next {
        let is_accepted = frame::accept_button(ui, "Resize", !self.bounds.is_empty()).clicked();
        if is_accepted {
            cx.edit_level(LevelEdit::Resize(self.bounds));
            cx.emit(Command::Fit);
        }
        let is_cancelled = ui.button("Cancel").clicked();
        Next::close_if(is_accepted || is_cancelled)
    }
}

fn edge_field(ui: &mut Ui, edge: &str, added_cells: &mut i32) {
    widgets::row(ui, edge, "", |ui| widgets::number(ui, edge, added_cells, -MAX_SIDE..=MAX_SIDE));
}
