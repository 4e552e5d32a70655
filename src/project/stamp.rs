//! A stamp: a piece of a level or of a sheet, to paint with. The clipboard holds one too.

use super::entity::{Entity, EntitySprite};
use crate::grid::{Cell, Grid, Rect, Size};
use crate::id::LevelId;
use crate::rules::TerrainCode;
use crate::tileset::{Flips, Paint, Tile};

/// Each grid is as large as the stamp, and leaves alone the cells where it holds nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct Stamp {
    pub name: String,
    pub size: Size,
    /// Terrain, with the name of its layer.
    pub terrains: Vec<(String, Grid<Option<TerrainCode>>)>,
    /// Tiles, with the name of their layer. Tiles with no name go on whichever layer is selected.
    pub tiles: Vec<(Option<String>, Grid<Paint>)>,
    pub entities: Vec<Entity>,
    /// The level that the entities were copied from.
    pub source: Option<LevelId>,
    /// Whether it stands for one of Tiled's object templates. Its one entity is then an instance with no overrides.
    pub is_template: bool,
}

// Validation keeps NaN out, and `Eq` lets an `Arc` compare by address first.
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
            is_template: false,
        }
    }

    pub fn of_terrain(layer: &str, terrain: TerrainCode) -> Self {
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

    /// Whether the stamp is only tiles, for whichever layer is selected.
    pub fn is_for_one_layer(&self) -> bool {
        matches!(self.tiles[..], [(None, _)]) && self.terrains.is_empty()
    }

    pub fn all_tiles(&self) -> impl Iterator<Item = Tile> {
        self.tiles.iter().flat_map(|(_, grid)| grid.filled()).filter_map(|(_, paint)| paint.tile())
    }

    /// The code on each cell that the stamp paints with terrain. Where it erases, that is 0.
    pub fn all_terrains(&self) -> impl Iterator<Item = TerrainCode> {
        self.terrains.iter().flat_map(|(_, grid)| grid.filled()).filter_map(|(_, code)| code)
    }

    pub fn turned(&self, flips: Flips) -> Self {
        let mut turned =
            Self { name: self.name.clone(), source: self.source, ..Self::empty(flips.turn_size(self.size)) };
        turned.is_template = self.is_template;
        for (layer, grid) in &self.terrains {
            turned.terrains.push((layer.clone(), turned_grid(grid, flips, |code| code)));
        }
        for (layer, grid) in &self.tiles {
            turned.tiles.push((layer.clone(), turned_grid(grid, flips, |paint| paint.flipped(flips))));
        }
        for entity in &self.entities {
            let mut entity = entity.clone().turned(flips, self.size);
            if let EntitySprite::Own(tile) = &mut entity.sprite {
                *tile = tile.flipped(flips);
            }
            turned.entities.push(entity);
        }
        turned
    }

    /// The cell that is held under the pointer.
    pub fn grip(&self) -> Cell {
        Cell::new((self.size.width - 1) / 2, (self.size.height - 1) / 2)
    }
}

fn turned_grid<T: Copy + Default + PartialEq>(
    grid: &Grid<T>,
    flips: Flips,
    turn_value: impl Fn(T) -> T,
) -> Grid<T> {
    let size = flips.turn_size(grid.size());
    let values: Vec<_> =
        size.rect().cells().map(|cell| turn_value(grid.get(flips.source_of(cell, size)))).collect();
    Grid::from_rows(size, &values)
}
