//! Draws autotile sheets for tests: grainy grass on grainy water, or on nothing.

use image::{Rgba, RgbaImage};

use super::layout::Arrangement;
use super::scheme::Scheme;
use super::sheet_plan::SheetPlan;
use crate::grid::{Cell, Pixel, PixelSize, pixels_in};
use crate::hash;

const GRASS: [u8; 3] = [60, 170, 50];
const WATER: [u8; 3] = [40, 90, 190];
/// The most that the grain adds to a channel.
const GRAIN: u64 = 40;
/// The bit of a shape for each ninth of a tile. The middle one has none.
const BITS: [[u8; 3]; 3] = [[128, 1, 2], [64, 0, 4], [32, 16, 8]];
/// The shapes of an RPG Maker block's tiles: a lone one, inner corners, and the four of a patch.
const BLOCK_SHAPES: [u8; 6] = [0, 85, 28, 112, 7, 193];

impl SheetPlan {
    /// A sheet that this plan is right for.
    pub fn sample_sheet(&self) -> RgbaImage {
        let sheet = self.tileset.layout().unwrap();
        let block = self.block();
        let end = sheet.pixels_of(block.max - Cell::new(1, 1)).max;
        let mut image = RgbaImage::new((end.x + sheet.margin) as u32, (end.y + sheet.margin) as u32);
        let tiles: Vec<_> = if self.layout.arrangement == Arrangement::Quarters {
            block.cells().zip(BLOCK_SHAPES).collect()
        } else {
            self.tiles().iter().map(|tile| (self.corner + tile.at, tile.shape)).collect()
        };
        for (at, shape) in tiles {
            let tile = sheet.pixels_of(at);
            for pixel in pixels_in(tile) {
                let is_grass =
                    is_terrain(self.layout.scheme, shape, pixel - tile.min.to_vector(), tile.size());
                if !is_grass && self.layout.scheme == Scheme::Dual {
                    continue;
                }
                let grain = hash::combine(hash::combine(1, pixel.x as u64), pixel.y as u64) % GRAIN;
                let [red, green, blue] =
                    if is_grass { GRASS } else { WATER }.map(|channel| channel + grain as u8);
                image.put_pixel(pixel.x as u32, pixel.y as u32, Rgba([red, green, blue, u8::MAX]));
            }
        }
        image
    }
}

fn is_terrain(scheme: Scheme, shape: u8, at: Pixel, size: PixelSize) -> bool {
    let third = |distance: i32, length: i32| match scheme {
        Scheme::Corner | Scheme::Dual => 2 * usize::from(distance >= length / 2),
        Scheme::Blob | Scheme::Edge | Scheme::Hexagon(_) | Scheme::TurningHexagon(_) => {
            usize::from(distance >= length / 4) + usize::from(distance >= length - length / 4)
        }
    };
    let bit = BITS[third(at.y, size.height)][third(at.x, size.width)];
    shape & bit == bit
}
