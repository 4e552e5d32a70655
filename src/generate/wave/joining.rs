//! Joins the ground of a filled weave into one piece, with only the example's own squares.
//!
//! For each piece it asks for ground along a line to another, and solves a small window round that line again. A piece
//! that cannot be joined is asked to be rock. Each round allows longer lines and larger windows.

use super::patterns::Demand;
use super::pieces::{Pieces, pieces_within};
use super::weave::{Hold, Weave};
use crate::error::Result;
use crate::generate::dice::Dice;
use crate::generate::progress::Progress;
use crate::grid::{Cell, Rect};

const ROUNDS: i32 = 12;
/// From this round on, a piece of any size may be filled in.
const FIRST_ROUND_OF_FILLING: i32 = 6;
const LINES_PER_ROUND: usize = 3;
/// The shortest line from this many of a piece's cells is the one that is tried.
const CELLS_SAMPLED: usize = 24;
/// A piece with fewer cells is not worth a hallway.
const SMALLEST_KEPT: usize = 6;

struct Joiner<'a, 'b> {
    weave: &'a mut Weave<'b>,
    pieces: Pieces,
    dice: &'a mut Dice,
    round: i32,
}

/// Returns whether all the ground that is new, or that touches what is new, is one piece.
pub fn join_ground(weave: &mut Weave, dice: &mut Dice, progress: &Progress) -> Result<bool> {
    for round in 0..=ROUNDS {
        let mut cells = pieces_within(weave, weave.size.rect());
        let pieces = Pieces::new(weave, &cells);
        cells.sort_by_key(Vec::len);
        for piece in &mut cells {
            piece.retain(|&cell| touches_free_cell(weave, cell));
        }
        cells.retain(|piece| !piece.is_empty());
        let Some(largest) = cells.pop().filter(|_| !cells.is_empty()) else { return Ok(true) };
        if round == ROUNDS {
            break;
        }
        let mut joiner = Joiner { weave, pieces, dice, round };
        for piece in &cells {
            progress.report(60..80, round as usize, ROUNDS as usize)?;
            joiner.join(piece, &largest);
        }
    }
    Ok(false)
}

fn touches_free_cell(weave: &Weave, cell: Cell) -> bool {
    let is_free = |cell: Cell| weave.size.rect().contains(cell) && weave.hold(cell).locked.is_none();
    is_free(cell) || cell.neighbours().into_iter().any(is_free)
}

impl Joiner<'_, '_> {
    /// The cells of both pieces are as they were when the round began.
    fn join(&mut self, cells: &[Cell], largest: &[Cell]) {
        let piece_of = |cells: &[Cell]| cells.iter().find_map(|&cell| self.pieces.piece_at(self.weave, cell));
        let Some(piece) = piece_of(cells).filter(|&piece| Some(piece) != piece_of(largest)) else { return };
        if cells.len() < SMALLEST_KEPT && self.fill_in(cells) {
            return;
        }
        for _ in 0..LINES_PER_ROUND + cells.len().isqrt() / 2 {
            if self
                .line_from(cells, piece)
                .is_some_and(|line| self.mend(&self.with_its_ends(line), Demand::Ground))
            {
                return;
            }
        }
        if self.round >= FIRST_ROUND_OF_FILLING {
            self.fill_in(cells);
        }
    }

    fn fill_in(&mut self, cells: &[Cell]) -> bool {
        cells.iter().all(|&cell| self.weave.hold(cell).locked.is_none()) && self.mend(cells, Demand::Rock)
    }

    /// Adds the ground near a line's ends, or the cheapest way to make the line would be to cut it off from that.
    fn with_its_ends(&self, mut line: Vec<Cell>) -> Vec<Cell> {
        for end in [line[0], line[line.len() - 1]] {
            let near = Rect::of(end).grown(2 + self.round).intersection(self.weave.size.rect());
            line.extend(
                near.cells()
                    .filter(|&cell| self.weave.hold(cell) == Hold::default() && self.weave.is_ground(cell)),
            );
        }
        line
    }

    /// A short straight line of rock from a piece to any other.
    fn line_from(&mut self, cells: &[Cell], piece: u32) -> Option<Vec<Cell>> {
        let mut shortest = None;
        let mut longest_allowed = 8 << self.round;
        for _ in 0..=self.dice.below(CELLS_SAMPLED) {
            let from = cells[self.dice.below(cells.len())];
            for step in Cell::STEPS {
                if let Some(line) = self.line_towards(from, step, piece, longest_allowed) {
                    longest_allowed = line.len() - 1;
                    shortest = Some(line);
                }
            }
        }
        shortest
    }

    fn line_towards(&self, from: Cell, step: Cell, piece: u32, longest: usize) -> Option<Vec<Cell>> {
        if self.pieces.piece_at(self.weave, from) != Some(piece) {
            return None;
        }
        let mut line = Vec::new();
        let mut cell = from + step;
        while self.weave.size.rect().contains(cell) {
            match self.pieces.piece_at(self.weave, cell) {
                Some(other) if other != piece => return Some(line).filter(|line| !line.is_empty()),
                Some(_) if line.is_empty() => {}
                None if line.len() < longest && self.weave.hold(cell) == Hold::default() => line.push(cell),
                _ => return None,
            }
            cell = cell + step;
        }
        None
    }

    /// Returns whether the cells could be made to meet the demand, and that left fewer pieces.
    fn mend(&mut self, cells: &[Cell], demand: Demand) -> bool {
        let Some(bounds) = cells.iter().map(|&cell| Rect::of(cell)).reduce(Rect::union) else { return false };
        let reach = 1 + self.round;
        let window = self.weave.places_over(bounds.grown(reach));
        let changed = self.weave.cells_under(window);
        let area = changed.grown(1).intersection(self.weave.size.rect());
        let backup = self.weave.back_up(window);
        let before = pieces_within(self.weave, area);
        if !self.weave.mend(window, cells, reach, demand, self.dice) {
            return false;
        }
        let is_better = self.pieces.accept(self.weave, changed, area, &before);
        if !is_better {
            self.weave.restore(backup);
        }
        is_better
    }
}
