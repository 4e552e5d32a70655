//! A stamp: a piece of a level or of a sheet, to paint with. The clipboard holds one too.

use super::entity::Entity;
use crate::grid::{Cell, Grid, Lattice, Rect, Size};
use crate::id::LevelId;
use crate::rules::TerrainCode;
use crate::tileset::{Flips, Paint, Tile};
use std::borrow::Cow;

/// Each grid is as large as the stamp, and leaves alone the cells where it holds nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct Stamp {
    pub name: String,
    pub size: Size,
    /// On a staggered or hexagonal grid, whether the first row or column is a shifted one.
    pub starts_shifted: bool,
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
            starts_shifted: false,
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

    /// The stamp turned or mirrored, as it would be on this grid.
    pub fn turned(&self, flips: Flips, lattice: Lattice) -> Self {
        if lattice.is_orthogonal() {
            return self.turned_square(flips);
        }
        let own = lattice.starting_shifted(self.starts_shifted);
        let turn = |cell| own.step(Cell::ZERO, flips.turn_steps(own, own.steps_between(Cell::ZERO, cell)));
        let (turned, _) = self.rearranged(own, turn, flips.of_tiles_on(lattice));
        turned
    }

    /// The stamp with the same shape when its first cell lies on `origin`, and the cell on which its own corner then
    /// lies. The two differ from `self` and `origin` only where shifted rows would land on unshifted ones.
    pub fn laid_on(&self, origin: Cell, lattice: Lattice) -> (Cow<'_, Self>, Cell) {
        if lattice.stagger().is_none() || lattice.shifts(origin) == self.starts_shifted {
            return (Cow::Borrowed(self), origin);
        }
        let own = lattice.starting_shifted(self.starts_shifted);
        let lay = |cell| lattice.step(origin, own.steps_between(Cell::ZERO, cell));
        let (laid, corner) = self.rearranged(lattice, lay, Flips::NONE);
        (Cow::Owned(laid), corner)
    }

    /// The stamp with each cell moved to one of `lattice`, and the corner of the box round those.
    fn rearranged(&self, lattice: Lattice, target: impl Fn(Cell) -> Cell, flips: Flips) -> (Self, Cell) {
        let terrain_cells = self.terrains.iter().flat_map(|(_, grid)| grid.filled().map(|(cell, _)| cell));
        let tile_cells = self.tiles.iter().flat_map(|(_, grid)| grid.filled().map(|(cell, _)| cell));
        let cells = terrain_cells.chain(tile_cells).chain(self.entities.iter().map(Entity::cell));
        let bounds =
            cells.map(|cell| Rect::of(target(cell))).reduce(Rect::union).unwrap_or(Rect::of(Cell::ZERO));
        let within = |cell| target(cell) - bounds.min;
        let mut new = Self { starts_shifted: lattice.shifts(bounds.min), ..self.blank_copy(bounds.size()) };
        for (layer, grid) in &self.terrains {
            new.terrains.push((layer.clone(), rearranged_grid(grid, new.size, within, |code| code)));
        }
        for (layer, grid) in &self.tiles {
            let flip = |paint: Paint| paint.flipped(flips);
            new.tiles.push((layer.clone(), rearranged_grid(grid, new.size, within, flip)));
        }
        for entity in &self.entities {
            new.entities.push(entity.clone().carried(within).with_flipped_sprite(flips));
        }
        (new, bounds.min)
    }

    fn blank_copy(&self, size: Size) -> Self {
        Self {
            name: self.name.clone(),
            source: self.source,
            is_template: self.is_template,
            ..Self::empty(size)
        }
    }

    fn turned_square(&self, flips: Flips) -> Self {
        let mut turned = self.blank_copy(flips.turn_size(self.size));
        for (layer, grid) in &self.terrains {
            turned.terrains.push((layer.clone(), turned_grid(grid, flips, |code| code)));
        }
        for (layer, grid) in &self.tiles {
            turned.tiles.push((layer.clone(), turned_grid(grid, flips, |paint| paint.flipped(flips))));
        }
        for entity in &self.entities {
            turned.entities.push(entity.clone().turned(flips, self.size).with_flipped_sprite(flips));
        }
        turned
    }

    /// The cell that is held under the pointer.
    pub fn grip(&self) -> Cell {
        Cell::new((self.size.width - 1) / 2, (self.size.height - 1) / 2)
    }

    /// The cell that the stamp's first cell lies on while the pointer is on `cell`.
    pub fn origin_under(&self, cell: Cell, lattice: Lattice) -> Cell {
        lattice
            .step(cell, lattice.starting_shifted(self.starts_shifted).steps_between(self.grip(), Cell::ZERO))
    }
}

fn rearranged_grid<T: Copy + Default + PartialEq>(
    grid: &Grid<T>,
    size: Size,
    target: impl Fn(Cell) -> Cell,
    change: impl Fn(T) -> T,
) -> Grid<T> {
    let mut new = Grid::new(size);
    for (cell, value) in grid.filled() {
        new.set(target(cell), change(value));
    }
    new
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
