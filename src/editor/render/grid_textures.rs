//! The textures of layers and tints: for each grid, one of cells and one of its palette.

use std::collections::HashMap;

use super::draw_list::{GridKey, GridSource};
use super::grid_mirror::{GridMirror, Upload, upload_share};
use super::palette::{self, AnimationFrames, Swatch};
use super::texture::{Gpu, Texture};
use crate::tileset::Sheets;

#[derive(Default)]
pub struct GridTextures(HashMap<GridKey, GpuGrid>);

struct GpuGrid {
    mirror: GridMirror,
    cells: Texture,
    palette: GpuPalette,
}

/// A palette's texture, with all that it was made from.
struct GpuPalette {
    texture: Texture,
    swatches: Vec<Swatch>,
    animation: AnimationFrames,
    sheets: Sheets,
}

impl GridTextures {
    /// Drops the grids that are not among `sources`, and brings the others one frame's share nearer to them.
    pub fn follow(&mut self, gpu: Gpu<'_>, sources: &[(GridKey, GridSource)], sheets: &Sheets) {
        let mut grids = Vec::new();
        for (key, source) in sources {
            let followed = self.0.remove(key).and_then(|grid| grid.following(gpu, source, sheets));
            grids.push((*key, followed.unwrap_or_else(|| GpuGrid::new(gpu, source, sheets))));
        }
        let (mut mirrors, textures): (Vec<_>, Vec<_>) =
            grids.iter_mut().map(|(_, grid)| (&mut grid.mirror, &grid.cells)).unzip();
        upload_share(&mut mirrors, |index, Upload { area, texels, row_length }| {
            textures[index].write(gpu, in_texels(area.min), in_texels(area.size()), &texels, row_length);
        });
        self.0.clear();
        self.0.extend(grids);
    }

    pub fn is_up_to_date(&self) -> bool {
        self.0.values().all(|grid| grid.mirror.is_up_to_date())
    }

    /// The textures of a grid's cells and of its palette.
    pub fn get(&self, key: GridKey) -> Option<(&Texture, &Texture)> {
        let grid = self.0.get(&key)?;
        Some((&grid.cells, &grid.palette.texture))
    }
}

fn in_texels(cells: impl Into<[i32; 2]>) -> [u32; 2] {
    cells.into().map(|count| count as u32)
}

impl GpuGrid {
    fn new(gpu: Gpu<'_>, source: &GridSource, sheets: &Sheets) -> Self {
        let mirror = GridMirror::new(source);
        Self {
            cells: Texture::for_cells(gpu, in_texels(source.cells.size())),
            palette: GpuPalette::new(gpu, mirror.swatches(), &source.animation, sheets),
            mirror,
        }
    }

    /// Returns `None` if the grid needs a new texture.
    fn following(mut self, gpu: Gpu<'_>, source: &GridSource, sheets: &Sheets) -> Option<Self> {
        if !self.mirror.follow(source) {
            return None;
        }
        let swatches = self.mirror.swatches();
        if !self.palette.is_of(swatches, &source.animation, sheets) {
            self.palette = GpuPalette::new(gpu, swatches, &source.animation, sheets);
        }
        Some(self)
    }
}

impl GpuPalette {
    fn new(gpu: Gpu<'_>, swatches: &[Swatch], animation: &AnimationFrames, sheets: &Sheets) -> Self {
        Self {
            texture: Texture::of_palette(gpu, palette::encode(swatches, animation, sheets)),
            swatches: swatches.into(),
            animation: animation.clone(),
            sheets: sheets.clone(),
        }
    }

    fn is_of(&self, swatches: &[Swatch], animation: &AnimationFrames, sheets: &Sheets) -> bool {
        self.sheets.is_same(sheets) && self.swatches == swatches && self.animation == *animation
    }
}
