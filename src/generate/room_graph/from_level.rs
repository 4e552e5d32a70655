//! Makes a room graph of a level that any generator made.

use crate::checks::Reachability;
use crate::error::{Result, ensure};
use crate::grid::{Cell, Rect};
use crate::project::{
    GraphLink, GraphRoom, Level, Project, ROOM_SIDES, RoomGraph, component, lock_letter, tags,
};

/// The graph has the level's rooms with their sizes, its links, its start and exit, and its keys and locks.
pub fn graph_of(project: &Project, level: &Level) -> Result<RoomGraph> {
    if let Some(graph) = level.recipe.as_ref().and_then(|recipe| recipe.graph.as_ref()) {
        return Ok(RoomGraph::clone(graph));
    }
    let plan = &level.plan;
    ensure!(
        !plan.rooms.is_empty(),
        "level \"{}\" was not generated, so it has no rooms to make a graph of",
        level.name
    );
    let reachability = Reachability::of(project, level);
    let room_at = |cell: Cell| plan.rooms.iter().position(|room| room.contains(cell));

    let mut graph = RoomGraph::default();
    for (index, bounds) in plan.rooms.iter().enumerate() {
        let size = bounds.size();
        let size = (ROOM_SIDES.contains(&size.width) && ROOM_SIDES.contains(&size.height)).then_some(size);
        graph.rooms.push(GraphRoom { size, ..GraphRoom::new(plan.name_of(index).unwrap_or_default()) });
    }
    for (cell, tag) in [(reachability.exits.first().copied(), tags::BOSS), (reachability.start, tags::START)]
    {
        if let Some(room) = cell.and_then(room_at) {
            graph.rooms[room].tag = tag.into();
        }
    }
    // The keys are those in the rooms, since the walk also counts keys that a player may bring from other levels.
    let own_keys = level.entities().filter(|entity| project.has_component(entity, component::KEY));
    for key in own_keys {
        if let Some(room) = room_at(key.cell()) {
            graph.rooms[room].key = lock_letter(key.lock());
        }
    }
    let zone_of = |room: Rect| room.cells().filter_map(|cell| reachability.zone(cell)).min().unwrap_or(0);
    for &[from, to] in &plan.links {
        let zones = [from, to].map(|room| usize::from(zone_of(plan.rooms[room])));
        let key =
            reachability.keys.get(zones[0].max(zones[1]).wrapping_sub(1)).filter(|_| zones[0] != zones[1]);
        if from != to && graph.link_between(from, to).is_none() {
            graph
                .links
                .push(GraphLink { rooms: [from, to], lock: key.and_then(|key| lock_letter(&key.lock)) });
        }
    }
    graph.validate()?;
    Ok(graph)
}
