//! The Tiles section: picking a tile or a block of tiles to paint with.

use std::sync::Arc;

use eframe::egui::Ui;
use lucide_icons::Icon;

use super::properties_button::properties_button;
use crate::editor::model::{BrushAction, Context, DialogRequest, Ink};
use crate::editor::panels::palette;
use crate::editor::ui::widgets;
use crate::project::Stamp;

/// How many of the brush's tiles are outlined on the sheet. A stamp that was cut from a map may have millions.
const MAX_OUTLINED: usize = 1024;

pub fn show(ui: &mut Ui, cx: &Context) {
    let on_brush = match cx.workspace.brush.ink.tiles() {
        Some(stamp) => stamp.all_tiles().take(MAX_OUTLINED).collect(),
        None => Vec::new(),
    };
    widgets::section(ui, "Tiles", |ui| {
        if let Some(tileset) = cx.workspace.brush.tileset
            && widgets::icon_button(ui, Icon::Puzzle, "Mark Wang sets on the sheet").clicked()
        {
            cx.emit(DialogRequest::WangSets(tileset, 0));
        }
        if !on_brush.is_empty() {
            properties_button(ui, cx, "Tile properties");
        }
    });
    let Some(sheet) = palette::show(ui, cx, f32::INFINITY, &on_brush) else { return };
    let clicked_block = sheet.clicked().map(|tile| [tile, tile]);
    if let Some([first, last]) = sheet.dragged.or(clicked_block) {
        cx.emit(BrushAction::PickInk(Ink::Stamp(Arc::new(Stamp::of_block(first, last)))));
    }
}
