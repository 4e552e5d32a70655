//! Rectangles and shapes, in pixels.

use crate::grid::{self, Outline, PixelBox, PixelPoint, PixelRect, PixelUnit};

/// An upright rectangle of pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rect<T = f32> {
    /// The left side.
    pub x: T,
    /// The top.
    pub y: T,
    /// The distance to the right side.
    pub width: T,
    /// The distance to the bottom.
    pub height: T,
}

impl Rect<u32> {
    pub(super) fn of_pixels(pixels: PixelRect) -> Self {
        let [x, y, width, height] =
            [pixels.min.x, pixels.min.y, pixels.width(), pixels.height()].map(|side| side.max(0) as u32);
        Self { x, y, width, height }
    }
}

impl Rect {
    pub(super) fn of(area: PixelBox) -> Self {
        Self {
            x: area.min.x as f32,
            y: area.min.y as f32,
            width: area.width() as f32,
            height: area.height() as f32,
        }
    }

    /// The x and y of its middle.
    pub fn centre(self) -> [f32; 2] {
        [self.x + self.width / 2.0, self.y + self.height / 2.0]
    }
}

/// The outline of an object, or a collision shape.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// A place with no size.
    Point([f32; 2]),
    /// An upright box. A rotated one is a polygon.
    Box(Rect),
    /// The upright ellipse that fills a box. A rotated one is a polygon.
    Ellipse(Rect),
    /// A closed line through these points.
    Polygon(Vec<[f32; 2]>),
    /// An open line through these points.
    Path(Vec<[f32; 2]>),
}

impl Shape {
    /// The outline, with each point put where `place` says. `stays_upright` is whether that keeps a box upright.
    pub(super) fn placed(
        outline: &Outline<PixelUnit>,
        stays_upright: bool,
        place: impl Fn(PixelPoint) -> PixelPoint,
    ) -> Self {
        let bounds = Rect::of(PixelBox::from_points([outline.position, outline.end()].map(&place)));
        let mut edge: Vec<_> = outline.edge().into_iter().map(|point| pair(place(point))).collect();
        match outline.shape {
            grid::Shape::Path(_) => Self::Path(edge),
            _ if outline.position == outline.end() => Self::Point([bounds.x, bounds.y]),
            grid::Shape::Box if stays_upright => Self::Box(bounds),
            grid::Shape::Ellipse if stays_upright => Self::Ellipse(bounds),
            _ => {
                // The edge ends where it starts.
                edge.pop();
                Self::Polygon(edge)
            }
        }
    }
}

pub fn pair(point: PixelPoint) -> [f32; 2] {
    point.to_f32().to_array()
}
