//! Where the cells of a grid lie among a level's pixels. The measures are Tiled's.

use super::cell::{Cell, Rect, Size};
use super::lattice::{Lattice, StaggerAxis};
use super::outline::{Outline, Shape};
use super::units::{
    CellSize, Pixel, PixelBox, PixelOffset, PixelPoint, PixelRect, PixelSize, PixelVector, Point, Vector,
    size_text,
};
use crate::error::{Result, ensure};

/// A point that has been through pixels and back may fall this much short of its cell.
const ROUNDING: f64 = 1e-9;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Projection {
    pub lattice: Lattice,
    pub cell_size: PixelSize,
    /// The level's columns and rows. They say where an isometric level's top corner is.
    pub size: Size,
}

impl Projection {
    pub fn validate(self) -> Result<()> {
        let size = size_text(self.cell_size);
        if let Lattice::Hexagonal { stagger, side } = self.lattice {
            let longest = stagger.axis.length_of(self.cell_size);
            ensure!(
                (0..=longest).contains(&side),
                "the side of a hexagon of {size} pixels must be from 0 to {longest}, and is {side}"
            );
        }
        let is_large_enough = self.pitch().x >= 1.0 && self.pitch().y >= 1.0;
        ensure!(is_large_enough, "cells of {size} pixels are too small for a grid that is {}", self.lattice);
        Ok(())
    }

    /// The width and height of a cell's slanted sides.
    pub fn slant(self) -> PixelVector {
        let whole = self.cell_size.to_vector();
        match self.lattice {
            Lattice::Orthogonal => PixelVector::zero(),
            Lattice::Isometric => whole.to_f64() / 2.0,
            _ => ((whole - self.straight_sides()) / 2).to_f64(),
        }
    }

    /// The lengths of a cell's level and upright sides.
    fn straight_sides(self) -> PixelOffset {
        match self.lattice {
            Lattice::Orthogonal => self.cell_size.to_vector(),
            Lattice::Hexagonal { stagger, side } if stagger.axis == StaggerAxis::X => {
                PixelOffset::new(side, 0)
            }
            Lattice::Hexagonal { side, .. } => PixelOffset::new(0, side),
            _ => PixelOffset::zero(),
        }
    }

    /// The distance between two places; see [`Lattice::place_of`].
    pub fn pitch(self) -> PixelVector {
        self.slant() + self.straight_sides().to_f64()
    }

    /// The width and height of the box round a cell. Tiled makes it a pixel smaller where halves would be left over.
    pub fn cell_box(self) -> PixelVector {
        self.pitch() + self.slant()
    }

    /// The top-left corner of the box round the cell whose place is zero.
    pub fn origin(self) -> PixelPoint {
        if self.lattice != Lattice::Isometric {
            return PixelPoint::zero();
        }
        let top_corner = self.size.height * self.cell_size.width / 2;
        PixelPoint::new(f64::from(top_corner) - self.slant().x, 0.0)
    }

    pub fn box_of(self, cell: Cell) -> PixelBox {
        let corner =
            self.origin() + self.lattice.place_of(cell).vector().cast_unit().component_mul(self.pitch());
        PixelBox::new(corner, corner + self.cell_box())
    }

    pub fn centre_of(self, cell: Cell) -> PixelPoint {
        self.box_of(cell).center()
    }

    /// The pixel on which a cell's tile stands: the bottom-left corner of its box.
    #[inline]
    pub fn foot_of(self, cell: Cell) -> Pixel {
        if self.lattice.is_orthogonal() {
            return self.cell_size.corner_of(cell + Cell::new(0, 1));
        }
        let bounds = self.box_of(cell);
        Pixel::new(bounds.min.x.floor() as i32, bounds.max.y.ceil() as i32)
    }

    /// The corners of a cell, clockwise. Those that follow each other are the ends of the sides that
    /// [`Lattice::sides`] lists, in the same order.
    pub fn corners_of(self, cell: Cell) -> Vec<PixelPoint> {
        let PixelBox { min, max } = self.box_of(cell);
        let inner_min = min + self.slant();
        let inner_max = max - self.slant();
        let corners = match self.lattice.hexagon_axis() {
            None if self.lattice.is_orthogonal() => {
                vec![(min.x, min.y), (max.x, min.y), (max.x, max.y), (min.x, max.y)]
            }
            None => {
                vec![(inner_min.x, min.y), (max.x, inner_min.y), (inner_min.x, max.y), (min.x, inner_min.y)]
            }
            Some(StaggerAxis::X) => vec![
                (inner_min.x, min.y),
                (inner_max.x, min.y),
                (max.x, inner_min.y),
                (inner_max.x, max.y),
                (inner_min.x, max.y),
                (min.x, inner_min.y),
            ],
            Some(StaggerAxis::Y) => vec![
                (inner_min.x, min.y),
                (max.x, inner_min.y),
                (max.x, inner_max.y),
                (inner_min.x, max.y),
                (min.x, inner_max.y),
                (min.x, inner_min.y),
            ],
        };
        corners.into_iter().map(PixelPoint::from).collect()
    }

    /// The cell that a point lies in.
    pub fn cell_at(self, point: PixelPoint) -> Cell {
        if self.lattice.stagger().is_none() {
            return Cell::under(self.to_cells(point));
        }
        let from_first_centre = point - self.origin() - self.cell_box() / 2.0;
        let corner = self.place_at(from_first_centre);
        let [upper, lower] = self.lattice.cells_round_place(corner);
        // One slanted side lies between the two, and all its points are equally far from both by this measure.
        let slant = self.slant();
        let distance = |cell: Cell| (point - self.centre_of(cell)).abs().dot(slant.yx());
        if distance(upper) < distance(lower) { upper } else { lower }
    }

    /// The place at this distance from place zero. It stays within a range in which steps cannot overflow.
    fn place_at(self, distance: PixelVector) -> Cell {
        const FURTHEST: f64 = (1 << 28) as f64;
        let places = distance.component_div(self.pitch()).cast_unit().to_point();
        Cell::under(places.clamp(Point::splat(-FURTHEST), Point::splat(FURTHEST)))
    }

    /// A point's whole part is its cell. On a staggered or hexagonal grid, its fraction is of the box round that cell.
    pub fn to_pixels(self, point: Point) -> PixelPoint {
        match self.lattice {
            Lattice::Orthogonal => self.cell_size.to_pixels(point),
            Lattice::Isometric => {
                let places = PixelVector::new(point.x - point.y + 1.0, point.x + point.y);
                self.origin() + places.component_mul(self.pitch())
            }
            _ => {
                let cell = Cell::under(point.map(|along| along + ROUNDING));
                self.box_of(cell).min + (point - cell.point()).cast_unit().component_mul(self.cell_box())
            }
        }
    }

    pub fn to_cells(self, point: PixelPoint) -> Point {
        match self.lattice {
            Lattice::Orthogonal => self.cell_size.to_cells(point),
            Lattice::Isometric => {
                let places = (point - self.origin()).component_div(self.pitch()) - PixelVector::new(1.0, 0.0);
                Point::new(places.y + places.x, places.y - places.x) / 2.0
            }
            _ => {
                let cell = self.cell_at(point);
                cell.point() + (point - self.box_of(cell).min).component_div(self.cell_box()).cast_unit()
            }
        }
    }

    /// How many columns and rows a way on the screen covers, to the nearest whole ones.
    pub fn cells_spanned(self, way: PixelVector) -> Cell {
        let cells = if self.lattice.stagger().is_none() {
            self.to_cells(way.to_point()) - self.to_cells(PixelPoint::zero())
        } else {
            // After two columns and two rows, the grid repeats itself.
            let stride = (self.centre_of(Cell::new(2, 2)) - self.centre_of(Cell::ZERO)) / 2.0;
            way.component_div(stride).cast_unit()
        };
        Cell::under(cells.round().to_point())
    }

    /// Where a point of the ground shows; see [`Lattice::on_ground`].
    pub fn ground_to_pixels(self, point: Point) -> PixelPoint {
        if self.lattice.stagger().is_none() {
            return self.to_pixels(point);
        }
        let way = point - Cell::ZERO.centre();
        let places = if self.lattice.is_hexagonal() {
            way.component_div(self.lattice.ground_pitch())
        } else {
            Vector::new(way.x - way.y, way.x + way.y)
        };
        self.centre_of(Cell::ZERO) + places.cast_unit().component_mul(self.pitch())
    }

    /// The point of the ground that shows where a point in cells does.
    pub fn to_ground(self, point: Point) -> Point {
        if self.lattice.stagger().is_none() {
            return point;
        }
        let places: Vector =
            (self.to_pixels(point) - self.centre_of(Cell::ZERO)).component_div(self.pitch()).cast_unit();
        let way = if self.lattice.is_hexagonal() {
            places.component_mul(self.lattice.ground_pitch())
        } else {
            Vector::new(places.y + places.x, places.y - places.x) / 2.0
        };
        Cell::ZERO.centre() + way
    }

    pub fn ground_to_cells(self, point: Point) -> Point {
        if self.lattice.stagger().is_none() { point } else { self.to_cells(self.ground_to_pixels(point)) }
    }

    /// The projection in which shapes are drawn. On a staggered or hexagonal grid it is an orthogonal one, since a line
    /// that is straight in columns and rows would zigzag on the screen.
    pub fn for_shapes(self) -> Self {
        if self.lattice.stagger().is_some() { Self { lattice: Lattice::Orthogonal, ..self } } else { self }
    }

    /// The box round some cells, in the space of [`Self::for_shapes`].
    pub fn shape_round(self, cells: Rect) -> Outline {
        if self.lattice.stagger().is_none() {
            return cells.into();
        }
        let PixelBox { min, max } = self.pixels_of(cells).to_f64();
        Outline::through(&[min, max].map(|corner| self.cell_size.to_cells(corner)), &Shape::Box)
    }

    /// The box round some cells.
    pub fn pixels_of(self, cells: Rect) -> PixelRect {
        if self.lattice.is_orthogonal() {
            return self.cell_size.pixels_of(cells);
        }
        let last = cells.max - Cell::new(1, 1);
        let second = cells.intersection(Rect::at(cells.min, Size::square(2))).max - Cell::new(1, 1);
        let outermost = [cells.min, last, Cell::new(cells.min.x, last.y), Cell::new(last.x, cells.min.y)];
        // The second row or column may be the shifted one, or the one that is not.
        let seconds =
            [(cells.min.x, second.y), (last.x, second.y), (second.x, cells.min.y), (second.x, last.y)];
        let boxes =
            outermost.into_iter().chain(seconds.map(|(x, y)| Cell::new(x, y))).map(|cell| self.box_of(cell));
        let bounds = PixelBox::from_points(boxes.flat_map(|bounds| [bounds.min, bounds.max]));
        PixelRect::new(bounds.min.floor().cast(), bounds.max.floor().cast())
    }

    /// The same grid, for a level that is only these cells of this one. They may reach beyond it.
    pub fn of_part(self, cells: Rect) -> Self {
        Self { lattice: self.lattice.seen_from(cells.min), size: cells.size(), ..self }
    }

    /// The pixel of this level at which a level of only these cells has its pixel zero.
    pub fn corner_of_part(self, cells: Rect) -> PixelOffset {
        self.foot_of(cells.min) - self.of_part(cells).foot_of(Cell::ZERO)
    }

    /// The inverse of [`Self::corner_of_part`]: the cell of this level at which `part` begins.
    pub fn first_cell_of(self, part: Self, corner: PixelOffset) -> Cell {
        if self.lattice.is_orthogonal() {
            return self.cell_size.cell_at(corner.to_point());
        }
        self.cell_at(Self { cell_size: self.cell_size, ..part }.centre_of(Cell::ZERO) + corner.to_f64())
    }

    /// The level's own pixels, which start at zero.
    pub fn pixels(self) -> PixelRect {
        PixelRect::from_size(self.pixels_of(self.size.rect()).size().max(self.isometric_size()))
    }

    fn isometric_size(self) -> PixelSize {
        let span = if self.lattice == Lattice::Isometric { self.size.width + self.size.height } else { 0 };
        self.cell_size * span / 2
    }

    /// Columns and rows that hold every cell whose box touches these pixels.
    pub fn cells_under(self, pixels: PixelRect) -> Rect {
        if self.lattice.is_orthogonal() {
            return self.cell_size.cells_under(pixels);
        }
        let PixelBox { min, max } = pixels.to_f64();
        let corners = [min, max, PixelPoint::new(min.x, max.y), PixelPoint::new(max.x, min.y)];
        let cells = corners.map(|corner| Rect::of(self.cell_at(corner)));
        cells.into_iter().fold(cells[0], Rect::union).grown(1)
    }

    /// The places of the cells whose boxes touch these pixels.
    pub fn places_under(self, pixels: PixelBox) -> Rect {
        let first = self.place_at(pixels.min - self.origin() - self.cell_box()) + Cell::new(1, 1);
        Rect { min: first, max: self.place_at(pixels.max - self.origin()) + Cell::new(1, 1) }
    }

    /// Those cells of `area` whose boxes touch these pixels, from the back to the front.
    pub fn cells_in_view(self, pixels: PixelBox, area: Rect) -> impl Iterator<Item = Cell> {
        let of_area = self.places_under(self.pixels_of(area).to_f64());
        let places = self.places_under(pixels).intersection(of_area);
        places
            .cells()
            .filter_map(move |place| self.lattice.cell_in_place(place))
            .filter(move |&cell| area.contains(cell))
    }
}
