//! The Levels panel: the project's levels, and the settings of the one that is shown.

use eframe::egui::Ui;

use super::level_list::LevelList;
use crate::editor::controls::{fields, grid_row, stagger_row};
use crate::editor::model::{Command, Context, FieldHolder, LevelCommand};
use crate::editor::ui::widgets;
use crate::project::{Edit, Level, LevelEdit, Owner};
use crate::tileset::MAX_TILE_SIDE;

pub fn show(ui: &mut Ui, cx: &Context, list: &mut LevelList) {
    ui.scope(|ui| list.show(ui, cx));
    ui.add_space(4.0);
    settings(ui, cx, cx.level());
    let definitions = &cx.project().level_fields;
    let values = fields::shared_fields([definitions.fill_in(&cx.level().fields)]);
    fields::values(ui, cx, &FieldHolder::Level, &values);
    widgets::folding(ui, "All levels together", |ui| world_settings(ui, cx));
    widgets::folding(ui, "Fields of every level", |ui| {
        fields::definitions(ui, cx, Owner::Levels, definitions)
    });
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

    grid_rows(ui, cx, level);
    let mut has_open_ground = level.open_ground;
    let help = "For a level made of tiles alone: only solid tiles and terrain that is not walkable block";
    if ui.checkbox(&mut has_open_ground, "Empty cells can be walked on").on_hover_text(help).changed() {
        cx.edit_level(LevelEdit::SetOpenGround(has_open_ground));
    }

    if !level.lattice.is_orthogonal() {
        return;
    }
    let mut is_side_view = level.side_view;
    let help = "The player runs, jumps and climbs, and Problems follows their jumps";
    if ui.checkbox(&mut is_side_view, "Side view, with gravity").on_hover_text(help).changed() {
        cx.edit_level(LevelEdit::SetSideView(is_side_view));
    }
}

fn world_settings(ui: &mut Ui, cx: &Context) {
    let mut is_seamless = cx.project().seamless.is_some();
    let help = "Rules see across the borders between levels that touch, and strokes cross them";
    if ui.checkbox(&mut is_seamless, "Seamless world").on_hover_text(help).changed() {
        cx.emit(Edit::SetSeamless(is_seamless));
    }
    // Another editor's project has the files that its format gives it.
    if cx.source.is_none() {
        let mut has_files = cx.project().has_file_per_level;
        let help = "Saving writes only the levels that have changed, and a level is read when it is needed";
        if ui.checkbox(&mut has_files, "A file for each level").on_hover_text(help).changed() {
            cx.emit(Edit::SetFilePerLevel(has_files));
        }
    }
}

fn grid_rows(ui: &mut Ui, cx: &Context, level: &Level) {
    let mut lattice = level.lattice;
    let mut cell_size = level.cell_size;
    // A project with foreign data came from LDtk, which has only orthogonal grids.
    ui.add_enabled_ui(!cx.project().foreign.is_some(), |ui| grid_row(ui, &mut lattice, cell_size));
    stagger_row(ui, &mut lattice, cell_size);
    if !level.lattice.is_orthogonal() {
        widgets::row(ui, "Cell size", "The box round a cell, in pixels", |ui| {
            widgets::number(ui, "Cell width", &mut cell_size.width, 2..=MAX_TILE_SIDE);
            ui.label("×");
            widgets::number(ui, "Cell height", &mut cell_size.height, 2..=MAX_TILE_SIDE);
        });
    }
    if lattice != level.lattice || cell_size != level.cell_size {
        cx.edit_level(LevelEdit::SetGrid { lattice, cell_size });
    }
}
