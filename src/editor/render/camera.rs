//! Between the level's pixels and the screen's points.

use eframe::egui::emath::GuiRounding;
use eframe::egui::{Pos2, Rect, Vec2};

use crate::editor::art::{floor_to_cell, rect_to_egui, size_to_vec};
use crate::grid::{self, Cell, Outline, Point, Size};
use crate::project::{Layer, Level};

const MIN_ZOOM: f32 = 1.0 / 65536.0;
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
    pub fn shifted(self, pixels: Point) -> Self {
        let shift = Vec2::from(pixels.map(|axis| axis as f32)) * self.zoom;
        Self { origin: (self.origin + shift).round_to_pixels(self.pixels_per_point), ..self }
    }

    /// The same view of the cells of a layer or, with none, of the level.
    pub fn onto(self, level: &Level, layer: Option<&Layer>) -> CellLens {
        let lens = layer.map_or(self, |layer| self.shifted(level.style_of(layer).shift(self.focus())));
        CellLens { lens, cell_size: layer.and_then(|layer| layer.cell_size).unwrap_or(level.cell_size) }
    }

    pub fn pixel_at(self, point: Pos2) -> Point {
        <[f32; 2]>::from((point - self.origin) / self.zoom).map(f64::from)
    }

    /// The level's pixel in the middle of the view.
    pub fn focus(self) -> Point {
        self.pixel_at(self.screen.center())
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

/// Between the cells of one grid and the screen.
#[derive(Clone, Copy)]
pub struct CellLens {
    pub lens: Lens,
    pub cell_size: Size,
}

impl CellLens {
    pub fn point(self, cells: Point) -> Pos2 {
        self.lens.origin
            + Vec2::from(cells.map(|axis| axis as f32)) * size_to_vec(self.cell_size) * self.lens.zoom
    }

    pub fn rect(self, cells: grid::Rect) -> Rect {
        self.lens.cells_to_screen(cells, self.cell_size)
    }

    pub fn bounds(self, outline: &Outline) -> Rect {
        Rect::from_min_max(self.point(outline.position), self.point(outline.end()))
    }

    pub fn visible(self) -> grid::Rect {
        self.cell_size.cells_under(self.lens.visible())
    }

    /// How wide a cell is on the screen.
    pub fn cell_points(self) -> f32 {
        self.cell_size.width as f32 * self.lens.zoom
    }
}
