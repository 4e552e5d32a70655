//! The floor plan of a generated level: its rooms and the links between them. Overlays, pins and metrics read it.

use petgraph::unionfind::UnionFind;

use crate::grid::{Cell, Rect};

/// Two indices into a list of rooms.
pub type Link = [usize; 2];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Plan {
    pub rooms: Vec<Rect>,
    pub links: Vec<Link>,
    /// The names that the first rooms have in the level's room graph. Without a graph there are none.
    pub names: Vec<String>,
}

/// How many of `links` each of `count` rooms has.
pub fn degrees(count: usize, links: &[Link]) -> Vec<usize> {
    let mut degrees = vec![0; count];
    for &room in links.iter().flatten() {
        degrees[room] += 1;
    }
    degrees
}

impl Plan {
    pub fn room_at(&self, cell: Cell) -> Option<Rect> {
        self.rooms.iter().copied().find(|room| room.contains(cell))
    }

    /// A room's name in the level's room graph or, in a level that has none, its number from 1.
    pub fn name_of(&self, room: usize) -> Option<String> {
        if self.names.is_empty() { Some((room + 1).to_string()) } else { self.names.get(room).cloned() }
    }

    pub fn room_named(&self, name: &str) -> Option<usize> {
        if self.names.is_empty() {
            name.parse::<usize>().ok()?.checked_sub(1).filter(|&room| room < self.rooms.len())
        } else {
            self.names.iter().position(|own| own == name)
        }
    }

    /// How many links each room has.
    pub fn degrees(&self) -> Vec<usize> {
        degrees(self.rooms.len(), &self.links)
    }

    pub fn dead_ends(&self) -> usize {
        self.degrees().into_iter().filter(|&degree| degree == 1).count()
    }

    /// How many links could be removed without cutting a room off.
    pub fn loops(&self) -> usize {
        let mut joined = UnionFind::new(self.rooms.len());
        let mut loops = 0;
        for &[from, to] in &self.links {
            let were_apart = joined.union(from, to);
            if !were_apart {
                loops += 1;
            }
        }
        loops
    }

    /// The plan with each room replaced by what `change` makes of it. A dropped room loses its links.
    pub fn filter_rooms(&self, change: impl Fn(&Rect) -> Option<Rect>) -> Self {
        let mut plan = Self::default();
        let mut new_indices = vec![None; self.rooms.len()];
        for (index, room) in self.rooms.iter().enumerate() {
            if let Some(room) = change(room) {
                new_indices[index] = Some(plan.rooms.len());
                plan.rooms.push(room);
                plan.names.extend(self.names.get(index).cloned());
            }
        }
        for &[from, to] in &self.links {
            if let (Some(from), Some(to)) = (new_indices[from], new_indices[to]) {
                plan.links.push([from, to]);
            }
        }
        plan
    }
}
