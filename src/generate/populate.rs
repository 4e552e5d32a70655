//! Puts the start, the exit, keys, treasure, monsters and props into a joined-up layout.

use super::canvas::UNREACHED;
use super::draft::{Draft, new_entity};
use super::geometry::squared_distance;
use super::layout::{Layout, Room, lock_of};
use super::settings::{MONSTERS, PROPS, TREASURE};
use crate::dungeon::kinds;
use crate::grid::{Cell, Rect};
use crate::id::KindId;
use crate::project::{Entity, ROOM, degrees};

/// No monster is nearer to the start than this many steps.
const SAFE_STEPS: u32 = 10;
/// Where the ball lies, from the middle of the start's room.
const BALL_OFFSET: Cell = Cell::new(2, -1);
/// The eight cells round a cell, clockwise.
const RING: [[i32; 2]; 8] = [[0, -1], [1, -1], [1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1]];

#[derive(Clone, Copy, PartialEq)]
enum Occupancy {
    Empty,
    /// An entity stands on the cell, but the player can walk through it.
    Taken,
    Blocked,
}

/// Which floor an entity may be put on.
#[derive(Clone, Copy, PartialEq)]
enum Floor {
    /// Floor that is not part of a template or of something preserved.
    Unlocked,
    Any,
}

struct Populator<'a, 'b> {
    draft: &'a mut Draft<'b>,
    layout: &'a Layout,
    /// This has an entry for each cell of the canvas.
    occupancy: Vec<Occupancy>,
}

pub fn populate(draft: &mut Draft, layout: &Layout) {
    let preserved = draft.preserved;
    let mut populator = Populator::new(draft, layout);
    let mut essential_rooms = Vec::new();
    if let Some(selection) = preserved.selection {
        for entity in &preserved.displaced {
            populator.relocate(entity, selection);
        }
    } else {
        essential_rooms = populator.place_essentials();
        for entity in &preserved.displaced {
            populator.restore_identity(entity);
        }
    }
    populator.place_treasure(&essential_rooms);
    populator.place_monsters_and_props();
}

impl<'a, 'b> Populator<'a, 'b> {
    fn new(draft: &'a mut Draft<'b>, layout: &'a Layout) -> Self {
        let canvas = &draft.canvas;
        let mut occupancy = vec![Occupancy::Empty; canvas.size().area()];
        for entity in &draft.entities {
            if canvas.size().rect().contains(entity.cell()) {
                let blocks =
                    draft.job.catalogue.kinds.iter().any(|kind| kind.id == entity.kind && kind.blocks);
                occupancy[canvas.index(entity.cell())] =
                    if blocks { Occupancy::Blocked } else { Occupancy::Taken };
            }
        }
        Self { draft, layout, occupancy }
    }

    fn is_empty_floor(&self, cell: Cell, floor: Floor) -> bool {
        let canvas = &self.draft.canvas;
        let is_empty = canvas.get(cell) == ROOM && self.occupancy[canvas.index(cell)] == Occupancy::Empty;
        is_empty && (floor == Floor::Any || canvas.is_free(cell))
    }

    /// The empty floor in `area` that is nearest to `aim`.
    fn spot_in(&self, area: Rect, aim: Cell, floor: Floor) -> Option<Cell> {
        let empty = area.cells().filter(|&cell| self.is_empty_floor(cell, floor));
        empty.min_by_key(|&cell| squared_distance(cell, aim))
    }

    fn spot_in_room(&self, room: &Room, aim: Cell) -> Option<Cell> {
        self.spot_in(room.bounds, aim, if room.furnished { Floor::Any } else { Floor::Unlocked })
    }

    fn put(&mut self, entity: Entity) {
        let index = self.draft.canvas.index(entity.cell());
        self.occupancy[index] =
            if entity.kind == kinds::PROP { Occupancy::Blocked } else { Occupancy::Taken };
        self.draft.add_entity(entity);
    }

    fn put_in_room(&mut self, kind: KindId, room: &Room, aim: Cell) {
        if let Some(cell) = self.spot_in_room(room, aim) {
            self.put(new_entity(kind, cell));
        }
    }

    fn put_unless_present(&mut self, kind: KindId, room: &Room, aim: Cell) {
        if self.draft.cell_of(kind).is_none() {
            self.put_in_room(kind, room, aim);
        }
    }

    /// Places the start, the exit, the keys and the ball, and returns the indices of their rooms.
    fn place_essentials(&mut self) -> Vec<usize> {
        let layout = self.layout;
        let random_room = self.draft.dice.below(layout.rooms.len());
        let start = layout.start.unwrap_or_else(|| self.farthest_room(self.likely_exit(random_room)));
        let start_room = &layout.rooms[start];
        self.put_unless_present(kinds::START, start_room, start_room.bounds.centre());

        let exit = layout.exit.unwrap_or_else(|| self.farthest_room(self.draft.cell_of(kinds::START)));
        let exit_room = &layout.rooms[exit];
        let aim = if exit == start { exit_room.bounds.min } else { exit_room.bounds.centre() };
        self.put_unless_present(kinds::EXIT, exit_room, aim);

        for (key, &index) in layout.keys.iter().enumerate() {
            let room = &layout.rooms[index];
            if let Some(cell) = self.spot_in_room(room, room.bounds.centre()) {
                self.put(new_entity(kinds::KEY, cell).with_lock(lock_of(key)));
            }
        }
        self.put_unless_present(kinds::BALL, start_room, start_room.bounds.centre() + BALL_OFFSET);
        [start, exit].into_iter().chain(layout.keys.iter().copied()).collect()
    }

    /// A cell for the start to be far from: the exit, or else one in the exit's room, or else one in `fallback_room`.
    fn likely_exit(&self, fallback_room: usize) -> Option<Cell> {
        let room = &self.layout.rooms[self.layout.exit.unwrap_or(fallback_room)];
        self.draft.cell_of(kinds::EXIT).or_else(|| self.spot_in(room.bounds, Cell::ZERO, Floor::Any))
    }

    /// The index of the room that is the longest walk away.
    fn farthest_room(&self, from: Option<Cell>) -> usize {
        let canvas = &self.draft.canvas;
        let rooms = &self.layout.rooms;
        let distances = canvas.distances(from.unwrap_or_default());
        let steps_to = |room: &Room| {
            let steps = distances[canvas.index(self.spot_in_room(room, room.bounds.centre())?)];
            (steps != UNREACHED).then_some(steps)
        };
        (0..rooms.len()).max_by_key(|&index| steps_to(&rooms[index])).unwrap_or(0)
    }

    /// Gives the new start or exit the id and the fields of the old one, so that links between levels hold.
    fn restore_identity(&mut self, old: &Entity) {
        let preserved = self.draft.preserved;
        let is_new = |entity: &Entity| preserved.entity_ids().all(|id| id != entity.id);
        match self.draft.entities.iter_mut().find(|entity| entity.kind == old.kind && is_new(entity)) {
            Some(new) => *new = old.clone().moved(new.cell() - old.cell()),
            None if old.kind == kinds::EXIT => self.relocate(old, self.draft.canvas.inner),
            // A start that was put down by hand has taken the old one's place.
            None => {}
        }
    }

    /// Moves a displaced entity to the nearest new floor, or failing that to any new ground.
    fn relocate(&mut self, entity: &Entity, within: Rect) {
        let canvas = &self.draft.canvas;
        let cell = self
            .spot_in(within, entity.cell(), Floor::Unlocked)
            .or_else(|| within.cells().find(|&cell| canvas.is_free(cell) && canvas.is_ground(cell)))
            .unwrap_or(entity.cell());
        self.occupancy[canvas.index(cell)] = Occupancy::Taken;
        self.draft.entities.push(entity.clone().moved(cell - entity.cell()));
    }

    /// Treasure goes in every dead end that holds nothing else, and by chance in other rooms.
    fn place_treasure(&mut self, essential_rooms: &[usize]) {
        let layout = self.layout;
        let degrees = degrees(layout.rooms.len(), &layout.links);
        let percent = self.draft.setting(&TREASURE);
        for (index, room) in layout.rooms.iter().enumerate() {
            if room.furnished || essential_rooms.contains(&index) {
                continue;
            }
            let is_lucky = self.draft.dice.percent(percent);
            let is_dead_end = degrees[index] == 1;
            if is_lucky || (is_dead_end && percent > 0) {
                let aim = self.draft.dice.cell_in(room.bounds.grown(-1));
                self.put_in_room(kinds::TREASURE, room, aim);
            }
        }
    }

    /// Monsters grow denser with the distance from the start.
    fn place_monsters_and_props(&mut self) {
        let distances = self.draft.canvas.distances(self.draft.cell_of(kinds::START).unwrap_or_default());
        let farthest =
            distances.iter().copied().filter(|&steps| steps != UNREACHED).max().unwrap_or(0).max(1);
        let monsters_per_thousand = self.draft.setting(&MONSTERS) as u64;
        let prop_percent = self.draft.setting(&PROPS);
        for cell in self.draft.canvas.inner.cells() {
            let steps = distances[self.draft.canvas.index(cell)];
            if steps == UNREACHED || !self.is_empty_floor(cell, Floor::Unlocked) {
                continue;
            }
            let monsters_per_million = 1000 * monsters_per_thousand * u64::from(steps) / u64::from(farthest);
            if steps >= SAFE_STEPS && (self.draft.dice.below(1_000_000) as u64) < monsters_per_million {
                self.put(new_entity(kinds::MONSTER, cell));
            } else if self.suits_prop(cell) && self.draft.dice.percent(prop_percent) {
                self.put(new_entity(kinds::PROP, cell));
            }
        }
    }

    /// A prop stands against a wall and away from hallways. The open cells round it must form one unbroken run,
    /// so that any way through its cell can also go round it.
    fn suits_prop(&self, cell: Cell) -> bool {
        let canvas = &self.draft.canvas;
        let is_against_wall = cell.neighbours().into_iter().any(|next| !canvas.is_ground(next));
        if !is_against_wall {
            return false;
        }
        let ring = RING.map(|step| cell + step.into());
        let is_open = ring
            .map(|next| canvas.is_ground(next) && self.occupancy[canvas.index(next)] != Occupancy::Blocked);
        let ends_run = |&index: &usize| is_open[index] && !is_open[(index + 1) % RING.len()];
        let open_runs = (0..RING.len()).filter(ends_run).count();
        let is_hallway = |next: Cell| canvas.is_ground(next) && canvas.get(next) != ROOM;
        open_runs == 1 && !ring.into_iter().any(is_hallway)
    }
}
