//! Finds a hallway between two rooms, cell by cell, that keeps its distance from all else.

use std::collections::HashMap;

use pathfinding::prelude::astar;

use super::arrangement::swept_cells;
use super::blueprint::Gauge;
use super::board::steps_between;
use crate::generate::geometry::scaled;
use crate::grid::{Cell, Grid, Rect, Size};

/// A hallway strays at most this far from the box round its rooms.
const DETOUR: i32 = 20;
const BEND_COST: i32 = 4;

/// Where a hallway can leave a room.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Port {
    /// The corner of the hallway's square, just inside the wall.
    pub square: Cell,
    pub outwards: Cell,
}

pub struct End {
    pub bounds: Rect,
    pub ports: Vec<Port>,
}

/// The space that new rooms and hallways have.
pub struct Site {
    pub gauge: Gauge,
    /// Where new ground may be, but for the cells that are locked.
    pub free_area: Rect,
    pub locked: Grid<bool>,
    /// How many rooms, hallways and pieces of preserved ground are on each cell.
    pub taken: Grid<u8>,
}

impl Site {
    pub fn is_free(&self, cell: Cell) -> bool {
        self.free_area.contains(cell) && !self.locked.get(cell)
    }

    pub fn has_space_for(&self, room: Rect) -> bool {
        let surroundings = room.grown(self.gauge.spacing);
        room.cells().all(|cell| self.is_free(cell))
            && surroundings.cells().all(|cell| self.taken.get(cell) == 0)
    }

    /// The cells of the cheapest hallway.
    pub fn find_hallway(&self, from: &End, to: &End) -> Option<Vec<Cell>> {
        let width = self.gauge.hallway_width;
        let reach = from.bounds.union(to.bounds).grown(DETOUR);
        let mut verdicts = HashMap::new();
        // A state is the square with the step that led to it. `None` is the start, before any port.
        let successors = |state: &Option<Port>| {
            let Some(Port { square, outwards: heading }) = *state else {
                let centre = from.bounds.centre() - Cell::new(width / 2, width / 2);
                return from.ports.iter().map(|&port| (Some(port), off_centre(port, centre))).collect();
            };
            let mut next_states = Vec::new();
            for step in Cell::STEPS.into_iter().filter(|&step| step != -heading) {
                let next = square + step;
                let keeps_to_lanes = [square, next]
                    .iter()
                    .all(|&at| self.may_pass(from, at, step) && self.may_pass(to, at, -step));
                if keeps_to_lanes
                    && reach.contains(next)
                    && *verdicts.entry(next).or_insert_with(|| self.is_clear(next, from, to))
                {
                    next_states.push((
                        Some(Port { square: next, outwards: step }),
                        if step == heading { 1 } else { 1 + BEND_COST },
                    ));
                }
            }
            next_states
        };
        let (states, _) = astar(
            &None,
            successors,
            |state| state.map_or(0, |at| steps_between(Rect::at(at.square, Size::square(width)), to.bounds)),
            |state| state.is_some_and(|at| to.ports.contains(&Port { outwards: -at.outwards, ..at })),
        )?;
        let squares: Vec<_> = states.into_iter().flatten().map(|at| at.square).collect();
        Some(swept_cells(&squares, width, [from.bounds, to.bounds]))
    }

    fn square_at(&self, corner: Cell) -> Rect {
        Rect::at(corner, Size::square(self.gauge.hallway_width))
    }

    /// The port that a square is straight out from, if it is near the room.
    fn ports_behind<'a>(&self, end: &'a End, square: Cell) -> Option<impl Iterator<Item = &'a Port>> {
        let is_near = end.bounds.grown(self.gauge.spacing).overlaps(self.square_at(square));
        let is_behind =
            move |port: &&Port| square == port.square + scaled(port.outwards, (square - port.square).reach());
        is_near.then(|| end.ports.iter().filter(is_behind))
    }

    /// Near one of its rooms, a hallway runs only straight out from a port.
    fn may_pass(&self, end: &End, square: Cell, outwards: Cell) -> bool {
        self.ports_behind(end, square).is_none_or(|mut ports| ports.any(|port| port.outwards == outwards))
    }

    /// Near one of its rooms, only what lies beyond that room's wall counts.
    fn is_clear(&self, corner: Cell, from: &End, to: &End) -> bool {
        let square = self.square_at(corner);
        let mut surroundings = square.grown(self.gauge.spacing);
        for end in [from, to] {
            for port in self.ports_behind(end, corner).into_iter().flatten() {
                surroundings = beyond_wall(surroundings, end.bounds, port.outwards);
            }
        }
        square.intersection(surroundings).cells().all(|cell| self.is_free(cell))
            && surroundings.cells().all(|cell| self.taken.get(cell) == 0)
    }
}

fn off_centre(port: Port, centre: Cell) -> i32 {
    if port.outwards.x == 0 { (port.square.x - centre.x).abs() } else { (port.square.y - centre.y).abs() }
}

fn beyond_wall(mut area: Rect, room: Rect, outwards: Cell) -> Rect {
    match (outwards.x, outwards.y) {
        (1, _) => area.min.x = area.min.x.max(room.max.x),
        (-1, _) => area.max.x = area.max.x.min(room.min.x),
        (_, 1) => area.min.y = area.min.y.max(room.max.y),
        _ => area.max.y = area.max.y.min(room.min.y),
    }
    area
}
