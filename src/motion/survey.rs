//! All that a player can reach on a course, and the places that they can enter but never leave.

use std::collections::HashMap;

use super::course::{Course, Ending, Moment};
use super::frontier::{Arrival, Frontier, Grain, Move};
use super::step::Stance;
use crate::grid::{Cell, Grid};

pub struct Survey {
    /// The cells that the player's centre can be in.
    pub reached: Grid<bool>,
    /// The cells in which the player can stand, and then get to no exit and not back to the start. In reading order.
    pub dead_ends: Vec<Cell>,
    pub reaches_exit: bool,
    /// The search ran out of room. More may be in reach, and no dead ends are claimed.
    pub is_cut_short: bool,
}

impl Course {
    /// Like a search, it looks more closely before it says that an exit cannot be reached or a place cannot be left.
    pub fn survey(&self) -> Survey {
        let coarse = self.survey_at(Grain::COARSE);
        let is_settled = coarse.dead_ends.is_empty() && (coarse.reaches_exit || self.exits.is_empty());
        if is_settled || coarse.is_cut_short { coarse } else { self.survey_at(Grain::FINE) }
    }

    pub(super) fn survey_at(&self, grain: Grain) -> Survey {
        let mut reached = Grid::<bool>::new(self.stage.area.size());
        let mut last_cell = None;
        let mut note = |moment: &Moment| {
            let cell = Cell::under(moment.body.centre);
            if last_cell.replace(cell) != Some(cell) && !reached.get(cell) {
                reached.set(cell, true);
            }
        };
        let mut links = Vec::new();
        let mut ways_out = Vec::new();
        let mut reaches_exit = false;
        let mut link = |Move { from, to, .. }| match to {
            Arrival::Node(to) => links.push((to, from)),
            Arrival::End(Ending::Death, _) => {}
            Arrival::End(ending, _) => {
                ways_out.push(from);
                reaches_exit |= matches!(ending, Ending::Exit(_));
            }
        };
        let rank = |moment: &Moment| i64::from(moment.tick);
        let mut frontier = Frontier::new(self, grain, &rank);
        while frontier.explore_next(&mut link, &mut note) {}
        let is_cut_short = !frontier.is_exhausted();
        let dead_ends = if is_cut_short { Vec::new() } else { dead_ends(&frontier, links, ways_out) };
        Survey { reached, dead_ends, reaches_exit, is_cut_short }
    }
}

/// `links` are moves, each with its end first. `ways_out` are the nodes from which the level can be left.
fn dead_ends(frontier: &Frontier, mut links: Vec<(u32, u32)>, mut ways_out: Vec<u32>) -> Vec<Cell> {
    let at_rest = || {
        let moments = frontier.nodes.iter().map(|node| &node.moment).zip(0_u32..);
        moments.filter(|(moment, _)| moment.body.stance != Stance::InAir)
    };
    let cell_of = |moment: &Moment| Cell::under(moment.body.centre);
    let home = at_rest().next().map(|(moment, _)| cell_of(moment));
    ways_out.extend(at_rest().filter(|(moment, _)| Some(cell_of(moment)) == home).map(|(_, index)| index));

    links.sort_unstable();
    let mut can_leave = vec![false; frontier.nodes.len()];
    while let Some(index) = ways_out.pop() {
        if !std::mem::replace(&mut can_leave[index as usize], true) {
            let first = links.partition_point(|&(to, _)| to < index);
            ways_out.extend(links[first..].iter().take_while(|&&(to, _)| to == index).map(|&(_, from)| from));
        }
    }

    // A place may be left with a key and not without it.
    let mut is_left = HashMap::new();
    for (moment, index) in at_rest() {
        *is_left.entry((cell_of(moment), moment.opened)).or_insert(false) |= can_leave[index as usize];
    }
    let mut cells: Vec<_> =
        is_left.into_iter().filter(|&(_, is_left)| !is_left).map(|((cell, _), _)| cell).collect();
    cells.sort_unstable();
    cells.dedup();
    cells
}
