//! Swatches: single tiles in small squares.

use eframe::egui::{Align2, Color32, FontId, Rect, Response, Ui, Vec2};

use crate::editor::model::Art;
use crate::editor::ui::{theme, widgets};
use crate::tileset::{Images, Tile, Tileset};

const PICTURE_SIDE: f32 = 46.0;

/// Paints a tile on a plain square, or a question mark if there is no tile.
pub fn paint_swatch(ui: &Ui, art: &Art, tile: Option<Tile>, rect: Rect) {
    let painter = ui.painter();
    painter.rect_filled(rect, 2, theme::CONTROL);
    if let Some(tile) = tile {
        art.paint_tile(painter, tile, rect, Color32::WHITE);
    } else {
        painter.text(rect.center(), Align2::CENTER_CENTER, "?", FontId::default(), theme::DIM);
    }
}

/// A swatch that can be clicked.
pub fn swatch(
    ui: &mut Ui,
    art: &Art,
    tile: Option<Tile>,
    side: f32,
    name: &str,
    is_selected: bool,
) -> Response {
    let response = widgets::clickable(ui, Vec2::splat(side), name);
    if ui.is_rect_visible(response.rect) {
        paint_swatch(ui, art, tile, response.rect);
    }
    if is_selected {
        widgets::outline(ui, response.rect, theme::ACCENT);
    } else if response.hovered() {
        widgets::outline(ui, response.rect, theme::TEXT);
    }
    response.on_hover_text(name)
}

/// A swatch for each picture, if the tileset is a collection. Returns the picture that was clicked.
pub fn collection_pictures(ui: &mut Ui, art: &Art, tileset: &Tileset, selected: &[Tile]) -> Option<Tile> {
    scaled_pictures(ui, art, tileset, 1.0, selected)
}

/// Like [`collection_pictures`], with swatches of `scale` times their usual size.
pub fn scaled_pictures(
    ui: &mut Ui,
    art: &Art,
    tileset: &Tileset,
    scale: f32,
    selected: &[Tile],
) -> Option<Tile> {
    let side = (PICTURE_SIDE * scale).round();
    let Images::Collection(pictures) = &tileset.images else { return None };
    let mut clicked = None;
    ui.horizontal_wrapped(|ui| {
        for &number in pictures.keys() {
            let tile = Tile::of_picture(tileset.id, number);
            let name = format!("Picture {number}");
            if swatch(ui, art, Some(tile), side, &name, selected.contains(&tile)).clicked() {
                clicked = Some(tile);
            }
        }
    });
    clicked
}
