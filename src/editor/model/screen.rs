//! Conversions between the core's cells and pixels and egui's vectors and rectangles.

use eframe::egui::{self, Vec2, pos2, vec2};

use crate::grid::{Cell, PixelRect, PixelSize, Size};

pub fn cell_to_vec(cell: Cell) -> Vec2 {
    vec2(cell.x as f32, cell.y as f32)
}

pub fn size_to_vec(size: Size) -> Vec2 {
    vec2(size.width as f32, size.height as f32)
}

pub fn floor_to_cell(at: Vec2) -> Cell {
    Cell::new(at.x.floor() as i32, at.y.floor() as i32)
}

pub fn pixel_size_to_vec(size: PixelSize) -> Vec2 {
    vec2(size.width as f32, size.height as f32)
}

pub fn pixels_to_rect(pixels: PixelRect) -> egui::Rect {
    let PixelRect { min, max } = pixels;
    egui::Rect::from_min_max(pos2(min.x as f32, min.y as f32), pos2(max.x as f32, max.y as f32))
}
