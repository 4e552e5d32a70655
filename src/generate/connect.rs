//! Joins every piece of ground to the rest by the cheapest hallway, which leads round whatever is locked.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use petgraph::unionfind::UnionFind;

use super::canvas::{Canvas, Pieces, ROCK, UNREACHED};
use super::progress::Progress;
use crate::error::Result;
use crate::grid::{Cell, Rect};

/// If walking over ground were free, each search would cover all the ground that is joined so far.
const WALK_COST: u32 = 1;
const DIG_COST: u32 = 2;
const TURN_COST: u32 = 5;

/// What a cell is to a search.
enum Finding {
    Passable,
    Forbidden,
    Goal,
}

/// A step that a search may take. The order of the fields breaks ties, so it is part of what a seed gives.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Step {
    cost: u32,
    cell: Cell,
    /// A cell that the search starts from is its own previous one.
    previous: Cell,
}

/// `may_join(piece, at)` says whether a piece may be joined to the ground at a cell. A piece with no way out is
/// filled in, as far as it is not locked.
pub fn connect(
    canvas: &mut Canvas,
    width: i32,
    progress: &Progress,
    may_join: impl Fn(&[Cell], Cell) -> bool,
) -> Result<()> {
    let Pieces { mut labels, cells: pieces } = canvas.pieces();
    let mut by_size: Vec<_> = (0..pieces.len() as u32).collect();
    by_size.sort_by_key(|&label| pieces[label as usize].len());
    let Some(largest) = by_size.pop() else { return Ok(()) };
    let mut joined = UnionFind::<u32>::new(pieces.len());
    for (done, &label) in by_size.iter().enumerate() {
        progress.report(60..80, done, by_size.len())?;
        if joined.equiv(label, largest) {
            continue;
        }
        let piece = &pieces[label as usize];
        let path = cheapest_path(canvas, piece, |cell| {
            let other = labels[canvas.index(cell)];
            if other == UNREACHED || joined.equiv(other, label) {
                Finding::Passable
            } else if may_join(piece, cell) {
                Finding::Goal
            } else {
                Finding::Forbidden
            }
        });
        let Some(mut path) = path else {
            for &cell in piece {
                canvas.set(cell, ROCK);
            }
            continue;
        };
        joined.union(label, labels[canvas.index(path[0])]);
        path.retain(|&cell| !canvas.is_ground(cell));
        for cell in path {
            let pen = canvas.pen(cell, width);
            // Beside something locked, part of a wide pen could land on the far side of it.
            let area = if canvas.is_all_diggable(pen) { pen } else { Rect::of(cell) };
            canvas.dig(area);
            labels[canvas.index(cell)] = label;
        }
    }
    Ok(())
}

/// Dijkstra's search from `sources`. The path runs from the goal back to one of them.
fn cheapest_path(canvas: &Canvas, sources: &[Cell], examine: impl Fn(Cell) -> Finding) -> Option<Vec<Cell>> {
    let mut came_from = HashMap::<Cell, Cell>::new();
    let mut open: BinaryHeap<_> =
        sources.iter().map(|&cell| Reverse(Step { cost: 0, cell, previous: cell })).collect();
    while let Some(Reverse(step)) = open.pop() {
        if came_from.contains_key(&step.cell) {
            continue;
        }
        came_from.insert(step.cell, step.previous);
        match examine(step.cell) {
            Finding::Goal => return Some(path_back(&came_from, step.cell)),
            Finding::Forbidden => continue,
            Finding::Passable => {}
        }
        for next in step.cell.neighbours() {
            if canvas.is_diggable(next) && !came_from.contains_key(&next) {
                let cost = step.cost + cost_of_moving(canvas, step, next);
                open.push(Reverse(Step { cost, cell: next, previous: step.cell }));
            }
        }
    }
    None
}

fn cost_of_moving(canvas: &Canvas, last: Step, next: Cell) -> u32 {
    if canvas.is_ground(next) {
        return WALK_COST;
    }
    let turns = last.cell != last.previous && next - last.cell != last.cell - last.previous;
    if turns { DIG_COST + TURN_COST } else { DIG_COST }
}

fn path_back(came_from: &HashMap<Cell, Cell>, goal: Cell) -> Vec<Cell> {
    let mut path = vec![goal];
    let mut cell = goal;
    while came_from[&cell] != cell {
        cell = came_from[&cell];
        path.push(cell);
    }
    path
}
