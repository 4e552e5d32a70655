//! Turns the things of a side view's stretches into entities, and adds monsters or those of the spawn tables.

use super::builder::{Stretch, Thing};
use super::settings::MONSTERS;
use crate::dungeon::kinds;
use crate::field::Field;
use crate::generate::cast::{TARGET_FIELD, stairs_up_id};
use crate::generate::draft::{Draft, new_entity};
use crate::generate::spawns::{draw, entity_of};
use crate::grid::{Cell, Rect, Size};
use crate::id::KindId;
use crate::project::{Entity, SpawnTable, tags};

pub fn furnish(draft: &mut Draft, stretches: &[Stretch]) {
    for &(cell, thing) in stretches.iter().flat_map(|stretch| &stretch.things) {
        place(draft, thing, cell);
    }
    let content = &draft.job.recipe.content;
    for stretch in stretches {
        if let Some(tables) = &content.spawns {
            for table in tables {
                spawn(draft, table, stretch);
            }
        } else if draft.dice.percent(draft.setting(&MONSTERS)) {
            let spot =
                shuffled(draft, &stretch.spots).into_iter().find(|&cell| is_empty(draft, Rect::of(cell)));
            if let Some(cell) = spot {
                draft.add_entity(new_entity(kinds::MONSTER, cell));
            }
        }
    }
    if !content.room_terrains.is_empty() {
        draft
            .warnings
            .push("a side view has no rooms, so the recipe's terrains for rooms are left out".into());
    }
}

fn place(draft: &mut Draft, thing: Thing, cell: Cell) {
    match thing {
        Thing::Start => place_unless_present(draft, kinds::START, cell),
        Thing::Exit => place_unless_present(draft, kinds::EXIT, cell),
        Thing::Key(letter) => draft.add_entity(new_entity(kinds::KEY, cell).with_lock(draft.lock(letter))),
        Thing::Door(letter) => draft.add_entity(new_entity(kinds::DOOR, cell).with_lock(draft.lock(letter))),
        Thing::Treasure if draft.has_demo_things() => draft.add_entity(new_entity(kinds::TREASURE, cell)),
        Thing::Stairs if draft.job.recipe.depth() > 0 => place_stairs(draft, cell),
        Thing::Treasure | Thing::Stairs => {}
    }
}

/// One that other levels refer to keeps its id and its fields.
fn place_unless_present(draft: &mut Draft, kind: KindId, cell: Cell) {
    if draft.cell_of(kind).is_some() {
        return;
    }
    match draft.preserved.displaced.iter().find(|old| old.kind == kind) {
        Some(old) => draft.entities.push(old.clone().moved(cell - old.cell())),
        None => draft.add_entity(new_entity(kind, cell)),
    }
}

fn place_stairs(draft: &mut Draft, cell: Cell) {
    if draft.entities.iter().all(|entity| entity.id != stairs_up_id()) {
        let mut stairs = Entity::new(stairs_up_id(), kinds::STAIRS, cell);
        stairs.fields.insert(TARGET_FIELD.into(), Field::Reference(None));
        draft.entities.push(stairs);
    }
}

/// A stretch is a room to a table. One for the tag `treasure` fills the end of the side route first.
fn spawn(draft: &mut Draft, table: &SpawnTable, stretch: &Stretch) {
    let cell_of = |wanted| stretch.things.iter().find(|&&(_, thing)| thing == wanted).map(|&(cell, _)| cell);
    let tagged = [(Thing::Start, tags::START), (Thing::Exit, tags::BOSS), (Thing::Treasure, tags::TREASURE)];
    let tag =
        tagged.into_iter().find(|&(thing, _)| cell_of(thing).is_some()).map_or(tags::ROOM, |(_, tag)| tag);
    let has_tag = table.tags.iter().any(|wanted| wanted == tag);
    if !has_tag && !table.tags.is_empty() {
        return;
    }
    let mut spots = Vec::from_iter(cell_of(Thing::Treasure).filter(|_| has_tag));
    spots.extend(shuffled(draft, &stretch.spots));
    let width = draft.canvas.size().width;
    spots.retain(|cell| table.distance.contains(&((cell.x * 100 / width) as u32)));
    for _ in 0..draft.dice.between(*table.count.start() as i32, *table.count.end() as i32) {
        let Some(entry) = draw(&table.entries, &mut draft.dice) else { return };
        let Some(kind) = draft.job.catalogue.kind_named(&entry.kind) else { continue };
        let size = Size::new(kind.size.width.ceil() as i32, kind.size.height.ceil() as i32);
        let mut areas = spots.iter().map(|&cell| Rect::at(cell - Cell::new(0, size.height - 1), size));
        if let Some(area) = areas.find(|&area| is_empty(draft, area)) {
            draft.add_entity(entity_of(kind, entry, area.min));
        }
    }
}

fn shuffled(draft: &mut Draft, cells: &[Cell]) -> Vec<Cell> {
    let mut cells = cells.to_vec();
    draft.dice.shuffle(&mut cells);
    cells
}

fn is_empty(draft: &Draft, area: Rect) -> bool {
    area.cells().all(|cell| draft.canvas.is_free(cell) && draft.canvas.is_ground(cell))
        && draft.entities.iter().all(|entity| !entity.cells().overlaps(area))
}
