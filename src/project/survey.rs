//! Walks a level from its start, picking up keys, as a player could.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::{Collision, Entity, EntityKind, Level, Project};
use crate::grid::{Cell, Size};

const UNREACHED: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Way {
    Rock,
    Open,
    /// Ground under something that never moves.
    Blocked,
    Door,
}

/// What can be reached, and in what order.
#[derive(Clone, Debug)]
pub struct Survey {
    size: Size,
    ways: Vec<Way>,
    distances: Vec<u32>,
    zones: Vec<u8>,
    doors: BTreeMap<Cell, Vec<String>>,
    /// The keys in the order in which they were reached. Zone `n` opens with the `n`th, counting from 1.
    pub keys: Vec<(String, Cell)>,
    pub start: Option<Cell>,
    pub exits: Vec<Cell>,
}

impl Survey {
    pub fn of(project: &Project, level: &Level) -> Self {
        let collision = Collision::of(project, level);
        let brought = project
            .entrance(level)
            .map(|entrance| brought_in(project, level, entrance.cell()))
            .unwrap_or_default();
        Self::new(
            level.size,
            |cell| collision.is_ground(cell),
            level.entities().chain(&brought),
            &project.kinds,
        )
    }

    pub fn new<'a>(
        size: Size,
        is_ground: impl Fn(Cell) -> bool,
        entities: impl Iterator<Item = &'a Entity>,
        kinds: &[EntityKind],
    ) -> Self {
        let mut survey = Self {
            size,
            ways: size
                .rect()
                .cells()
                .map(|cell| if is_ground(cell) { Way::Open } else { Way::Rock })
                .collect(),
            distances: vec![UNREACHED; size.area()],
            zones: vec![0; size.area()],
            doors: BTreeMap::new(),
            keys: Vec::new(),
            start: None,
            exits: Vec::new(),
        };
        let mut keys = Vec::new();
        for (entity, kind) in
            entities.filter_map(|entity| Some((entity, kinds.iter().find(|kind| kind.name == entity.kind)?)))
        {
            let cell = entity.cell();
            survey.start = survey.start.or(kind.has("Start").then_some(cell));
            survey.exits.extend(kind.has("Exit").then_some(cell));
            keys.extend(kind.has("Key").then(|| (entity.lock(), cell)));
            for cell in entity.cells().intersection(size.rect()).cells().filter(|_| kind.blocks) {
                if let Some(index) =
                    survey.index(cell).filter(|&index| matches!(survey.ways[index], Way::Open | Way::Door))
                {
                    survey.ways[index] = if kind.has("Door") { Way::Door } else { Way::Blocked };
                    survey.doors.entry(cell).or_default().push(entity.lock().into());
                }
            }
        }
        survey.explore(keys);
        survey
    }

    fn index(&self, cell: Cell) -> Option<usize> {
        self.size.rect().contains(cell).then(|| (cell.y * self.size.width + cell.x) as usize)
    }

    fn way(&self, cell: Cell) -> Way {
        self.index(cell).map_or(Way::Rock, |index| self.ways[index])
    }

    /// With the first `keys` keys in hand.
    fn is_passable(&self, cell: Cell, keys: usize) -> bool {
        match self.way(cell) {
            Way::Open => true,
            Way::Door => {
                self.doors[&cell].iter().all(|lock| self.keys[..keys].iter().any(|key| key.0 == *lock))
            }
            Way::Rock | Way::Blocked => false,
        }
    }

    fn explore(&mut self, mut lying: Vec<(&str, Cell)>) {
        // Cells that were come up to, with the steps to each: at first the start, and later the doors.
        let mut waiting: BTreeMap<Cell, u32> = self.start.map(|start| (start, 0)).into_iter().collect();
        loop {
            let opened: Vec<_> =
                waiting.extract_if(.., |&cell, _| self.is_passable(cell, self.keys.len())).collect();
            self.flood(opened, &mut waiting);
            lying.retain(|(lock, _)| self.keys.iter().all(|key| key.0 != *lock));
            let nearest =
                lying.iter().filter_map(|&(lock, cell)| Some((self.distance(cell)?, lock, cell))).min();
            let Some((_, lock, cell)) = nearest else { return };
            self.keys.push((lock.into(), cell));
        }
    }

    fn flood(&mut self, mut entries: Vec<(Cell, u32)>, waiting: &mut BTreeMap<Cell, u32>) {
        let (zone, mut queue) = (self.keys.len().min(u8::MAX.into()) as u8, VecDeque::<(Cell, u32)>::new());
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.1));
        // Each entry joins when the flood is as far from the start as it is.
        while let Some((cell, steps)) = entries
            .pop_if(|entry| queue.front().is_none_or(|next| entry.1 <= next.1))
            .or_else(|| queue.pop_front())
        {
            let Some(index) = self.index(cell).filter(|&index| self.distances[index] == UNREACHED) else {
                continue;
            };
            (self.distances[index], self.zones[index]) = (steps, zone);
            for next in cell.neighbours().into_iter().filter(|&next| self.distance(next).is_none()) {
                if self.is_passable(next, self.keys.len()) {
                    queue.push_back((next, steps + 1));
                } else if self.way(next) == Way::Door {
                    waiting.entry(next).or_insert(steps + 1);
                }
            }
        }
    }

    /// Steps from the start, through doors but not counting the way to their keys.
    pub fn distance(&self, cell: Cell) -> Option<u32> {
        Some(self.distances[self.index(cell)?]).filter(|&steps| steps != UNREACHED)
    }

    /// How many keys had been picked up when the cell was reached.
    pub fn zone(&self, cell: Cell) -> Option<u8> {
        self.distance(cell).and(self.index(cell)).map(|index| self.zones[index])
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// Whether one could stand there, given the keys.
    pub fn is_floor(&self, cell: Cell) -> bool {
        matches!(self.way(cell), Way::Open | Way::Door)
    }

    pub fn is_rock(&self, cell: Cell) -> bool {
        self.way(cell) == Way::Rock
    }

    pub fn is_all_reached(&self) -> bool {
        self.ways
            .iter()
            .zip(&self.distances)
            .all(|(way, &steps)| steps != UNREACHED || !matches!(way, Way::Open | Way::Door))
    }

    /// The locks of the doors that were come up to and stayed shut.
    pub fn shut_doors(&self) -> BTreeMap<&str, Cell> {
        let come_up_to = |cell: Cell| cell.neighbours().into_iter().any(|next| self.distance(next).is_some());
        let shut = self.doors.iter().rev().filter(|&(&cell, _)| {
            self.way(cell) == Way::Door && self.distance(cell).is_none() && come_up_to(cell)
        });
        let locks = shut.flat_map(|(&cell, locks)| locks.iter().map(move |lock| (lock.as_str(), cell)));
        locks.filter(|(lock, _)| self.keys.iter().all(|key| key.0 != *lock)).collect()
    }

    /// The walk from the start to the nearest exit, by way of the keys that it needs.
    pub fn critical_path(&self) -> Option<Vec<Cell>> {
        let exit = self
            .exits
            .iter()
            .filter_map(|&exit| Some((self.zone(exit)?, self.distance(exit)?, exit)))
            .min()?
            .2;
        let (mut needed, mut pending) = (BTreeSet::new(), vec![exit]);
        while let Some(goal) = pending.pop() {
            let way = self.shortest(self.start?, goal, self.zone(goal)?.into())?;
            for lock in way.iter().filter_map(|cell| self.doors.get(cell)).flatten() {
                let key = self.keys.iter().position(|key| key.0 == *lock)?;
                pending.extend(needed.insert(key).then_some(self.keys[key].1));
            }
        }
        let mut path = vec![self.start?];
        for (keys, goal) in needed.iter().map(|&key| (key, self.keys[key].1)).chain([(self.keys.len(), exit)])
        {
            let held = needed.range(..keys).next_back().map_or(0, |last| last + 1);
            path.extend(self.shortest(*path.last()?, goal, held)?.into_iter().skip(1));
        }
        Some(path)
    }

    fn shortest(&self, from: Cell, to: Cell, keys: usize) -> Option<Vec<Cell>> {
        // From the goal outwards, noting for each cell the step that leads back towards it.
        let mut back = vec![None::<u8>; self.size.area()];
        let mut queue = VecDeque::from([to]);
        while let Some(cell) = queue.pop_front().filter(|&cell| cell != from) {
            for (next, direction) in cell.neighbours().into_iter().zip(0..) {
                if self.is_passable(next, keys) && back[self.index(next)?].is_none() {
                    back[self.index(next)?] = Some(direction);
                    queue.push_back(next);
                }
            }
        }
        let step = |&cell: &Cell| {
            Some(cell - Cell::STEPS[usize::from(back[self.index(cell).filter(|_| cell != to)?]?)])
        };
        Some(std::iter::successors(Some(from), step).collect::<Vec<_>>())
            .filter(|path| path.last() == Some(&to))
    }
}

/// For a level that an exit leads into: a start at the entrance, and there too the keys that only other levels have.
fn brought_in(project: &Project, level: &Level, entrance: Cell) -> Vec<Entity> {
    let is_key = |entity: &&Entity| project.kind(&entity.kind).is_some_and(|kind| kind.has("Key"));
    let start =
        level.entities().find(|entity| project.kind(&entity.kind).is_some_and(|kind| kind.has("Start")));
    let (cell, mut locks) = (
        start.map_or(entrance, Entity::cell),
        level.entities().filter(is_key).map(Entity::lock).collect::<BTreeSet<_>>(),
    );
    let keys = project
        .levels
        .iter()
        .flat_map(|other| other.entities())
        .filter(is_key)
        .filter(|key| locks.insert(key.lock()));
    let at_start =
        |model: &Entity| Entity { fields: model.fields.clone(), ..Entity::new(model.id, &model.kind, cell) };
    keys.map(at_start).chain([Entity::new(level.id, super::kinds::START, cell)]).collect()
}
