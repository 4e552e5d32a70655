//! The CPU compositor behind PNG export. It rounds as Qt does, so its picture equals Tiled's.

use image::RgbaImage;
use rayon::prelude::*;

use super::{Content, Flat, Object, Plane};
use crate::error::{Result, ensure, error};
use crate::grid::{Cell, Outline, Point, Rect, Size, minus, plus, rotated};
use crate::project::Style;
use crate::tileset::{Flips, Sheets, Tile};

/// One gibibyte of RGBA.
const MAX_PIXELS: usize = 1 << 28;
const BAND_HEIGHT: i32 = 128;

pub fn compose(flat: &Flat, sheets: &Sheets) -> Result<RgbaImage> {
    let canvas = flat.canvas;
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
            .filter(|plane| plane.style.visible)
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
        let style = plane.style;
        match &plane.content {
            Content::Group => {}
            Content::Picture(tile) => {
                let size = self.sheets.locate(*tile).map_or(Size::square(1), |it| it.1.size());
                for corner in super::repeats(&plane.layer, size, self.area.moved(-style.offset)) {
                    self.draw_tile(*tile, corner + Cell::new(0, size.height), None, style);
                }
            }
            Content::Tiles { grid, palette } => {
                let sheets = palette.iter().flatten().filter_map(|tile| self.sheets.get(tile.tileset));
                let overhang = sheets
                    .map(|it| it.tileset.tile_size.rect().max.reach() + it.tileset.offset.reach())
                    .max()
                    .unwrap_or(0);
                let cells = cell_size.cells_under(self.area.moved(-style.offset).grown(overhang));
                for cell in cells.intersection(grid.size().rect()).cells() {
                    if let Some(tile) = palette[usize::from(grid.get(cell))] {
                        self.draw_tile(tile, cell_size.scale(cell + Cell::new(0, 1)), None, style);
                    }
                }
            }
            Content::Objects(objects) => {
                for object in objects {
                    match (object.tile, &object.outline) {
                        (Some(tile), Some(outline)) if self.is_filtered(object, tile, outline) => {
                            self.draw_turned(tile, outline, object.rotation, style)
                        }
                        (Some(tile), _) => self.draw_tile(tile, object.foot, object.stretch, style),
                        (None, _) => {}
                    }
                }
            }
        }
    }

    /// Whether it is drawn between pixels: when turned, or when it has a sprite of its own that is not plain.
    fn is_filtered(&self, object: &Object, tile: Tile, outline: &Outline) -> bool {
        let is_whole = outline.position.iter().chain(&outline.size).all(|it| (it - it.round()).abs() < 1e-6);
        let is_plain = || {
            tile.flips == Flips::NONE
                && self.sheets.locate(tile).is_some_and(|it| it.1.size().rect().max.point() == outline.size)
        };
        object.rotation != 0.0
            || !is_whole && object.entity.as_ref().is_some_and(|it| it.sprite.is_some()) && !is_plain()
    }

    fn draw_turned(&mut self, tile: Tile, outline: &Outline, rotation: f64, style: Style) {
        let Some((sheet, source)) = self.sheets.locate(tile) else { return };
        let (size, foot) = (
            tile.flips.turn_size(source.size()),
            plus([outline.position[0], outline.end()[1]], style.offset.point()),
        );
        let pixel = |at: Cell| {
            let from = source.min + tile.flips.source_of(at, size);
            tinted(sheet.image.get_pixel(from.x as u32, from.y as u32).0, style.tint)
        };
        let reach = (outline.size[0] + outline.size[1]) as i32 + sheet.tileset.offset.reach() + 2;
        for at in Rect::of(Cell::under(foot)).grown(reach).intersection(self.area).cells() {
            let within = plus(
                rotated(minus(at.centre(), foot), -rotation),
                minus([0.0, outline.size[1]], sheet.tileset.offset.point()),
            );
            if (0..2).all(|axis| (0.0..outline.size[axis]).contains(&within[axis])) {
                let under = &mut self.pixels
                    [((at.y - self.area.min.y) * self.area.size().width + at.x - self.area.min.x) as usize];
                *under = blend(
                    *under,
                    resampled(within, outline.size, size, pixel),
                    opacity_of(style),
                    false,
                    false,
                );
            }
        }
    }

    fn draw_tile(&mut self, tile: Tile, foot: Cell, stretch: Option<Size>, style: Style) {
        let Some((sheet, source)) = self.sheets.locate(tile) else { return };
        let (size, opacity) = (tile.flips.turn_size(source.size()), opacity_of(style));
        let stretched = stretch.unwrap_or(size);
        let shown =
            Rect::at(foot + style.offset + sheet.tileset.offset - Cell::new(0, stretched.height), stretched);
        let pixel = |at: Cell| {
            let from = source.min + tile.flips.source_of(at, size);
            tinted(sheet.image.get_pixel(from.x as u32, from.y as u32).0, style.tint)
        };
        let visible = shown.intersection(self.area);
        for y in (visible.min.y..visible.max.y).filter(|_| !visible.is_empty()) {
            let start = (y - self.area.min.y) as usize * self.area.size().width as usize;
            let row = &mut self.pixels[start + (visible.min.x - self.area.min.x) as usize..];
            let mut tile_row = (visible.min.x..visible.max.x).map(|x| {
                let at = Cell::new(x, y) - shown.min;
                if stretched == size {
                    pixel(at)
                } else {
                    resampled(at.centre(), stretched.rect().max.point(), size, pixel)
                }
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

fn opacity_of(style: Style) -> u32 {
    (((style.opacity * 256.0) as u32) * 255) >> 8
}

/// Tiled multiplies a tile that lies on white, so its translucent pixels come out lighter.
fn tinted(pixel: [u8; 4], tint: [u8; 3]) -> [u8; 4] {
    if tint == Style::PLAIN.tint {
        return pixel;
    }
    let alpha = u32::from(pixel[3]);
    let channel =
        |it: usize| times::<8>(times::<8>(pixel[it].into(), alpha) + 255 - alpha, tint[it].into()) as u8;
    [channel(0), channel(1), channel(2), pixel[3]]
}

/// The pixel `at` of a picture of `size` stretched to `shown`, filtered bilinearly as Tiled's is.
fn resampled(at: Point, shown: Point, size: Size, pixel: impl Fn(Cell) -> [u8; 4]) -> [u8; 4] {
    let taps = |at: f64, shown: f64, size: i32| {
        let from = (at * f64::from(size) / shown - 0.5).clamp(0.0, f64::from(size - 1));
        [(from as i32, 1.0 - from.fract()), ((from as i32 + 1).min(size - 1), from.fract())]
    };
    let mut sums = [0.0; 4];
    for (y, down) in taps(at[1], shown[1], size.height) {
        for (x, across) in taps(at[0], shown[0], size.width) {
            let [red, green, blue, alpha] = pixel(Cell::new(x, y)).map(f64::from);
            sums.iter_mut()
                .zip([red, green, blue, 1.0])
                .for_each(|(sum, it)| *sum += it * alpha * down * across);
        }
    }
    [sums[0] / sums[3], sums[1] / sums[3], sums[2] / sums[3], sums[3]].map(|channel| channel.round() as u8)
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
