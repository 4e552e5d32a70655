//! How monsters find their way on the grid.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};

use pathfinding::prelude::astar;

use crate::grid::{Cell, Rect};
use crate::project::Collision;

/// The longest way that a chaser goes round walls, in steps.
const CHASE_RANGE: u32 = 40;
/// How far a path may stray from the box round its two ends, in cells.
const LONGEST_DETOUR: i32 = 24;

/// The cells after `from`, in reverse order, so that the next one can be popped.
pub fn find_path(collision: &Collision, from: Cell, to: Cell) -> Option<Vec<Cell>> {
    if collision.is_solid(to) {
        return None;
    }
    let bounds = Rect::spanning(from, to).grown(LONGEST_DETOUR);
    let is_open = |next: &Cell| bounds.contains(*next) && !collision.is_solid(*next);
    let lattice = collision.lattice();
    let steps = |&cell: &Cell| lattice.neighbours(cell).filter(is_open).map(|next| (next, 1));
    let estimate = |&cell: &Cell| lattice.distance(cell, to);
    let (path, _) = astar(&from, steps, estimate, |&cell| cell == to)?;
    Some(path.into_iter().skip(1).rev().collect())
}

/// For each cell near a goal, the next cell on the way there. All chasers share one, whose goal is the player.
#[derive(Default)]
pub struct FlowField {
    goal: Option<Cell>,
    next_cells: HashMap<Cell, Cell>,
}

impl FlowField {
    /// This does nothing if the goal is the same as before. When the walls change, make a new field.
    pub fn lead_to(&mut self, collision: &Collision, goal: Cell) {
        if self.goal == Some(goal) {
            return;
        }
        self.goal = Some(goal);
        self.next_cells.clear();
        self.next_cells.insert(goal, goal);
        let mut queue = VecDeque::from([(goal, 0)]);
        while let Some((cell, steps)) = queue.pop_front()
            && steps < CHASE_RANGE
        {
            for neighbour in collision.lattice().neighbours(cell) {
                if !collision.is_solid(neighbour)
                    && let Entry::Vacant(entry) = self.next_cells.entry(neighbour)
                {
                    entry.insert(cell);
                    queue.push_back((neighbour, steps + 1));
                }
            }
        }
    }

    /// The goal's next cell is the goal itself.
    pub fn next(&self, cell: Cell) -> Option<Cell> {
        self.next_cells.get(&cell).copied()
    }

    /// The cells after `from`, up to the goal.
    pub fn path(&self, from: Cell) -> impl Iterator<Item = Cell> {
        std::iter::successors(Some(from), |&cell| self.next(cell).filter(|&next| next != cell)).skip(1)
    }
}
