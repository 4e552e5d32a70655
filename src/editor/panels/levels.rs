//! The Levels panel: the project's levels, and the settings of the one that is shown.

use eframe::egui::{ScrollArea, Ui};

use super::layout::detail;
use crate::editor::controls::fields;
use crate::editor::model::{Command, Context, FieldHolder, LevelCommand, ViewAction};
use crate::editor::ui::widgets::{self, Reorder};
use crate::project::{Edit, Level, LevelEdit, Owner};

/// Half a row shows, as a sign that the list scrolls.
const VISIBLE_ROWS: f32 = 5.5;

pub fn show(ui: &mut Ui, cx: &Context) {
    ui.scope(|ui| list(ui, cx));
    ui.add_space(4.0);
    settings(ui, cx, cx.level());
    let definitions = &cx.project().level_fields;
    let values = fields::shared_fields([definitions.fill_in(&cx.level().fields)]);
    fields::values(ui, cx, &FieldHolder::Level, &values);
    widgets::folding(ui, "Fields of every level", |ui| {
        fields::definitions(ui, cx, Owner::Levels, definitions)
    });
}

fn list(ui: &mut Ui, cx: &Context) {
    let levels = &cx.project().levels;
    let mut reorder = Reorder::new("levels");
    ui.spacing_mut().item_spacing.y = 0.0;
    let scroll_area = ScrollArea::vertical()
        .id_salt("list")
        .max_height(VISIBLE_ROWS * widgets::ROW_HEIGHT)
        .min_scrolled_height(0.0);
    scroll_area.show_rows(ui, widgets::ROW_HEIGHT, levels.len(), |ui, rows| {
        for index in rows {
            level_row(ui, cx, index, &mut reorder);
        }
    });
    if let Some((from, position)) = reorder.moved
        && let Some(level) = levels.get(from)
    {
        cx.emit(Edit::MoveLevel { id: level.id, position });
    }
}

fn level_row(ui: &mut Ui, cx: &Context, index: usize, reorder: &mut Reorder) {
    let level = &cx.project().levels[index];
    let is_shown = level.id == cx.level().id;
    let row = widgets::list_row(ui, &format!("Level {}", level.name), is_shown, |ui| {
        reorder.handle(ui, index, &format!("level {}", level.name));
        widgets::from_right(ui, |ui| {
            ui.label(detail(level.size.to_string()));
            widgets::clipped(ui, &level.name);
        });
    });
    reorder.target(ui, index, row.rect);
    if row.clicked() {
        cx.emit(ViewAction::ShowLevel(level.id));
    }
}

fn settings(ui: &mut Ui, cx: &Context, level: &Level) {
    widgets::row(ui, "Name", "", |ui| {
        if let Some(name) = widgets::text_field(ui, "Level name", &level.name, ui.available_width() - 8.0) {
            cx.edit_level(LevelEdit::Rename(name));
        }
    });
    widgets::row(ui, "Size", "In cells", |ui| {
        if ui.button(format!("{}…", level.size)).accessible_name("Resize level…").clicked() {
            cx.emit(Command::Level(LevelCommand::Resize));
        }
    });

    let mut has_open_ground = level.open_ground;
    let help = "For a level made of tiles alone: only solid tiles and terrain that is not walkable block";
    if ui.checkbox(&mut has_open_ground, "Empty cells can be walked on").on_hover_text(help).changed() {
        cx.edit_level(LevelEdit::SetOpenGround(has_open_ground));
    }

    let mut is_side_view = level.side_view;
    let help = "Neither the bot nor the reachability checks follow jumps";
    if ui.checkbox(&mut is_side_view, "Side view, with gravity").on_hover_text(help).changed() {
        cx.edit_level(LevelEdit::SetSideView(is_side_view));
    }
}
