//! The part of a level that a tool reads and clears: a terrain layer, a tile layer, several layers, or everything.

use crate::grid::{Cell, PixelSize, Rect};
use crate::id::LayerId;
use crate::project::{Edit, Layer, Level, LevelEdit, TerrainLayer, TiledLevel};
use crate::rules::{Mark, TiledLayer};
use crate::tileset::{Paint, Tile};

#[derive(Clone, Debug, PartialEq)]
pub enum Surface {
    /// The terrain layer of this name.
    Terrain(String),
    /// The tiles that show on a layer, whether painted or placed by rules.
    Tiles(LayerId),
    /// Tools look at the tiles of `main`, but copy and clear the tiles and entities of all, which go from the bottom up.
    Layers { main: LayerId, all: Vec<LayerId> },
    /// Tools look at the terrain layer of this name, but copy and clear all terrain, painted tiles and entities.
    Everything(String),
}

impl Surface {
    pub fn area(&self, tiled: &TiledLevel) -> Rect {
        let level = tiled.level();
        let size = match self {
            Self::Tiles(id) | Self::Layers { main: id, .. } => {
                level.layer(*id).map(|layer| level.size_of(layer))
            }
            Self::Terrain(name) | Self::Everything(name) => {
                level.terrain(name).map(|terrain| terrain.cells().size())
            }
        };
        size.unwrap_or(level.size).rect()
    }

    /// A test of whether a cell holds the same as `example` does. Flips make no difference.
    pub fn same_as<'a>(&self, tiled: &'a TiledLevel, example: Cell) -> Box<dyn Fn(Cell) -> bool + 'a> {
        match self {
            Self::Terrain(name) | Self::Everything(name) => {
                let Some(terrain) = tiled.level().terrain(name) else { return Box::new(|_| true) };
                let wanted = terrain.cells().get(example);
                Box::new(move |cell| terrain.cells().get(cell) == wanted)
            }
            Self::Tiles(_) | Self::Layers { .. } => {
                let Some(layer) = self.shown_tiles(tiled) else { return Box::new(|_| false) };
                let tile_of = |mark: &Mark| mark.tile(&tiled.project().rules).map(Tile::unflipped);
                let wanted = tile_of(layer.mark_at(example));
                let is_same: Vec<_> = layer.marks.iter().map(|mark| tile_of(mark) == wanted).collect();
                Box::new(move |cell| is_same[usize::from(layer.cells.get(cell))])
            }
        }
    }

    pub(super) fn tile_layer<'a>(&self, level: &'a Level) -> Option<&'a Layer> {
        match self {
            Self::Tiles(id) | Self::Layers { main: id, .. } => level.layer(*id),
            Self::Terrain(_) | Self::Everything(_) => None,
        }
    }

    /// The layers, if the surface is several.
    pub(super) fn layers<'a>(&self, level: &'a Level) -> Vec<&'a Layer> {
        let Self::Layers { all, .. } = self else { return Vec::new() };
        all.iter().filter_map(|&id| level.layer(id)).collect()
    }

    /// Puts the same paint on these cells of each tile layer of the surface.
    pub fn paint_all(&self, level: &Level, cells: &[Cell], paint: Paint) -> Vec<Edit> {
        let mut layers: Vec<_> =
            self.layers(level).iter().filter(|layer| layer.holds_tiles()).map(|layer| layer.id).collect();
        if let Self::Tiles(layer) = *self {
            layers.push(layer);
        }
        let edit = |layer| LevelEdit::PaintTiles { layer, cells: cells.into(), paint }.in_level(level.id);
        layers.into_iter().map(edit).collect()
    }

    /// The finished tiles, if the surface is a tile layer.
    pub(super) fn shown_tiles<'a>(&self, tiled: &'a TiledLevel) -> Option<&'a TiledLayer> {
        tiled.tiler().layer(&self.tile_layer(tiled.level())?.name)
    }

    /// The terrain layers that are copied and cleared.
    pub(super) fn terrains<'a>(&self, level: &'a Level) -> Vec<&'a TerrainLayer> {
        match self {
            Self::Terrain(name) => level.terrain(name).into_iter().collect(),
            Self::Tiles(_) | Self::Layers { .. } => Vec::new(),
            Self::Everything(name) => {
                let cell_size = own_cell_size(level, name);
                let terrains = level.terrains.iter();
                terrains.filter(|terrain| own_cell_size(level, &terrain.name) == cell_size).collect()
            }
        }
    }

    /// The layers whose hand work is copied and cleared with the terrain: the unlocked ones with its cell size.
    pub(super) fn attached_layers<'a>(&self, level: &'a Level) -> Vec<&'a Layer> {
        let Self::Everything(name) = self else { return Vec::new() };
        let cell_size = own_cell_size(level, name).unwrap_or(level.cell_size);
        let unlocked = level.cell_layers().filter(|layer| !level.is_locked(layer));
        unlocked.filter(|layer| level.cell_size_of(layer) == cell_size).collect()
    }
}

/// The cell size of a terrain layer, unless it simply has the level's.
fn own_cell_size(level: &Level, terrain: &str) -> Option<PixelSize> {
    level.grid_under(level.terrain(terrain)?)?.grid()?.cell_size
}
