//! Shapes off the grid: triggers, paths and the collision shapes of tiles.

use super::{Cell, MAX_SIDE, Rect};
use crate::error::{Result, ensure};

pub type Point = [f64; 2];

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Shape {
    #[default]
    Box,
    Ellipse,
    /// Its points count from the top-left of its box.
    Polygon(Vec<Point>),
    Path(Vec<Point>),
}

impl Shape {
    pub fn points(&self) -> &[Point] {
        if let Self::Polygon(points) | Self::Path(points) = self { points } else { &[] }
    }

    fn with_points(&self, points: impl Iterator<Item = Point>) -> Self {
        match self {
            Self::Polygon(_) => Self::Polygon(points.collect()),
            Self::Path(_) => Self::Path(points.collect()),
            Self::Box | Self::Ellipse => self.clone(),
        }
    }
}

/// A shape in its box.
#[derive(Clone, Debug, PartialEq)]
pub struct Outline {
    /// The top-left corner.
    pub position: Point,
    pub size: Point,
    pub shape: Shape,
}

// Validation keeps NaN out.
impl Eq for Outline {}

pub fn plus(a: Point, b: Point) -> Point {
    [a[0] + b[0], a[1] + b[1]]
}

pub fn minus(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1]]
}

/// Clockwise about the origin.
pub fn rotated([x, y]: Point, degrees: f64) -> Point {
    let (sin, cos) = degrees.to_radians().sin_cos();
    [x * cos - y * sin, x * sin + y * cos]
}

pub fn length(point: Point) -> f64 {
    (point[0] * point[0] + point[1] * point[1]).sqrt()
}

pub fn ensure_near(point: Point) -> Result<()> {
    ensure!(point.iter().all(|at| at.abs() <= f64::from(2 * MAX_SIDE)), "it lies far outside the level");
    Ok(())
}

impl Cell {
    /// Its top-left corner.
    pub fn point(self) -> Point {
        [self.x.into(), self.y.into()]
    }

    pub fn centre(self) -> Point {
        plus(self.point(), [0.5; 2])
    }

    pub fn under(point: Point) -> Self {
        point.map(|at| at.floor() as i32).into()
    }
}

impl From<Rect> for Outline {
    fn from(cells: Rect) -> Self {
        Self::through(&[cells.min.point(), cells.max.point()], &Shape::Box)
    }
}

impl Outline {
    /// The box round `points`. A polygon or a path runs through them.
    pub fn through(points: &[Point], shape: &Shape) -> Self {
        let extreme = |pick: fn(f64, f64) -> f64| {
            [0, 1].map(|axis| points.iter().map(|point| point[axis]).reduce(pick).unwrap_or(0.0))
        };
        let position = extreme(f64::min);
        let shape = shape.with_points(points.iter().map(|&point| minus(point, position)));
        Self { position, size: minus(extreme(f64::max), position), shape }
    }

    pub fn end(&self) -> Point {
        plus(self.position, self.size)
    }

    /// The cells that its box touches, and at least one.
    pub fn cells(&self) -> Rect {
        let (min, max) = (Cell::under(self.position), Cell::from(self.end().map(|at| at.ceil() as i32)));
        Rect { min, max }.union(Rect::of(min))
    }

    /// The points of a polygon or a path, or else two opposite corners: what [`Self::through`] takes.
    pub fn anchors(&self) -> Vec<Point> {
        match self.shape.points() {
            [] => vec![self.position, self.end()],
            points => points.iter().map(|&point| plus(point, self.position)).collect(),
        }
    }

    pub fn mapped(&self, change: impl Fn(Point) -> Point) -> Self {
        Self::through(&self.anchors().into_iter().map(change).collect::<Vec<_>>(), &self.shape)
    }

    pub fn stretched(&self, position: Point, size: Point) -> Self {
        let scale = |point: &Point| {
            [0, 1].map(
                |axis| if self.size[axis] > 0.0 { point[axis] / self.size[axis] * size[axis] } else { 0.0 },
            )
        };
        Self { position, size, shape: self.shape.with_points(self.shape.points().iter().map(scale)) }
    }

    /// Its edge as a line, which ends where it starts unless it is a path.
    pub fn edge(&self) -> Vec<Point> {
        let ([left, top], [right, bottom]) = (self.position, self.end());
        let mut points = match self.shape {
            Shape::Box => vec![[left, top], [right, top], [right, bottom], [left, bottom]],
            Shape::Ellipse => {
                let angles = (0..32).map(|step| (f64::from(step) * std::f64::consts::TAU / 32.0).sin_cos());
                let on_edge = |(y, x): (f64, f64)| {
                    [left + self.size[0] * (1.0 + x) / 2.0, top + self.size[1] * (1.0 + y) / 2.0]
                };
                angles.map(on_edge).collect()
            }
            Shape::Polygon(_) => self.anchors(),
            Shape::Path(_) => return self.anchors(),
        };
        points.extend(points.first().copied());
        points
    }

    /// Whether `point` is inside it, or within `slack` of its edge.
    pub fn touches(&self, point: Point, slack: f64) -> bool {
        let edge = self.edge();
        let sides = || edge.windows(2).map(|side| (minus(side[0], point), minus(side[1], point)));
        let crosses = |&(a, b): &(Point, Point)| {
            (a[1] > 0.0) != (b[1] > 0.0) && a[0] + (b[0] - a[0]) * a[1] / (a[1] - b[1]) > 0.0
        };
        let distance = |(a, b): (Point, Point)| {
            let side = minus(b, a);
            let along = -(a[0] * side[0] + a[1] * side[1]) / length(side).powi(2).max(f64::MIN_POSITIVE);
            length(plus(a, side.map(|axis| axis * along.clamp(0.0, 1.0))))
        };
        let is_closed = !matches!(self.shape, Shape::Path(_));
        is_closed && sides().filter(crosses).count() % 2 == 1 || sides().any(|side| distance(side) < slack)
    }

    pub fn validate(&self) -> Result<()> {
        ensure!(self.size.iter().all(|&side| side >= 0.0), "its size must not be negative");
        [self.position, self.end()].iter().chain(self.shape.points()).copied().try_for_each(ensure_near)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_polygon_holds_its_inside_and_a_path_only_its_line() {
        let points = [[2.0, 2.0], [6.0, 2.0], [2.0, 6.0]];
        let [polygon, path] =
            [Shape::Polygon, Shape::Path].map(|shape| Outline::through(&points, &shape(vec![])));
        assert_eq!((polygon.position, polygon.size), ([2.0; 2], [4.0; 2]));
        let touched =
            |outline: &Outline| [[3.0, 3.0], [5.5, 5.5], [4.0, 1.9]].map(|at| outline.touches(at, 0.2));
        assert_eq!((touched(&polygon), touched(&path)), ([true, false, true], [false, false, true]));
        assert_eq!(path.stretched([0.0; 2], [8.0, 2.0]).anchors(), [[0.0, 0.0], [8.0, 0.0], [0.0, 2.0]]);
    }
}
