//! Pushes scattered rectangles apart.

use super::geometry::{corners_within, squares_under};
use crate::grid::{Cell, Rect};

/// Obstacles are looked up in square buckets with this side, in cells.
const BUCKET_SIDE: i32 = 16;

/// Rectangles inside `bounds` that keep `gap` cells from each other.
pub struct Packing {
    bounds: Rect,
    gap: i32,
    bucket_columns: i32,
    /// For each bucket, the areas in it that new rectangles must keep out of.
    buckets: Vec<Vec<Rect>>,
}

impl Packing {
    /// `bounds` must not reach below zero.
    pub fn new(bounds: Rect, gap: i32) -> Self {
        let end = squares_under(bounds, BUCKET_SIDE).max;
        Self { bounds, gap, bucket_columns: end.x, buckets: vec![Vec::new(); (end.x * end.y) as usize] }
    }

    fn buckets_under(&self, area: Rect) -> impl Iterator<Item = usize> + use<> {
        let columns = self.bucket_columns;
        let buckets = squares_under(area.intersection(self.bounds), BUCKET_SIDE);
        buckets.cells().map(move |bucket| (bucket.y * columns + bucket.x) as usize)
    }

    /// Adds a rectangle where it is.
    pub fn insert(&mut self, room: Rect) {
        let obstacle = room.grown(self.gap);
        if obstacle.overlaps(self.bounds) {
            for bucket in self.buckets_under(obstacle) {
                self.buckets[bucket].push(obstacle);
            }
        }
    }

    fn obstacle_to(&self, room: Rect) -> Option<Rect> {
        let mut nearby = self.buckets_under(room).flat_map(|bucket| &self.buckets[bucket]);
        nearby.find(|obstacle| obstacle.overlaps(room)).copied()
    }

    /// Like [`Self::push_in`], by any distance.
    pub fn push_in_anywhere(&mut self, room: Rect) -> Option<Rect> {
        self.push_in(room, self.bounds.size().width + self.bounds.size().height)
    }

    /// Pushes `room` off the others by the least distance, which is at most `reach` cells, and adds it there.
    pub fn push_in(&mut self, room: Rect, reach: i32) -> Option<Rect> {
        let allowed_corners = corners_within(self.bounds, room.size());
        let mut best = None;
        let mut distance_to_beat = reach + 1;
        // Rows are tried in order of distance. Along a row, each obstacle is jumped in one step.
        let row_shifts = (0..=reach).flat_map(|dy| [dy, -dy]).skip(1);
        for dy in row_shifts {
            if dy.abs() >= distance_to_beat {
                break;
            }
            for direction in [1, -1] {
                let mut dx: i32 = 0;
                while dx.abs() + dy.abs() < distance_to_beat {
                    let moved = room.moved(Cell::new(dx, dy));
                    if !allowed_corners.contains(moved.min) {
                        break;
                    }
                    match self.obstacle_to(moved) {
                        Some(obstacle) if direction > 0 => dx = obstacle.max.x - room.min.x,
                        Some(obstacle) => dx = obstacle.min.x - room.max.x,
                        None => {
                            best = Some(moved);
                            distance_to_beat = dx.abs() + dy.abs();
                        }
                    }
                }
            }
        }
        self.insert(best?);
        best
    }
}
