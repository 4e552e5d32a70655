//! What can be selected in a room graph, where its nodes are, and the changes that the panel makes to it.

use eframe::egui::{Pos2, pos2};

use crate::names::unused;
use crate::project::{GraphLink, GraphRoom, MAX_GRAPH_LINKS, MAX_GRAPH_ROOMS, Plan, RoomGraph};

/// A node with no position of its own follows its room, at this many points a cell.
const POINTS_PER_CELL: f32 = 9.0;
/// The nodes that have no room either stand in rows above the rest.
const SPARE_PITCH: [f32; 2] = [110.0, -60.0];
const SPARES_PER_ROW: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Item {
    Room(usize),
    Link(usize),
}

impl Item {
    pub fn is_in(self, graph: &RoomGraph) -> bool {
        match self {
            Self::Room(index) => index < graph.rooms.len(),
            Self::Link(index) => index < graph.links.len(),
        }
    }
}

pub fn node_positions(graph: &RoomGraph, plan: &Plan) -> Vec<Pos2> {
    let mut spares = 0;
    let mut positions = Vec::new();
    for room in &graph.rooms {
        positions.push(if let Some([x, y]) = room.position {
            pos2(x.into(), y.into())
        } else if let Some(index) = plan.room_named(&room.name) {
            let centre = plan.rooms[index].centre();
            pos2(centre.x as f32, centre.y as f32) * POINTS_PER_CELL
        } else {
            spares += 1;
            pos2(
                (spares % SPARES_PER_ROW) as f32 * SPARE_PITCH[0],
                (1 + spares / SPARES_PER_ROW) as f32 * SPARE_PITCH[1],
            )
        });
    }
    positions
}

pub fn move_node(room: &mut GraphRoom, to: Pos2) {
    room.position = Some([to.x.round() as i16, to.y.round() as i16]);
}

/// Returns the new room, unless the graph is full.
pub fn add_room(graph: &mut RoomGraph, at: Pos2, linked_to: Option<usize>) -> Option<Item> {
    if graph.rooms.len() == MAX_GRAPH_ROOMS {
        return None;
    }
    let mut room = GraphRoom::new(unused("room", |name| graph.room_named(name).is_some()));
    move_node(&mut room, at);
    let index = graph.rooms.len();
    graph.rooms.push(room);
    if let Some(other) = linked_to {
        link(graph, other, index);
    }
    Some(Item::Room(index))
}

/// Returns the link between two rooms, which is added if there is none.
pub fn link(graph: &mut RoomGraph, from: usize, to: usize) -> Option<Item> {
    if from != to && graph.link_between(from, to).is_none() && graph.links.len() < MAX_GRAPH_LINKS {
        graph.links.push(GraphLink { rooms: [from, to], lock: None });
    }
    graph.link_between(from, to).map(Item::Link)
}

pub fn remove(graph: &mut RoomGraph, item: Item) {
    match item {
        Item::Room(index) => *graph = graph.filter_rooms(|room| room != index),
        Item::Link(index) => {
            graph.links.remove(index);
        }
    }
}
