//! Deals the sprites of one layer onto as few planes as keep each above all that it overlaps.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::plane::{Content, Object};
use super::sprite::{Sprite, box_on};
use crate::grid::{Cell, Grid, GridBuilder, Pixel, PixelSize, PixelVector, Projection, Rect, Size};
use crate::tileset::{Paint, Sheet, Sheets, Tile};

/// The content of one plane, and the opacity that all of its tiles share.
pub struct Part {
    pub alpha: u8,
    pub content: Content,
}

impl Part {
    pub fn opaque(content: Content) -> Self {
        Self { alpha: u8::MAX, content }
    }
}

/// A plane that is still being filled.
struct OpenPlane {
    alpha: u8,
    items: Items,
}

enum Items {
    /// Indices into the stack's palette.
    Tiles(GridBuilder<u16>),
    Objects(Vec<Object>),
}

pub struct PlaneStack {
    projection: Projection,
    /// From the bottom to the top. The first holds opaque tiles.
    planes: Vec<OpenPlane>,
    size: Size,
    /// For each cell in reading order, the number of planes up to and including the last one that draws over it.
    heights: Vec<u16>,
    /// A tile is quicker to hash as a paint.
    palette: IndexSet<Paint, FxBuildHasher>,
}

impl PlaneStack {
    pub fn new(size: Size, projection: Projection) -> Self {
        let bottom = OpenPlane { alpha: u8::MAX, items: Items::Tiles(GridBuilder::new(size)) };
        Self {
            projection,
            planes: vec![bottom],
            size,
            heights: vec![0; size.area()],
            palette: IndexSet::from_iter([Paint::UNTOUCHED]),
        }
    }

    fn height_mut(&mut self, cell: Cell) -> &mut u16 {
        &mut self.heights[(cell.y * self.size.width + cell.x) as usize]
    }

    /// Puts the tiles of the layer's own grid on the bottom plane. Returns those that lie beyond the map.
    pub fn add_grid(&mut self, grid: &Grid<u16>, palette: &[Option<Tile>]) -> Vec<(Cell, Tile)> {
        let mut beyond = Vec::new();
        for (cell, index) in grid.filled() {
            let Some(tile) = palette[usize::from(index)] else { continue };
            if self.size.rect().contains(cell) {
                self.put(0, cell, tile);
                *self.height_mut(cell) = 1;
            } else {
                beyond.push((cell, tile));
            }
        }
        beyond
    }

    /// Sprites must come in drawing order.
    pub fn add_sprite(&mut self, sprite: &Sprite, sheets: &Sheets) {
        let foot = Pixel::from(sprite.foot.map(|pixels| pixels as i32));
        let tile_size = sheets.sheet_of(sprite.tile).map_or(self.projection.cell_size, Sheet::tile_size);
        let stretch = sprite.stretch.map(|size| PixelSize::from(size.map(|pixels| pixels as i32)));
        let size = stretch.unwrap_or(sprite.tile.flips.turn_pixel_size(tile_size));
        let touched = self.cells_under(foot, size);
        let map = self.size.rect();
        let foot_cell = Cell::new(touched.min.x, touched.max.y - 1);
        // A tile that takes its cell's size would take the map's on a plane of tiles, and not its layer's.
        let keeps_size =
            stretch.is_none() || size == sprite.tile.flips.turn_pixel_size(self.projection.cell_size);
        let is_on_grid = self.projection.foot_of(foot_cell) == foot && map.contains(foot_cell) && keeps_size;

        // A cell beyond the map counts as the nearest one on its edge.
        let covered = Rect::spanning(map.nearest(touched.min), map.nearest(touched.max - Cell::new(1, 1)));
        let height = covered.cells().map(|cell| usize::from(*self.height_mut(cell))).max().unwrap_or(0);
        let plane = if is_on_grid {
            self.tile_plane(height, sprite.alpha)
        } else {
            // Objects are ordered within their plane, so they can share it with what they cover.
            self.object_plane(height.saturating_sub(1), sprite.alpha)
        };
        match &mut self.planes[plane].items {
            Items::Tiles(_) => self.put(plane, foot_cell, sprite.tile),
            Items::Objects(objects) => objects.push(Object::of_tile(sprite.tile, foot, stretch)),
        }
        for cell in covered.cells() {
            *self.height_mut(cell) = plane as u16 + 1;
        }
    }

    /// The box round a diamond or a hexagon overlaps all its neighbours, so there a tile counts only for its own cell.
    fn cells_under(&self, foot: Pixel, size: PixelSize) -> Rect {
        if self.projection.lattice.is_orthogonal() {
            return self.projection.cells_under(box_on(foot, size));
        }
        let half_box = self.projection.cell_box() / 2.0;
        Rect::of(self.projection.cell_at(foot.to_f64() + PixelVector::new(half_box.x, -half_box.y)))
    }

    /// The first plane of tiles with this alpha from `lowest` up. It is added if there is none.
    fn tile_plane(&mut self, lowest: usize, alpha: u8) -> usize {
        let found = self.find(lowest, alpha, |items| matches!(items, Items::Tiles(_)));
        found.unwrap_or_else(|| self.push(alpha, Items::Tiles(GridBuilder::new(self.size))))
    }

    /// Like [`Self::tile_plane`], for objects.
    fn object_plane(&mut self, lowest: usize, alpha: u8) -> usize {
        let found = self.find(lowest, alpha, |items| matches!(items, Items::Objects(_)));
        found.unwrap_or_else(|| self.push(alpha, Items::Objects(Vec::new())))
    }

    fn find(&self, lowest: usize, alpha: u8, fits: impl Fn(&Items) -> bool) -> Option<usize> {
        (lowest..self.planes.len())
            .find(|&index| self.planes[index].alpha == alpha && fits(&self.planes[index].items))
    }

    fn push(&mut self, alpha: u8, items: Items) -> usize {
        self.planes.push(OpenPlane { alpha, items });
        self.planes.len() - 1
    }

    fn put(&mut self, plane: usize, cell: Cell, tile: Tile) {
        let (index, _) = self.palette.insert_full(tile.into());
        if let Items::Tiles(grid) = &mut self.planes[plane].items {
            *grid.at(cell) = index as u16;
        }
    }

    /// The planes, from the bottom to the top.
    pub fn finish(self) -> Vec<Part> {
        let palette: Arc<[_]> = self.palette.into_iter().map(Paint::tile).collect();
        let mut parts = Vec::new();
        for OpenPlane { alpha, items } in self.planes {
            let content = match items {
                Items::Tiles(grid) => Content::Tiles { grid: grid.finish(), palette: palette.clone() },
                Items::Objects(objects) => Content::Objects(objects),
            };
            parts.push(Part { alpha, content });
        }
        parts
    }
}
