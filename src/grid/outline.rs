//! Shapes off the grid: triggers and paths, in cells, and the collision shapes of tiles, in pixels.

use std::f64::consts::TAU;

use euclid::{Point2D, Size2D, Vector2D};

use super::cell::{Cell, MAX_SIDE, Rect};
use super::units::CellUnit;
use crate::error::{Result, ensure};

/// How far from the origin an outline may lie. Designers park objects far away, and at the largest cell size this
/// still counts in 32-bit pixels.
const MAX_OUTLINE_REACH: f64 = (1 << 19) as f64;
const MAX_OUTLINE_SIDE: f64 = (4 * MAX_SIDE) as f64;

/// How many straight pieces stand for an ellipse's edge.
const ELLIPSE_SEGMENTS: u32 = 32;

/// The points of a polygon or a path count from the top-left corner of its box.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Shape<Unit = CellUnit> {
    #[default]
    Box,
    Ellipse,
    Polygon(Vec<Vector2D<f64, Unit>>),
    Path(Vec<Vector2D<f64, Unit>>),
}

impl<Unit> Shape<Unit> {
    pub fn points(&self) -> &[Vector2D<f64, Unit>] {
        match self {
            Self::Polygon(points) | Self::Path(points) => points,
            Self::Box | Self::Ellipse => &[],
        }
    }

    /// The same kind of shape through other points, which may be in another unit.
    pub fn with_points<Other>(&self, points: impl Iterator<Item = Vector2D<f64, Other>>) -> Shape<Other> {
        match self {
            Self::Box => Shape::Box,
            Self::Ellipse => Shape::Ellipse,
            Self::Polygon(_) => Shape::Polygon(points.collect()),
            Self::Path(_) => Shape::Path(points.collect()),
        }
    }
}

/// A shape in its box.
#[derive(Clone, Debug, PartialEq)]
pub struct Outline<Unit = CellUnit> {
    /// The top-left corner.
    pub position: Point2D<f64, Unit>,
    pub size: Size2D<f64, Unit>,
    pub shape: Shape<Unit>,
}

// Validation keeps NaN out.
impl<Unit: PartialEq> Eq for Outline<Unit> {}

/// Turns a vector clockwise.
pub fn rotated<Unit>(vector: Vector2D<f64, Unit>, degrees: f64) -> Vector2D<f64, Unit> {
    let (sin, cos) = degrees.to_radians().sin_cos();
    Vector2D::new(vector.x * cos - vector.y * sin, vector.x * sin + vector.y * cos)
}

/// Refuses a point that is not a number, or that is too far away for any level.
pub fn ensure_near<Unit>(point: Point2D<f64, Unit>) -> Result<()> {
    let limit = f64::from(2 * MAX_SIDE);
    ensure!(point.x.abs() <= limit && point.y.abs() <= limit, "it lies far outside the level");
    Ok(())
}

impl From<Rect> for Outline {
    fn from(cells: Rect) -> Self {
        Self::through(&[cells.min.point(), cells.max.point()], &Shape::Box)
    }
}

impl Outline {
    /// The cells that the box touches, and at least one.
    pub fn cells(&self) -> Rect {
        let min = Cell::under(self.position);
        let max = Cell::new(self.end().x.ceil() as i32, self.end().y.ceil() as i32);
        Rect { min, max }.union(Rect::of(min))
    }
}

impl<Unit> Outline<Unit> {
    /// The box round `points`. A polygon or a path runs through them.
    pub fn through(points: &[Point2D<f64, Unit>], shape: &Shape<Unit>) -> Self {
        let mut min = points.first().copied().unwrap_or_default();
        let mut max = min;
        for point in points {
            min = Point2D::new(min.x.min(point.x), min.y.min(point.y));
            max = Point2D::new(max.x.max(point.x), max.y.max(point.y));
        }
        let shape = shape.with_points(points.iter().map(|&point| point - min));
        Self { position: min, size: (max - min).to_size(), shape }
    }

    /// The bottom-right corner.
    pub fn end(&self) -> Point2D<f64, Unit> {
        self.position + self.size
    }

    /// The points of a polygon or a path, or else two opposite corners: what [`Self::through`] takes.
    pub fn control_points(&self) -> Vec<Point2D<f64, Unit>> {
        match self.shape.points() {
            [] => vec![self.position, self.end()],
            points => points.iter().map(|&point| self.position + point).collect(),
        }
    }

    /// The outline with each of its control points moved, or converted to another unit.
    pub fn mapped<Other>(
        &self,
        change: impl Fn(Point2D<f64, Unit>) -> Point2D<f64, Other>,
    ) -> Outline<Other> {
        let control_points: Vec<_> = self.control_points().into_iter().map(change).collect();
        Outline::through(&control_points, &self.shape.with_points(std::iter::empty()))
    }

    /// The same shape, fitted to another box.
    pub fn stretched<Other>(
        &self,
        position: Point2D<f64, Other>,
        size: Size2D<f64, Other>,
    ) -> Outline<Other> {
        let scale = |at: f64, from: f64, to: f64| if from > 0.0 { at / from * to } else { 0.0 };
        let points = self.shape.points().iter().map(|point| {
            Vector2D::new(
                scale(point.x, self.size.width, size.width),
                scale(point.y, self.size.height, size.height),
            )
        });
        Outline { position, size, shape: self.shape.with_points(points) }
    }

    /// The edge as a line, which ends where it starts unless the shape is a path.
    pub fn edge(&self) -> Vec<Point2D<f64, Unit>> {
        let mut points = match self.shape {
            Shape::Box => self.corners(),
            Shape::Ellipse => self.ellipse_points(),
            Shape::Polygon(_) => self.control_points(),
            Shape::Path(_) => return self.control_points(),
        };
        if let Some(&first) = points.first() {
            points.push(first);
        }
        points
    }

    fn corners(&self) -> Vec<Point2D<f64, Unit>> {
        let start = self.position;
        let end = self.end();
        vec![start, Point2D::new(end.x, start.y), end, Point2D::new(start.x, end.y)]
    }

    fn ellipse_points(&self) -> Vec<Point2D<f64, Unit>> {
        let mut points = Vec::new();
        for step in 0..ELLIPSE_SEGMENTS {
            let (sin, cos) = (f64::from(step) * TAU / f64::from(ELLIPSE_SEGMENTS)).sin_cos();
            let x = self.position.x + self.size.width * (1.0 + cos) / 2.0;
            let y = self.position.y + self.size.height * (1.0 + sin) / 2.0;
            points.push(Point2D::new(x, y));
        }
        points
    }

    /// Whether `point` is inside the shape, or within `slack` of its edge.
    pub fn touches(&self, point: Point2D<f64, Unit>, slack: f64) -> bool {
        let mut crossings = 0;
        for side in self.edge().windows(2) {
            let start = side[0] - point;
            let end = side[1] - point;
            if distance_from_origin(start, end) < slack {
                return true;
            }
            if crosses_positive_x_axis(start, end) {
                crossings += 1;
            }
        }
        let is_closed = !matches!(self.shape, Shape::Path(_));
        is_closed && crossings % 2 == 1
    }

    pub fn validate(&self) -> Result<()> {
        ensure!(self.size.width >= 0.0 && self.size.height >= 0.0, "its size must not be negative");
        let is_near = self.position.to_array().iter().all(|along| along.abs() <= MAX_OUTLINE_REACH);
        ensure!(is_near, "it lies far outside the level");
        let points = self.shape.points().iter().flat_map(|point| point.to_array());
        let fits = points.chain(self.size.to_array()).all(|length| length.abs() <= MAX_OUTLINE_SIDE);
        ensure!(fits, "it reaches far outside the level");
        Ok(())
    }

    /// The nearest outline that is not too far away or too large.
    pub fn within_limits(&self) -> Self {
        let position =
            self.position.clamp(Point2D::splat(-MAX_OUTLINE_REACH), Point2D::splat(MAX_OUTLINE_REACH));
        let size = self.size.min(Size2D::splat(MAX_OUTLINE_SIDE));
        if size == self.size {
            Self { position, size, shape: self.shape.with_points(self.shape.points().iter().copied()) }
        } else {
            self.stretched(position, size)
        }
    }
}

fn crosses_positive_x_axis<Unit>(start: Vector2D<f64, Unit>, end: Vector2D<f64, Unit>) -> bool {
    let crosses_axis = (start.y > 0.0) != (end.y > 0.0);
    crosses_axis && start.x + (end.x - start.x) * start.y / (start.y - end.y) > 0.0
}

/// The distance from the origin to the nearest point of a line segment.
fn distance_from_origin<Unit>(start: Vector2D<f64, Unit>, end: Vector2D<f64, Unit>) -> f64 {
    let side = end - start;
    let along = -start.dot(side) / side.length().powi(2).max(f64::MIN_POSITIVE);
    (start + side * along.clamp(0.0, 1.0)).length()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::{Extent, Point};

    #[test]
    fn a_polygon_holds_its_inside_and_a_path_only_its_line() {
        let points = [[2.0, 2.0], [6.0, 2.0], [2.0, 6.0]].map(Point::from);
        let polygon = Outline::through(&points, &Shape::Polygon(Vec::new()));
        let path = Outline::through(&points, &Shape::Path(Vec::new()));
        assert_eq!(polygon.position, Point::splat(2.0));
        assert_eq!(polygon.size, Extent::splat(4.0));

        let probes = [[3.0, 3.0], [5.5, 5.5], [4.0, 1.9]].map(Point::from);
        assert_eq!(probes.map(|probe| polygon.touches(probe, 0.2)), [true, false, true]);
        assert_eq!(probes.map(|probe| path.touches(probe, 0.2)), [false, false, true]);

        let stretched = path.stretched(Point::zero(), Extent::new(8.0, 2.0));
        assert_eq!(stretched.control_points(), [[0.0, 0.0], [8.0, 0.0], [0.0, 2.0]].map(Point::from));
    }
}
