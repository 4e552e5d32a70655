//! The rooms and links that an algorithm has carved, and what it wants in them.

use crate::grid::{Grid, Rect};
use crate::project::{Link, Plan};
use crate::tileset::Surface;

#[derive(Clone, Debug)]
pub struct Room {
    pub bounds: Rect,
    /// How many keys the room is behind.
    pub zone: u8,
    /// A furnished room is made from a template, which brings its own contents.
    pub furnished: bool,
}

impl Room {
    pub fn plain(bounds: Rect) -> Self {
        Self { bounds, zone: 0, furnished: false }
    }

    pub fn furnished(bounds: Rect) -> Self {
        Self { bounds, zone: 0, furnished: true }
    }
}

#[derive(Default)]
pub struct Layout {
    /// The algorithm has seen that the level cannot be sound, and has carved nothing.
    pub is_given_up: bool,
    /// Only the layout of a selection may have no room.
    pub rooms: Vec<Room>,
    pub links: Vec<Link>,
    /// The rooms for the start and the exit, if the algorithm has chosen them.
    pub start: Option<usize>,
    pub exit: Option<usize>,
    /// The letter and the room of each key.
    pub keys: Vec<(char, usize)>,
    /// The pairs of rooms that stairs join.
    pub stairs: Vec<Link>,
    /// The names that the rooms have in the room graph. A layout with none is not from a graph.
    pub names: Vec<String>,
    /// Whether all that can be joined is, and no hallway may be dug.
    pub is_final: bool,
    /// Whether thin walls may be dug away. In a level with locks, that could open a way round one.
    pub digs_slivers: bool,
    /// The platforms, ladders, slopes and spikes of a side view. No other layout has any.
    pub surfaces: Option<Grid<Surface>>,
}

impl Layout {
    pub fn plan(&self) -> Plan {
        let rooms = self.rooms.iter().map(|room| room.bounds).collect();
        Plan { rooms, links: self.links.clone(), names: self.names.clone() }
    }

    pub fn is_from_graph(&self) -> bool {
        !self.names.is_empty()
    }

    /// How many keys the exit is to be behind, each in a zone of its own. A room graph makes no such promise.
    pub fn chained_keys(&self) -> usize {
        if self.is_from_graph() { 0 } else { self.keys.len() }
    }
}

/// The letter that the key with this index shares with its doors.
pub fn lock_of(key: usize) -> char {
    char::from(b'a' + key as u8)
}
