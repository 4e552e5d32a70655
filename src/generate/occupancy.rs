//! Which cells of a draft have an entity, and where another can stand without closing a way.

use super::canvas::Canvas;
use super::draft::Draft;
use crate::grid::{Cell, Rect};
use crate::project::ROOM;

#[derive(Clone, Copy, PartialEq)]
enum Use {
    Empty,
    /// An entity stands on the cell, but the player can walk through it.
    Taken,
    Blocked,
}

/// This has an entry for each cell of the canvas.
pub struct Occupancy(Vec<Use>);

impl Occupancy {
    pub fn of(draft: &Draft) -> Self {
        let canvas = &draft.canvas;
        let mut occupancy = Self(vec![Use::Empty; canvas.size().area()]);
        for entity in draft.entities.iter().filter(|entity| canvas.size().rect().contains(entity.cell())) {
            let blocks = draft.job.catalogue.kinds.iter().any(|kind| kind.id == entity.kind && kind.blocks);
            occupancy.take(canvas, entity.cell(), blocks);
        }
        occupancy
    }

    pub fn take(&mut self, canvas: &Canvas, cell: Cell, blocks: bool) {
        self.0[canvas.index(cell)] = if blocks { Use::Blocked } else { Use::Taken };
    }

    pub fn is_empty(&self, canvas: &Canvas, cell: Cell) -> bool {
        self.0[canvas.index(cell)] == Use::Empty
    }

    /// Whether something can block `area`: it is away from hallways, and the open cells round it form one unbroken
    /// run, so that any way through it can also go round it.
    pub fn leaves_a_way_round(&self, canvas: &Canvas, area: Rect) -> bool {
        let is_open = |cell: Cell| canvas.is_ground(cell) && self.0[canvas.index(cell)] != Use::Blocked;
        let is_hallway = |cell: Cell| canvas.is_ground(cell) && canvas.get(cell) != ROOM;
        let next_cells = ring_round(area).skip(1).chain(ring_round(area).take(1));
        let open_runs =
            ring_round(area).zip(next_cells).filter(|&(cell, next)| is_open(cell) && !is_open(next)).count();
        let is_in_one_run = open_runs == 1 || ring_round(area).all(is_open);
        is_in_one_run && !ring_round(area).any(is_hallway)
    }
}

/// Whether rock shares a side with `area`.
pub fn is_against_wall(canvas: &Canvas, area: Rect) -> bool {
    area.cells().flat_map(Cell::neighbours).any(|next| !canvas.is_ground(next))
}

pub fn is_in_the_open(canvas: &Canvas, area: Rect) -> bool {
    ring_round(area).all(|cell| canvas.is_ground(cell))
}

/// The cells round an area, clockwise.
fn ring_round(area: Rect) -> impl Iterator<Item = Cell> {
    let Rect { min, max } = area;
    let top = (min.x - 1..max.x).map(move |x| Cell::new(x, min.y - 1));
    let right = (min.y - 1..max.y).map(move |y| Cell::new(max.x, y));
    let bottom = (min.x..=max.x).rev().map(move |x| Cell::new(x, max.y));
    let left = (min.y..=max.y).rev().map(move |y| Cell::new(min.x - 1, y));
    top.chain(right).chain(bottom).chain(left)
}
