//! Finds the colours of the cells that a stroke touches, and repairs their neighbours until all tiles join.
//!
//! Neighbouring tiles share their corners and edges. These shared *spots* lie on a grid twice as fine as the cells'.

use std::collections::{BTreeMap, HashMap, VecDeque};

use super::patterns::Patterns;
use crate::grid::{Cell, Lattice, Rect};
use crate::hash;
use crate::tileset::{NO_COLOURS, Tile, WANG_SIDES, WangId};

/// How many cells from the stroke a repair may go, so that a set with missing tiles cannot spoil a whole layer.
const MAX_REPAIR_REACH: u32 = 8;
/// How often one cell is solved again. Two cells could otherwise undo each other's choice for ever.
const MAX_VISITS: u32 = 6;

/// The cost of a change between colours that no tiles lead between.
const NO_PATH_COST: u32 = 1 << 10;
/// The cost of changing a spot that an earlier cell has settled, for each time that it has been settled.
const UNSETTLING_COST: u32 = 1 << 5;

pub type Spot = Cell;

pub fn spot_of(cell: Cell, side: usize) -> Spot {
    Cell::new(2 * cell.x + 1, 2 * cell.y + 1) + Cell::from(WANG_SIDES[side])
}

/// The two cells that share an edge, or the four that share a corner.
fn cells_at(spot: Spot) -> impl Iterator<Item = Cell> {
    let first = Cell::new((spot.x - 1).div_euclid(2), (spot.y - 1).div_euclid(2));
    let last = Cell::new(spot.x.div_euclid(2), spot.y.div_euclid(2));
    Rect::spanning(first, last).cells()
}

/// The tiles of a layer, as colours. Its cells are counted in steps from the layer's first. As in Tiled, a hexagon
/// joins only the four neighbours that a diamond would have.
#[derive(Clone, Copy)]
pub struct Ground<'a> {
    pub patterns: &'a Patterns,
    pub tile_at: &'a dyn Fn(Cell) -> Option<Tile>,
    pub area: Rect,
    pub lattice: Lattice,
}

impl Ground<'_> {
    pub fn steps_to(&self, cell: Cell) -> Cell {
        self.lattice.steps_between(Cell::ZERO, cell)
    }

    pub fn cell_of(&self, steps: Cell) -> Cell {
        self.lattice.step(Cell::ZERO, steps)
    }

    pub fn contains(&self, cell: Cell) -> bool {
        self.area.contains(self.cell_of(cell))
    }

    fn tile(&self, cell: Cell) -> Option<Tile> {
        (self.tile_at)(self.cell_of(cell))
    }

    /// A cell's colours, if its tile is one of the set's.
    pub fn id_at(&self, cell: Cell) -> Option<WangId> {
        if !self.contains(cell) {
            return None;
        }
        self.patterns.id_of(self.tile(cell)?)
    }

    /// The colour on one side of a cell: its own tile's, or else that of a neighbour that shares the side.
    pub fn colour_at(&self, cell: Cell, side: usize) -> u8 {
        if let Some(id) = self.id_at(cell) {
            return id[side];
        }
        let spot = spot_of(cell, side);
        let shared = cells_at(spot).find_map(|other| {
            let side = (0..8).find(|&side| spot_of(other, side) == spot)?;
            Some(self.id_at(other)?[side])
        });
        shared.unwrap_or(0)
    }
}

#[derive(Clone, Copy)]
enum Claim {
    /// The stroke gave the spot this colour.
    Painted(u8),
    /// Cells have chosen a colour for the spot this many times.
    Settled { colour: u8, times: u32 },
}

struct Solver<'a> {
    ground: Ground<'a>,
    /// The colour of the stroke.
    colour: u8,
    seed: u64,
    claims: HashMap<Spot, Claim>,
    solved: BTreeMap<Cell, WangId>,
    /// The cells to solve, each with its distance from the stroke.
    queue: VecDeque<(Cell, u32)>,
}

/// The new colours of each cell that changes when `spots` get `colour`.
pub fn solve(ground: Ground, spots: &[Spot], colour: u8, seed: u64) -> BTreeMap<Cell, WangId> {
    let mut touched: Vec<_> =
        spots.iter().flat_map(|&spot| cells_at(spot)).filter(|&cell| ground.contains(cell)).collect();
    touched.sort_unstable();
    touched.dedup();
    let mut solver = Solver {
        ground,
        colour,
        seed,
        claims: spots.iter().map(|&spot| (spot, Claim::Painted(colour))).collect(),
        solved: BTreeMap::new(),
        queue: touched.into_iter().map(|cell| (cell, 0)).collect(),
    };
    let mut visits = HashMap::<Cell, u32>::new();
    while let Some((cell, reach)) = solver.queue.pop_front() {
        let visits = visits.entry(cell).or_default();
        *visits += 1;
        if *visits <= MAX_VISITS {
            solver.solve_cell(cell, reach);
        }
    }
    solver.solved.retain(|&cell, id| ground.id_at(cell) != Some(*id));
    solver.solved
}

impl Solver<'_> {
    fn solve_cell(&mut self, cell: Cell, reach: u32) {
        let patterns = self.ground.patterns;
        let mut wanted = NO_COLOURS;
        let mut claims = [None; 8];
        for &side in &patterns.sides {
            claims[side] = self.claims.get(&spot_of(cell, side)).copied();
            wanted[side] = match claims[side] {
                Some(Claim::Painted(colour) | Claim::Settled { colour, .. }) => colour,
                None => self.ground.colour_at(cell, side),
            };
        }
        let Some(id) = self.closest(cell, wanted, &claims) else { return };
        self.solved.insert(cell, id);
        for &side in &patterns.sides {
            let times = match claims[side] {
                Some(Claim::Painted(_)) => continue,
                Some(Claim::Settled { times, .. }) => times + u32::from(id[side] != wanted[side]),
                None => 1,
            };
            let spot = spot_of(cell, side);
            self.claims.insert(spot, Claim::Settled { colour: id[side], times });
            if id[side] != wanted[side] && reach < MAX_REPAIR_REACH {
                self.queue_repairs(cell, spot, [wanted[side], id[side]], reach + 1);
            }
        }
    }

    /// Other tiles are never repaired, nor are those that could not join the new colour in any case.
    fn queue_repairs(&mut self, from: Cell, spot: Spot, [old, new]: [u8; 2], reach: u32) {
        if self.ground.patterns.distance(old, new).is_none() {
            return;
        }
        for cell in cells_at(spot).filter(|&cell| cell != from && self.ground.contains(cell)) {
            let is_empty = self.ground.tile(cell).is_none();
            if is_empty || self.solved.contains_key(&cell) || self.ground.id_at(cell).is_some() {
                self.queue.push_back((cell, reach));
            }
        }
    }

    /// The pattern that has the painted colours, and that differs least from `wanted` in the others.
    fn closest(&self, cell: Cell, wanted: WangId, claims: &[Option<Claim>; 8]) -> Option<WangId> {
        let patterns = self.ground.patterns;
        if wanted == NO_COLOURS || patterns.has(wanted) || self.ground.id_at(cell) == Some(wanted) {
            return Some(wanted);
        }
        let costs = patterns.all().chain([NO_COLOURS]).filter_map(|id| {
            let sides = patterns.sides.iter();
            let cost: Option<u32> = sides.map(|&side| self.cost(wanted[side], id[side], claims[side])).sum();
            Some((cost?, id))
        });
        let costs: Vec<_> = costs.collect();
        let least = costs.iter().map(|&(cost, _)| cost).min()?;
        let cheapest: Vec<_> =
            costs.into_iter().filter(|&(cost, _)| cost == least).map(|(_, id)| id).collect();
        patterns.pick_pattern(&cheapest, hash::roll(self.seed, cell.x, cell.y))
    }

    /// The cost of giving a spot `new` in place of `old`, unless that is not allowed.
    fn cost(&self, old: u8, new: u8, claim: Option<Claim>) -> Option<u32> {
        if old == new {
            return Some(0);
        }
        let change = match self.ground.patterns.distance(old, new) {
            Some(steps) => steps,
            // Where nothing joins the two, the stroke's own colour is the least surprise.
            None if new == self.colour => NO_PATH_COST,
            None => NO_PATH_COST + 1,
        };
        match claim {
            Some(Claim::Painted(_)) => None,
            Some(Claim::Settled { times, .. }) => Some(change + times * UNSETTLING_COST),
            None => Some(change),
        }
    }
}
