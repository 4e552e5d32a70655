//! The mission of a `keys` level: which plots have rooms, how they are linked, and where the keys lie.
//!
//! A mission is a chain of zones. Each zone has its own lock and holds the key to the next, and the last one ends
//! in the final room. Rooms are linked only between neighbouring plots, so no hallway can cross another.

use std::collections::{BTreeMap, BTreeSet};

use crate::generate::dice::Dice;
use crate::grid::Cell;
use crate::project::{Link, degrees};

/// A shortcut closes a loop of at least this many links.
const SHORTEST_SHORTCUT_LOOP: usize = 4;
/// The smallest loop is a square of four rooms.
const RING_ROOMS: usize = 4;
/// The percentage of rooms that are grown from one of the newest two. That makes paths, where even odds make clumps.
const RECENT_PARENT_PERCENT: i32 = 65;

/// How many rooms each zone has. If there are rooms enough, the first zone has space for a loop.
pub fn zone_sizes(rooms: usize, keys: usize, dice: &mut Dice) -> Vec<usize> {
    let mut sizes = vec![1; keys + 1];
    let locked_zones = (1..=keys).rev();
    let mut priorities = locked_zones.clone().chain([0; RING_ROOMS - 1]).chain(locked_zones);
    for _ in sizes.len()..rooms {
        let zone = priorities.next().unwrap_or_else(|| dice.below(keys + 1));
        sizes[zone] += 1;
    }
    sizes
}

/// One room of a mission.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub plot: Cell,
    pub zone: usize,
    /// The room that this one was grown from. The first room is its own parent.
    parent: usize,
    depth: usize,
}

#[derive(Debug, Default)]
pub struct Mission {
    /// The first node is the start, and the last is the final room.
    pub nodes: Vec<Node>,
    /// A link between two zones has the lock of the later one.
    pub links: Vec<Link>,
    /// The room that holds each key.
    pub keys: Vec<usize>,
    pub has_loop: bool,
    pub has_shortcut: bool,
    /// The plots that can be used, and the room in each.
    plots: BTreeMap<Cell, Option<usize>>,
}

impl Mission {
    /// Grows the zones, one after another, from `first_plot`. Returns `None` if the plots run out.
    pub fn grow(
        zone_sizes: &[usize],
        plots: &[Cell],
        first_plot: Cell,
        loop_percent: i32,
        dice: &mut Dice,
    ) -> Option<Self> {
        let mut mission = Self { plots: plots.iter().map(|&plot| (plot, None)).collect(), ..Self::default() };
        mission.nodes.push(Node { plot: first_plot, zone: 0, parent: 0, depth: 0 });
        mission.plots.insert(first_plot, Some(0));
        if zone_sizes[0] >= RING_ROOMS && loop_percent > 0 {
            mission.add_ring(dice);
        }
        let total: usize = zone_sizes.iter().sum();
        let last_zone = zone_sizes.len() - 1;
        let mut wanted = 0;
        for (zone, size) in zone_sizes.iter().enumerate() {
            if zone > 0 {
                mission.grow_room(&mut mission.all_rooms(), zone, dice)?;
            }
            // The rooms that a hemmed-in zone has no space for go to the next. One room is held back for each
            // later zone, and the final room comes last of all.
            let held_back = (last_zone - zone).max(1);
            wanted = (wanted + size).min(total - held_back);
            let mut parents = mission.rooms_of(zone);
            while mission.nodes.len() < wanted {
                if mission.grow_room(&mut parents, zone, dice).is_none() {
                    break;
                }
            }
        }
        mission.add_last_rooms(total, last_zone, dice)?;
        mission.add_spare_links(loop_percent, dice);
        mission.keys = (0..last_zone).map(|zone| mission.deepest_room(zone)).collect();
        Some(mission)
    }

    fn all_rooms(&self) -> Vec<usize> {
        (0..self.nodes.len()).collect()
    }

    fn rooms_of(&self, zone: usize) -> Vec<usize> {
        (0..self.nodes.len()).filter(|&room| self.nodes[room].zone == zone).collect()
    }

    /// The room of a zone that is farthest along. It is not the start, unless the zone has no other room.
    fn deepest_room(&self, zone: usize) -> usize {
        self.rooms_of(zone).into_iter().max_by_key(|&room| self.nodes[room].depth).unwrap_or(0)
    }

    fn is_free(&self, plot: Cell) -> bool {
        self.plots.get(&plot) == Some(&None)
    }

    fn room_in(&self, plot: Cell) -> Option<usize> {
        *self.plots.get(&plot)?
    }

    /// Adds a room that is linked to its parent, and returns its index.
    fn add_room(&mut self, plot: Cell, zone: usize, parent: usize) -> usize {
        let room = self.nodes.len();
        self.nodes.push(Node { plot, zone, parent, depth: self.nodes[parent].depth + 1 });
        self.plots.insert(plot, Some(room));
        self.links.push([parent, room]);
        room
    }

    /// Adds three rooms that make a square with the start, if there is space for them.
    fn add_ring(&mut self, dice: &mut Dice) {
        let start = self.nodes[0].plot;
        let mut directions = [0, 1, 2, 3];
        dice.shuffle(&mut directions);
        for direction in directions {
            let forwards = Cell::STEPS[direction];
            let sideways = Cell::STEPS[(direction + 1) % Cell::STEPS.len()];
            let plots = [start + forwards, start + forwards + sideways, start + sideways];
            if plots.iter().all(|&plot| self.is_free(plot)) {
                let ahead = self.add_room(plots[0], 0, 0);
                let opposite = self.add_room(plots[1], 0, ahead);
                let beside = self.add_room(plots[2], 0, 0);
                self.links.push([opposite, beside]);
                self.has_loop = true;
                return;
            }
        }
    }

    /// Adds a room beside one of `parents`, mostly a recent one, and returns it. The new room joins `parents`, and
    /// those that turn out to be hemmed in leave it.
    fn grow_room(&mut self, parents: &mut Vec<usize>, zone: usize, dice: &mut Dice) -> Option<usize> {
        loop {
            let choices =
                if dice.percent(RECENT_PARENT_PERCENT) { parents.len().min(2) } else { parents.len() };
            let from_end = dice.below(choices);
            let position = parents.len().checked_sub(1 + from_end)?;
            let parent = parents[position];
            let neighbours = self.nodes[parent].plot.neighbours();
            let free: Vec<_> = neighbours.into_iter().filter(|&plot| self.is_free(plot)).collect();
            if let Some(&plot) = free.get(dice.below(free.len())) {
                let room = self.add_room(plot, zone.max(self.nodes[parent].zone), parent);
                parents.push(room);
                return Some(room);
            }
            parents.remove(position);
        }
    }

    /// Adds the rooms that are left over wherever there is space, and then the final room, as deep as it can be.
    fn add_last_rooms(&mut self, total: usize, last_zone: usize, dice: &mut Dice) -> Option<()> {
        if self.nodes.len() == total {
            return Some(());
        }
        let mut parents = self.all_rooms();
        while self.nodes.len() < total - 1 {
            self.grow_room(&mut parents, 0, dice)?;
        }
        let mut by_depth = self.rooms_of(last_zone);
        by_depth.sort_by_key(|&room| self.nodes[room].depth);
        for parent in by_depth.into_iter().rev() {
            if self.grow_room(&mut vec![parent], last_zone, dice).is_some() {
                return Some(());
            }
        }
        None
    }

    /// Adds loops within zones, and one shortcut back from a later zone.
    fn add_spare_links(&mut self, loop_percent: i32, dice: &mut Dice) {
        let mut between_zones = Vec::new();
        for [from, to] in self.unlinked_neighbours() {
            if self.nodes[from].zone != self.nodes[to].zone {
                between_zones.push([from, to]);
            } else if dice.percent(loop_percent) {
                self.links.push([from, to]);
                self.has_loop = true;
            }
        }
        let longest = between_zones.into_iter().map(|link| (self.loop_length(link), link)).max();
        if let Some((length, shortcut)) = longest
            && length >= SHORTEST_SHORTCUT_LOOP
        {
            self.links.push(shortcut);
            self.has_shortcut = true;
        }
    }

    /// The pairs of rooms that lie side by side with no link. The final room is left out, so it keeps its one way in.
    fn unlinked_neighbours(&self) -> Vec<Link> {
        let final_room = self.nodes.len() - 1;
        let linked: BTreeSet<_> = self.links.iter().map(|&[from, to]| [from.min(to), from.max(to)]).collect();
        let mut pairs = Vec::new();
        for from in 0..final_room {
            for plot in self.nodes[from].plot.neighbours() {
                let Some(to) = self.room_in(plot) else { continue };
                if from < to && to < final_room && !linked.contains(&[from, to]) {
                    pairs.push([from, to]);
                }
            }
        }
        pairs
    }

    /// How many links the loop has that a new link would close in the tree of parents.
    fn loop_length(&self, [mut first, mut second]: Link) -> usize {
        let mut length = 1;
        while first != second {
            if self.nodes[first].depth >= self.nodes[second].depth {
                first = self.nodes[first].parent;
            } else {
                second = self.nodes[second].parent;
            }
            length += 1;
        }
        length
    }

    /// The dead ends that hold nothing that the mission needs.
    pub fn side_rooms(&self) -> Vec<usize> {
        let degrees = degrees(self.nodes.len(), &self.links);
        (1..self.nodes.len() - 1).filter(|&room| degrees[room] == 1 && !self.keys.contains(&room)).collect()
    }
}
