//! Pixels, and points that need not lie on a cell's corner. Their units keep the two from being mixed up.

use euclid::{Box2D, Point2D, Size2D, Vector2D};

use super::cell::{Cell, Rect};

/// The unit of what is measured in cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct CellUnit;

/// The unit of what is measured in the pixels of a level or an image. Screen points are egui's own types.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct PixelUnit;

/// A position in cells.
pub type Point = Point2D<f64, CellUnit>;
/// A movement in cells.
pub type Vector = Vector2D<f64, CellUnit>;
/// A width and height in cells.
pub type Extent = Size2D<f64, CellUnit>;

/// A box in cells.
pub type Bounds = Box2D<f64, CellUnit>;

pub type Pixel = Point2D<i32, PixelUnit>;
pub type PixelOffset = Vector2D<i32, PixelUnit>;
pub type PixelSize = Size2D<i32, PixelUnit>;
/// The pixels from `min` up to, but not including, `max`.
pub type PixelRect = Box2D<i32, PixelUnit>;

pub type PixelPoint = Point2D<f64, PixelUnit>;
pub type PixelVector = Vector2D<f64, PixelUnit>;
pub type PixelExtent = Size2D<f64, PixelUnit>;
pub type PixelBox = Box2D<f64, PixelUnit>;

impl Cell {
    /// The cell's top-left corner.
    pub fn point(self) -> Point {
        Point::new(self.x.into(), self.y.into())
    }

    /// The same steps, as a movement.
    pub fn vector(self) -> Vector {
        self.point().to_vector()
    }

    pub fn centre(self) -> Point {
        self.point() + Vector::splat(0.5)
    }

    /// The cell that a point lies in.
    pub fn under(point: Point) -> Self {
        Self::new(point.x.floor() as i32, point.y.floor() as i32)
    }
}

/// Converts between cells and pixels, for cells of this size.
pub trait CellSize: Copy {
    /// The top-left pixel of a cell.
    fn corner_of(self, cell: Cell) -> Pixel;
    /// A number of steps, in pixels.
    fn offset_of(self, steps: Cell) -> PixelOffset;
    fn cell_at(self, pixel: Pixel) -> Cell;
    /// The cells that a rectangle of pixels touches.
    fn cells_under(self, pixels: PixelRect) -> Rect;
    fn pixels_of(self, cells: Rect) -> PixelRect;
    fn to_pixels(self, point: Point) -> PixelPoint;
    fn to_cells(self, point: PixelPoint) -> Point;
    fn extent_to_pixels(self, extent: Extent) -> PixelExtent;
    fn extent_to_cells(self, extent: PixelExtent) -> Extent;
}

impl CellSize for PixelSize {
    fn corner_of(self, cell: Cell) -> Pixel {
        self.offset_of(cell).to_point()
    }

    fn offset_of(self, steps: Cell) -> PixelOffset {
        PixelOffset::new(steps.x * self.width, steps.y * self.height)
    }

    fn cell_at(self, pixel: Pixel) -> Cell {
        Cell::new(pixel.x.div_euclid(self.width), pixel.y.div_euclid(self.height))
    }

    fn cells_under(self, pixels: PixelRect) -> Rect {
        let last_pixel = pixels.max - PixelOffset::splat(1);
        Rect::spanning(self.cell_at(pixels.min), self.cell_at(last_pixel))
    }

    fn pixels_of(self, cells: Rect) -> PixelRect {
        PixelRect::new(self.corner_of(cells.min), self.corner_of(cells.max))
    }

    fn to_pixels(self, point: Point) -> PixelPoint {
        PixelPoint::new(point.x * f64::from(self.width), point.y * f64::from(self.height))
    }

    fn to_cells(self, point: PixelPoint) -> Point {
        Point::new(point.x / f64::from(self.width), point.y / f64::from(self.height))
    }

    fn extent_to_pixels(self, extent: Extent) -> PixelExtent {
        self.to_pixels(extent.to_vector().to_point()).to_vector().to_size()
    }

    fn extent_to_cells(self, extent: PixelExtent) -> Extent {
        self.to_cells(extent.to_vector().to_point()).to_vector().to_size()
    }
}

/// The larger of the two coordinates, whatever its sign. Limits are stated in it.
pub trait Reach {
    fn reach(self) -> i32;
}

impl Reach for PixelOffset {
    fn reach(self) -> i32 {
        self.x.saturating_abs().max(self.y.saturating_abs())
    }
}

impl Reach for Pixel {
    fn reach(self) -> i32 {
        self.to_vector().reach()
    }
}

impl Reach for PixelSize {
    fn reach(self) -> i32 {
        self.to_vector().reach()
    }
}

/// Every pixel of a rectangle, in reading order.
pub fn pixels_in(area: PixelRect) -> impl Iterator<Item = Pixel> + Clone {
    area.y_range().flat_map(move |y| area.x_range().map(move |x| Pixel::new(x, y)))
}

/// A size as messages write it: `16×16`.
pub fn size_text(size: PixelSize) -> String {
    format!("{}×{}", size.width, size.height)
}

/// A pixel as messages write it: `(1, 2)`.
pub fn pixel_text(pixel: Pixel) -> String {
    format!("({}, {})", pixel.x, pixel.y)
}
