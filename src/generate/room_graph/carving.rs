//! Carves an arrangement into a draft, with doors across its locked hallways.

use super::arrangement::{Arrangement, Making, PlacedRoom, mouth_at};
use super::mission::Mission;
use crate::dungeon::kinds;
use crate::generate::draft::{Draft, new_entity};
use crate::generate::layout::Room;
use crate::grid::{Cell, Rect};
use crate::project::{GraphLink, HALLWAY, Template};

/// `links` are those that have a hallway, in the order of the arrangement's.
pub fn carve(
    draft: &mut Draft,
    mission: &Mission,
    links: &[GraphLink],
    arrangement: &Arrangement,
) -> Vec<Room> {
    let mut mouths = vec![Vec::new(); arrangement.rooms.len()];
    for (link, hallway) in links.iter().zip(&arrangement.hallways) {
        for room in link.rooms {
            mouths[room].extend(mouth_at(hallway, arrangement.rooms[room].bounds));
        }
    }
    let mut rooms = Vec::new();
    for (index, (room, mouths)) in arrangement.rooms.iter().zip(&mouths).enumerate() {
        rooms.push(carve_room(draft, mission, index, room, mouths));
        let tag = &mission.graph.rooms[index].tag;
        if !tag.is_empty() {
            draft.tags.insert(room.bounds, tag.clone());
        }
    }
    for (link, hallway) in links.iter().zip(&arrangement.hallways) {
        for &cell in hallway {
            draft.canvas.set(cell, HALLWAY);
        }
        if let Some(letter) = link.lock {
            let beyond = link.rooms.into_iter().max_by_key(|&room| mission.depths[room]).unwrap_or(0);
            put_doors(draft, letter, mouth_at(hallway, arrangement.rooms[beyond].bounds));
        }
    }
    rooms
}

fn carve_room(
    draft: &mut Draft,
    mission: &Mission,
    index: usize,
    room: &PlacedRoom,
    mouths: &[Cell],
) -> Room {
    let bounds = room.bounds;
    match &room.making {
        Making::Plain => {
            let entrances: Vec<_> = mouths.iter().map(|&mouth| bounds.nearest(mouth)).collect();
            draft.carve_room_with(bounds, &entrances);
            Room::plain(bounds)
        }
        Making::Template(template) => {
            let mut template = Template::clone(template);
            // The graph says where the start and the exit are, whatever the template's tag.
            template.entities.retain(|entity| match entity.kind {
                kinds::START => index == mission.start,
                kinds::EXIT => index == mission.exit,
                _ => true,
            });
            draft.stamp(&template, bounds.min);
            for &mouth in mouths.iter().filter(|&&mouth| is_at_door(&template, bounds, mouth)) {
                draft.canvas.lock(mouth, HALLWAY);
            }
            Room::furnished(bounds)
        }
        Making::AsBefore => {
            let preserved = draft.preserved;
            for cell in bounds.cells() {
                draft.canvas.set(cell, preserved.terrain.as_ref().map_or(0, |terrain| terrain.at(cell)));
            }
            Room { furnished: preserved.stays(bounds.centre()), ..Room::plain(bounds) }
        }
    }
}

pub fn is_at_door(template: &Template, bounds: Rect, mouth: Cell) -> bool {
    template.doors.contains(&(bounds.nearest(mouth) - bounds.min))
}

/// A pinned hallway may have its doors already.
fn put_doors(draft: &mut Draft, letter: char, cells: impl Iterator<Item = Cell>) {
    let lock = draft.lock(letter);
    for cell in cells {
        let has_door =
            draft.preserved.entities.iter().any(|entity| entity.kind == kinds::DOOR && entity.cell() == cell);
        if draft.canvas.is_ground(cell) && !has_door {
            draft.add_entity(new_entity(kinds::DOOR, cell).with_lock(&lock));
        }
    }
}
