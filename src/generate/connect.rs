//! Joins every piece of ground to the rest by the cheapest hallway, round whatever is locked.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use petgraph::unionfind::UnionFind;

use super::Progress;
use super::canvas::{Canvas, UNREACHED};
use crate::error::Result;
use crate::grid::{Cell, Rect};

/// Were it free, each search would cover all the ground that is joined so far.
const WALK_COST: u32 = 1;
const STEP_COST: u32 = 2;
const TURN_COST: u32 = 5;

/// `may_join(from, to)` says whether the piece that holds `from` may be joined to the ground at `to`.
/// A piece with no way out is filled in, as far as it is not locked.
pub fn connect(
    canvas: &mut Canvas,
    width: i32,
    progress: &Progress,
    may_join: impl Fn(&[Cell], Cell) -> bool,
) -> Result<()> {
    let (mut labels, pieces) = canvas.pieces();
    let mut order: Vec<_> = (0..pieces.len()).collect();
    order.sort_by_key(|&piece| pieces[piece].len());
    let Some(largest) = order.pop() else { return Ok(()) };
    let mut joined = UnionFind::<u32>::new(pieces.len());
    for (done, &piece) in order.iter().enumerate() {
        progress.report(60..80, done, order.len())?;
        let own = piece as u32;
        if joined.equiv(own, largest as u32) {
            continue;
        }
        let is_other = |label: u32| label != UNREACHED && !joined.equiv(label, own);
        let path = route(canvas, &pieces[piece], |cell| {
            is_other(labels[canvas.index(cell)]).then(|| may_join(&pieces[piece], cell))
        });
        let Some(path) = path else {
            pieces[piece].iter().for_each(|&cell| canvas.set(cell, 0));
            continue;
        };
        joined.union(own, labels[canvas.index(path[0])]);
        let through_rock: Vec<_> = path.into_iter().filter(|&cell| !canvas.is_ground(cell)).collect();
        for cell in through_rock {
            let pen = canvas.pen(cell, width);
            // Beside something locked, part of a wide pen could land on the far side of it.
            canvas.dig(if pen.cells().all(|cell| canvas.is_diggable(cell)) { pen } else { Rect::of(cell) });
            labels[canvas.index(cell)] = own;
        }
    }
    Ok(())
}

/// The path from a goal back to `sources`. `is_goal` is `None` for cells to pass over, and `false` for those to avoid.
fn route(canvas: &Canvas, sources: &[Cell], is_goal: impl Fn(Cell) -> Option<bool>) -> Option<Vec<Cell>> {
    let mut came_from = HashMap::<Cell, Cell>::new();
    let mut open: BinaryHeap<_> = sources.iter().map(|&cell| Reverse((0, cell, cell))).collect();
    while let Some(Reverse((cost, cell, previous))) = open.pop() {
        if came_from.contains_key(&cell) {
            continue;
        }
        came_from.insert(cell, previous);
        match is_goal(cell) {
            Some(true) => {
                return Some(
                    std::iter::successors(Some(cell), |cell| {
                        Some(came_from[cell]).filter(|back| back != cell)
                    })
                    .collect(),
                );
            }
            Some(false) => continue,
            None => {}
        }
        for next in cell
            .neighbours()
            .into_iter()
            .filter(|&next| canvas.is_diggable(next) && !came_from.contains_key(&next))
        {
            let turns = cell != previous && next - cell != cell - previous;
            let step = if canvas.is_ground(next) {
                WALK_COST
            } else {
                STEP_COST + if turns { TURN_COST } else { 0 }
            };
            open.push(Reverse((cost + step, next, cell)));
        }
    }
    None
}
