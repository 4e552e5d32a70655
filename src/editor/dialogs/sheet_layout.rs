//! The fields that say how a sheet is cut into tiles: tile size, margin and spacing.

use eframe::egui::Ui;

use crate::editor::ui::widgets;
use crate::grid::PixelSize;
use crate::tileset::{MAX_TILE_SIDE, SheetLayout};

pub fn show(ui: &mut Ui, layout: &mut SheetLayout) {
    widgets::row(ui, "Tile size", "In pixels", |ui| tile_size(ui, &mut layout.tile_size));
    widgets::row(ui, "Margin", "Pixels before the first tile", |ui| {
        widgets::number(ui, "Margin", &mut layout.margin, 0..=MAX_TILE_SIDE)
    });
    widgets::row(ui, "Spacing", "Pixels between tiles", |ui| {
        widgets::number(ui, "Tile spacing", &mut layout.spacing, 0..=MAX_TILE_SIDE)
    });
}

/// A square tile stays square when its width is changed.
pub fn tile_size(ui: &mut Ui, size: &mut PixelSize) {
    let was_square = size.width == size.height;
    let width_field = widgets::number(ui, "Tile width", &mut size.width, 1..=MAX_TILE_SIDE);
    if width_field.changed() && was_square {
        size.height = size.width;
    }
    ui.label("×");
    widgets::number(ui, "Tile height", &mut size.height, 1..=MAX_TILE_SIDE);
}
