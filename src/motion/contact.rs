//! Moves a box among the pieces that are near it.

use super::piece::{Piece, SKIN, Stuff};
use super::stage::Stage;
use crate::grid::{Bounds, Cell, Point, Rect, Vector};

/// The highest ledge that a walker steps onto without jumping.
pub const HIGHEST_STEP: f64 = 0.26;
/// The steepest slope that can be walked up, as its rise for each cell across.
pub const STEEPEST: f64 = 1.5;
/// The furthest that a box in a wall is moved to get it out, in cells.
const WAY_OUT_REACH: i32 = 24;
/// How many times the way to a slanting face is halved to find where it begins.
const HALVINGS: u32 = 8;

/// The pieces that a box of one size can meet within a tick.
pub struct Surroundings {
    pieces: Vec<Piece>,
    half: Vector,
}

impl Surroundings {
    /// `reach` is how far the box may move each way.
    pub fn of(stage: &Stage, centre: Point, half: Vector, reach: Vector) -> Self {
        let mut pieces = Vec::new();
        stage.gather(Bounds::new(centre - half - reach, centre + half + reach), &mut pieces);
        Self { pieces, half }
    }

    pub(super) fn add(&mut self, piece: Piece) {
        self.pieces.push(piece);
    }

    fn box_at(&self, centre: Point) -> Bounds {
        Bounds::new(centre - self.half, centre + self.half)
    }

    fn overlapped(&self, centre: Point, stuff: Stuff) -> impl Iterator<Item = &Piece> {
        let body = self.box_at(centre);
        self.pieces.iter().filter(move |piece| piece.stuff == stuff && piece.overlaps(body))
    }

    pub fn is_blocked(&self, centre: Point) -> bool {
        self.overlapped(centre, Stuff::Solid).next().is_some()
    }

    pub fn is_deadly(&self, centre: Point) -> bool {
        self.overlapped(centre, Stuff::Deadly).next().is_some()
    }

    /// How far down the nearest floor is, if it is within `depth`.
    pub fn floor_within(&self, centre: Point, depth: f64, passes_platforms: bool) -> Option<f64> {
        let body = self.box_at(centre);
        let mut nearest = None;
        for piece in &self.pieces {
            let holds = piece.stuff == Stuff::Solid || (piece.stuff == Stuff::OneWay && !passes_platforms);
            if holds && let Some((top, _)) = piece.span(body.min.x, body.max.x) {
                let gap = top - body.max.y;
                if gap >= -SKIN && gap <= nearest.unwrap_or(depth + SKIN) {
                    nearest = Some(gap);
                }
            }
        }
        nearest
    }

    /// How far up the nearest ceiling is, if it is within `height`.
    pub fn ceiling_within(&self, centre: Point, height: f64) -> Option<f64> {
        let body = self.box_at(centre);
        let mut nearest = None;
        for piece in self.pieces.iter().filter(|piece| piece.stuff == Stuff::Solid) {
            if let Some((_, bottom)) = piece.span(body.min.x, body.max.x) {
                let gap = body.min.y - bottom;
                if gap >= -SKIN && gap < nearest.unwrap_or(height) {
                    nearest = Some(gap);
                }
            }
        }
        nearest
    }

    /// Moves up or down. Returns whether a floor or a ceiling stopped the box.
    pub fn move_down(&self, centre: &mut Point, distance: f64, passes_platforms: bool) -> bool {
        let stop = if distance >= 0.0 {
            self.floor_within(*centre, distance, passes_platforms)
        } else {
            self.ceiling_within(*centre, -distance).map(|gap| -gap)
        };
        centre.y += stop.unwrap_or(distance);
        stop.is_some()
    }

    /// Moves sideways, and up any slope. A walker also takes low steps. Returns whether a wall stopped the box.
    pub fn move_across(&self, centre: &mut Point, distance: f64, is_walking: bool) -> bool {
        let strides = (distance.abs() / self.half.x).ceil();
        for _ in 0..strides as u32 {
            let stride = distance / strides;
            let next = Point::new(centre.x + stride, centre.y);
            let Some(place) = self.climb(*centre, next, is_walking) else {
                *centre = self.against_wall(*centre, stride);
                return true;
            };
            *centre = place;
        }
        false
    }

    /// Where a box that moves level from `from` to `to` ends up, unless a wall is in its way.
    fn climb(&self, from: Point, to: Point, is_walking: bool) -> Option<Point> {
        let body = self.box_at(to);
        let up_slope = STEEPEST * (to.x - from.x).abs() + SKIN;
        let mut highest: f64 = 0.0;
        for piece in self.pieces.iter().filter(|piece| piece.stuff != Stuff::Deadly && piece.overlaps(body)) {
            let rise = piece.span(body.min.x, body.max.x).map_or(0.0, |(top, _)| body.max.y - top);
            let is_ramp = piece.is_sloped() && rise <= up_slope;
            let is_step = is_walking && !piece.is_sloped() && rise <= HIGHEST_STEP.max(up_slope);
            if is_ramp || is_step {
                highest = highest.max(rise);
            } else if piece.stuff == Stuff::Solid {
                return None;
            }
        }
        let raised = Point::new(to.x, to.y - highest);
        (highest == 0.0 || !self.is_blocked(raised)).then_some(raised)
    }

    /// The place beside the upright wall that stops a stride. At a slanting one the box stays where it is.
    fn against_wall(&self, from: Point, stride: f64) -> Point {
        let mut room = stride.abs();
        for piece in self.overlapped(Point::new(from.x + stride, from.y), Stuff::Solid) {
            let gap = if stride > 0.0 { piece.left - from.x } else { from.x - piece.right };
            room = room.min(gap - self.half.x);
        }
        let beside = Point::new(from.x + room.max(0.0).copysign(stride), from.y);
        if self.is_blocked(beside) { from } else { beside }
    }

    /// Seen from above: how much of a straight way is free. A box that starts in a piece may leave it.
    pub fn free_part(&self, from: Point, way: Vector) -> f64 {
        if self.is_blocked(from) {
            return 1.0;
        }
        let strides = (way.length() / self.half.x).ceil();
        let mut parts = (1..=strides as u32).map(|stride| f64::from(stride) / strides);
        let Some(mut blocked) = parts.find(|&part| self.is_blocked(from + way * part)) else { return 1.0 };
        let mut free = blocked - 1.0 / strides;
        for _ in 0..HALVINGS {
            let middle = f64::midpoint(free, blocked);
            if self.is_blocked(from + way * middle) {
                blocked = middle;
            } else {
                free = middle;
            }
        }
        free
    }
}

/// The place itself if a box is free there, or else the nearest in which it stands on the bottom of a cell.
pub fn nearest_free_place(stage: &Stage, centre: Point, half: Vector) -> Option<Point> {
    let is_free = |place: &Point| !Surroundings::of(stage, *place, half, Vector::zero()).is_blocked(*place);
    if is_free(&centre) {
        return Some(centre);
    }
    let nearby = Rect::of(Cell::under(centre)).grown(WAY_OUT_REACH).intersection(stage.area);
    let places = nearby.cells().map(|cell| Point::new(cell.centre().x, f64::from(cell.y + 1) - half.y));
    places
        .filter(is_free)
        .min_by(|first, second| first.distance_to(centre).total_cmp(&second.distance_to(centre)))
}

/// A box stands on a slope with one corner. This is how far its sprite is lowered, so that its feet touch.
pub fn drop_onto_slope(stage: &Stage, centre: Point, half: Vector) -> f64 {
    let depth = STEEPEST * half.x;
    let mut near = Surroundings::of(stage, centre, half, Vector::new(0.0, depth));
    let feet = centre.y + half.y;
    let carries = |piece: &Piece| {
        piece.span(centre.x - half.x, centre.x + half.x).is_some_and(|(top, _)| (top - feet).abs() < depth)
    };
    if !near.pieces.iter().any(|piece| piece.is_sloped() && carries(piece)) {
        return 0.0;
    }
    let gap = near.floor_within(centre, depth, false).unwrap_or(depth);
    near.half.x = 10.0 * SKIN;
    near.floor_within(centre, gap + depth, false).map_or(0.0, |under_middle| under_middle - gap)
}
