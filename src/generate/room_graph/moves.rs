//! Proposes random changes to a sketch: one room jumps, a cluster shifts, or a branch swings round.

use super::board::{Board, Owner, steps_between};
use super::costs::plots_for;
use super::darts::{Dart, darts_by_room, head, link_of, tail};
use super::faces::blocks_of;
use crate::generate::dice::Dice;
use crate::grid::{Cell, Rect, Size};
use crate::project::Link;
use crate::tileset::Flips;

/// The most rooms that swing round together.
const LARGEST_BRANCH: usize = 12;

/// A room and the plots that it is to move to.
pub type Placing = (usize, Rect);

/// Some rooms that only one link joins to the rest.
struct Branch {
    stem: usize,
    rooms: Vec<usize>,
}

pub struct Moves<'a> {
    links: &'a [Link],
    pub darts: Vec<Vec<Dart>>,
    branches: Vec<Branch>,
    /// The rooms of the cluster that is being gathered.
    is_gathered: Vec<bool>,
}

impl<'a> Moves<'a> {
    pub fn new(room_count: usize, links: &'a [Link]) -> Self {
        let darts = darts_by_room(room_count, links);
        let branches = small_branches(links, &darts);
        Self { links, darts, branches, is_gathered: vec![false; room_count] }
    }

    /// Fills `placings` with a change. It may be one that cannot be made.
    pub fn propose(&mut self, board: &Board, dice: &mut Dice, placings: &mut Vec<Placing>) {
        placings.clear();
        let dart = self.pick_dart(board, dice);
        let room = tail(self.links, dart);
        match dice.below(100) {
            0..45 => placings.push((room, self.jump(board, dart, dice))),
            45..55 if !self.branches.is_empty() => self.swing_branch(board, dice, placings),
            _ => self.shift_cluster(board, dart, dice, placings),
        }
    }

    /// Long links are picked more often than short ones.
    fn pick_dart(&self, board: &Board, dice: &mut Dice) -> Dart {
        let first = dice.below(2 * self.links.len());
        let second = dice.below(2 * self.links.len());
        let length = |dart| board.sketch.routes[link_of(dart)].len();
        if length(second) > length(first) { second } else { first }
    }

    /// A new place for a dart's room: close by, on the dart's route, or beside the room that the dart leads to.
    fn jump(&self, board: &Board, dart: Dart, dice: &mut Dice) -> Rect {
        let room = tail(self.links, dart);
        let plots = board.sketch.rooms[room];
        let route = &board.sketch.routes[link_of(dart)];
        let size = new_size(plots.size(), self.darts[room].len(), dice);
        let target = match dice.below(3) {
            0 => dice.cell_in(plots.grown(1)),
            1 => route[dice.below(route.len())],
            _ => dice.cell_in(board.sketch.rooms[head(self.links, dart)].grown(1)),
        };
        Rect::at(target - dice.cell_in(size.rect()), size)
    }

    fn swing_branch(&self, board: &Board, dice: &mut Dice, placings: &mut Vec<Placing>) {
        let Branch { stem, rooms } = &self.branches[dice.below(self.branches.len())];
        let flips = Flips::from_bits(dice.below(8) as u8);
        let old_root = board.sketch.rooms[rooms[0]].min;
        let new_root = dice.cell_in(board.sketch.rooms[*stem]) + Cell::STEPS[dice.below(4)];
        let swung = |plot: Cell| new_root + flips.turn(plot - old_root);
        for &room in rooms {
            let plots = board.sketch.rooms[room];
            placings.push((room, Rect::spanning(swung(plots.min), swung(plots.max - Cell::new(1, 1)))));
        }
    }

    /// A room takes one step. It pushes the rooms in its way, and mostly drags those along that it would draw away from.
    fn shift_cluster(&mut self, board: &Board, dart: Dart, dice: &mut Dice, placings: &mut Vec<Placing>) {
        let rooms = &board.sketch.rooms;
        let route = &board.sketch.routes[link_of(dart)];
        let along_link = board.sketch.first_step(dart);
        let step = if route.len() > 2 && dice.percent(70) { along_link } else { Cell::STEPS[dice.below(4)] };
        let drag_percent = [50, 80, 100, 100][dice.below(4)];
        let longest_dragged = 1 + dice.below(3) as i32;
        let largest = if dice.percent(10) { rooms.len() / 2 } else { LARGEST_BRANCH };

        self.gather(tail(self.links, dart), board, step, placings);
        let mut done = 0;
        while let Some(&(room, plots)) = placings.get(done).filter(|_| placings.len() <= largest) {
            done += 1;
            for plot in plots.cells() {
                if let Owner::Room(pushed) = board.owner(plot) {
                    self.gather(pushed.into(), board, step, placings);
                }
            }
            for index in 0..self.darts[room].len() {
                let other = head(self.links, self.darts[room][index]);
                let steps = steps_between(rooms[room], rooms[other]);
                let draws_away = steps_between(plots, rooms[other]) > steps;
                if draws_away && steps <= longest_dragged && dice.percent(drag_percent) {
                    self.gather(other, board, step, placings);
                }
            }
        }
        for &(room, _) in placings.iter() {
            self.is_gathered[room] = false;
        }
    }

    fn gather(&mut self, room: usize, board: &Board, step: Cell, placings: &mut Vec<Placing>) {
        if !std::mem::replace(&mut self.is_gathered[room], true) {
            placings.push((room, board.sketch.rooms[room].moved(step)));
        }
    }
}

/// A room of several plots tries other shapes, down to the least that its links need.
fn new_size(size: Size, link_count: usize, dice: &mut Dice) -> Size {
    let least = plots_for(link_count);
    if size.area() == 1 {
        return size;
    }
    match dice.below(5) {
        0 => Size::new(least, 1),
        1 => Size::new(1, least),
        2 => Size::new(size.width - 1, size.height).max(Size::square(1)),
        3 => Size::new(size.width, size.height - 1).max(Size::square(1)),
        _ => size,
    }
}

fn small_branches(links: &[Link], darts: &[Vec<Dart>]) -> Vec<Branch> {
    let blocks = blocks_of(links, darts);
    let mut block_sizes = vec![0; links.len()];
    for &block in &blocks {
        block_sizes[block] += 1;
    }
    let mut branches = Vec::new();
    for dart in (0..2 * links.len()).filter(|&dart| block_sizes[blocks[link_of(dart)]] == 1) {
        let stem = tail(links, dart);
        let mut rooms = vec![head(links, dart)];
        let mut done = 0;
        while let Some(&room) = rooms.get(done).filter(|_| rooms.len() <= LARGEST_BRANCH) {
            done += 1;
            for next in darts[room].iter().map(|&onward| head(links, onward)) {
                if next != stem && !rooms.contains(&next) {
                    rooms.push(next);
                }
            }
        }
        if rooms.len() <= LARGEST_BRANCH {
            branches.push(Branch { stem, rooms });
        }
    }
    branches
}
