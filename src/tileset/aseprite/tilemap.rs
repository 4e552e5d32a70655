//! Draws the cel of a tilemap layer, with its tiles flipped.

use asefile::Tileset;
use image::RgbaImage;

use crate::grid::{Cell, CellSize, Pixel, PixelRect, PixelSize, Size, pixels_in};
use crate::tileset::tile::Flips;

pub struct Tilemap {
    /// The top-left corner on the frame.
    pub position: Pixel,
    pub size: Size,
    /// Row by row. Each has a tile's id and its flips in the bits of the masks.
    pub tiles: Vec<u32>,
    pub id_mask: u32,
    /// For the horizontal, the vertical and the diagonal flip.
    pub flip_masks: [u32; 3],
}

impl Tilemap {
    pub fn has_flipped_tiles(&self) -> bool {
        self.tiles.iter().any(|&tile| self.flips_of(tile) != Flips::NONE)
    }

    fn flips_of(&self, tile: u32) -> Flips {
        let mut bits = 0;
        for (mask, flip) in
            self.flip_masks.into_iter().zip([Flips::HORIZONTAL, Flips::VERTICAL, Flips::DIAGONAL])
        {
            if tile & mask != 0 {
                bits |= flip.bits();
            }
        }
        Flips::from_bits(bits)
    }

    fn tile_at(&self, cell: Cell) -> Option<(u32, Flips)> {
        if !self.size.rect().contains(cell) {
            return None;
        }
        let &tile = self.tiles.get((cell.y * self.size.width + cell.x) as usize)?;
        Some((tile & self.id_mask, self.flips_of(tile)))
    }

    /// Draws it on an image of the frame's `size`.
    pub fn draw(&self, tileset: &Tileset, size: PixelSize) -> RgbaImage {
        // The tiles lie one below another.
        let sheet = tileset.image();
        let tile_size =
            PixelSize::new(tileset.tile_size().width().into(), tileset.tile_size().height().into());
        let mut image = RgbaImage::new(size.width as u32, size.height as u32);
        for at in pixels_in(PixelRect::from_size(size)) {
            let in_tilemap = at - self.position.to_vector();
            let cell = tile_size.cell_at(in_tilemap);
            let Some((id, flips)) = self.tile_at(cell) else { continue };
            let in_tile = flips.source_pixel(in_tilemap - tile_size.offset_of(cell), tile_size);
            // A tile that is not square loses what a diagonal flip takes out of its cell.
            if id < tileset.tile_count() && PixelRect::from_size(tile_size).contains(in_tile) {
                let row = id * tile_size.height as u32 + in_tile.y as u32;
                image[(at.x as u32, at.y as u32)].0 = sheet[(in_tile.x as u32, row)].0;
            }
        }
        image
    }
}
