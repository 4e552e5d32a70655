//! Walks a level from its start, picking up keys and opening their doors, as a player could.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashSet, VecDeque};

use crate::dungeon::kinds::STAIRS;
use crate::field;
use crate::grid::{Cell, Lattice, Size};
use crate::id::LevelId;
use crate::motion::obstructed_cells;
use crate::project::{Collision, Entity, EntityKind, Level, Project, component};

const UNREACHED: u32 = u32::MAX;
/// Stands in for a direction, where a path takes the stairs.
const BY_STAIRS: u8 = u8::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Passage {
    Rock,
    Open,
    /// Ground under something that never moves.
    Blocked,
    Door,
}

/// A key, and where it lies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FoundKey {
    pub lock: String,
    pub cell: Cell,
}

/// A cell that the walk has come up to, and its number of steps from the start.
#[derive(Clone, Copy)]
struct Arrival {
    cell: Cell,
    steps: u32,
}

/// What can be reached, and in what order. A zone is all that one more key gives access to.
#[derive(Clone, Debug)]
pub struct Reachability {
    lattice: Lattice,
    size: Size,
    /// These three have an entry for each cell, in reading order.
    passages: Vec<Passage>,
    distances: Vec<u32>,
    zones: Vec<u8>,
    /// The locks of the blocking entities on each cell. They are read only where the passage is a door.
    doors: BTreeMap<Cell, Vec<String>>,
    /// The cell that each exit within the level leads to.
    stairs: BTreeMap<Cell, Cell>,
    /// The keys in the order in which they were reached. Zone `n` opens with the `n`th, counting from 1.
    pub keys: Vec<FoundKey>,
    pub start: Option<Cell>,
    /// Stairs that lead back count only in a level with no other exit.
    pub exits: Vec<Cell>,
}

impl Reachability {
    pub fn of(project: &Project, level: &Level) -> Self {
        let collision = Collision::of(project, level);
        let mut reachability = Self::of_ground(level.lattice, level.size, |cell| collision.is_ground(cell));
        let entities: Vec<_> = level.entities().collect();
        let mut keys = reachability.place_entities(&entities, &project.kinds);
        reachability.place_exits(level.id, &entities, &project.kinds, |exit| project.leads_back(level, exit));
        if !level.is_side_view() {
            reachability.obstruct(obstructed_cells(&collision), &keys);
        }
        // A player who comes through another level's exit starts at the entrance, and may bring keys along.
        // Finding the entrance reads every level, which one that has its own start and keys can do without.
        let lacks_key = |door: &&Entity| {
            project.has_component(door, component::DOOR) && keys.iter().all(|key| key.lock != door.lock())
        };
        let needs_others = reachability.start.is_none() || entities.iter().any(lacks_key);
        if needs_others && let Some(entrance) = project.entrance(level) {
            let start = *reachability.start.get_or_insert(entrance.cell());
            let brought = locks_of_keys_elsewhere(project, level);
            keys.extend(brought.into_iter().map(|lock| FoundKey { lock: lock.into(), cell: start }));
        }
        reachability.explore(keys);
        reachability
    }

    /// For a layout that is not a level yet.
    pub fn new(
        level: LevelId,
        size: Size,
        is_ground: impl Fn(Cell) -> bool,
        entities: &[Entity],
        kinds: &[EntityKind],
    ) -> Self {
        // A hexagon's neighbours include those of the square with its column and row, so what holds for squares holds for it.
        let mut reachability = Self::of_ground(Lattice::Orthogonal, size, is_ground);
        let entities: Vec<_> = entities.iter().collect();
        let keys = reachability.place_entities(&entities, kinds);
        reachability.place_exits(level, &entities, kinds, |exit| exit.kind == STAIRS);
        reachability.explore(keys);
        reachability
    }

    fn of_ground(lattice: Lattice, size: Size, is_ground: impl Fn(Cell) -> bool) -> Self {
        let passage = |cell| if is_ground(cell) { Passage::Open } else { Passage::Rock };
        Self {
            lattice,
            size,
            passages: size.rect().cells().map(passage).collect(),
            distances: vec![UNREACHED; size.area()],
            zones: vec![0; size.area()],
            doors: BTreeMap::new(),
            stairs: BTreeMap::new(),
            keys: Vec::new(),
            start: None,
            exits: Vec::new(),
        }
    }

    /// Notes the start and what blocks the way, and returns the keys.
    fn place_entities(&mut self, entities: &[&Entity], kinds: &[EntityKind]) -> Vec<FoundKey> {
        let mut keys = Vec::new();
        for entity in entities {
            let Some(kind) = kinds.iter().find(|kind| kind.id == entity.kind) else { continue };
            let cell = entity.cell();
            if self.start.is_none() && kind.has(component::START) {
                self.start = Some(cell);
            }
            if kind.has(component::KEY) {
                keys.push(FoundKey { lock: entity.lock().into(), cell });
            }
            if kind.blocks {
                self.block(entity, if kind.has(component::DOOR) { Passage::Door } else { Passage::Blocked });
            }
        }
        keys
    }

    fn place_exits(
        &mut self,
        level: LevelId,
        entities: &[&Entity],
        kinds: &[EntityKind],
        leads_back: impl Fn(&Entity) -> bool,
    ) {
        let exit_kinds: Vec<_> =
            kinds.iter().filter(|kind| kind.has(component::EXIT)).map(|kind| kind.id).collect();
        let mut ways_back = Vec::new();
        for exit in entities.iter().filter(|entity| exit_kinds.contains(&entity.kind)) {
            let target = field::references(&exit.fields).next().filter(|target| target.level == level);
            if let Some(arrival) =
                target.and_then(|target| entities.iter().find(|other| other.id == target.entity))
            {
                self.stairs.insert(exit.cell(), arrival.cell());
            }
            if leads_back(exit) {
                ways_back.push(exit.cell());
            } else {
                self.exits.push(exit.cell());
            }
        }
        if self.exits.is_empty() {
            self.exits = ways_back;
        }
    }

    /// The start, keys and exits are left open, since a shape need not fill its cell.
    fn obstruct(&mut self, cells: HashSet<Cell>, keys: &[FoundKey]) {
        for cell in cells {
            let is_goal = self.start == Some(cell)
                || self.exits.contains(&cell)
                || keys.iter().any(|key| key.cell == cell);
            if !is_goal && let Some(index) = self.index(cell) {
                self.passages[index] = Passage::Blocked;
            }
        }
    }

    fn block(&mut self, entity: &Entity, passage: Passage) {
        for cell in entity.cells().intersection(self.size.rect()).cells() {
            if self.is_floor(cell)
                && let Some(index) = self.index(cell)
            {
                self.passages[index] = passage;
                self.doors.entry(cell).or_default().push(entity.lock().into());
            }
        }
    }

    fn index(&self, cell: Cell) -> Option<usize> {
        self.size.rect().contains(cell).then(|| (cell.y * self.size.width + cell.x) as usize)
    }

    fn passage(&self, cell: Cell) -> Passage {
        self.index(cell).map_or(Passage::Rock, |index| self.passages[index])
    }

    /// Whether one of the first `keys_held` keys fits a lock.
    fn opens(&self, lock: &str, keys_held: usize) -> bool {
        self.keys[..keys_held].iter().any(|key| key.lock == lock)
    }

    fn is_passable(&self, cell: Cell, keys_held: usize) -> bool {
        match self.passage(cell) {
            Passage::Open => true,
            Passage::Door => self.doors[&cell].iter().all(|lock| self.opens(lock, keys_held)),
            Passage::Rock | Passage::Blocked => false,
        }
    }

    /// Floods all that is open, picks up the nearest key, and repeats until there is no key in reach.
    fn explore(&mut self, mut lying: Vec<FoundKey>) {
        // The cells that the walk has come up to but not entered: at first the start, and later the doors.
        let mut waiting: BTreeMap<Cell, u32> = self.start.map(|start| (start, 0)).into_iter().collect();
        loop {
            let opened = waiting.extract_if(.., |&cell, _| self.is_passable(cell, self.keys.len()));
            let entries = opened.map(|(cell, steps)| Arrival { cell, steps }).collect();
            self.flood(entries, &mut waiting);
            lying.retain(|key| !self.opens(&key.lock, self.keys.len()));
            let in_reach = lying.iter().filter(|key| self.distance(key.cell).is_some());
            let Some(nearest) = in_reach.min_by_key(|key| (self.distance(key.cell), &key.lock, key.cell))
            else {
                return;
            };
            self.keys.push(nearest.clone());
        }
    }

    fn flood(&mut self, mut entries: Vec<Arrival>, waiting: &mut BTreeMap<Cell, u32>) {
        let zone = self.keys.len().min(u8::MAX.into()) as u8;
        let mut queue = VecDeque::<Arrival>::new();
        entries.sort_by_key(|entry| Reverse(entry.steps));
        loop {
            // Entries are merged into the queue in order of distance, so that the search stays breadth-first.
            let due_entry =
                entries.pop_if(|entry| queue.front().is_none_or(|next| entry.steps <= next.steps));
            let Some(Arrival { cell, steps }) = due_entry.or_else(|| queue.pop_front()) else { return };
            let Some(index) = self.index(cell) else { continue };
            if self.distances[index] != UNREACHED {
                continue;
            }
            self.distances[index] = steps;
            self.zones[index] = zone;
            for next in self.lattice.neighbours(cell).chain(self.stairs.get(&cell).copied()) {
                if self.distance(next).is_some() {
                    continue;
                }
                if self.is_passable(next, self.keys.len()) {
                    queue.push_back(Arrival { cell: next, steps: steps + 1 });
                } else if self.passage(next) == Passage::Door {
                    waiting.entry(next).or_insert(steps + 1);
                }
            }
        }
    }

    /// The steps from the start, through doors but not counting the way to their keys.
    pub fn distance(&self, cell: Cell) -> Option<u32> {
        let steps = self.distances[self.index(cell)?];
        (steps != UNREACHED).then_some(steps)
    }

    /// How many keys had been picked up when the cell was reached.
    pub fn zone(&self, cell: Cell) -> Option<u8> {
        let index = self.index(cell)?;
        (self.distances[index] != UNREACHED).then(|| self.zones[index])
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// Whether a player with every key could stand on a cell.
    pub fn is_floor(&self, cell: Cell) -> bool {
        matches!(self.passage(cell), Passage::Open | Passage::Door)
    }

    pub fn is_rock(&self, cell: Cell) -> bool {
        self.passage(cell) == Passage::Rock
    }

    pub fn is_all_reached(&self) -> bool {
        let mut cells = self.passages.iter().zip(&self.distances);
        cells.all(|(passage, &steps)| steps != UNREACHED || !matches!(passage, Passage::Open | Passage::Door))
    }

    /// Each lock that stopped the walk, with the first of its doors in reading order.
    pub fn shut_doors(&self) -> BTreeMap<&str, Cell> {
        let mut shut = BTreeMap::new();
        for (&cell, locks) in &self.doors {
            let was_approached = self.lattice.neighbours(cell).any(|next| self.distance(next).is_some());
            let stayed_shut = self.passage(cell) == Passage::Door && self.distance(cell).is_none();
            if was_approached && stayed_shut {
                for lock in locks.iter().filter(|lock| !self.opens(lock, self.keys.len())) {
                    shut.entry(lock.as_str()).or_insert(cell);
                }
            }
        }
        shut
    }

    /// The walk from the start to the nearest exit, by way of the keys that it needs.
    pub fn critical_path(&self) -> Option<Vec<Cell>> {
        let reached_exits = self.exits.iter().copied().filter(|&exit| self.distance(exit).is_some());
        let exit = reached_exits.min_by_key(|&exit| (self.zone(exit), self.distance(exit), exit))?;
        let mut path = vec![self.start?];
        let mut keys_held = 0;
        for key in self.keys_needed_for(exit)? {
            self.extend_path(&mut path, self.keys[key].cell, keys_held)?;
            keys_held = key + 1;
        }
        self.extend_path(&mut path, exit, keys_held)?;
        Some(path)
    }

    /// The indices of the keys for the doors on the way to `goal`, and on the way to those keys.
    fn keys_needed_for(&self, goal: Cell) -> Option<BTreeSet<usize>> {
        let mut needed = BTreeSet::new();
        let mut goals = vec![goal];
        while let Some(goal) = goals.pop() {
            let path = self.shortest_path(self.start?, goal, self.zone(goal)?.into())?;
            for lock in path.iter().filter_map(|cell| self.doors.get(cell)).flatten() {
                let key = self.keys.iter().position(|key| key.lock == *lock)?;
                if needed.insert(key) {
                    goals.push(self.keys[key].cell);
                }
            }
        }
        Some(needed)
    }

    fn extend_path(&self, path: &mut Vec<Cell>, goal: Cell, keys_held: usize) -> Option<()> {
        let leg = self.shortest_path(*path.last()?, goal, keys_held)?;
        path.extend(&leg[1..]);
        Some(())
    }

    /// The path includes both of its ends.
    fn shortest_path(&self, from: Cell, to: Cell, keys_held: usize) -> Option<Vec<Cell>> {
        // The search runs from the goal outwards, and notes for each cell the step that led to it.
        let mut entered_by = vec![None::<u8>; self.size.area()];
        let mut queue = VecDeque::from([to]);
        while let Some(cell) = queue.pop_front() {
            if cell == from {
                break;
            }
            for (next, direction) in self.lattice.neighbours(cell).zip(0..) {
                if self.is_passable(next, keys_held) && entered_by[self.index(next)?].is_none() {
                    entered_by[self.index(next)?] = Some(direction);
                    queue.push_back(next);
                }
            }
            for (&stairs, _) in self.stairs.iter().filter(|&(_, &arrival)| arrival == cell) {
                if self.is_passable(stairs, keys_held) && entered_by[self.index(stairs)?].is_none() {
                    entered_by[self.index(stairs)?] = Some(BY_STAIRS);
                    queue.push_back(stairs);
                }
            }
        }
        let mut path = vec![from];
        let mut cell = from;
        while cell != to {
            cell = match entered_by[self.index(cell)?]? {
                BY_STAIRS => self.stairs[&cell],
                direction => self.lattice.step(cell, -self.lattice.sides()[usize::from(direction)]),
            };
            path.push(cell);
        }
        Some(path)
    }
}

/// The locks of the keys that other levels have and this one lacks.
pub fn locks_of_keys_elsewhere<'a>(project: &'a Project, level: &Level) -> BTreeSet<&'a str> {
    let is_key = |entity: &&Entity| project.has_component(entity, component::KEY);
    let own_locks: BTreeSet<_> = level.entities().filter(is_key).map(Entity::lock).collect();
    let all_keys = project.levels.iter().flat_map(|other| other.entities()).filter(is_key);
    all_keys.map(Entity::lock).filter(|lock| !own_locks.contains(lock)).collect()
}
