//! The rooms of a generated level and the links between them, kept for overlays, pins and metrics.

use crate::grid::{Cell, Rect};

/// Two indices into a list of rooms.
pub type Link = [usize; 2];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Plan {
    pub rooms: Vec<Rect>,
    pub links: Vec<Link>,
}

/// How many of `links` each of `count` rooms has.
pub fn degrees(count: usize, links: &[Link]) -> Vec<usize> {
    let mut degrees = vec![0; count];
    links.iter().flatten().for_each(|&room| degrees[room] += 1);
    degrees
}

impl Plan {
    pub fn room_at(&self, cell: Cell) -> Option<Rect> {
        self.rooms.iter().copied().find(|room| room.contains(cell))
    }

    /// How many links each room has.
    pub fn degrees(&self) -> Vec<usize> {
        degrees(self.rooms.len(), &self.links)
    }

    pub fn dead_ends(&self) -> usize {
        self.degrees().into_iter().filter(|&degree| degree == 1).count()
    }

    /// The links that could go with no room cut off.
    pub fn loops(&self) -> usize {
        let mut joined = petgraph::unionfind::UnionFind::new(self.rooms.len());
        self.links.iter().filter(|&&[a, b]| !joined.union(a, b)).count()
    }
}
