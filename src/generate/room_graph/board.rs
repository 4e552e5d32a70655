//! A sketch that can be changed: it knows what is on each plot, and finds routes between rooms.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::sketch::Sketch;
use crate::grid::{Cell, Rect, Size};

/// A step of a route costs this much to the search, and a bend one more.
const STEP_COST: i32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Nobody,
    /// A plot on the board's rim, or off it.
    Edge,
    Room(u16),
    Link(u16),
}

/// What the latest search knows of a plot.
#[derive(Clone, Copy, Default)]
struct Visit {
    search: u32,
    cost: i32,
    previous: Cell,
}

pub struct Board {
    pub sketch: Sketch,
    size: Size,
    owners: Vec<Owner>,
    visits: Vec<Visit>,
    searches: u32,
    /// The plots that a search has still to look at, by the least that a route through each could cost.
    open: BinaryHeap<Reverse<(i32, i32, Cell)>>,
    /// How many plots all searches have looked at. It measures work the same on every machine.
    pub plots_searched: u64,
}

/// The steps from one area to the other.
pub fn steps_between(from: Rect, to: Rect) -> i32 {
    let across = (to.min.x - from.max.x + 1).max(from.min.x - to.max.x + 1).max(0);
    let down = (to.min.y - from.max.y + 1).max(from.min.y - to.max.y + 1).max(0);
    across + down
}

impl Board {
    /// The board has `margin` free plots round the sketch.
    pub fn new(mut sketch: Sketch, margin: i32) -> Self {
        let area = sketch.bounds().grown(margin + 1);
        sketch.shift(-area.min);
        let size = area.size();
        let inside = size.rect().grown(-1);
        let owners =
            size.rect().cells().map(|plot| if inside.contains(plot) { Owner::Nobody } else { Owner::Edge });
        let mut board = Self {
            sketch,
            size,
            owners: owners.collect(),
            visits: vec![Visit::default(); size.area()],
            searches: 0,
            open: BinaryHeap::new(),
            plots_searched: 0,
        };
        for room in 0..board.sketch.rooms.len() {
            board.put_room(room, board.sketch.rooms[room]);
        }
        for link in 0..board.sketch.routes.len() {
            board.put_route(link, board.sketch.routes[link].clone());
        }
        board
    }

    fn index(&self, plot: Cell) -> usize {
        (plot.y * self.size.width + plot.x) as usize
    }

    pub fn owner(&self, plot: Cell) -> Owner {
        if self.size.rect().contains(plot) { self.owners[self.index(plot)] } else { Owner::Edge }
    }

    fn mark(&mut self, plots: impl Iterator<Item = Cell>, owner: Owner) {
        for plot in plots {
            let index = self.index(plot);
            self.owners[index] = owner;
        }
    }

    pub fn put_room(&mut self, room: usize, plots: Rect) {
        self.sketch.rooms[room] = plots;
        self.mark(plots.cells(), Owner::Room(room as u16));
    }

    /// Frees a room's plots. The sketch still has its place.
    pub fn lift_room(&mut self, room: usize) {
        self.mark(self.sketch.rooms[room].cells(), Owner::Nobody);
    }

    pub fn put_route(&mut self, link: usize, route: Vec<Cell>) {
        self.mark(between_rooms(&route), Owner::Link(link as u16));
        self.sketch.routes[link] = route;
    }

    /// Leaves the link with an empty route.
    pub fn take_route(&mut self, link: usize) -> Vec<Cell> {
        let route = std::mem::take(&mut self.sketch.routes[link]);
        self.mark(between_rooms(&route), Owner::Nobody);
        route
    }

    /// The shortest route over free plots, if one has at most `most_steps`.
    pub fn find_route(&mut self, from: Rect, to: Rect, most_steps: i32) -> Option<Vec<Cell>> {
        if steps_between(from, to) == 1 {
            let first = from.nearest(to.min);
            return Some(vec![first, to.nearest(first)]);
        }
        self.searches += 1;
        self.open.clear();
        for plot in from.cells() {
            self.reach(plot, plot, 0, to);
        }
        while let Some(Reverse((least_cost, steps_left, plot))) = self.open.pop() {
            if steps_left == 0 {
                return Some(self.route_to(plot));
            }
            if least_cost >= STEP_COST * (most_steps + 1) {
                return None;
            }
            self.plots_searched += 1;
            let Visit { cost, previous, .. } = self.visits[self.index(plot)];
            for next in plot.neighbours() {
                if self.owners[self.index(next)] == Owner::Nobody || to.contains(next) {
                    let bends = previous != plot && next - plot != plot - previous;
                    self.reach(next, plot, cost + STEP_COST + i32::from(bends), to);
                }
            }
        }
        None
    }

    fn reach(&mut self, plot: Cell, previous: Cell, cost: i32, goal: Rect) {
        let index = self.index(plot);
        let known = self.visits[index];
        if known.search != self.searches || cost < known.cost {
            self.visits[index] = Visit { search: self.searches, cost, previous };
            let steps_left = steps_between(Rect::of(plot), goal);
            self.open.push(Reverse((cost + STEP_COST * steps_left, steps_left, plot)));
        }
    }

    fn route_to(&self, last: Cell) -> Vec<Cell> {
        let before =
            |&plot: &Cell| Some(self.visits[self.index(plot)].previous).filter(|&previous| previous != plot);
        let mut route: Vec<_> = std::iter::successors(Some(last), before).collect();
        route.reverse();
        route
    }
}

fn between_rooms(route: &[Cell]) -> impl Iterator<Item = Cell> {
    route.iter().copied().skip(1).take(route.len().saturating_sub(2))
}
