//! The mission of a `keys` level, and its embedding in a lattice of slots.
//!
//! The mission is a chain of zones. Each has its own lock, and holds the key to the next; the last ends in
//! the final room. Rooms are linked only between neighbouring slots, so no hallway can cross another.

use std::collections::BTreeMap;

use crate::generate::dice::Dice;
use crate::grid::Cell;
use crate::project::Link;

/// A shortcut joins rooms that were at least this many links apart.
const SHORTCUT_SAVES: usize = 4;

/// How many rooms each zone has. The first has room for a loop, where there are rooms enough.
pub fn zone_sizes(rooms: usize, keys: usize, dice: &mut Dice) -> Vec<usize> {
    let mut sizes = vec![1; keys + 1];
    let wishes = (1..=keys).rev().chain([0, 0, 0]).chain((1..=keys).rev());
    let by_chance = std::iter::repeat_with(|| dice.below(keys + 1));
    wishes.chain(by_chance).take(rooms - keys - 1).for_each(|zone| sizes[zone] += 1);
    sizes
}

#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub slot: Cell,
    pub zone: usize,
    /// The room that it was grown from; the first is its own.
    parent: usize,
    depth: usize,
}

#[derive(Debug, Default)]
pub struct Mission {
    /// The first is the start, and the last the final room.
    pub nodes: Vec<Node>,
    /// A link between zones has the lock of the later one.
    pub links: Vec<Link>,
    /// The room that holds each key.
    pub keys: Vec<usize>,
    pub has_loop: bool,
    pub has_shortcut: bool,
    /// The slots that can be used, and the room in each.
    slots: BTreeMap<Cell, Option<usize>>,
}

impl Mission {
    /// `None` if the slots ran out.
    pub fn embed(
        sizes: &[usize],
        slots: &[Cell],
        first: Cell,
        loop_percent: i32,
        dice: &mut Dice,
    ) -> Option<Self> {
        let mut mission = Self { slots: slots.iter().map(|&slot| (slot, None)).collect(), ..Self::default() };
        mission.add(first, 0, 0);
        if sizes[0] >= 4 && loop_percent > 0 {
            mission.add_ring(dice);
        }
        let total: usize = sizes.iter().sum();
        let mut wanted = 0;
        for (zone, size) in sizes.iter().enumerate() {
            if zone > 0 {
                mission.grow_from(&mut (0..mission.nodes.len()).collect(), zone, dice)?;
            }
            // What a hemmed-in zone has no space for goes to the next. The final room comes last of all.
            wanted = (wanted + size)
                .min(total - 1 - (sizes.len() - 1 - zone) + usize::from(zone + 1 < sizes.len()));
            let mut own = mission.rooms_of(zone);
            while mission.nodes.len() < wanted && mission.grow_from(&mut own, zone, dice).is_some() {}
        }
        mission.fill_up(total, sizes.len() - 1, dice)?;
        mission.add_spare_links(loop_percent, dice);
        mission.keys = (0..sizes.len() - 1).map(|zone| mission.key_room(zone)).collect();
        Some(mission)
    }

    fn rooms_of(&self, zone: usize) -> Vec<usize> {
        (0..self.nodes.len()).filter(|&node| self.nodes[node].zone == zone).collect()
    }

    fn is_free(&self, slot: Cell) -> bool {
        self.slots.get(&slot) == Some(&None)
    }

    fn room_in(&self, slot: Cell) -> Option<usize> {
        *self.slots.get(&slot)?
    }

    fn add(&mut self, slot: Cell, zone: usize, parent: usize) -> usize {
        let index = self.nodes.len();
        self.nodes.push(Node {
            slot,
            zone,
            parent,
            depth: self.nodes.get(parent).map_or(0, |parent| parent.depth + 1),
        });
        self.slots.insert(slot, Some(index));
        self.links.extend((index > 0).then_some([parent, index]));
        index
    }

    /// Three rooms that make a square with the start.
    fn add_ring(&mut self, dice: &mut Dice) {
        let mut turns = [0, 1, 2, 3];
        dice.shuffle(&mut turns);
        let first = self.nodes[0].slot;
        let square = |turn: usize| {
            [Cell::STEPS[turn], Cell::STEPS[turn] + Cell::STEPS[(turn + 1) % 4], Cell::STEPS[(turn + 1) % 4]]
                .map(|step| first + step)
        };
        if let Some([a, b, c]) =
            turns.map(square).into_iter().find(|square| square.iter().all(|&slot| self.is_free(slot)))
        {
            let a = self.add(a, 0, 0);
            let ends = [self.add(b, 0, a), self.add(c, 0, 0)];
            self.links.push(ends);
            self.has_loop = true;
        }
    }

    /// Adds a room beside one of `parents`, mostly a recent one, and adds it to them. Hemmed-in ones are dropped.
    fn grow_from(&mut self, parents: &mut Vec<usize>, zone: usize, dice: &mut Dice) -> Option<()> {
        loop {
            let recent = if dice.percent(65) { parents.len().min(2) } else { parents.len() };
            let place = parents.len().checked_sub(1 + dice.below(recent))?;
            let parent = parents[place];
            let free: Vec<_> =
                self.nodes[parent].slot.neighbours().into_iter().filter(|&slot| self.is_free(slot)).collect();
            if let Some(&slot) = free.get(dice.below(free.len())) {
                parents.push(self.add(slot, zone.max(self.nodes[parent].zone), parent));
                return Some(());
            }
            parents.remove(place);
        }
    }

    /// Places the final room, after any rooms that are left over, which go wherever there is space.
    fn fill_up(&mut self, total: usize, last_zone: usize, dice: &mut Dice) -> Option<()> {
        if self.nodes.len() == total {
            return Some(());
        }
        let mut anywhere = (0..self.nodes.len()).collect();
        while self.nodes.len() < total - 1 {
            self.grow_from(&mut anywhere, 0, dice)?;
        }
        let mut deepest = self.rooms_of(last_zone);
        deepest.sort_by_key(|&node| self.nodes[node].depth);
        deepest.into_iter().rev().find_map(|node| self.grow_from(&mut vec![node], last_zone, dice))
    }

    fn links_between(&self, mut a: usize, mut b: usize) -> usize {
        let mut steps = 0;
        while a != b {
            let deeper = if self.nodes[a].depth >= self.nodes[b].depth { &mut a } else { &mut b };
            *deeper = self.nodes[*deeper].parent;
            steps += 1;
        }
        steps
    }

    /// Loops within zones, and one shortcut back from a late zone. The final room keeps its one way in.
    fn add_spare_links(&mut self, loop_percent: i32, dice: &mut Dice) {
        let last = self.nodes.len() - 1;
        let linked: std::collections::BTreeSet<_> =
            self.links.iter().map(|&[a, b]| [a.min(b), a.max(b)]).collect();
        let beside = |a: usize| {
            self.nodes[a]
                .slot
                .neighbours()
                .into_iter()
                .filter_map(|slot| self.room_in(slot))
                .map(move |b| [a, b])
        };
        let spare =
            (0..last).flat_map(beside).filter(|&link @ [a, b]| a < b && b < last && !linked.contains(&link));
        let (within, between): (Vec<Link>, Vec<Link>) =
            spare.partition(|&[a, b]| self.nodes[a].zone == self.nodes[b].zone);
        let shortcut = between
            .into_iter()
            .map(|[a, b]| (self.links_between(a, b) + 1, [a, b]))
            .max()
            .filter(|best| best.0 >= SHORTCUT_SAVES);
        self.has_shortcut = shortcut.is_some();
        let loops: Vec<_> = within.into_iter().filter(|_| dice.percent(loop_percent)).collect();
        self.has_loop |= !loops.is_empty();
        self.links.extend(loops.into_iter().chain(shortcut.map(|best| best.1)));
    }

    /// The zone's deepest room, away from the start if it has another.
    fn key_room(&self, zone: usize) -> usize {
        self.rooms_of(zone).into_iter().max_by_key(|&node| self.nodes[node].depth).unwrap_or(0)
    }

    /// The dead ends that hold nothing that the mission needs.
    pub fn side_rooms(&self) -> Vec<usize> {
        let degrees = crate::project::degrees(self.nodes.len(), &self.links);
        (1..self.nodes.len() - 1).filter(|&node| degrees[node] == 1 && !self.keys.contains(&node)).collect()
    }
}
