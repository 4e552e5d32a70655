//! The one shape that a body collides with: a trapezoid with upright sides. Cells, slopes and polygons are cut into these.

use crate::grid::{Bounds, Cell, Point};
use crate::project::Obstacle;
use crate::tileset::Surface;

/// A body that rests against a piece does not count as inside it.
pub const SKIN: f64 = 1e-6;
/// How far spikes stand back from the sides of their cell, and from its top.
const SPIKE_INSET: f64 = 0.2;
const SPIKE_TOP: f64 = 0.5;
/// How thick a line is taken to be.
const LINE_WIDTH: f64 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stuff {
    Solid,
    /// It stops only feet that come from above.
    OneWay,
    Deadly,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Piece {
    pub left: f64,
    pub right: f64,
    /// The y of the upper edge, at the left and at the right.
    top: [f64; 2],
    bottom: [f64; 2],
    pub stuff: Stuff,
}

impl Piece {
    pub fn of_box(Bounds { min, max }: Bounds, stuff: Stuff) -> Self {
        Self { left: min.x, right: max.x, top: [min.y; 2], bottom: [max.y; 2], stuff }
    }

    pub fn filling(cell: Cell, stuff: Stuff) -> Self {
        Self::of_box(Bounds::new(cell.point(), (cell + Cell::new(1, 1)).point()), stuff)
    }

    /// What a surface puts in the way in side view.
    pub fn of_surface(cell: Cell, surface: Surface) -> Option<Self> {
        let whole = Self::filling(cell, Stuff::Solid);
        let (top, bottom) = (whole.top[0], whole.bottom[0]);
        match surface {
            Surface::Plain | Surface::Ladder => None,
            Surface::OneWay => Some(Self { stuff: Stuff::OneWay, ..whole }),
            Surface::SlopeRight => Some(Self { top: [bottom, top], ..whole }),
            Surface::SlopeLeft => Some(Self { top: [top, bottom], ..whole }),
            Surface::Deadly => Some(Self {
                left: whole.left + SPIKE_INSET,
                right: whole.right - SPIKE_INSET,
                top: [top + SPIKE_TOP; 2],
                stuff: Stuff::Deadly,
                ..whole
            }),
        }
    }

    pub fn cut_from(obstacle: &Obstacle) -> Vec<Self> {
        let stuff = match obstacle.surface {
            Surface::OneWay => Stuff::OneWay,
            Surface::Deadly => Stuff::Deadly,
            _ => Stuff::Solid,
        };
        let is_closed = obstacle.edge.first() == obstacle.edge.last();
        if is_closed {
            slabs_of(&obstacle.edge, stuff)
        } else {
            obstacle.edge.windows(2).map(|ends| Self::of_line(ends[0], ends[1], stuff)).collect()
        }
    }

    fn of_line(from: Point, to: Point, stuff: Stuff) -> Self {
        if (from.x - to.x).abs() < LINE_WIDTH {
            return Self::of_box(Bounds::from_points([from, to]).inflate(LINE_WIDTH / 2.0, 0.0), stuff);
        }
        let (left, right) = if from.x < to.x { (from, to) } else { (to, from) };
        let top = [left.y, right.y];
        Self { left: left.x, right: right.x, top, bottom: top.map(|y| y + LINE_WIDTH), stuff }
    }

    pub fn bounds(&self) -> Bounds {
        let top = self.top[0].min(self.top[1]);
        let bottom = self.bottom[0].max(self.bottom[1]);
        Bounds::new(Point::new(self.left, top), Point::new(self.right, bottom))
    }

    /// The corners, clockwise from the top left.
    pub fn corners(&self) -> [Point; 4] {
        let Self { left, right, top, bottom, .. } = *self;
        [(left, top[0]), (right, top[1]), (right, bottom[1]), (left, bottom[0])].map(Point::from)
    }

    pub fn is_sloped(&self) -> bool {
        self.top[0] != self.top[1]
    }

    /// The highest and the lowest y of the part that lies between two x, if there is one.
    #[inline]
    pub fn span(&self, from: f64, to: f64) -> Option<(f64, f64)> {
        if to <= self.left + SKIN || from >= self.right - SKIN {
            return None;
        }
        if self.top[0] == self.top[1] && self.bottom[0] == self.bottom[1] {
            return Some((self.top[0], self.bottom[0]));
        }
        let [first, last] = [from, to].map(|x| ((x - self.left) / (self.right - self.left)).clamp(0.0, 1.0));
        let along = |[start, end]: [f64; 2], part: f64| start + (end - start) * part;
        let top = along(self.top, first).min(along(self.top, last));
        let bottom = along(self.bottom, first).max(along(self.bottom, last));
        Some((top, bottom))
    }

    #[inline]
    pub fn overlaps(&self, body: Bounds) -> bool {
        let span = self.span(body.min.x, body.max.x);
        span.is_some_and(|(top, bottom)| body.max.y > top + SKIN && body.min.y < bottom - SKIN)
    }
}

/// Cuts a polygon upright at each corner. Between two cuts, its inside lies between pairs of edges.
fn slabs_of(edge: &[Point], stuff: Stuff) -> Vec<Piece> {
    let mut cuts: Vec<_> = edge.iter().map(|point| point.x).collect();
    cuts.sort_by(f64::total_cmp);
    cuts.dedup_by(|next, kept| *next - *kept < SKIN);
    let mut pieces = Vec::new();
    for pair in cuts.windows(2) {
        let (left, right) = (pair[0], pair[1]);
        let middle = f64::midpoint(left, right);
        let mut crossings = Vec::new();
        for ends in edge.windows(2).filter(|ends| (ends[0].x < middle) != (ends[1].x < middle)) {
            let slope = (ends[1].y - ends[0].y) / (ends[1].x - ends[0].x);
            crossings.push([left, right].map(|x| ends[0].y + (x - ends[0].x) * slope));
        }
        crossings.sort_by(|first, second| (first[0] + first[1]).total_cmp(&(second[0] + second[1])));
        for pair in crossings.chunks_exact(2) {
            pieces.push(Piece { left, right, top: pair[0], bottom: pair[1], stuff });
        }
    }
    pieces
}
