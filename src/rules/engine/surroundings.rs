//! What lies round a level of a seamless world. Cells are counted from the level's own first one.

use crate::grid::{Cell, Grid, Rect};
use crate::rules::TerrainCode;
use crate::tileset::Paint;

#[derive(Clone, Debug)]
pub struct Surroundings {
    /// All levels roll the same dice, by the world's cells, so that they agree on what crosses a border.
    pub seed: u64,
    /// The world's cell that the level's first one is.
    pub origin: Cell,
    pub neighbours: Vec<Neighbour>,
}

#[derive(Clone, Debug)]
pub struct Neighbour {
    pub area: Rect,
    /// One for each of the input's terrains.
    pub terrains: Vec<Grid<TerrainCode>>,
    /// The hand work for each of the input's targets.
    pub painted: Vec<Grid<Paint>>,
}

impl Surroundings {
    pub(super) fn has_shape_of(&self, other: &Self) -> bool {
        let shapes = |surroundings: &Self| -> Vec<_> {
            let shape = |neighbour: &Neighbour| {
                let terrains = neighbour.terrains.iter().map(Grid::size);
                let sizes: Vec<_> = terrains.chain(neighbour.painted.iter().map(Grid::size)).collect();
                (neighbour.area, sizes)
            };
            surroundings.neighbours.iter().map(shape).collect()
        };
        self.seed == other.seed && self.origin == other.origin && shapes(self) == shapes(other)
    }
}
