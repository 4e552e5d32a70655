//! Seeing and finding the way, on the grid.

use std::collections::{HashMap, VecDeque};

use pathfinding::prelude::astar;

use crate::grid::{Cell, Point, length, minus};
use crate::project::Collision;

/// In steps: how far a chase can go round things, and how far a patrol looks for its way.
const SCENT_RANGE: u32 = 40;
const DETOUR: i32 = 24;

pub fn sees(collision: &Collision, from: Point, to: Point, range: f64) -> bool {
    let (first, last) = (Cell::under(from), Cell::under(to));
    length(minus(to, from)) <= range
        && first.line_to(last).all(|cell| cell == first || cell == last || !collision.is_solid(cell))
}

/// The cells after `from`, the next one last.
pub fn find_path(collision: &Collision, from: Cell, to: Cell) -> Option<Vec<Cell>> {
    let bounds = crate::grid::Rect::spanning(from, to).grown(DETOUR);
    let open = |cell: &Cell| {
        cell.neighbours()
            .into_iter()
            .filter(|&it| bounds.contains(it) && !collision.is_solid(it))
            .map(|it| (it, 1))
    };
    let estimate = |cell: &Cell| (cell.x - to.x).abs() + (cell.y - to.y).abs();
    let (path, _) = (!collision.is_solid(to)).then(|| astar(&from, open, estimate, |&cell| cell == to))??;
    Some(path.into_iter().skip(1).rev().collect())
}

/// For each cell near the player, the next one on the way to them. All chasers share it.
#[derive(Default)]
pub struct Scent {
    source: Option<Cell>,
    towards: HashMap<Cell, Cell>,
}

impl Scent {
    pub fn follow(&mut self, collision: &Collision, source: Cell) {
        if self.source.replace(source) == Some(source) {
            return;
        }
        self.towards.clear();
        self.towards.insert(source, source);
        let mut queue = VecDeque::from([(source, 0)]);
        while let Some((cell, steps)) = queue.pop_front().filter(|it| it.1 < SCENT_RANGE) {
            for next in cell.neighbours().into_iter().filter(|&next| !collision.is_solid(next)) {
                self.towards.entry(next).or_insert_with(|| {
                    queue.push_back((next, steps + 1));
                    cell
                });
            }
        }
    }

    pub fn next(&self, cell: Cell) -> Option<Cell> {
        self.towards.get(&cell).copied()
    }

    pub fn path(&self, from: Cell) -> impl Iterator<Item = Cell> {
        std::iter::successors(Some(from), |&cell| self.next(cell).filter(|&next| next != cell)).skip(1)
    }
}
