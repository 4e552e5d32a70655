//! The CPU compositor behind PNG export. It rounds as Qt does, so its picture equals Tiled's.

use image::RgbaImage;
use rayon::prelude::*;

use super::{Content, Flat, Plane};
use crate::error::{Result, ensure, error};
use crate::grid::{Cell, Rect, Size};
use crate::tileset::{Flips, Sheets, Tile};

/// One gibibyte of RGBA.
const MAX_PIXELS: usize = 1 << 28;
const BAND_HEIGHT: i32 = 128;

pub fn compose(flat: &Flat, sheets: &Sheets) -> Result<RgbaImage> {
    let canvas = flat.canvas();
    let size = canvas.size();
    ensure!(
        size.area() <= MAX_PIXELS,
        "the picture would be {size} pixels, over the limit of 16384×16384 in all"
    );
    let mut pixels = vec![[0; 4]; size.area()];
    pixels.par_chunks_mut((size.width * BAND_HEIGHT) as usize).enumerate().for_each(|(index, pixels)| {
        let top_left = canvas.min + Cell::new(0, index as i32 * BAND_HEIGHT);
        let area = Rect::at(top_left, Size::new(size.width, BAND_HEIGHT)).intersection(canvas);
        let mut band = Band { pixels, area, sheets };
        flat.planes
            .iter()
            .filter(|plane| plane.visible)
            .for_each(|plane| band.draw_plane(plane, flat.cell_size));
    });
    RgbaImage::from_raw(size.width as u32, size.height as u32, pixels.into_flattened())
        .ok_or_else(|| error!("the picture is too large"))
}

struct Band<'a> {
    pixels: &'a mut [[u8; 4]],
    area: Rect,
    sheets: &'a Sheets,
}

impl Band<'_> {
    fn draw_plane(&mut self, plane: &Plane, cell_size: Size) {
        let opacity = (((plane.opacity * 256.0) as u32) * 255) >> 8;
        match &plane.content {
            Content::Tiles { grid, palette } => {
                let sizes = self.sheets.iter().map(|sheet| sheet.tileset.tile_size);
                let overhang = sizes.map(|size| size.width.max(size.height)).max().unwrap_or(0);
                let cells = cell_size.cells_under(self.area.moved(-plane.offset).grown(overhang));
                for cell in cells.intersection(grid.size().rect()).cells() {
                    if let Some(tile) = palette[usize::from(grid.get(cell))] {
                        self.draw_tile(tile, cell_size.scale(cell + Cell::new(0, 1)) + plane.offset, opacity);
                    }
                }
            }
            Content::Objects(objects) => {
                for object in objects {
                    if let Some(tile) = object.tile {
                        self.draw_tile(tile, object.foot + plane.offset, opacity);
                    }
                }
            }
        }
    }

    fn draw_tile(&mut self, tile: Tile, foot: Cell, opacity: u32) {
        let Some((sheet, source)) = self.sheets.locate(tile) else { return };
        let size = tile.flips.turn_size(source.size());
        let shown = Rect::at(foot - Cell::new(0, size.height), size);
        let visible = shown.intersection(self.area);
        for y in (visible.min.y..visible.max.y).filter(|_| !visible.is_empty()) {
            let start = (y - self.area.min.y) as usize * self.area.size().width as usize;
            let row = &mut self.pixels[start + (visible.min.x - self.area.min.x) as usize..];
            let mut tile_row = (visible.min.x..visible.max.x).map(|x| {
                let from = source.min + tile.flips.source_of(Cell::new(x, y) - shown.min, size);
                sheet.image.get_pixel(from.x as u32, from.y as u32).0
            });
            // Qt reads eight pixels at a time, and rounds differently when all eight are opaque.
            for run in row[..visible.size().width as usize].chunks_mut(8) {
                let opaque_run = run.len() == 8 && run.iter().all(|pixel| pixel[3] == u8::MAX);
                for (under, over) in run.iter_mut().zip(&mut tile_row) {
                    *under = blend(*under, over, opacity, opaque_run, tile.flips != Flips::NONE);
                }
            }
        }
    }
}

/// `over` on `under`, both with straight alpha. Qt premultiplies a tile in 8 bits, and blends in 16.
fn blend(under: [u8; 4], over: [u8; 4], opacity: u32, opaque_run: bool, flipped: bool) -> [u8; 4] {
    if over[3] == u8::MAX && opacity == 255 {
        return over;
    }
    if over[3] == 0 {
        return under;
    }
    let over = premultiplied(over, |channel, alpha| widened(times::<8>(channel, alpha)));
    // A flipped tile goes through a bilinear filter, each of whose two passes loses one step in 65,535.
    let over =
        over.map(|channel| times::<16>(channel.saturating_sub(2 * u32::from(flipped)), widened(opacity)));
    let under = premultiplied(under, |channel, alpha| {
        let high = (widened(channel) * widened(alpha)) >> 16;
        if opaque_run { widened(channel) } else { high + (high >> 15) }
    });
    let sum = [0, 1, 2, 3].map(|channel| over[channel] + times::<16>(under[channel], FULL - over[3]));
    // Qt settles an exact half by the processor's approximate reciprocal, which mostly falls short.
    let straight = |channel: u32| ((2 * 255 * channel + sum[3] - 1) / (2 * sum[3])) as u8;
    match sum[3] {
        0 => [0; 4],
        _ if opaque_run => sum.map(narrowed),
        alpha => [straight(sum[0]), straight(sum[1]), straight(sum[2]), narrowed(alpha)],
    }
}

const FULL: u32 = u16::MAX as u32;

fn premultiplied(pixel: [u8; 4], multiply: impl Fn(u32, u32) -> u32) -> [u32; 4] {
    let [red, green, blue, alpha] = pixel.map(u32::from);
    [multiply(red, alpha), multiply(green, alpha), multiply(blue, alpha), widened(alpha)]
}

fn widened(channel: u32) -> u32 {
    channel * 257
}

fn narrowed(channel: u32) -> u8 {
    ((channel + 128 - ((channel + 128) >> 8)) >> 8) as u8
}

/// The product of two fractions of `BITS` bits.
fn times<const BITS: u32>(a: u32, b: u32) -> u32 {
    let product = a * b;
    (product + (product >> BITS) + (1 << (BITS - 1))) >> BITS
}
