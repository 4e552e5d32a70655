//! A blueprint: rooms as rectangles, and hallways by their bends. It is the form in which a layout is squeezed.

use super::sketch::{Sketch, route_through};
use crate::grid::{Cell, Rect};

#[derive(Clone, Copy)]
pub struct Gauge {
    pub hallway_width: i32,
    /// The least rock between any two things that are not joined.
    pub spacing: i32,
}

pub struct Blueprint {
    pub rooms: Vec<Rect>,
    /// Each hallway as the places of a square's top-left corner: just inside its first room, at each bend, and just
    /// inside its second room.
    pub hallways: Vec<Vec<Cell>>,
}

impl From<Sketch> for Blueprint {
    /// Each plot is one cell.
    fn from(sketch: Sketch) -> Self {
        Self { rooms: sketch.rooms, hallways: sketch.routes.into_iter().map(only_bends).collect() }
    }
}

impl From<Blueprint> for Sketch {
    fn from(blueprint: Blueprint) -> Self {
        Self {
            rooms: blueprint.rooms,
            routes: blueprint.hallways.iter().map(|corners| route_through(corners)).collect(),
        }
    }
}

/// Drops the corners at which a hallway does not turn.
pub fn only_bends(corners: Vec<Cell>) -> Vec<Cell> {
    let mut bends: Vec<Cell> = Vec::new();
    for corner in corners {
        while let [.., before, last] = bends[..]
            && ((before.x == last.x && last.x == corner.x) || (before.y == last.y && last.y == corner.y))
        {
            bends.pop();
        }
        if bends.last() != Some(&corner) {
            bends.push(corner);
        }
    }
    bends
}
