//! The tags of a finished layout's rooms, and the terrains and biomes that rooms get by tag or zone.

use super::draft::Draft;
use super::layout::Layout;
use crate::checks::Reachability;
use crate::dungeon::kinds;
use crate::grid::Rect;
use crate::project::{RoomTerrain, tags};

/// The tags of each room. Besides any from its template or its node, the start's room is `start` and the exit's
/// `boss`. A room with no other tag is `treasure` if it is a dead end, and else `room`.
pub fn room_tags(draft: &Draft, layout: &Layout) -> Vec<Vec<String>> {
    let start = draft.cell_of(kinds::START);
    let exit = draft.cell_of(kinds::EXIT);
    let mut all_tags = Vec::new();
    for (room, degree) in layout.rooms.iter().zip(layout.plan().degrees()) {
        let mut own = Vec::from_iter(draft.tags.get(&room.bounds).cloned());
        for (cell, tag) in [(start, tags::START), (exit, tags::BOSS)] {
            if cell.is_some_and(|cell| room.bounds.contains(cell)) {
                own.push(tag.into());
            }
        }
        if own.is_empty() {
            own.push(if degree == 1 { tags::TREASURE } else { tags::ROOM }.into());
        }
        all_tags.push(own);
    }
    all_tags
}

/// Each terrain that the recipe has for rooms, with the rooms that get it.
pub fn room_terrains(
    rules: &[RoomTerrain],
    layout: &Layout,
    tags: &[Vec<String>],
    reachability: &Reachability,
) -> Vec<(String, Vec<Rect>)> {
    let mut terrains = Vec::new();
    for rule in rules {
        let mut rooms = Vec::new();
        for (room, room_tags) in layout.rooms.iter().zip(tags) {
            let zone = room.bounds.cells().filter_map(|cell| reachability.zone(cell)).min();
            let has_tag = rule.tag.as_ref().is_none_or(|tag| room_tags.contains(tag));
            if has_tag && rule.zone.is_none_or(|wanted| zone == Some(wanted)) {
                rooms.push(room.bounds);
            }
        }
        terrains.push((rule.terrain.clone(), rooms));
    }
    terrains
}
