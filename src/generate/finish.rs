//! What follows every algorithm: the draft is joined up and populated, and then walked to find its faults.

use petgraph::unionfind::UnionFind;

use super::connect::connect;
use super::draft::Draft;
use super::geometry::centres;
use super::job::{Job, Outcome};
use super::layout::{Layout, Room};
use super::populate::populate;
use super::room_tags::{room_tags, room_terrains};
use super::settings::HALLWAY_WIDTH;
use super::spawns::spawn;
use super::triangulation::triangulate;
use crate::checks::Reachability;
use crate::dungeon::kinds;
use crate::error::Result;
use crate::grid::Cell;
use crate::project::{Generated, GroundTerrains, Plan};

/// The penalty for ground that cannot be reached, or for a missing start or exit. A small fault costs 1.
const UNSOUND_PENALTY: usize = 1000;
/// The penalty for an exit that is out of reach, or that can be reached without every key.
const EXIT_PENALTY: usize = 100;

/// A finished attempt.
pub struct Candidate {
    pub outcome: Outcome,
    /// How much is wrong with the level. A sound one has 0.
    pub penalty: usize,
}

pub fn finish(mut draft: Draft, layout: &Layout) -> Result<Candidate> {
    let preserved = draft.preserved;
    if !layout.is_final {
        join_up(&mut draft, layout)?;
    }
    for &(cell, terrain) in &preserved.hidden {
        draft.canvas.lock(cell, terrain);
    }
    draft.job.progress.report(80..90, 0, 1)?;
    populate(&mut draft, layout);
    let tags = room_tags(&draft, layout);
    spawn(&mut draft, layout, &tags);
    draft.job.progress.report(90..100, 0, 1)?;
    let reachability = walk(&draft);
    let penalty = penalty(&draft, layout, &reachability);
    let room_terrains = room_terrains(&draft.job.recipe.content.room_terrains, layout, &tags, &reachability);
    let mut outcome = outcome_of(draft, layout, reachability);
    outcome.generated.room_terrains = room_terrains;
    Ok(Candidate { outcome, penalty })
}

/// What can be reached in a draft, seen from above.
pub fn walk(draft: &Draft) -> Reachability {
    Reachability::new(
        draft.job.level_id(),
        draft.canvas.size(),
        |cell| draft.canvas.is_ground(cell),
        &draft.entities,
        &draft.job.catalogue.kinds,
    )
}

pub fn outcome_of(mut draft: Draft, layout: &Layout, reachability: Reachability) -> Outcome {
    let preserved = draft.preserved;
    let mut plan = layout.plan();
    add_preserved_rooms(&mut plan, &preserved.plan);
    let exit = draft.entities.iter().find(|entity| entity.kind == kinds::EXIT).map(|exit| exit.id);
    draft.entities.retain(|entity| !entity.by_hand);
    let recipe = draft.job.recipe;
    let generated = Generated {
        terrain: draft.canvas.to_grid(),
        // An example names the terrain of each cell itself.
        ground: recipe
            .example
            .as_ref()
            .map(|_| GroundTerrains::default())
            .or(recipe.content.terrains.clone()),
        other_terrains: draft.other_terrains,
        room_terrains: Vec::new(),
        kept: preserved.stays.clone(),
        open_ground: open_ground(draft.job).filter(|_| preserved.selection.is_none()),
        tiles: draft.tiles,
        entities: draft.entities,
        plan,
        recipe: Some(recipe.clone()),
    };
    Outcome { generated, reachability, stages: draft.stages, exit, warnings: draft.warnings }
}

/// Whether cells with no terrain are to be walked on. The usual terrains leave that as the level's maker set it.
fn open_ground(job: Job) -> Option<bool> {
    if let Some(sample) = &job.recipe.example {
        return Some(sample.has_open_ground());
    }
    if let Some(terrains) = &job.recipe.content.terrains {
        return Some(terrains.room.is_none() || terrains.hallway.is_none());
    }
    let last_recipe = job.base?.level.recipe.as_ref()?;
    last_recipe.has_own_ground().then_some(false)
}

/// In a level with locks, a preserved start must join the first zone and a preserved exit the last. Other ground
/// may join any room.
fn join_up(draft: &mut Draft, layout: &Layout) -> Result<()> {
    let start = draft.preserved.cell_of(kinds::START);
    let exit = draft.preserved.cell_of(kinds::EXIT);
    let may_join = |piece: &[Cell], at: Cell| {
        if layout.chained_keys() == 0 {
            return true;
        }
        let Some(room) = layout.rooms.iter().find(|room| room.bounds.grown(1).contains(at)) else {
            return false;
        };
        if start.is_some_and(|start| piece.contains(&start)) {
            room.zone == 0
        } else if exit.is_some_and(|exit| piece.contains(&exit)) {
            usize::from(room.zone) == layout.keys.len()
        } else {
            true
        }
    };
    let width = draft.setting(&HALLWAY_WIDTH);
    connect(&mut draft.canvas, width, draft.job.progress, may_join)?;
    if layout.digs_slivers {
        draft.canvas.dig_slivers();
    }
    Ok(())
}

fn penalty(draft: &Draft, layout: &Layout, reachability: &Reachability) -> usize {
    let mut penalty = 0;
    if reachability.start.is_some() && !reachability.is_all_reached() {
        penalty += UNSOUND_PENALTY;
    }
    let has_start_and_exit = reachability.start.is_some() && !reachability.exits.is_empty();
    if !draft.is_selection() && !has_start_and_exit {
        penalty += UNSOUND_PENALTY;
    }
    let needs_every_key =
        |&exit: &Cell| reachability.zone(exit).is_some_and(|zone| usize::from(zone) >= layout.chained_keys());
    if !reachability.exits.iter().all(needs_every_key) {
        penalty += EXIT_PENALTY;
    }
    let rooms_reached_early = layout.rooms.iter().filter(|room| is_reached_early(room, reachability)).count();
    let generated = draft.entities.iter().filter(|entity| !entity.by_hand);
    let entities_in_walls = generated.filter(|entity| reachability.is_rock(entity.cell())).count();
    penalty + rooms_reached_early + entities_in_walls
}

/// A room that is reached with fewer keys than it is behind shows that there is a way round a lock.
fn is_reached_early(room: &Room, reachability: &Reachability) -> bool {
    let is_early = |cell| reachability.zone(cell).is_some_and(|zone| zone < room.zone);
    room.zone > 0 && room.bounds.cells().any(is_early)
}

/// The plan shows each group of preserved rooms as linked to the nearest new room.
fn add_preserved_rooms(plan: &mut Plan, preserved: &Plan) {
    // A room graph has taken over the preserved rooms that it names.
    let preserved = preserved.filter_rooms(|room| (!plan.rooms.contains(room)).then_some(*room));
    if preserved.rooms.is_empty() {
        return;
    }
    let first_index = plan.rooms.len();
    plan.rooms.extend(&preserved.rooms);
    plan.links.extend(preserved.links.iter().map(|link| link.map(|room| first_index + room)));
    let mut joined = UnionFind::new(plan.rooms.len());
    for &[from, to] in &plan.links {
        joined.union(from, to);
    }
    for [from, to] in triangulate(&centres(&plan.rooms)) {
        let were_apart = joined.union(from, to);
        if were_apart {
            plan.links.push([from, to]);
        }
    }
}
