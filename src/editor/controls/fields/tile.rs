//! The control for a field that holds a tile, or a block of tiles.

use eframe::egui::{self, Color32, Popup, Ui, Vec2, vec2};
use lucide_icons::Icon;

use crate::editor::controls::sheet;
use crate::editor::controls::swatch::swatch;
use crate::editor::model::{Art, Context};
use crate::editor::ui::{theme, widgets};
use crate::field::TileBlock;
use crate::grid::{Rect, Size};
use crate::tileset::Tile;

const SWATCH_SIDE: f32 = 26.0;
/// A larger block shows only its first tile.
const MAX_PAINTED_TILES: usize = 256;

pub fn show(ui: &mut Ui, cx: &Context, name: &str, block: &mut Option<TileBlock>) {
    let first = block.map(|block| Tile::new(block.tileset, block.cells.min));
    let button = swatch(ui, cx.art, first, SWATCH_SIDE, name, false);
    if let Some(tile) = sheet::picker(&button, cx.art, None, first) {
        *block = Some(TileBlock::single(tile.tileset, tile.at()));
        Popup::close_all(ui.ctx());
    }
    let Some(shown) = block else { return };
    if (2..=MAX_PAINTED_TILES).contains(&shown.cells.size().area()) {
        paint_block(ui, cx.art, *shown, button.rect.shrink(1.0));
    }
    if let Some(sheet) = cx.art.sheets.first_of(shown.tileset).filter(|sheet| !sheet.is_picture()) {
        size_fields(ui, name, &mut shown.cells, sheet.size_in_tiles());
    }
    if widgets::icon_button(ui, Icon::X, &format!("No tile for {name}")).clicked() {
        *block = None;
    }
}

fn paint_block(ui: &Ui, art: &Art, block: TileBlock, room: egui::Rect) {
    let Size { width, height } = block.cells.size();
    let side = room.width() / width.max(height) as f32;
    let corner = room.center() - vec2(width as f32, height as f32) * side / 2.0;
    ui.painter().rect_filled(room, 0, theme::CONTROL);
    for cell in block.cells.cells() {
        let within = cell - block.cells.min;
        let rect = egui::Rect::from_min_size(
            corner + vec2(within.x as f32, within.y as f32) * side,
            Vec2::splat(side),
        );
        art.stretch_tile(ui.painter(), Tile::new(block.tileset, cell), rect, Color32::WHITE);
    }
}

fn size_fields(ui: &mut Ui, name: &str, cells: &mut Rect, sheet: Size) {
    let mut size = cells.size();
    widgets::number(
        ui,
        &format!("Columns of {name}"),
        &mut size.width,
        1..=(sheet.width - cells.min.x).max(1),
    );
    widgets::number(
        ui,
        &format!("Rows of {name}"),
        &mut size.height,
        1..=(sheet.height - cells.min.y).max(1),
    );
    *cells = Rect::at(cells.min, size);
}
