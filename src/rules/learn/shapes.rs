//! The 3×3 shapes of walkable ground round cells: how alike two are, and what a designer calls them.

use crate::grid::{Cell, Grid, Lattice};
use crate::rules::{Rule, RuleSet, TerrainCode, Value};

/// The bits of [`Rule::bit_of`], set where a cell is walkable.
pub type Shape = u16;

const NORTH: Shape = 128;
const WEST: Shape = 32;
const EAST: Shape = 8;
const SOUTH: Shape = 2;
const EDGES: Shape = NORTH | WEST | EAST | SOUTH;
/// Each corner, with the two edges beside it.
const CORNERS: [(Shape, Shape); 4] =
    [(256, NORTH | WEST), (64, NORTH | EAST), (4, SOUTH | WEST), (1, SOUTH | EAST)];
/// An edge counts for more than all corners together.
const EDGE_DISTANCE: u32 = 5;

pub struct Shapes<'a> {
    pub lattice: Lattice,
    terrain: &'a Grid<TerrainCode>,
    /// By terrain code.
    is_walkable: Vec<bool>,
}

impl<'a> Shapes<'a> {
    pub fn new(lattice: Lattice, terrain: &'a Grid<TerrainCode>, rules: &RuleSet) -> Self {
        let is_walkable =
            (0..=TerrainCode::MAX).map(|code| rules.terrain_is(code, &[Value::Walkable])).collect();
        Self { lattice, terrain, is_walkable }
    }

    /// A hexagon has no neighbour for two of the nine bits, so those copy the cell's own bit.
    pub fn at(&self, cell: Cell) -> Shape {
        let seen = |steps| if self.lattice.reach(steps) > 1 { cell } else { self.lattice.step(cell, steps) };
        let walkable = Rule::neighbourhood()
            .filter(|&(steps, _)| self.is_walkable[usize::from(self.terrain.get(seen(steps)))]);
        walkable.map(|(_, bit)| bit).sum()
    }
}

pub fn is_on_ground(shape: Shape) -> bool {
    shape & Rule::CENTRE_BIT != 0
}

/// Whether it is the middle of a floor, or deep rock.
pub fn is_plain(shape: Shape) -> bool {
    borders(shape) == 0
}

/// The neighbours that differ from the middle cell. A corner is hidden behind an edge that does, and so counts too.
fn borders(shape: Shape) -> Shape {
    let mut borders = if is_on_ground(shape) { !shape & Rule::ALL_BITS } else { shape };
    for (corner, edges) in CORNERS {
        if borders & edges != 0 {
            borders |= corner;
        }
    }
    borders
}

/// How unlike the tiles for two shapes on the same side are likely to be.
pub fn distance(first: Shape, second: Shape) -> impl Ord {
    let differing = borders(first) ^ borders(second);
    let visible = EDGE_DISTANCE * (differing & EDGES).count_ones() + (differing & !EDGES).count_ones();
    (visible, (first ^ second).count_ones())
}

/// It is the same for shapes that one tile usually serves.
pub fn outline(shape: Shape) -> Shape {
    let edges = borders(shape) & EDGES;
    shape & Rule::CENTRE_BIT | if edges == 0 { borders(shape) } else { edges }
}

pub fn name_of(shape: Shape) -> &'static str {
    let edges = borders(shape) & EDGES;
    let [off_ground, on_ground] = match edges.count_ones() {
        0 if is_plain(shape) => ["deep rock", "open floor"],
        0 => ["walls at the corners of rooms", "floor at a wall's corner"],
        1 => ["straight walls", "floor along a wall"],
        2 if edges == NORTH | SOUTH || edges == WEST | EAST => {
            ["walls one cell thick", "hallways one cell wide"]
        }
        2 => ["corners that jut out", "floor in a corner"],
        3 => ["ends of walls", "dead ends"],
        _ => ["pillars", "single cells of floor"],
    };
    if is_on_ground(shape) { on_ground } else { off_ground }
}
