//! Pushing scattered rectangles apart.

use crate::grid::{Cell, Rect, Size};

const BUCKET: Size = Size::square(16);

/// Rectangles that keep `gap` cells from each other, inside `bounds`.
pub struct Packing {
    bounds: Rect,
    gap: i32,
    columns: i32,
    buckets: Vec<Vec<Rect>>,
}

impl Packing {
    /// `bounds` must not reach below zero.
    pub fn new(bounds: Rect, gap: i32) -> Self {
        let last = BUCKET.cells_under(bounds).max;
        Self { bounds, gap, columns: last.x, buckets: vec![Vec::new(); (last.x * last.y) as usize] }
    }

    fn buckets_under(&self, area: Rect) -> impl Iterator<Item = usize> + use<> {
        let columns = self.columns;
        BUCKET
            .cells_under(area.intersection(self.bounds))
            .cells()
            .map(move |at| (at.y * columns + at.x) as usize)
    }

    pub fn insert(&mut self, room: Rect) {
        let kept_clear = room.grown(self.gap);
        if kept_clear.overlaps(self.bounds) {
            self.buckets_under(kept_clear).for_each(|bucket| self.buckets[bucket].push(kept_clear));
        }
    }

    fn obstacle(&self, room: Rect) -> Option<Rect> {
        self.buckets_under(room)
            .flat_map(|bucket| &self.buckets[bucket])
            .find(|other| other.overlaps(room))
            .copied()
    }

    /// Pushes `room` off the others by the least distance, at most `reach` cells, and keeps it there.
    pub fn push_in(&mut self, room: Rect, reach: i32) -> Option<Rect> {
        let room_for_corner = Rect {
            min: self.bounds.min,
            max: self.bounds.max - Cell::new(room.size().width - 1, room.size().height - 1),
        };
        let mut best: Option<(i32, Rect)> = None;
        // Rows in order of distance; along a row, each obstacle is jumped in one step.
        for dy in (0..=reach).flat_map(|dy| [dy, -dy]).skip(1) {
            let limit = best.map_or(reach + 1, |best| best.0);
            if dy.abs() >= limit {
                break;
            }
            for direction in [1, -1] {
                let mut dx: i32 = 0;
                while dx.abs() + dy.abs() < best.map_or(limit, |best| best.0) {
                    let moved = room.moved(Cell::new(dx, dy));
                    if !room_for_corner.contains(moved.min) {
                        break;
                    }
                    match self.obstacle(moved) {
                        Some(other) if direction > 0 => dx = other.max.x - room.min.x,
                        Some(other) => dx = other.min.x - room.max.x,
                        None => best = Some((dx.abs() + dy.abs(), moved)),
                    }
                }
            }
        }
        let (_, placed) = best?;
        self.insert(placed);
        Some(placed)
    }
}
