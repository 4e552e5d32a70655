//! Platforms that move, and carry whoever stands on them.

use super::piece::{Piece, Stuff};
use crate::grid::{Bounds, Extent, Point, Vector};

/// A platform during one tick.
#[derive(Clone, Copy, Debug)]
pub struct Carrier {
    /// Where it is after it has moved.
    pub bounds: Bounds,
    pub moved: Vector,
}

impl Carrier {
    pub fn new(before: Point, now: Point, size: Extent) -> Self {
        let half = size.to_vector() / 2.0;
        Self { bounds: Bounds::new(now - half, now + half), moved: now - before }
    }

    pub(super) fn piece(&self) -> Piece {
        Piece::of_box(self.bounds, Stuff::OneWay)
    }
}

/// A way through some points and back again, at an even speed.
#[derive(Clone, Debug, Default)]
pub struct Route {
    pub points: Vec<Point>,
    pub speed: f64,
}

impl Route {
    fn length(&self) -> f64 {
        self.points.windows(2).map(|ends| ends[0].distance_to(ends[1])).sum()
    }

    pub fn is_moving(&self) -> bool {
        self.speed > 0.0 && self.length() > 0.0
    }

    /// How far it has gone since it last left its first point.
    pub(super) fn progress(&self, age: u32) -> f64 {
        if self.is_moving() { (self.speed * f64::from(age)) % (2.0 * self.length()) } else { 0.0 }
    }

    pub fn place_at(&self, age: u32) -> Point {
        let length = self.length();
        let mut left = length - (self.progress(age) - length).abs();
        for ends in self.points.windows(2) {
            let leg = ends[0].distance_to(ends[1]);
            if left < leg {
                return ends[0] + (ends[1] - ends[0]) * (left / leg);
            }
            left -= leg;
        }
        self.points.last().copied().unwrap_or_default()
    }
}

/// A platform whose future is known.
#[derive(Clone, Debug)]
pub struct Lift {
    pub route: Route,
    pub size: Extent,
    /// The ticks for which it has moved so far.
    pub age: u32,
}

impl Lift {
    /// The platform during the tick that begins this many ticks from now.
    pub(super) fn carrier(&self, ticks: u32) -> Carrier {
        let age = self.age + ticks;
        Carrier::new(self.route.place_at(age), self.route.place_at(age + 1), self.size)
    }

    /// All that it passes over.
    pub(super) fn range(&self) -> Bounds {
        Bounds::from_points(&self.route.points).inflate(self.size.width / 2.0, self.size.height / 2.0)
    }
}
