//! A piece of a level or of a sheet, to paint with. The clipboard holds one too.

use super::Entity;
use crate::grid::{Cell, Grid, Rect, Size};
use crate::rules::TerrainId;
use crate::tileset::{Flips, Paint, Tile};

/// Each grid is as large as the stamp, and leaves alone the cells where it holds nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct Stamp {
    pub name: String,
    pub size: Size,
    /// By the name of their layer.
    pub terrains: Vec<(String, Grid<Option<TerrainId>>)>,
    /// By the name of their layer; those with none go on whichever is selected.
    pub tiles: Vec<(Option<String>, Grid<Paint>)>,
    pub entities: Vec<Entity>,
    /// The level that they were copied from.
    pub source: Option<crate::id::Id>,
}

impl Eq for Stamp {}

impl Stamp {
    pub fn empty(size: Size) -> Self {
        Self {
            name: String::new(),
            size,
            terrains: Vec::new(),
            tiles: Vec::new(),
            entities: Vec::new(),
            source: None,
        }
    }

    pub fn of_terrain(layer: &str, terrain: TerrainId) -> Self {
        let size = Size::square(1);
        Self { terrains: vec![(layer.into(), Grid::from_rows(size, &[Some(terrain)]))], ..Self::empty(size) }
    }

    pub fn of_paint(paint: Paint) -> Self {
        let size = Size::square(1);
        Self { tiles: vec![(None, Grid::from_rows(size, &[paint]))], ..Self::empty(size) }
    }

    /// The block of a sheet with these two corners.
    pub fn of_block(first: Tile, last: Tile) -> Self {
        let block = Rect::spanning(first.at(), last.at());
        let tiles: Vec<Paint> = block.cells().map(|at| Tile::new(first.tileset, at).into()).collect();
        Self { tiles: vec![(None, Grid::from_rows(block.size(), &tiles))], ..Self::empty(block.size()) }
    }

    pub fn is_empty(&self) -> bool {
        self.terrains.is_empty() && self.tiles.is_empty() && self.entities.is_empty()
    }

    /// Whether it is tiles alone, for whichever layer is selected.
    pub fn is_for_one_layer(&self) -> bool {
        matches!(self.tiles[..], [(None, _)]) && self.terrains.is_empty()
    }

    pub fn all_tiles(&self) -> impl Iterator<Item = Tile> {
        self.tiles.iter().flat_map(|(_, grid)| grid.filled()).filter_map(|(_, paint)| paint.tile())
    }

    pub fn turned(&self, flips: Flips) -> Self {
        let paint = |paint: Paint| paint.flipped(flips);
        Self {
            name: self.name.clone(),
            source: self.source,
            size: flips.turn_size(self.size),
            terrains: self
                .terrains
                .iter()
                .map(|(name, grid)| (name.clone(), turned(grid, flips, |it| it)))
                .collect(),
            tiles: self.tiles.iter().map(|(name, grid)| (name.clone(), turned(grid, flips, paint))).collect(),
            entities: self.entities.iter().map(|entity| entity.clone().turned(flips, self.size)).collect(),
        }
    }

    /// The cell that is held under the pointer.
    pub fn grip(&self) -> Cell {
        Cell::new((self.size.width - 1) / 2, (self.size.height - 1) / 2)
    }
}

fn turned<T: Copy + Default + PartialEq>(grid: &Grid<T>, flips: Flips, change: impl Fn(T) -> T) -> Grid<T> {
    let size = flips.turn_size(grid.size());
    let values: Vec<_> =
        size.rect().cells().map(|cell| change(grid.get(flips.source_of(cell, size)))).collect();
    Grid::from_rows(size, &values)
}
