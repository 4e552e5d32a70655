//! A sample: a piece of a level that a generator makes more of.

use crate::error::{Result, ensure};
use crate::grid::{Cell, Size};
use crate::rules::TerrainCode;
use crate::tileset::Tile;

const MAX_SAMPLE_SIDE: i32 = 1024;
const MAX_SWATCHES: usize = 4096;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sample {
    pub size: Size,
    pub swatches: Vec<Swatch>,
    /// An index into `swatches` for each cell, in reading order.
    pub cells: Vec<u16>,
}

/// All that one cell of a sample has.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Swatch {
    /// Nothing, room or hallway: what the cell is to a generator.
    pub ground: TerrainCode,
    /// The name of its terrain on each terrain layer that has one.
    pub terrains: Vec<String>,
    /// Its tile on each layer that has one, with the layer's name.
    pub tiles: Vec<(String, Tile)>,
}

impl Sample {
    pub fn at(&self, cell: Cell) -> u16 {
        self.cells[(cell.y * self.size.width + cell.x) as usize]
    }

    pub fn tiles(&self) -> impl Iterator<Item = &(String, Tile)> {
        self.swatches.iter().flat_map(|swatch| &swatch.tiles)
    }

    pub fn is_of_tiles(&self) -> bool {
        self.tiles().next().is_some()
    }

    /// Whether a cell with no terrain can be walked on.
    pub fn has_open_ground(&self) -> bool {
        self.swatches.iter().any(|swatch| swatch.ground != 0 && swatch.terrains.is_empty())
    }

    pub fn validate(&self) -> Result<()> {
        ensure_sample_size(self.size)?;
        ensure_swatch_count(self.swatches.len())?;
        ensure!(self.cells.len() == self.size.area(), "the rows of the example must all be of one length");
        ensure!(
            self.cells.iter().all(|&index| usize::from(index) < self.swatches.len()),
            "a cell of the example is not in its legend"
        );
        Ok(())
    }
}

pub(super) fn ensure_sample_size(size: Size) -> Result<()> {
    ensure!(
        size.area() > 0 && size.fits_in(Size::square(MAX_SAMPLE_SIDE)),
        "the example is {size} cells; each side must be from 1 to the limit of {MAX_SAMPLE_SIDE}"
    );
    Ok(())
}

pub(super) fn ensure_swatch_count(count: usize) -> Result<()> {
    ensure!(count <= MAX_SWATCHES, "the example has more different cells than the limit of {MAX_SWATCHES}");
    Ok(())
}
