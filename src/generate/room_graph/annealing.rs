//! Tightens a sketch by simulated annealing. It keeps only changes after which every link has a route, so the sketch
//! is free of crossings at all times, and the work can stop anywhere.

use super::board::{Board, Owner, steps_between};
use super::costs::{
    MISFIT_COST, SideSet, cost_of_room, cost_of_route, cost_of_steps, side_bit, steps_within,
};
use super::darts::link_of;
use super::moves::{Moves, Placing};
use super::sketch::Sketch;
use crate::generate::dice::Dice;
use crate::grid::Cell;
use crate::project::Link;

/// The free plots round the first sketch, which branches can swing into.
const MARGIN: i32 = 6;

/// The choices of sides that a room's links may leave by. A room with none listed takes any.
pub type Doors = Vec<SideSet>;

pub struct Annealer<'a> {
    board: Board,
    links: &'a [Link],
    doors: &'a [Doors],
    moves: Moves<'a>,
    middle: Cell,
    /// The links that the change at hand routes anew, and whether each link is among them.
    rerouted: Vec<usize>,
    is_rerouted: Vec<bool>,
    old_routes: Vec<Vec<Cell>>,
    plots_tried: u64,
}

impl<'a> Annealer<'a> {
    pub fn new(sketch: Sketch, links: &'a [Link], doors: &'a [Doors]) -> Self {
        Self {
            moves: Moves::new(sketch.rooms.len(), links),
            board: Board::new(sketch, MARGIN),
            links,
            doors,
            middle: Cell::ZERO,
            rerouted: Vec::new(),
            is_rerouted: vec![false; links.len()],
            old_routes: Vec::new(),
            plots_tried: 0,
        }
    }

    pub fn into_sketch(self) -> Sketch {
        self.board.sketch
    }

    pub fn cost(&self) -> i64 {
        let rooms = 0..self.board.sketch.rooms.len();
        let room_costs: i64 = rooms.map(|room| self.room_cost(room) + self.misfit_cost(room)).sum();
        room_costs + self.board.sketch.routes.iter().map(|route| cost_of_route(route)).sum::<i64>()
    }

    fn work_done(&self) -> u64 {
        self.plots_tried + self.board.plots_searched
    }

    /// Tries changes until so many plots have been looked at. The higher the temperature, the more a change
    /// may cost and still be kept.
    pub fn run(&mut self, temperature: i64, work: u64, dice: &mut Dice) {
        let rooms = &self.board.sketch.rooms;
        let sum = rooms.iter().fold(Cell::ZERO, |sum, room| sum + room.min);
        self.middle = Cell::new(sum.x / rooms.len() as i32, sum.y / rooms.len() as i32);
        let end = self.work_done() + work;
        let mut placings = Vec::new();
        while self.work_done() < end {
            self.moves.propose(&self.board, dice, &mut placings);
            self.plots_tried += 1 + placings.iter().map(|(_, plots)| plots.size().area() as u64).sum::<u64>();
            // Each further `temperature` of allowance is half as likely as the last.
            let halvings = i64::from((dice.below(1 << 16) as u16).leading_zeros());
            let allowance = temperature * halvings + dice.below(temperature as usize) as i64;
            self.try_change(&mut placings, allowance);
        }
    }

    fn room_cost(&self, room: usize) -> i64 {
        cost_of_room(self.board.sketch.rooms[room], self.moves.darts[room].len(), self.middle)
    }

    fn misfit_cost(&self, room: usize) -> i64 {
        if self.doors[room].is_empty() {
            return 0;
        }
        let sides = self.moves.darts[room]
            .iter()
            .fold(0, |sides, &dart| sides | side_bit(self.board.sketch.first_step(dart)));
        if self.doors[room].iter().any(|&doors| sides & !doors == 0) { 0 } else { MISFIT_COST }
    }

    fn misfits_of_rerouted(&self) -> i64 {
        self.rerouted.iter().flat_map(|&link| self.links[link]).map(|room| self.misfit_cost(room)).sum()
    }

    fn least_cost_of(&self, link: usize) -> i64 {
        let [from, to] = self.links[link].map(|room| self.board.sketch.rooms[room]);
        cost_of_steps(steps_between(from, to))
    }

    /// Exchanges the places in `placings` with those in the sketch, and leaves the plots' owners alone.
    fn swap_places(&mut self, placings: &mut [Placing]) {
        for (room, plots) in placings {
            std::mem::swap(&mut self.board.sketch.rooms[*room], plots);
        }
    }

    fn try_change(&mut self, placings: &mut [Placing], allowance: i64) {
        if self.list_rerouted(placings)
            && let Some(spare) = self.spare_after(placings, allowance)
        {
            self.make_change(placings, spare);
        }
        for link in self.rerouted.drain(..) {
            self.is_rerouted[link] = false;
        }
    }

    /// Lists the links of the rooms that move, and those that they would land on. Returns false if a room is in the way.
    fn list_rerouted(&mut self, placings: &[Placing]) -> bool {
        let mut note = |link: usize| {
            if !std::mem::replace(&mut self.is_rerouted[link], true) {
                self.rerouted.push(link);
            }
        };
        for &(room, plots) in placings {
            for plot in plots.cells() {
                match self.board.owner(plot) {
                    Owner::Nobody => {}
                    Owner::Link(link) => note(link.into()),
                    Owner::Room(other) if placings.iter().any(|&(moved, _)| moved == usize::from(other)) => {}
                    Owner::Room(_) | Owner::Edge => return false,
                }
            }
            for &dart in &self.moves.darts[room] {
                note(link_of(dart));
            }
        }
        true
    }

    /// What is left of the allowance if every link finds a direct route. Most changes fail here, before any search.
    fn spare_after(&mut self, placings: &mut [Placing], allowance: i64) -> Option<i64> {
        let mut spare = allowance + self.misfits_of_rerouted();
        spare += placings.iter().map(|&(room, _)| self.room_cost(room)).sum::<i64>();
        spare +=
            self.rerouted.iter().map(|&link| cost_of_route(&self.board.sketch.routes[link])).sum::<i64>();
        self.swap_places(placings);
        spare -= placings.iter().map(|&(room, _)| self.room_cost(room)).sum::<i64>();
        spare -= self.rerouted.iter().map(|&link| self.least_cost_of(link)).sum::<i64>();
        self.swap_places(placings);
        (spare >= 0).then_some(spare)
    }

    fn make_change(&mut self, placings: &mut [Placing], spare: i64) {
        self.rerouted.sort_by_key(|&link| self.board.sketch.routes[link].len());
        self.old_routes.clear();
        for &link in &self.rerouted {
            self.old_routes.push(self.board.take_route(link));
        }
        self.move_rooms(placings);
        if self.reroute(spare).is_some() {
            return;
        }
        for &link in &self.rerouted {
            self.board.take_route(link);
        }
        self.move_rooms(placings);
        for (&link, route) in self.rerouted.iter().zip(self.old_routes.drain(..)) {
            self.board.put_route(link, route);
        }
    }

    /// Leaves the rooms' old places in `placings`, so that a second call takes the first back.
    fn move_rooms(&mut self, placings: &mut [Placing]) {
        for &(room, _) in placings.iter() {
            self.board.lift_room(room);
        }
        self.swap_places(placings);
        for &(room, _) in placings.iter() {
            self.board.put_room(room, self.board.sketch.rooms[room]);
        }
    }

    /// Fails if a link has no route, or the detours cost more than `spare`.
    fn reroute(&mut self, mut spare: i64) -> Option<()> {
        for index in 0..self.rerouted.len() {
            let link = self.rerouted[index];
            let [from, to] = self.links[link].map(|room| self.board.sketch.rooms[room]);
            spare += self.least_cost_of(link);
            let route = self.board.find_route(from, to, steps_within(spare))?;
            spare -= cost_of_route(&route);
            self.board.put_route(link, route);
        }
        (spare >= self.misfits_of_rerouted()).then_some(())
    }
}
