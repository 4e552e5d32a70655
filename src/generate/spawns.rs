//! Fills the rooms of a layout from the recipe's spawn tables.

use super::canvas::UNREACHED;
use super::cast::{area_round, as_field_of};
use super::dice::Dice;
use super::draft::Draft;
use super::layout::Layout;
use super::occupancy::{Occupancy, is_against_wall, is_in_the_open};
use crate::dungeon::kinds;
use crate::grid::{Cell, Rect};
use crate::id::EntityId;
use crate::project::{Entity, EntityKind, ROOM, Spawn, SpawnPlace, SpawnTable};

struct Spawner<'a, 'b> {
    draft: &'a mut Draft<'b>,
    occupancy: Occupancy,
    /// The steps from the start to each cell, and the most that any cell has.
    distances: Vec<u32>,
    farthest: u32,
}

/// `tags` has an entry for each room. A room that has no fitting place left gets fewer than a table asks for.
pub fn spawn(draft: &mut Draft, layout: &Layout, tags: &[Vec<String>]) {
    let Some(tables) = &draft.job.recipe.content.spawns else { return };
    let distances = draft.canvas.distances(draft.cell_of(kinds::START).unwrap_or_default());
    let farthest = distances.iter().copied().filter(|&steps| steps != UNREACHED).max().unwrap_or(0).max(1);
    let mut spawner = Spawner { occupancy: Occupancy::of(draft), draft, distances, farthest };
    for table in tables {
        for (room, room_tags) in layout.rooms.iter().zip(tags) {
            if table.tags.is_empty() || table.tags.iter().any(|tag| room_tags.contains(tag)) {
                spawner.fill_room(table, room.bounds);
            }
        }
    }
}

impl Spawner<'_, '_> {
    fn fill_room(&mut self, table: &SpawnTable, room: Rect) {
        let mut cells: Vec<_> = room.cells().filter(|&cell| self.is_within_distance(table, cell)).collect();
        self.draft.dice.shuffle(&mut cells);
        let count = self.draft.dice.between(*table.count.start() as i32, *table.count.end() as i32);
        for _ in 0..count {
            let Some(entry) = draw(&table.entries, &mut self.draft.dice) else { return };
            let Some(kind) = self.draft.job.catalogue.kind_named(&entry.kind) else { continue };
            let mut areas = cells.iter().map(|&cell| area_round(kind, cell));
            if let Some(area) = areas.find(|&area| self.suits(kind, table.place, area)) {
                self.put(kind, entry, area);
            }
        }
    }

    /// A level with no start, as a selection may be in, has no distances to go by.
    fn is_within_distance(&self, table: &SpawnTable, cell: Cell) -> bool {
        match self.distances[self.draft.canvas.index(cell)] {
            UNREACHED => self.draft.canvas.is_ground(cell),
            steps => table.distance.contains(&((u64::from(steps) * 100 / u64::from(self.farthest)) as u32)),
        }
    }

    fn suits(&self, kind: &EntityKind, place: SpawnPlace, area: Rect) -> bool {
        let canvas = &self.draft.canvas;
        let is_new_floor = |cell| canvas.get(cell) == ROOM && !self.draft.preserved.stays(cell);
        if !area.cells().all(|cell| is_new_floor(cell) && self.occupancy.is_empty(canvas, cell)) {
            return false;
        }
        let is_in_place = match place {
            SpawnPlace::Anywhere => true,
            SpawnPlace::AgainstWall => is_against_wall(canvas, area),
            SpawnPlace::InTheOpen => is_in_the_open(canvas, area),
        };
        is_in_place && (!kind.blocks || self.occupancy.leaves_a_way_round(canvas, area))
    }

    fn put(&mut self, kind: &EntityKind, entry: &Spawn, area: Rect) {
        for cell in area.cells() {
            self.occupancy.take(&self.draft.canvas, cell, kind.blocks);
        }
        self.draft.add_entity(entity_of(kind, entry, area.min));
    }
}

/// The entity that an entry stands for, with its top-left corner at `corner`.
pub fn entity_of(kind: &EntityKind, entry: &Spawn, corner: Cell) -> Entity {
    let mut entity = kind.instance(EntityId(0), corner);
    for (name, value) in &entry.fields {
        entity.fields.insert(name.clone(), as_field_of(kind, name, value));
    }
    entity
}

/// Draws an entry by weight. There is none if all the weights are 0.
pub fn draw<'a>(entries: &'a [Spawn], dice: &mut Dice) -> Option<&'a Spawn> {
    let weights: Vec<_> = entries.iter().map(|entry| entry.weight as usize).collect();
    Some(&entries[dice.by_weight(&weights)?])
}
