//! Puts the start, the exit, keys, stairs, treasure, monsters and props into a joined-up layout.

use super::canvas::UNREACHED;
use super::cast::{TARGET_FIELD, stairs_up_id};
use super::draft::{Draft, new_entity};
use super::geometry::squared_distance;
use super::layout::{Layout, Room};
use super::occupancy::{Occupancy, is_against_wall};
use super::settings::{MONSTERS, PROPS, TREASURE};
use crate::dungeon::kinds;
use crate::field::{Field, Reference};
use crate::grid::{Cell, Rect};
use crate::id::{EntityId, KindId};
use crate::project::{Entity, ROOM, degrees, tags};

/// No monster is nearer to the start than this many steps.
const SAFE_STEPS: u32 = 10;
/// Where the ball lies, from the middle of the start's room.
const BALL_OFFSET: Cell = Cell::new(2, -1);
/// Where stairs stand, from the middle of their room. They keep clear of the middle, which most ways cross.
const STAIRS_OFFSET: Cell = Cell::new(-2, -1);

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
    occupancy: Occupancy,
}

pub fn populate(draft: &mut Draft, layout: &Layout) {
    let preserved = draft.preserved;
    let mut populator = Populator { occupancy: Occupancy::of(draft), draft, layout };
    let mut essential_rooms = Vec::new();
    // The layout of a room graph has all the level's rooms, even if only a selection is new.
    if let Some(selection) = preserved.selection.filter(|_| !layout.is_from_graph()) {
        for entity in &preserved.displaced {
            populator.relocate(entity, selection);
        }
    } else {
        essential_rooms = populator.place_essentials();
        for entity in &preserved.displaced {
            populator.restore_identity(entity);
        }
    }
    if populator.draft.has_demo_things() {
        populator.place_treasure(&essential_rooms);
        populator.place_monsters_and_props();
    }
}

impl Populator<'_, '_> {
    fn is_empty_floor(&self, cell: Cell, floor: Floor) -> bool {
        let canvas = &self.draft.canvas;
        let is_empty = canvas.get(cell) == ROOM && self.occupancy.is_empty(canvas, cell);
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
        self.occupancy.take(&self.draft.canvas, entity.cell(), entity.kind == kinds::PROP);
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

        for &(letter, room) in &layout.keys {
            self.put_key(letter, &layout.rooms[room]);
        }
        self.place_stairs(start_room);
        if self.draft.has_demo_things() {
            self.put_unless_present(kinds::BALL, start_room, start_room.bounds.centre() + BALL_OFFSET);
        }
        [start, exit].into_iter().chain(layout.keys.iter().map(|&(_, room)| room)).collect()
    }

    /// A pinned room of a room graph may have its key already.
    fn put_key(&mut self, letter: char, room: &Room) {
        let lock = self.draft.lock(letter);
        let is_this_key =
            |key: &Entity| key.kind == kinds::KEY && key.lock() == lock && room.bounds.contains(key.cell());
        let is_present = self.layout.is_from_graph() && self.draft.entities.iter().any(is_this_key);
        if !is_present && let Some(cell) = self.spot_in_room(room, room.bounds.centre()) {
            self.put(new_entity(kinds::KEY, cell).with_lock(lock));
        }
    }

    /// The ids of stairs follow from their rooms' names, so that a pinned one still leads to its partner.
    fn place_stairs(&mut self, start_room: &Room) {
        let layout = self.layout;
        if self.draft.job.recipe.depth() > 0 {
            self.put_stairs(stairs_up_id(), None, start_room);
        }
        let id_of = |from: usize, to: usize| {
            EntityId::named(&format!("stairs {} to {}", layout.names[from], layout.names[to]))
        };
        for &[first, second] in &layout.stairs {
            for (from, to) in [(first, second), (second, first)] {
                let partner = Reference { level: self.draft.job.level_id(), entity: id_of(to, from) };
                self.put_stairs(id_of(from, to), Some(partner), &layout.rooms[from]);
            }
        }
    }

    /// Stairs take the player away at a touch, so they stand where no way needs to cross them.
    fn put_stairs(&mut self, id: EntityId, target: Option<Reference>, room: &Room) {
        if self.draft.entities.iter().any(|entity| entity.id == id) {
            return;
        }
        let canvas = &self.draft.canvas;
        let aim = room.bounds.centre() + STAIRS_OFFSET;
        let aside = room.bounds.cells().filter(|&cell| {
            self.is_empty_floor(cell, Floor::Any) && self.occupancy.leaves_a_way_round(canvas, Rect::of(cell))
        });
        let Some(cell) =
            aside.min_by_key(|&cell| squared_distance(cell, aim)).or_else(|| self.spot_in_room(room, aim))
        else {
            return;
        };
        let mut stairs = Entity::new(id, kinds::STAIRS, cell);
        stairs.fields.insert(TARGET_FIELD.into(), Field::Reference(target));
        self.occupancy.take(canvas, cell, true);
        self.draft.entities.push(stairs);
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

    /// Gives the new start, exit, key or stairs the id and the fields of the old one, so that links between levels hold.
    fn restore_identity(&mut self, old: &Entity) {
        let preserved = self.draft.preserved;
        let is_new = |entity: &Entity| preserved.entity_ids().all(|id| id != entity.id);
        let is_successor = |entity: &Entity| match old.kind {
            kinds::STAIRS => entity.id == old.id,
            kinds::KEY => entity.kind == old.kind && is_new(entity) && entity.lock() == old.lock(),
            _ => entity.kind == old.kind && is_new(entity),
        };
        match self.draft.entities.iter_mut().find(|entity| is_successor(entity)) {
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
        self.occupancy.take(canvas, cell, false);
        self.draft.entities.push(entity.clone().moved(cell - entity.cell()));
    }

    /// Treasure goes in every dead end that holds nothing else, in rooms tagged for it, and by chance in others.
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
            let is_tagged = self.draft.tags.get(&room.bounds).is_some_and(|tag| tag == tags::TREASURE);
            if is_lucky || is_tagged || (is_dead_end && percent > 0) {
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

    fn suits_prop(&self, cell: Cell) -> bool {
        let canvas = &self.draft.canvas;
        is_against_wall(canvas, Rect::of(cell)) && self.occupancy.leaves_a_way_round(canvas, Rect::of(cell))
    }
}
