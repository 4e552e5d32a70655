//! Between the level's pixels and the screen's points.

use eframe::egui::emath::GuiRounding;
use eframe::egui::{Pos2, Rect, Vec2};

use crate::editor::art::{floor_to_cell, rect_to_egui, size_to_vec};
use crate::grid::{self, Cell, Size};

const MIN_ZOOM: f32 = 1.0 / 1024.0;
const MAX_ZOOM: f32 = 32.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// In the level's pixels.
    pub centre: Pos2,
    /// Points for each of the level's pixels.
    pub zoom: f32,
}

impl Camera {
    pub fn fitting(pixels: grid::Rect, screen: Rect) -> Self {
        let pixels = rect_to_egui(pixels);
        Self {
            centre: pixels.center(),
            zoom: (screen.size() / pixels.size()).min_elem().clamp(MIN_ZOOM, 6.0),
        }
    }

    /// The nearest zoom at which each of the level's pixels is a whole number of the display's.
    pub fn crisp(zoom: f32, pixels_per_point: f32) -> f32 {
        if zoom * pixels_per_point < 1.0 {
            zoom
        } else {
            (zoom * pixels_per_point).round() / pixels_per_point
        }
    }

    /// Keeps in place what is `from_centre` points from the middle of the view.
    pub fn zoom_about(&mut self, from_centre: Vec2, factor: f32) {
        let zoom = (self.zoom * factor).clamp(MIN_ZOOM, MAX_ZOOM);
        self.centre += from_centre / self.zoom - from_centre / zoom;
        self.zoom = zoom;
    }

    pub fn lens(self, screen: Rect, pixels_per_point: f32) -> Lens {
        let screen = screen.round_to_pixels(pixels_per_point);
        let origin = (screen.center() - self.centre.to_vec2() * self.zoom).round_to_pixels(pixels_per_point);
        Lens { screen, origin, zoom: self.zoom, pixels_per_point }
    }
}

/// A camera over one rectangle of the screen, for one frame.
#[derive(Clone, Copy, Debug)]
pub struct Lens {
    pub screen: Rect,
    /// Where the level's top-left corner is on the screen.
    origin: Pos2,
    pub zoom: f32,
    pub pixels_per_point: f32,
}

impl Lens {
    /// The same view of something that is shifted by `pixels`.
    pub fn shifted(self, pixels: Cell) -> Self {
        Self { origin: self.origin + crate::editor::art::cell_to_vec(pixels) * self.zoom, ..self }
    }

    pub fn to_screen(self, pixels: Rect) -> Rect {
        (pixels * self.zoom).translate(self.origin.to_vec2())
    }

    pub fn to_level(self, screen: Rect) -> Rect {
        screen.translate(-self.origin.to_vec2()) / self.zoom
    }

    /// The level's pixels that are in view.
    pub fn visible(self) -> grid::Rect {
        let pixels = self.to_level(self.screen);
        grid::Rect::spanning(floor_to_cell(pixels.min.to_vec2()), floor_to_cell(pixels.max.to_vec2()))
    }

    pub fn cell_at(self, point: Pos2, cell_size: Size) -> Cell {
        floor_to_cell((point - self.origin) / self.zoom / size_to_vec(cell_size))
    }

    pub fn cells_to_screen(self, cells: grid::Rect, cell_size: Size) -> Rect {
        self.to_screen(rect_to_egui(grid::Rect {
            min: cell_size.scale(cells.min),
            max: cell_size.scale(cells.max),
        }))
    }
}
