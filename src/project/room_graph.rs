//! A room graph: the rooms that a designer wants, and which of them a hallway links.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::plan::Link;
use crate::error::{Result, ensure};
use crate::grid::Size;
use crate::names::ensure_distinct;

pub const MAX_GRAPH_ROOMS: usize = 1000;
pub const MAX_GRAPH_LINKS: usize = 3000;
pub const ROOM_SIDES: RangeInclusive<i32> = 3..=200;
pub const LOCKS: RangeInclusive<char> = 'a'..='h';
/// The chance of a room that is not optional.
pub const ALWAYS: u8 = 100;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RoomGraph {
    pub rooms: Vec<GraphRoom>,
    pub links: Vec<GraphLink>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GraphRoom {
    pub name: String,
    /// Templates, spawn tables and room terrains go by it. It may be empty.
    pub tag: String,
    pub key: Option<char>,
    /// Without one, the recipe's settings bound the size.
    pub size: Option<Size>,
    /// The name of the template that the room must be made from.
    pub template: Option<String>,
    /// The percentage of seeds that have the room.
    pub chance: u8,
    /// Where the editor shows the room's node. It has no effect on the level.
    pub position: Option<[i16; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GraphLink {
    pub rooms: Link,
    pub lock: Option<char>,
}

impl GraphRoom {
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            tag: String::new(),
            key: None,
            size: None,
            template: None,
            chance: ALWAYS,
            position: None,
        }
    }

    pub fn is_optional(&self) -> bool {
        self.chance < ALWAYS
    }

    fn validate(&self) -> Result<()> {
        let name = &self.name;
        ensure!(
            self.key.is_none_or(|key| LOCKS.contains(&key)),
            "room \"{name}\": a key is a letter from a to h"
        );
        ensure!(self.chance <= ALWAYS, "room \"{name}\": a chance is from 0 to {ALWAYS}");
        ensure!(
            self.size
                .is_none_or(|size| ROOM_SIDES.contains(&size.width) && ROOM_SIDES.contains(&size.height)),
            "room \"{name}\": each side must be from {} to {} cells",
            ROOM_SIDES.start(),
            ROOM_SIDES.end()
        );
        Ok(())
    }
}

impl RoomGraph {
    pub fn room_named(&self, name: &str) -> Option<usize> {
        self.rooms.iter().position(|room| room.name == name)
    }

    /// The index of the link between two rooms, whichever of them it names first.
    pub fn link_between(&self, first: usize, second: usize) -> Option<usize> {
        self.links.iter().position(|link| link.rooms == [first, second] || link.rooms == [second, first])
    }

    /// The graph with only the rooms that `keeps`, and the links between those.
    pub fn filter_rooms(&self, keeps: impl Fn(usize) -> bool) -> Self {
        let mut graph = Self::default();
        let mut new_indices = vec![None; self.rooms.len()];
        for index in (0..self.rooms.len()).filter(|&index| keeps(index)) {
            new_indices[index] = Some(graph.rooms.len());
            graph.rooms.push(self.rooms[index].clone());
        }
        for link in &self.links {
            if let [Some(from), Some(to)] = link.rooms.map(|room| new_indices[room]) {
                graph.links.push(GraphLink { rooms: [from, to], lock: link.lock });
            }
        }
        graph
    }

    /// Whether the two give the same levels, and differ at most in where their nodes are shown.
    pub fn is_alike(&self, other: &Self) -> bool {
        let unplaced = |room: &GraphRoom| GraphRoom { position: None, ..room.clone() };
        self.links == other.links && self.rooms.iter().map(unplaced).eq(other.rooms.iter().map(unplaced))
    }

    /// Checks that the graph can be stored. Whether it can be finished is for the generator to say.
    pub fn validate(&self) -> Result<()> {
        self.validate_count()?;
        ensure_distinct("room", self.rooms.iter().map(|room| &room.name))?;
        for room in &self.rooms {
            room.validate()?;
        }
        let mut linked = BTreeSet::new();
        for &GraphLink { rooms: [from, to], lock } in &self.links {
            ensure!(from.max(to) < self.rooms.len(), "a link names a room that is not there");
            let place =
                || format!("the link from \"{}\" to \"{}\"", self.rooms[from].name, self.rooms[to].name);
            ensure!(from != to, "{} must join two rooms", place());
            ensure!(linked.insert([from.min(to), from.max(to)]), "{} is there twice", place());
            ensure!(
                lock.is_none_or(|lock| LOCKS.contains(&lock)),
                "{}: a lock is a letter from a to h",
                place()
            );
        }
        Ok(())
    }

    /// Checks the numbers of rooms and links alone, so that a reader can stop early.
    pub fn validate_count(&self) -> Result<()> {
        ensure!(
            self.rooms.len() <= MAX_GRAPH_ROOMS,
            "the graph has more rooms than the limit of {MAX_GRAPH_ROOMS}"
        );
        ensure!(
            self.links.len() <= MAX_GRAPH_LINKS,
            "the graph has more links than the limit of {MAX_GRAPH_LINKS}"
        );
        Ok(())
    }
}
