//! Reads the rooms and hallways of a graph back from the level that is being generated again.

use std::collections::{BTreeMap, BTreeSet};

use crate::generate::canvas::Canvas;
use crate::generate::preserve::PlainTerrain;
use crate::grid::{Cell, Grid, Rect};
use crate::project::{HALLWAY, Level, Link, RoomGraph};

pub struct OldLayout {
    /// The bounds of each of the graph's rooms that the level has.
    pub rooms: Vec<Option<Rect>>,
    /// The hallways that touch just two of those rooms, by the rooms, the lower first.
    pub hallways: BTreeMap<Link, Vec<Cell>>,
}

impl OldLayout {
    pub fn of(level: &Level, terrain: &PlainTerrain, graph: &RoomGraph) -> Self {
        let plan = &level.plan;
        let rooms: Vec<_> =
            graph.rooms.iter().map(|room| Some(plan.rooms[plan.room_named(&room.name)?])).collect();
        // Each cell has the number of its room in the graph, from 1.
        let mut numbers = Grid::<u16>::new(level.size);
        for (bounds, number) in rooms.iter().zip(1..) {
            for cell in bounds.iter().flat_map(|bounds| bounds.cells()) {
                numbers.set(cell, number);
            }
        }
        let mut outside_rooms = Canvas::new(level.size, level.size.rect());
        for cell in level.size.rect().cells().filter(|&cell| terrain.at(cell) != 0 && numbers.get(cell) == 0)
        {
            outside_rooms.set(cell, HALLWAY);
        }
        // The ground of a room that the graph no longer has is no hallway.
        for cell in plan.rooms.iter().flat_map(|room| room.cells()) {
            outside_rooms.set(cell, 0);
        }
        let mut hallways = BTreeMap::new();
        for piece in outside_rooms.pieces().cells {
            let beside =
                piece.iter().flat_map(|cell| cell.neighbours()).filter(|&next| terrain.at(next) != 0);
            let touched: BTreeSet<_> =
                beside.filter_map(|next| usize::from(numbers.get(next)).checked_sub(1)).collect();
            if let [first, second] = Vec::from_iter(touched)[..] {
                hallways.insert([first, second], piece);
            }
        }
        Self { rooms, hallways }
    }
}
