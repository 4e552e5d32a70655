//! Pushes scattered rectangles apart.

use std::collections::VecDeque;

use super::free_corners::FreeCorners;
use super::geometry::{corners_within, squares_under};
use crate::grid::{Cell, Rect, Size};

/// Obstacles are looked up in square buckets with this side, in cells.
const BUCKET_SIDE: i32 = 16;
/// Up to this distance, a place is searched for among the buckets.
const NEAR: i32 = 8;
/// Rooms come in the order of their areas, so only a few sizes are in use at a time.
const REMEMBERED_SIZES: usize = 12;

/// Rectangles inside `bounds` that keep `gap` cells from each other.
pub struct Packing {
    bounds: Rect,
    gap: i32,
    bucket_columns: i32,
    /// For each bucket, the areas in it that new rectangles must keep out of.
    buckets: Vec<Vec<Rect>>,
    /// All those areas, in the order in which they came.
    obstacles: Vec<Rect>,
    /// For the sizes that were pushed far, the latest first.
    free_corners: VecDeque<FreeCorners>,
}

impl Packing {
    /// `bounds` must not reach below zero.
    pub fn new(bounds: Rect, gap: i32) -> Self {
        let end = squares_under(bounds, BUCKET_SIDE).max;
        let buckets = vec![Vec::new(); (end.x * end.y) as usize];
        Self {
            bounds,
            gap,
            bucket_columns: end.x,
            buckets,
            obstacles: Vec::new(),
            free_corners: VecDeque::new(),
        }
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
            self.obstacles.push(obstacle);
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
        let placed = self.push_in(room, NEAR);
        if placed.is_some() || corners_within(self.bounds, room.size()).is_empty() {
            return placed;
        }
        // In a large level that is nearly full, a room may have to go past thousands of others.
        let corners = self.take_free_corners(room.size());
        let reach = self.bounds.size().width + self.bounds.size().height;
        let placed = self.nearest_place(room, reach, |from, direction, reach| {
            corners.distance_to_free(from.min, direction, reach)
        });
        self.free_corners.push_front(corners);
        self.free_corners.truncate(REMEMBERED_SIZES);
        self.insert(placed?);
        placed
    }

    fn take_free_corners(&mut self, size: Size) -> FreeCorners {
        let position = self.free_corners.iter().position(|corners| corners.size == size);
        let known = position.and_then(|position| self.free_corners.remove(position));
        let mut corners = known.unwrap_or_else(|| FreeCorners::new(size, corners_within(self.bounds, size)));
        corners.follow(&self.obstacles);
        corners
    }

    /// Pushes `room` off the others by the least distance, which is at most `reach` cells, and adds it there.
    pub fn push_in(&mut self, room: Rect, reach: i32) -> Option<Rect> {
        let placed = self.nearest_place(room, reach, |from, direction, reach| {
            self.distance_to_free(from, direction, reach)
        })?;
        self.insert(placed);
        Some(placed)
    }

    /// `distance_to_free` searches one row, as [`Self::distance_to_free`] does.
    fn nearest_place(
        &self,
        room: Rect,
        reach: i32,
        distance_to_free: impl Fn(Rect, i32, i32) -> Option<i32>,
    ) -> Option<Rect> {
        let allowed_corners = corners_within(self.bounds, room.size());
        let mut best = None;
        let mut distance_to_beat = reach + 1;
        // Rows are tried in order of distance.
        let row_shifts = (0..=reach).flat_map(|dy| [dy, -dy]).skip(1);
        for dy in row_shifts {
            let in_row = room.moved(Cell::new(0, dy));
            for direction in [1, -1] {
                if dy.abs() >= distance_to_beat {
                    return best;
                }
                if allowed_corners.contains(in_row.min)
                    && let Some(distance) =
                        distance_to_free(in_row, direction, distance_to_beat - dy.abs() - 1)
                {
                    best = Some(in_row.moved(Cell::new(direction * distance, 0)));
                    distance_to_beat = distance + dy.abs();
                }
            }
        }
        best
    }

    /// How far `room` must move along its row to be free, if that is within `reach`. Each obstacle is jumped in one step.
    fn distance_to_free(&self, room: Rect, direction: i32, reach: i32) -> Option<i32> {
        let allowed_corners = corners_within(self.bounds, room.size());
        let mut distance = 0;
        loop {
            let moved = room.moved(Cell::new(direction * distance, 0));
            if distance > reach || !allowed_corners.contains(moved.min) {
                return None;
            }
            match self.obstacle_to(moved) {
                Some(obstacle) if direction > 0 => distance = obstacle.max.x - room.min.x,
                Some(obstacle) => distance = room.max.x - obstacle.min.x,
                None => return Some(distance),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hash::roll;

    #[test]
    fn the_search_by_bits_finds_the_same_places_as_jumping_over_obstacles() {
        let bounds = Rect::at(Cell::new(3, 3), Size::new(200, 90));
        let mut by_bits = Packing::new(bounds, 2);
        let mut by_jumps = Packing::new(bounds, 2);
        let mut refused = 0;
        for index in 0..400 {
            let below = |which, limit| (roll(7, index, which) % limit) as i32;
            let room =
                Rect::at(Cell::new(below(0, 200), below(1, 30)), Size::new(3 + below(2, 9), 3 + below(3, 9)));
            let placed = by_bits.push_in_anywhere(room);
            assert_eq!(placed, by_jumps.push_in(room, 290), "room {index}");
            refused += usize::from(placed.is_none());
        }
        assert!((1..300).contains(&refused));
    }
}
