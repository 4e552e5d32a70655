//! Finds the stretches of a side view that stay when it is generated again.
//!
//! A piece of a platformer makes sense only with the ground round it, so a stretch stays whole or not at all.

use std::collections::BTreeSet;

use crate::error::{Result, ensure};
use crate::generate::preserve::Base;
use crate::grid::{Cell, Rect};
use crate::project::{Level, Recipe};

/// The base with a pin on each stretch that has a pin or hand work in it, or is not wholly between the sides of the
/// selection. The result has no selection.
pub fn with_whole_stretches_pinned(base: &Base) -> Result<Base> {
    let level = &base.level;
    if !level.recipe.as_ref().is_some_and(Recipe::is_side_view) {
        ensure!(base.selection.is_none(), "`platforms` can fill a selection only in a level that it made");
        ensure!(
            level.pins.is_empty(),
            "`platforms` can keep pins only in a level that it made; unpin them first"
        );
        return Ok(base.clone());
    }
    let worked_on: BTreeSet<_> = level.hand_worked_cells().map(|cell| cell.x).collect();
    let is_selected = |stretch: Rect| {
        base.selection.is_none_or(|area| area.min.x <= stretch.min.x && stretch.max.x <= area.max.x)
    };
    let stays = |stretch: &Rect| {
        !is_selected(*stretch)
            || level.pins.iter().any(|pin| pin.overlaps(*stretch))
            || worked_on.range(stretch.min.x..stretch.max.x).next().is_some()
    };
    let stretches = stretches_of(level);
    ensure!(
        base.selection.is_none() || !stretches.iter().all(stays),
        "the selection must span a whole stretch that has no pins or hand work; click one to select it"
    );
    let pins = stretches.into_iter().filter(stays).collect();
    Ok(Base {
        project: base.project.clone(),
        level: Level { pins, ..Level::clone(level) }.shared(),
        selection: None,
    })
}

/// From left to right. Columns that a resize has added are a stretch too.
fn stretches_of(level: &Level) -> Vec<Rect> {
    let room_edges = level.plan.rooms.iter().flat_map(|room| [room.min.x, room.max.x]);
    let edges = Vec::from_iter(room_edges.chain([0, level.size.width]).collect::<BTreeSet<_>>());
    let between =
        |pair: &[i32]| Rect { min: Cell::new(pair[0], 0), max: Cell::new(pair[1], level.size.height) };
    edges.windows(2).map(between).collect()
}
