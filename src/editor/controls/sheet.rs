//! A tileset's sheet as a control, to pick a tile or a block of them from.

use eframe::egui::{self, Pos2, Rect, Response, Sense, Ui, Vec2, WidgetInfo, vec2};

use super::art::{Art, floor_to_cell, rect_to_egui, size_to_vec};
use super::{theme, widgets};
use crate::grid::Cell;
use crate::id::Id;
use crate::tileset::Tile;

pub struct SheetResponse {
    pub response: Response,
    pub hovered: Option<Tile>,
    /// The corners of what is being dragged over.
    pub dragged: Option<[Tile; 2]>,
    scale: f32,
}

impl SheetResponse {
    pub fn clicked(&self) -> Option<Tile> {
        self.hovered.filter(|_| self.response.clicked())
    }

    /// Where some of the image's pixels are on the screen.
    pub fn place(&self, pixels: crate::grid::Rect) -> Rect {
        (rect_to_egui(pixels) * self.scale).translate(self.response.rect.min.to_vec2())
    }
}

/// A whole sheet, as wide as there is room for, but never too small to aim at.
pub fn show(ui: &mut Ui, art: &Art, tileset: Id, room: Vec2, selected: &[Tile]) -> Option<SheetResponse> {
    let sheet = art.sheets.get(tileset)?;
    let (size, tile_size) = (size_to_vec(sheet.image_size()), size_to_vec(sheet.tileset.tile_size));
    let fitting = (room / size).min_elem().clamp(16.0 / tile_size.max_elem(), 48.0 / tile_size.max_elem());
    let scale = match fitting {
        _ if sheet.tileset.is_picture => (room / size).min_elem(),
        2.0.. => fitting.floor(),
        1.0.. => (2.0 * fitting).floor() / 2.0,
        _ => fitting,
    };
    let (_, rect) = ui.allocate_space(size * scale);
    let response = ui.interact(rect, ui.make_persistent_id(tileset), Sense::click_and_drag());
    response
        .widget_info(|| WidgetInfo::labeled(egui::accesskit::Role::Button, ui.is_enabled(), "Tile sheet"));
    ui.painter().rect_filled(response.rect, 0, theme::CONTROL);
    art.paint_sheet(ui.painter(), tileset, response.rect);
    let (pitch, margin) =
        (tile_size + Vec2::splat(sheet.tileset.spacing as f32), Vec2::splat(sheet.tileset.margin as f32));
    let under = |pointer: Pos2| floor_to_cell(((pointer - response.rect.min) / scale - margin) / pitch);
    let last = sheet.tiles().rect().max - Cell::new(1, 1);
    let nearest =
        |cell: Cell| Tile::new(tileset, Cell::new(cell.x.min(last.x).max(0), cell.y.min(last.y).max(0)));
    let cell = response.interact_pointer_pos().or(response.hover_pos()).map(under);
    let origin = ui.input(|input| input.pointer.press_origin()).filter(|_| response.dragged()).map(under);
    let dragged = origin.zip(cell).map(|corners| <[_; 2]>::from(corners).map(nearest));
    let hovered =
        cell.filter(|&cell| sheet.tiles().rect().contains(cell)).map(|cell| Tile::new(tileset, cell));
    let shown = SheetResponse { response, hovered, dragged, scale };
    for (&at, info) in sheet.tileset.tiles.iter() {
        let badges =
            [(info.solid || !info.shapes.is_empty(), theme::BAD), (!info.animation.is_empty(), theme::INFO)];
        for ((_, colour), index) in badges.into_iter().filter(|badge| badge.0).zip(0_u8..) {
            let centre = shown.place(sheet.tileset.pixels_of(at)).right_top()
                + vec2(-4.0 - 7.0 * f32::from(index), 4.0);
            ui.painter().circle(centre, 2.5, colour, (1.0, theme::WELL));
        }
    }
    for (tiles, colour) in [(hovered.as_slice(), theme::TEXT), (selected, theme::ACCENT)] {
        let own =
            tiles.iter().filter(|tile| tile.tileset == tileset).filter_map(|&tile| sheet.pixels_of(tile));
        own.for_each(|pixels| widgets::outline(ui, shown.place(pixels), colour));
    }
    Some(shown)
}

/// A popup that `button` opens, with every sheet or `only` one. It stays open after a click.
pub fn picker(button: &Response, art: &Art, only: Option<Id>, selected: Option<Tile>) -> Option<Tile> {
    let sheets = |ui: &mut Ui| {
        let offered = art
            .sheets
            .iter()
            .filter(|it| !it.tileset.is_picture && only.is_none_or(|id| id == it.tileset.id));
        let clicks = offered.filter_map(|sheet| {
            widgets::hint(ui, &sheet.tileset.name);
            show(ui, art, sheet.tileset.id, vec2(384.0, f32::INFINITY), selected.as_slice())?.clicked()
        });
        clicks.last()
    };
    let popup = egui::Popup::from_toggle_button_response(button)
        .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
    let area = egui::ScrollArea::both().max_width(400.0).max_height(420.0).min_scrolled_height(420.0);
    popup.width(400.0).show(|ui| area.show(ui, sheets).inner)?.inner
}
