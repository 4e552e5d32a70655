//! Making a sample from a part of a level.

use indexmap::IndexSet;

use super::collision::Collision;
use super::level::Level;
use super::sample::{Sample, Swatch, ensure_sample_size, ensure_swatch_count};
use super::strata::TerrainLayer;
use super::template_cutting::plain_terrain;
use super::tiled_level::TiledLevel;
use crate::error::{Result, ensure};
use crate::grid::{Cell, Grid, Rect};
use crate::rules::{BIOME_TERRAIN, TerrainCode};
use crate::tileset::Paint;

impl Sample {
    /// Copies the terrain of an area or, in a level that has no terrain, its tiles.
    pub fn cut(tiled: &TiledLevel, area: Rect) -> Result<Self> {
        ensure_sample_size(area.size())?;
        let has_terrain = tiled.level().ground_layers().any(|layer| !layer.cells().is_blank());
        let reader = SwatchReader::new(tiled, !has_terrain);
        let mut swatches = IndexSet::new();
        let mut cells = Vec::new();
        for cell in area.cells() {
            let (index, _) = swatches.insert_full(reader.at(cell));
            ensure_swatch_count(swatches.len())?;
            cells.push(index as u16);
        }
        let is_blank = swatches.iter().all(|swatch| swatch.terrains.is_empty() && swatch.tiles.is_empty());
        ensure!(!is_blank, "the example is empty: it has no terrain and no tiles");
        Ok(Self { size: area.size(), swatches: swatches.into_iter().collect(), cells })
    }
}

impl Level {
    /// The terrain layers that lie on the level's own cells, but for the biomes.
    pub fn ground_layers(&self) -> impl Iterator<Item = &TerrainLayer> {
        self.terrains.iter().filter(|terrain| {
            let cell_size = self.grid_under(terrain).map_or(self.cell_size, |layer| self.cell_size_of(layer));
            terrain.name != BIOME_TERRAIN && cell_size == self.cell_size
        })
    }
}

/// Reads the cells of a level as swatches, either of terrain or of tiles.
pub struct SwatchReader<'a> {
    tiled: &'a TiledLevel,
    collision: Collision,
    ground: Grid<TerrainCode>,
    terrains: Vec<&'a TerrainLayer>,
    tiles: Vec<(&'a str, Grid<Paint>)>,
}

impl<'a> SwatchReader<'a> {
    pub fn new(tiled: &'a TiledLevel, reads_tiles: bool) -> Self {
        let level = tiled.level();
        let mut reader = Self {
            tiled,
            collision: Collision::of_tiled(tiled),
            ground: level.ground(),
            terrains: Vec::new(),
            tiles: Vec::new(),
        };
        if reads_tiles {
            let layers = level.layers.iter().filter(|layer| layer.holds_tiles());
            for layer in layers.filter(|layer| level.cell_size_of(layer) == level.cell_size) {
                reader.tiles.push((&layer.name, tiled.topmost_tiles(layer)));
            }
        } else {
            reader.terrains.extend(level.ground_layers());
        }
        reader
    }

    pub fn at(&self, cell: Cell) -> Swatch {
        let rules = &self.tiled.project().rules;
        let terrains = self.terrains.iter().filter_map(|layer| rules.terrain_coded(layer.cells().get(cell)));
        let tiles =
            self.tiles.iter().filter_map(|(name, grid)| Some(((*name).into(), grid.get(cell).tile()?)));
        Swatch {
            ground: plain_terrain(self.collision.is_ground(cell), self.ground.get(cell)),
            terrains: terrains.map(|terrain| terrain.name.clone()).collect(),
            tiles: tiles.collect(),
        }
    }
}
