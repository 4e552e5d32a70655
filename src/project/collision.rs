//! Where one can walk: the one answer that Play, checks and exports share.

use std::collections::HashMap;

use super::{Entity, Level, Project};
use crate::grid::{Cell, Grid};
use crate::rules::TerrainId;

#[derive(Clone, Debug)]
pub struct Collision {
    terrains: Vec<Grid<TerrainId>>,
    walkable: [bool; 256],
    /// How many blocking entities stand on a cell.
    blockers: HashMap<Cell, u32>,
}

impl Collision {
    pub fn of(project: &Project, level: &Level) -> Self {
        let mut walkable = [false; 256];
        project
            .rules
            .terrains
            .iter()
            .for_each(|terrain| walkable[usize::from(terrain.id)] = terrain.walkable);
        let mut blockers = HashMap::new();
        let blocks = |entity: &&Entity| project.kind(&entity.kind).is_some_and(|kind| kind.blocks);
        level.entities().filter(blocks).for_each(|entity| *blockers.entry(entity.cell()).or_default() += 1);
        Self {
            terrains: level.terrains.iter().map(|terrain| terrain.cells().clone()).collect(),
            walkable,
            blockers,
        }
    }

    /// Whether any terrain layer has something walkable there.
    pub fn is_ground(&self, cell: Cell) -> bool {
        self.terrains.iter().any(|terrain| self.walkable[usize::from(terrain.get(cell))])
    }

    pub fn is_solid(&self, cell: Cell) -> bool {
        !self.is_ground(cell) || self.blockers.get(&cell).is_some_and(|&count| count > 0)
    }

    /// Takes one blocking entity off a cell, as when a door opens.
    pub fn release(&mut self, cell: Cell) {
        self.blockers.entry(cell).and_modify(|count| *count = count.saturating_sub(1));
    }
}
