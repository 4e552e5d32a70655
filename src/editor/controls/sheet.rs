//! A tileset's sheet as a control, to pick a tile or a block of tiles from.

use eframe::egui::accesskit::Role;
use eframe::egui::{
    Color32, PointerButton, Popup, PopupCloseBehavior, Pos2, Rect, Response, ScrollArea, Sense, Ui, Vec2,
    WidgetInfo, vec2,
};

use crate::editor::model::Art;
use crate::editor::model::screen::{floor_to_cell, pixel_size_to_vec, pixels_to_rect};
use crate::editor::ui::widgets::Zoomable;
use crate::editor::ui::{theme, widgets};
use crate::grid::{Cell, PixelRect};
use crate::id::TilesetId;
use crate::tileset::{Sheet, Tile};

/// The least and the most that a tile's longer side measures on the screen, in points.
const SMALLEST_TILE: f32 = 16.0;
const LARGEST_TILE: f32 = 48.0;
/// No grid is drawn between tiles that are smaller than this on the screen.
const SMALLEST_RULED_TILE: f32 = 6.0;
/// A translucent grey, which shows on dark tiles and on light ones.
const GRID_COLOUR: Color32 = Color32::from_rgba_premultiplied(60, 60, 66, 140);
const PICKER_SIZE: Vec2 = vec2(400.0, 420.0);
/// The picker's width, less its scroll bar.
const PICKER_SHEET_WIDTH: f32 = 384.0;

pub struct SheetResponse {
    pub response: Response,
    pub hovered: Option<Tile>,
    /// Two opposite corners of the block that is being dragged over.
    pub dragged: Option<[Tile; 2]>,
    /// Screen points for each of the image's pixels.
    scale: f32,
}

impl SheetResponse {
    pub fn clicked(&self) -> Option<Tile> {
        if self.response.clicked() { self.hovered } else { None }
    }

    /// Where some of the image's pixels are on the screen.
    pub fn place(&self, pixels: PixelRect) -> Rect {
        (pixels_to_rect(pixels) * self.scale).translate(self.response.rect.min.to_vec2())
    }

    /// The column and row under a point of the screen. They may lie beyond the sheet.
    fn cell_under(&self, sheet: &Sheet, pointer: Pos2) -> Cell {
        let pixel = (pointer - self.response.rect.min) / self.scale;
        let Some(layout) = sheet.layout() else {
            return floor_to_cell(pixel / pixel_size_to_vec(sheet.image_size()));
        };
        let pitch = pixel_size_to_vec(layout.tile_size) + Vec2::splat(layout.spacing as f32);
        floor_to_cell((pixel - Vec2::splat(layout.margin as f32)) / pitch)
    }

    fn follow_pointer(&mut self, ui: &Ui, sheet: &Sheet) {
        let Some(pointer) = self.response.interact_pointer_pos().or(self.response.hover_pos()) else {
            return;
        };
        let cell = self.cell_under(sheet, pointer);
        if sheet.size_in_tiles().rect().contains(cell) {
            self.hovered = Some(sheet.tile_at(cell));
        }
        if self.response.dragged()
            && !self.response.dragged_by(PointerButton::Middle)
            && let Some(origin) = ui.input(|input| input.pointer.press_origin())
        {
            let first_cell = self.cell_under(sheet, origin);
            self.dragged = Some([nearest_tile(sheet, first_cell), nearest_tile(sheet, cell)]);
        }
    }

    /// Draws a line before each column and row but the first.
    fn paint_grid(&self, ui: &Ui, sheet: &Sheet) {
        let Some(layout) = sheet.layout() else { return };
        let pitch = (pixel_size_to_vec(layout.tile_size) + Vec2::splat(layout.spacing as f32)) * self.scale;
        if pitch.min_elem() < SMALLEST_RULED_TILE {
            return;
        }
        let rect = self.response.rect;
        let origin = rect.min + Vec2::splat(layout.margin as f32 - layout.spacing as f32 / 2.0) * self.scale;
        let stroke = ((layout.spacing as f32 * self.scale).max(1.0), GRID_COLOUR);
        let tiles = sheet.size_in_tiles();
        for column in 1..tiles.width {
            ui.painter().vline(origin.x + column as f32 * pitch.x, rect.y_range(), stroke);
        }
        for row in 1..tiles.height {
            ui.painter().hline(rect.x_range(), origin.y + row as f32 * pitch.y, stroke);
        }
    }

    /// Puts a red dot on each tile that collides, and a blue one on each that is animated.
    fn paint_badges(&self, ui: &Ui, sheet: &Sheet) {
        for (&at, info) in sheet.tileset.tiles.iter() {
            let Some(pixels) = sheet.pixels_of(Tile::new(sheet.id.tileset, at)) else { continue };
            let mut centre = self.place(pixels).right_top() + vec2(-4.0, 4.0);
            if info.solid || !info.shapes.is_empty() {
                paint_badge(ui, centre, theme::BAD);
                centre.x -= 7.0;
            }
            if !info.animation.is_empty() {
                paint_badge(ui, centre, theme::INFO);
            }
        }
    }

    fn outline_tiles(&self, ui: &Ui, sheet: &Sheet, tiles: &[Tile], colour: Color32) {
        for &tile in tiles {
            if tile.tileset == sheet.id.tileset
                && let Some(pixels) = sheet.pixels_of(tile)
            {
                widgets::outline(ui, self.place(pixels), colour);
            }
        }
    }
}

fn paint_badge(ui: &Ui, centre: Pos2, colour: Color32) {
    ui.painter().circle(centre, 2.5, colour, (1.0, theme::WELL));
}

/// The sheet may be too small to have any tile, so this cannot use `Rect::nearest`.
fn nearest_tile(sheet: &Sheet, cell: Cell) -> Tile {
    let tiles = sheet.size_in_tiles();
    let column = cell.x.min(tiles.width - 1).max(0);
    let row = cell.y.min(tiles.height - 1).max(0);
    sheet.tile_at(Cell::new(column, row))
}

/// The sheet of a tileset, unless its image has not been decoded yet.
pub fn show(
    ui: &mut Ui,
    art: &Art,
    tileset: TilesetId,
    room: Vec2,
    selected: &[Tile],
) -> Option<SheetResponse> {
    let sheet = art.sheets.first_of(tileset)?;
    Some(show_sheet(ui, art, sheet, room, selected))
}

/// A whole sheet, as large as there is room for, but with tiles never too small to aim at.
pub fn show_sheet(ui: &mut Ui, art: &Art, sheet: &Sheet, room: Vec2, selected: &[Tile]) -> SheetResponse {
    show_scaled(ui, art, sheet, Scaling { scale: scale_for(sheet, room), has_grid: false }, selected)
}

/// A view to show a sheet in. It remembers how each sheet of a panel or a dialog is zoomed and panned.
pub fn zoomable(ui: &Ui, sheet: &Sheet, room: Vec2) -> Zoomable {
    Zoomable::new(ui, ui.make_persistent_id(("zoom", sheet.id)), scale_for(sheet, room))
}

/// How a sheet is drawn.
#[derive(Clone, Copy)]
pub struct Scaling {
    /// Screen points for each of the image's pixels.
    pub scale: f32,
    pub has_grid: bool,
}

/// A whole sheet. To draw over it in a [`zoomable`] view, use the same `ui`, which is clipped to that view.
pub fn show_scaled(
    ui: &mut Ui,
    art: &Art,
    sheet: &Sheet,
    scaling: Scaling,
    selected: &[Tile],
) -> SheetResponse {
    let Scaling { scale, has_grid } = scaling;
    let (_, rect) = ui.allocate_space(pixel_size_to_vec(sheet.image_size()) * scale);
    let response = ui.interact(rect, ui.make_persistent_id(sheet.id), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), "Tile sheet"));
    ui.painter().rect_filled(response.rect, 0, theme::CONTROL);
    art.paint_sheet(ui.painter(), sheet.id, response.rect);

    let mut shown = SheetResponse { response, hovered: None, dragged: None, scale };
    shown.follow_pointer(ui, sheet);
    if has_grid {
        shown.paint_grid(ui, sheet);
    }
    shown.paint_badges(ui, sheet);
    shown.outline_tiles(ui, sheet, shown.hovered.as_slice(), theme::TEXT);
    shown.outline_tiles(ui, sheet, selected, theme::ACCENT);
    shown
}

/// A sheet of tiles is enlarged in whole or half steps, which keeps its pixels even.
fn scale_for(sheet: &Sheet, room: Vec2) -> f32 {
    let filling_scale = (room / pixel_size_to_vec(sheet.image_size())).min_elem();
    if sheet.is_picture() {
        return filling_scale;
    }
    let tile_side = pixel_size_to_vec(sheet.tile_size()).max_elem();
    let scale = filling_scale.clamp(SMALLEST_TILE / tile_side, LARGEST_TILE / tile_side);
    match scale {
        2.0.. => scale.floor(),
        1.0.. => (2.0 * scale).floor() / 2.0,
        _ => scale,
    }
}

/// A popup that `button` opens, with every sheet or `only` one. It stays open after a click.
pub fn picker(button: &Response, art: &Art, only: Option<TilesetId>, selected: Option<Tile>) -> Option<Tile> {
    let popup = Popup::from_toggle_button_response(button)
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
        .width(PICKER_SIZE.x);
    let scroll_area = ScrollArea::both()
        .max_width(PICKER_SIZE.x)
        .max_height(PICKER_SIZE.y)
        .min_scrolled_height(PICKER_SIZE.y);
    popup.show(|ui| scroll_area.show(ui, |ui| offer_sheets(ui, art, only, selected)).inner)?.inner
}

fn offer_sheets(ui: &mut Ui, art: &Art, only: Option<TilesetId>, selected: Option<Tile>) -> Option<Tile> {
    let room = vec2(PICKER_SHEET_WIDTH, f32::INFINITY);
    let mut clicked = None;
    for sheet in art.sheets.iter() {
        let is_offered = !sheet.is_picture() && only.is_none_or(|tileset| tileset == sheet.id.tileset);
        if !is_offered {
            continue;
        }
        widgets::hint(ui, &sheet.tileset.name);
        if let Some(tile) = show_sheet(ui, art, sheet, room, selected.as_slice()).clicked() {
            clicked = Some(tile);
        }
    }
    clicked
}
