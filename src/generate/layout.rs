//! The rooms and links that an algorithm has carved, and what it wants in them.

use crate::grid::Rect;
use crate::project::{Link, Plan};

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
    /// Only the layout of a selection may have no room.
    pub rooms: Vec<Room>,
    pub links: Vec<Link>,
    /// The rooms for the start and the exit, if the algorithm has chosen them.
    pub start: Option<usize>,
    pub exit: Option<usize>,
    /// The room of each key, in order.
    pub keys: Vec<usize>,
    /// Whether thin walls may be dug away. In a level with locks, that could open a way round one.
    pub digs_slivers: bool,
}

impl Layout {
    pub fn plan(&self) -> Plan {
        Plan { rooms: self.rooms.iter().map(|room| room.bounds).collect(), links: self.links.clone() }
    }
}

/// The letter that the key with this index shares with its doors.
pub fn lock_of(key: usize) -> char {
    char::from(b'a' + key as u8)
}
