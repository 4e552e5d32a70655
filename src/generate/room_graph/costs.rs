//! What makes one sketch worse than another: long and bent links, sprawling rooms, and distance from the middle.

use super::angles::SIDES;
use crate::grid::{Cell, Rect};

/// The cost of a link's first plot between its rooms. Each further plot costs more than the last.
const PLOT_COST: i64 = 100;
const PLOT_COST_RISE: i64 = 30;
const BEND_COST: i64 = 15;
const SPARE_ROOM_PLOT_COST: i64 = 250;
const DISTANCE_COST: i64 = 3;
/// The cost of a room whose links leave by sides on which its template has no doors.
pub const MISFIT_COST: i64 = 600;

/// Some of a room's four sides, with a bit for each in the order of `Cell::STEPS`.
pub type SideSet = u8;

pub fn side_bit(outwards: Cell) -> SideSet {
    Cell::STEPS.iter().position(|&step| step == outwards).map_or(0, |side| 1 << side)
}

pub fn cost_of_steps(steps: i32) -> i64 {
    let plots = i64::from(steps - 1).max(0);
    PLOT_COST * plots + PLOT_COST_RISE * plots * (plots - 1) / 2
}

/// The most steps that a link can have for this cost.
pub fn steps_within(cost: i64) -> i32 {
    let mut steps = 1;
    while cost_of_steps(steps + 1) <= cost {
        steps += 1;
    }
    steps
}

pub fn cost_of_route(route: &[Cell]) -> i64 {
    let bends = route.windows(3).filter(|plots| plots[1] - plots[0] != plots[2] - plots[1]).count();
    cost_of_steps(route.len() as i32 - 1) + BEND_COST * bends as i64
}

/// The fewest plots in a row that have a side for each of so many links.
pub fn plots_for(link_count: usize) -> i32 {
    if link_count <= SIDES { 1 } else { (link_count - 2).div_ceil(2) as i32 }
}

pub fn cost_of_room(plots: Rect, link_count: usize, middle: Cell) -> i64 {
    let size = plots.size();
    let spare_plots = (size.width + size.height - 1 - plots_for(link_count)).max(0);
    let away = plots.centre() - middle;
    let distance = away.reach() + i32::midpoint(away.x.abs(), away.y.abs());
    SPARE_ROOM_PLOT_COST * i64::from(spare_plots) + DISTANCE_COST * i64::from(distance)
}
