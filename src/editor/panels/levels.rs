//! The project's levels, the settings of the one that is shown, and resizing it.

use eframe::egui::{self, RichText, Ui};

use super::fields;
use crate::editor::commands::{Command, LevelCommand};
use crate::editor::tools::Holder;
use crate::editor::widgets::{self, Reorder};
use crate::editor::{Change, View, theme};
use crate::field;
use crate::grid::{Cell, MAX_SIDE, Rect, Size};
use crate::project::{Edit, Owner};

pub fn show(ui: &mut Ui, view: &mut View) {
    let (project, level) = (view.document.project(), view.document.level());
    ui.scope(|ui| list(ui, view));
    ui.add_space(4.0);
    widgets::row(ui, "Name", "", |ui| {
        if let Some(name) = widgets::text_field(ui, "Level name", &level.name, ui.available_width() - 8.0) {
            view.edit(Edit::RenameLevel(name));
        }
    });
    widgets::row(ui, "Size", "In cells", |ui| {
        if ui.button(format!("{}…", level.size)).accessible_name("Resize level…").clicked() {
            view.command(Command::Level(LevelCommand::Resize));
        }
    });
    let (mut open, help) = (
        level.open_ground,
        "For a level made of tiles alone: only solid tiles and terrain that is not walkable block",
    );
    if ui.checkbox(&mut open, "Empty cells can be walked on").on_hover_text(help).changed() {
        view.edit(Edit::SetOpenGround(open));
    }
    let mut side_view = level.side_view;
    if ui
        .checkbox(&mut side_view, "Side view, with gravity")
        .on_hover_text("Neither the bot nor the reachability checks follow jumps")
        .changed()
    {
        view.edit(Edit::SetSideView(side_view));
    }
    fields::values(ui, view, &Holder::Level, &[field::with_defaults(&level.fields, &project.level_fields)]);
    widgets::folding(ui, "Fields of every level", |ui| {
        if let Some(change) = fields::definitions(ui, view, &project.level_fields) {
            view.edit_afresh(ui, Edit::DefineField(Owner::Levels, change));
        }
    });
}

fn list(ui: &mut Ui, view: &mut View) {
    let (levels, mut reorder) = (&view.document.project().levels, Reorder::new("levels"));
    ui.spacing_mut().item_spacing.y = 0.0;
    let area = egui::ScrollArea::vertical().id_salt("list").max_height(5.5 * widgets::ROW_HEIGHT);
    area.min_scrolled_height(0.0).show_rows(ui, widgets::ROW_HEIGHT, levels.len(), |ui, rows| {
        for index in rows {
            let (name, id) = (&levels[index].name, levels[index].id);
            let row = widgets::list_row(ui, &format!("Level {name}"), id == view.document.level().id, |ui| {
                reorder.handle(ui, index, &format!("level {name}"));
                widgets::from_right(ui, |ui| {
                    ui.label(RichText::new(levels[index].size.to_string()).small().color(theme::DIM));
                    widgets::clipped(ui, name);
                });
            });
            reorder.target(ui, index, row.rect);
            if row.clicked() {
                view.change(Change::ShowLevel(id));
            }
        }
    });
    if let Some((from, position)) = reorder.moved {
        view.edit(Edit::MoveLevel { id: levels[from].id, position });
    }
}

/// The new bounds, in the cells that the level has now.
pub struct ResizeDialog(Rect);

impl ResizeDialog {
    pub fn new(size: Size) -> Self {
        Self(size.rect())
    }

    /// Returns whether it stays open.
    pub fn show(&mut self, context: &egui::Context, view: &mut View) -> bool {
        let (old, Self(bounds)) = (view.document.level().size.rect(), self);
        let modal = widgets::modal(context, "Resize level", |ui| {
            ui.set_width(320.0);
            widgets::row(ui, "Size", "In cells", |ui| {
                let mut size = bounds.size();
                widgets::number(ui, "New width", &mut size.width, 1..=MAX_SIDE);
                ui.label("×");
                widgets::number(ui, "New height", &mut size.height, 1..=MAX_SIDE);
                *bounds = Rect::at(bounds.min, size);
            });
            widgets::hint(
                ui,
                "Or add cells at any edge. A negative number crops; Undo brings back what is cut off.",
            );
            let (mut before, mut after) = (-bounds.min, bounds.max - old.max);
            let edges = [
                ("Left", &mut before.x),
                ("Right", &mut after.x),
                ("Top", &mut before.y),
                ("Bottom", &mut after.y),
            ];
            for (name, cells) in edges {
                widgets::row(ui, name, "", |ui| widgets::number(ui, name, cells, -MAX_SIDE..=MAX_SIDE));
            }
            *bounds = Rect { min: Cell::ZERO - before, max: old.max + after };
            ui.add_space(8.0);
            ui.horizontal(|ui| {
                let accepted =
                    ui.add_enabled(!bounds.is_empty(), widgets::filled("Resize", theme::ACCENT)).clicked();
                if accepted {
                    view.edit(Edit::Resize(*bounds));
                    view.command(Command::Fit);
                }
                ui.button("Cancel").clicked() || accepted
            })
            .inner
        });
        !modal.inner && !modal.should_close()
    }
}
