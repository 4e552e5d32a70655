//! Converts between a level's pixels and cells and the screen's points.

use eframe::egui::emath::GuiRounding;
use eframe::egui::{Pos2, Rect, Vec2, vec2};

use crate::editor::model::screen::pixels_to_rect;
use crate::grid::{
    self, Cell, Lattice, Outline, PixelOffset, PixelPoint, PixelRect, PixelSize, PixelVector, Point,
    Projection,
};
use crate::project::{Layer, Level, Pose};

const MIN_ZOOM: f32 = 1.0 / 65536.0;
const MAX_ZOOM: f32 = 32.0;
/// A small level is enlarged no further than this to fill the view.
const MAX_FITTING_ZOOM: f32 = 6.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// In the level's pixels.
    pub centre: Pos2,
    /// Screen points for each of the level's pixels.
    pub zoom: f32,
}

impl Camera {
    pub fn fitting(pixels: PixelRect, screen: Rect) -> Self {
        let pixels = pixels_to_rect(pixels);
        let zoom = (screen.size() / pixels.size()).min_elem();
        Self { centre: pixels.center(), zoom: zoom.clamp(MIN_ZOOM, MAX_FITTING_ZOOM) }
    }

    /// The nearest zoom at which each of the level's pixels is a whole number of the display's.
    pub fn crisp(zoom: f32, pixels_per_point: f32) -> f32 {
        let display_pixels = zoom * pixels_per_point;
        if display_pixels < 1.0 { zoom } else { display_pixels.round() / pixels_per_point }
    }

    /// Zooms, and keeps in place what is `from_centre` points from the middle of the view.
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
    pub fn shifted(self, pixels: PixelVector) -> Self {
        let shift = vec2(pixels.x as f32, pixels.y as f32) * self.zoom;
        Self { origin: (self.origin + shift).round_to_pixels(self.pixels_per_point), ..self }
    }

    /// The same view of the cells of a layer or, with none, of the level.
    pub fn onto(self, level: &Level, layer: Option<&Layer>) -> CellLens {
        match layer {
            Some(layer) => {
                let lens = self.shifted(level.shift_of(layer, self.focus()));
                CellLens { lens, projection: level.projection_of(layer) }
            }
            None => CellLens { lens: self, projection: level.projection() },
        }
    }

    pub fn pixel_at(self, point: Pos2) -> PixelPoint {
        let pixel = (point - self.origin) / self.zoom;
        PixelPoint::new(pixel.x.into(), pixel.y.into())
    }

    /// The level's pixel in the middle of the view.
    pub fn focus(self) -> PixelPoint {
        self.pixel_at(self.screen.center())
    }

    pub fn to_screen(self, pixels: Rect) -> Rect {
        (pixels * self.zoom).translate(self.origin.to_vec2())
    }

    pub fn pixels_to_screen(self, pixels: PixelRect) -> Rect {
        self.to_screen(pixels_to_rect(pixels))
    }

    pub fn to_level(self, screen: Rect) -> Rect {
        screen.translate(-self.origin.to_vec2()) / self.zoom
    }

    /// The level's pixels that are in view.
    pub fn visible(self) -> PixelRect {
        let pixels = self.to_level(self.screen);
        let pixel_under = |point: Pos2| grid::Pixel::new(point.x.floor() as i32, point.y.floor() as i32);
        PixelRect::new(pixel_under(pixels.min), pixel_under(pixels.max) + PixelOffset::splat(1))
    }

    pub fn point_of(self, pixel: PixelPoint) -> Pos2 {
        self.origin + Vec2::from(pixel.to_f32().to_array()) * self.zoom
    }
}

/// A lens on the cells of one grid. Its methods give places on the screen.
#[derive(Clone, Copy)]
pub struct CellLens {
    pub lens: Lens,
    pub projection: Projection,
}

impl CellLens {
    pub fn cell_size(self) -> PixelSize {
        self.projection.cell_size
    }

    pub fn point(self, point: Point) -> Pos2 {
        self.lens.point_of(self.projection.to_pixels(point))
    }

    /// A point of the ground that a game is played on.
    pub fn ground(self, point: Point) -> Pos2 {
        self.lens.point_of(self.projection.ground_to_pixels(point))
    }

    /// The lens for the points of shapes that are being drawn.
    pub fn for_shapes(self) -> Self {
        Self { projection: self.projection.for_shapes(), ..self }
    }

    /// The lens for the points of one entity's outline.
    pub fn for_pose(self, pose: Pose) -> Self {
        if pose.footing.lies_flat() {
            return self;
        }
        let projection = Projection { lattice: Lattice::Orthogonal, ..self.projection };
        Self { lens: self.lens.shifted(pose.displacement()), projection }
    }

    pub fn corners(self, cell: Cell) -> Vec<Pos2> {
        self.projection.corners_of(cell).into_iter().map(|corner| self.lens.point_of(corner)).collect()
    }

    /// The box round some cells.
    pub fn rect(self, cells: grid::Rect) -> Rect {
        self.lens.pixels_to_screen(self.projection.pixels_of(cells))
    }

    pub fn cell(self, cell: Cell) -> Rect {
        self.rect(grid::Rect::of(cell))
    }

    pub fn bounds(self, outline: &Outline) -> Rect {
        Rect::from_min_max(self.point(outline.position), self.point(outline.end()))
    }

    /// The cells that are in view, which may reach beyond the grid.
    pub fn visible(self) -> grid::Rect {
        self.projection.cells_under(self.lens.visible())
    }

    /// How many points wide a cell is.
    pub fn cell_points(self) -> f32 {
        self.cell_size().width as f32 * self.lens.zoom
    }
}
