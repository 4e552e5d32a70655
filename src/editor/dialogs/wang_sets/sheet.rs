//! The tiles with their marks, which the pen changes by a click or a drag.

use eframe::egui::accesskit::Role;
use eframe::egui::{
    Align2, Color32, FontId, Pos2, Rect, Response, Sense, Shape, Stroke, Ui, Vec2, WidgetInfo,
};

use super::marks::{outline_of, paint_marks, side_under};
use super::pen::{Choices, Pen};
use crate::editor::model::Context;
use crate::editor::model::screen::{cell_to_vec, floor_to_cell, size_to_vec};
use crate::editor::ui::{theme, widgets};
use crate::error::Result;
use crate::formats::tiled::marked_tile;
use crate::grid::{self, Cell, Size};
use crate::tileset::{Images, NO_COLOURS, Tile, Tileset, WangSet};

/// The pictures of a collection are laid out in rows of this many.
const PICTURES_A_ROW: i32 = 8;
/// A drag is followed in steps of this many points, so that a quick one skips no mark.
const DRAG_STEP: f32 = 3.0;

/// The tiles in columns and rows.
pub struct TileGrid<'a> {
    tileset: &'a Tileset,
    pub size: Size,
    /// The number of each picture, if the tileset is a collection.
    pictures: Option<Vec<u32>>,
}

impl<'a> TileGrid<'a> {
    /// There is none until a sheet's image has been read.
    pub fn of(cx: &Context, tileset: &'a Tileset) -> Option<Self> {
        if let Images::Collection(pictures) = &tileset.images {
            let size = Size::new(PICTURES_A_ROW, (pictures.len() as i32 - 1) / PICTURES_A_ROW + 1);
            return Some(Self { tileset, size, pictures: Some(pictures.keys().copied().collect()) });
        }
        let sheet = cx.art.sheets.first_of(tileset.id).filter(|sheet| sheet.problem.is_none())?;
        Some(Self { tileset, size: sheet.size_in_tiles(), pictures: None })
    }

    /// The tile in a column and row, with its id in Tiled.
    fn tile(&self, place: Cell) -> Option<(Tile, u32)> {
        if !self.size.rect().contains(place) {
            return None;
        }
        let index = place.y * self.size.width + place.x;
        let Some(pictures) = &self.pictures else {
            return Some((Tile::new(self.tileset.id, place), index as u32));
        };
        let number = *pictures.get(index as usize)?;
        Some((Tile::of_picture(self.tileset.id, number), number))
    }
}

/// A [`TileGrid`] on the screen.
pub struct MarkedSheet<'a> {
    grid: &'a TileGrid<'a>,
    set: &'a WangSet,
    response: Response,
    tile_side: f32,
}

impl<'a> MarkedSheet<'a> {
    pub fn allocate(ui: &mut Ui, grid: &'a TileGrid<'a>, set: &'a WangSet, tile_side: f32) -> Self {
        let response = ui.allocate_response(size_to_vec(grid.size) * tile_side, Sense::drag());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), "Marked sheet"));
        Self { grid, set, response, tile_side }
    }

    fn place_under(&self, point: Pos2) -> Cell {
        floor_to_cell((point - self.response.rect.min) / self.tile_side)
    }

    fn rect_of(&self, place: Cell) -> Rect {
        let corner = self.response.rect.min + cell_to_vec(place) * self.tile_side;
        Rect::from_min_size(corner, Vec2::splat(self.tile_side)).shrink(1.0)
    }

    pub fn paint(&self, ui: &Ui, cx: &Context, pen: Pen) {
        let painter = ui.painter();
        let in_view =
            grid::Rect::spanning(self.place_under(ui.clip_rect().min), self.place_under(ui.clip_rect().max));
        for place in in_view.intersection(self.grid.size.rect()).cells() {
            let Some((tile, _)) = self.grid.tile(place) else { continue };
            let rect = self.rect_of(place);
            painter.rect_filled(rect, 0, theme::CONTROL);
            cx.art.paint_tile(painter, tile, rect, Color32::WHITE);
            let Some(marked) = self.set.tile(tile.at()) else { continue };
            paint_marks(painter, self.set, rect, marked.id);
            let probability = marked.probability.to_string();
            if probability != "1" {
                let text = painter.layout_no_wrap(probability, FontId::proportional(11.0), theme::TEXT);
                let label = Align2::CENTER_CENTER.anchor_size(rect.center(), text.size());
                painter.rect_filled(label.expand(1.0), 2, theme::WELL);
                painter.galley(label.min, text, theme::TEXT);
            }
        }
        let Some(pointer) = self.response.hover_pos() else { return };
        let rect = self.rect_of(self.place_under(pointer));
        if pen == Pen::Probability || ui.input(|input| input.modifiers.shift) {
            widgets::outline(ui, rect, theme::TEXT);
        } else if let Some(side) = side_under(self.set.kind(), rect, pointer) {
            let outline = outline_of(self.set.kind(), rect, side);
            painter.add(Shape::closed_line(outline, Stroke::new(1.5, theme::TEXT)));
        }
    }

    /// Changes `tileset` wherever the pen has been since `last`, which is where it was in the frame before.
    pub fn use_pen(
        &self,
        ui: &Ui,
        choices: &Choices,
        last: &mut Option<Pos2>,
        tileset: &mut Tileset,
    ) -> Result<()> {
        let Some(pointer) = self.response.interact_pointer_pos() else {
            *last = None;
            return Ok(());
        };
        let (origin, is_whole, erases) = ui.input(|input| {
            let erases = input.pointer.secondary_down() || input.pointer.secondary_released();
            (input.pointer.press_origin(), input.modifiers.shift, erases)
        });
        let from = last.replace(pointer).or(origin).unwrap_or(pointer);
        let pen = if erases { Pen::Colour(0) } else { choices.pen };
        let steps = (from.distance(pointer) / DRAG_STEP) as u32 + 1;
        for step in 0..=steps {
            let point = from.lerp(pointer, step as f32 / steps as f32);
            let place = self.place_under(point);
            let Some((tile, number)) = self.grid.tile(place).filter(|_| ui.clip_rect().contains(point))
            else {
                continue;
            };
            let Pen::Colour(colour) = pen else {
                tileset.set_wang_probability(tile.at(), choices.probability);
                continue;
            };
            let kind = self.set.kind();
            let aimed = side_under(kind, self.rect_of(place), point);
            let marked = tileset.wang_set(self.set.key).and_then(|set| set.tile(tile.at()));
            let old = marked.map_or(NO_COLOURS, |marked| marked.id);
            let is_reached = |side: usize| aimed == Some(side) || (is_whole && kind.has_side(side));
            let id = std::array::from_fn(|side| if is_reached(side) { colour } else { old[side] });
            if id != old {
                let marked = marked_tile(tileset, tile.at(), number, id);
                tileset.change_wang_set(self.set.key, |set| set.put_tile(marked))?;
            }
        }
        Ok(())
    }
}
