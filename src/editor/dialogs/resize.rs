//! The dialog that resizes the level: about an anchor, at any edge, or by dragging it in a preview.

use eframe::egui::{self, Ui, Vec2};
use lucide_icons::Icon;

use super::frame::{self, Next};
use super::resize_preview::ResizePreview;
use crate::editor::model::{Command, Context};
use crate::editor::services::Workers;
use crate::editor::ui::widgets;
use crate::grid::{Cell, MAX_SIDE, Rect, Size};
use crate::project::{Entity, Level, LevelEdit};

const FIELDS_WIDTH: f32 = 210.0;
const WIDTH: f32 = 580.0;
const ANCHORS: [[(Icon, &str); 3]; 3] = [
    [(Icon::ArrowUpLeft, "top left"), (Icon::ArrowUp, "top"), (Icon::ArrowUpRight, "top right")],
    [(Icon::ArrowLeft, "left"), (Icon::Dot, "centre"), (Icon::ArrowRight, "right")],
    [
        (Icon::ArrowDownLeft, "bottom left"),
        (Icon::ArrowDown, "bottom"),
        (Icon::ArrowDownRight, "bottom right"),
    ],
];

pub struct ResizeDialog {
    /// The new bounds, in the cells that the level has before it is resized.
    bounds: Rect,
    /// The point of the level that stays put as its size changes, in halves of its width and height.
    anchor: Cell,
    preview: ResizePreview,
}

impl ResizeDialog {
    pub fn new(workers: &Workers, cx: &Context) -> Self {
        Self { bounds: cx.level().size.rect(), anchor: Cell::ZERO, preview: ResizePreview::new(workers, cx) }
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.preview.is_busy()
    }

    pub fn show(&mut self, context: &egui::Context, cx: &Context) -> Next {
        let level = cx.level();
        frame::modal(context, "Resize level", |ui| {
            ui.set_width(WIDTH);
            ui.horizontal_top(|ui| {
                ui.vertical(|ui| self.fields(ui, level.size));
                self.preview.show(ui, level, &mut self.bounds);
            });
            widgets::hint(ui, outcome(level, self.bounds));
            frame::button_row(ui, |ui| self.buttons(ui, cx))
        })
    }

    fn fields(&mut self, ui: &mut Ui, old_size: Size) {
        ui.set_width(FIELDS_WIDTH);
        widgets::row(ui, "Size", "In cells", |ui| self.size_fields(ui, old_size));
        ui.horizontal_top(|ui| {
            widgets::row(ui, "Anchor", "The part of the level that stays put", |_| {});
            ui.vertical(|ui| self.anchor_buttons(ui, old_size));
        });
        widgets::hint(ui, "Cells to add at each edge. A negative number crops.");
        self.edge_fields(ui, old_size.rect());
    }

    /// Where the new bounds start if the level is exactly at its anchor.
    fn anchored_corner(&self, old: Size, new: Size) -> Cell {
        Cell::new((old.width - new.width) * self.anchor.x / 2, (old.height - new.height) * self.anchor.y / 2)
    }

    /// The level stays as far from its anchor as it was dragged.
    fn size_fields(&mut self, ui: &mut Ui, old_size: Size) {
        let mut size = self.bounds.size();
        let from_anchor = self.bounds.min - self.anchored_corner(old_size, size);
        let mut has_changed = widgets::number(ui, "New width", &mut size.width, 1..=MAX_SIDE).changed();
        ui.label("×");
        has_changed |= widgets::number(ui, "New height", &mut size.height, 1..=MAX_SIDE).changed();
        if has_changed {
            self.bounds = Rect::at(self.anchored_corner(old_size, size) + from_anchor, size);
        }
    }

    fn anchor_buttons(&mut self, ui: &mut Ui, old_size: Size) {
        let size = self.bounds.size();
        ui.spacing_mut().item_spacing = Vec2::splat(2.0);
        for (row, y) in ANCHORS.into_iter().zip(0..) {
            ui.horizontal(|ui| {
                for ((icon, name), x) in row.into_iter().zip(0..) {
                    let anchor = Cell::new(x, y);
                    if widgets::icon_toggle(ui, icon, &format!("Anchor {name}"), self.anchor == anchor)
                        .clicked()
                    {
                        self.anchor = anchor;
                        self.bounds = Rect::at(self.anchored_corner(old_size, size), size);
                    }
                }
            });
        }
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

/// What the new bounds do to the level, in one line.
fn outcome(level: &Level, bounds: Rect) -> String {
    let old_bounds = level.size.rect();
    if bounds.is_empty() {
        return "That leaves no cells.".into();
    }
    let sizes = format!("From {} to {} cells.", level.size, bounds.size());
    if old_bounds.intersection(bounds) == old_bounds {
        return format!("{sizes} Drag the picture to move the level within them.");
    }
    let cells = level.entities().map(Entity::cell);
    let lost = match cells.filter(|&cell| old_bounds.contains(cell) && !bounds.contains(cell)).count() {
        0 => String::new(),
        1 => ", with 1 entity".into(),
        count => format!(", with {count} entities"),
    };
    format!("{sizes} The red part is cut off{lost}; Undo brings it back.")
}
