//! Where the cells of a rule's pattern lie in a widget: as squares, diamonds or hexagons.

use eframe::egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, Vec2, vec2};

use crate::grid::{Cell, Lattice, PixelPoint, PixelSize, Projection, Size, StaggerAxis};
use crate::rules::MAX_PATTERN_REACH;

/// Its cells are named by their steps from the middle one.
#[derive(Clone, Copy)]
pub struct PatternShape {
    projection: Projection,
    reach: i32,
    centre: Pos2,
    /// Points on the screen for each of the projection's pixels.
    scale: f32,
}

impl PatternShape {
    /// The cells are as wide as they are high, or as near to that as a regular hexagon is.
    pub fn regular(lattice: Lattice, reach: i32, room: Rect) -> Self {
        let cell_size = match lattice.hexagon_axis() {
            None => PixelSize::splat(100),
            Some(StaggerAxis::X) => PixelSize::new(116, 100),
            Some(StaggerAxis::Y) => PixelSize::new(100, 116),
        };
        let lattice = lattice.hexagon_axis().map_or(lattice, |axis| Lattice::usual_hexagons(axis, cell_size));
        Self::like(Projection { lattice, cell_size, size: Size::square(1) }, reach, room)
    }

    /// The cells have the proportions of a level's.
    pub fn like(projection: Projection, reach: i32, room: Rect) -> Self {
        let unscaled = Self { projection, reach, centre: Pos2::ZERO, scale: 1.0 };
        let bounds = unscaled.cells().map(|at| unscaled.box_of(at)).fold(Rect::ZERO, Rect::union);
        Self { centre: room.center(), scale: (room.size() / bounds.size()).min_elem(), ..unscaled }
    }

    pub fn cells(self) -> impl Iterator<Item = Cell> {
        self.projection.lattice.within(self.reach).filter(|at| at.reach() <= MAX_PATTERN_REACH)
    }

    pub fn box_of(self, at: Cell) -> Rect {
        let bounds = self.projection.box_of(self.cell_of(at));
        Rect::from_min_max(self.on_screen(bounds.min), self.on_screen(bounds.max))
    }

    /// A box that lies within a cell.
    pub fn core_of(self, at: Cell) -> Rect {
        let slant = self.projection.slant().to_f32();
        self.box_of(at).shrink2(vec2(slant.x, slant.y) * self.scale / 2.0)
    }

    /// The box that takes clicks for a cell. Boxes round cells overlap, so only the cell under the pointer has its own.
    pub fn target_of(self, at: Cell, pointer: Option<Pos2>) -> Rect {
        let is_under = |pointer: Pos2| {
            let way = (pointer - self.centre) / self.scale;
            let pixel = self.projection.centre_of(Cell::ZERO)
                + PixelPoint::new(way.x.into(), way.y.into()).to_vector();
            self.projection.cell_at(pixel) == self.cell_of(at)
        };
        if pointer.is_some_and(is_under) { self.box_of(at) } else { self.core_of(at) }
    }

    /// The box of a tile of this size that stands on a cell.
    pub fn box_of_tile(self, at: Cell, size: PixelSize) -> Rect {
        let size = vec2(size.width as f32, size.height as f32) * self.scale;
        Rect::from_min_size(self.box_of(at).left_bottom() - vec2(0.0, size.y), size)
    }

    /// Fills a cell, but for `gap` points round its edge.
    pub fn fill(self, painter: &Painter, at: Cell, gap: f32, colour: Color32) {
        if self.projection.lattice.is_orthogonal() {
            painter.rect_filled(self.box_of(at).shrink(gap), 2.0 * gap, colour);
        } else {
            painter.add(Shape::convex_polygon(self.corners(at, gap), colour, Stroke::NONE));
        }
    }

    pub fn outline(self, painter: &Painter, at: Cell, colour: Color32) {
        painter.add(Shape::closed_line(self.corners(at, 1.0), (1.5, colour)));
    }

    fn corners(self, at: Cell, gap: f32) -> Vec<Pos2> {
        let bounds = self.box_of(at);
        let shrinkage = Vec2::ONE - Vec2::splat(2.0 * gap) / bounds.size();
        let corners = self.projection.corners_of(self.cell_of(at)).into_iter();
        corners
            .map(|corner| bounds.center() + (self.on_screen(corner) - bounds.center()) * shrinkage)
            .collect()
    }

    fn cell_of(self, at: Cell) -> Cell {
        self.projection.lattice.step(Cell::ZERO, at)
    }

    fn on_screen(self, pixel: PixelPoint) -> Pos2 {
        let way = (pixel - self.projection.centre_of(Cell::ZERO)).to_f32();
        self.centre + vec2(way.x, way.y) * self.scale
    }
}
