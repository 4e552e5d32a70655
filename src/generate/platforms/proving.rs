//! Searches a side view with Play's own movement to find its faults, and makes the outcome of it.

use crate::dungeon::kinds;
use crate::error::{Result, ensure};
use crate::generate::draft::Draft;
use crate::generate::finish::{Candidate, outcome_of, walk};
use crate::generate::layout::Layout;
use crate::grid::{Cell, Grid};
use crate::motion::{Course, Survey};
use crate::project::{Collision, Entity, TerrainRef};
use crate::tileset::Surface;

/// What is wrong with a level, from the least to the worst.
#[derive(Clone, Copy)]
enum Fault {
    PrizeOutOfReach = 1,
    DeadEnd,
    ExitOutOfReach,
}

impl Fault {
    fn text(self) -> &'static str {
        match self {
            Self::PrizeOutOfReach => "some treasure is out of the player's reach",
            Self::DeadEnd => "the player can get into a place with no way out",
            Self::ExitOutOfReach => "the player cannot reach the exit",
        }
    }
}

pub fn prove(mut draft: Draft, layout: &Layout, surfaces: &Grid<Surface>) -> Result<Candidate> {
    draft.job.progress.report(10..100, 0, 1)?;
    let fault = match course_of(&draft, surfaces) {
        Some(course) => fault_of(&draft, &course.survey())?,
        None => Some(Fault::ExitOutOfReach),
    };
    draft.job.progress.ensure_not_cancelled()?;
    if let Some(fault) = fault {
        draft.warnings.push(format!("with its pins and hand work, {}", fault.text()));
    }
    name_surfaces(&mut draft, surfaces);
    let reachability = walk(&draft);
    let penalty = fault.map_or(0, |fault| fault as usize);
    Ok(Candidate { outcome: outcome_of(draft, layout, reachability), penalty })
}

/// The cells that stay are as they are in the old level.
fn course_of(draft: &Draft, surfaces: &Grid<Surface>) -> Option<Course> {
    let old = draft.job.base.map(|base| Collision::of(&base.project, &base.level));
    let surface_at = |cell| match &old {
        Some(old) if !draft.canvas.is_free(cell) => old.is_ground(cell).then(|| old.surface(cell)),
        _ => draft.canvas.is_ground(cell).then(|| surfaces.get(cell)),
    };
    // Stairs lead back, so they are no way out.
    let entities: Vec<_> =
        draft.entities.iter().filter(|entity| entity.kind != kinds::STAIRS).cloned().collect();
    let catalogue = draft.job.catalogue;
    Course::of_layout(draft.canvas.size(), surface_at, &entities, &catalogue.kinds, catalogue.player)
}

fn fault_of(draft: &Draft, survey: &Survey) -> Result<Option<Fault>> {
    ensure!(!survey.is_cut_short, "setting `width`: the level is too large to be proven for this player");
    let half_height = draft.job.catalogue.player.half.y.ceil() as i32;
    let is_reached =
        |entity: &Entity| (0..=half_height).any(|up| survey.reached.get(entity.cell() - Cell::new(0, up)));
    let mut treasure =
        draft.entities.iter().filter(|entity| entity.kind == kinds::TREASURE && !entity.by_hand);
    Ok(if !survey.reaches_exit {
        Some(Fault::ExitOutOfReach)
    } else if !survey.dead_ends.is_empty() {
        Some(Fault::DeadEnd)
    } else if !treasure.all(is_reached) {
        Some(Fault::PrizeOutOfReach)
    } else {
        None
    })
}

/// Gives each surface its terrain, and says which the project has none for.
fn name_surfaces(draft: &mut Draft, surfaces: &Grid<Surface>) {
    let mut lacking = Vec::new();
    for &(surface, word) in Surface::WORDS.iter().filter(|&&(surface, _)| surface != Surface::Plain) {
        let Some(name) = draft.job.catalogue.terrain_for(surface) else {
            lacking.push(word);
            continue;
        };
        let cells = surfaces.filled().filter(|&(_, own)| own == surface).map(|(cell, _)| cell);
        draft.other_terrains.push((TerrainRef::Name(name.into()), cells.collect()));
    }
    if !lacking.is_empty() {
        draft.warnings.push(format!(
            "the level does without these surfaces, since no terrain has them: {}. The rule set `cliffs` has all",
            lacking.join(", ")
        ));
    }
}
