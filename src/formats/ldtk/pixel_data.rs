//! What LDtk notes of each tile's pixels: whether it is opaque, and its average colour.

use std::fmt::Write;

use image::RgbaImage;
use serde::Serialize;

use crate::grid::{PixelRect, Size, pixels_in};
use crate::tileset::{SheetLayout, size_of};

#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PixelData {
    /// A 1 for each opaque tile, and a 0 for each other.
    pub opaque_tiles: String,
    /// Four hex digits for each tile: alpha, red, green and blue.
    pub average_colors: String,
}

impl PixelData {
    /// `tiles` are the columns and rows as LDtk counts them.
    pub fn of(image: &RgbaImage, layout: &SheetLayout, tiles: Size) -> Self {
        let whole = PixelRect::from_size(size_of(image));
        let mut data = Self::default();
        for at in tiles.rect().cells() {
            let pixels = layout.pixels_of(at);
            // LDtk does not look at a tile that the image's edge cuts short, and leaves it marked as opaque.
            let (is_opaque, colour) =
                if whole.contains_box(&pixels) { measure(image, pixels) } else { (true, [0.0; 4]) };
            data.opaque_tiles.push(if is_opaque { '1' } else { '0' });
            for share in colour {
                let byte = (share * 255.0) as u8;
                let _ = write!(data.average_colors, "{:x}", (f64::from(byte) / 17.0).round() as u8);
            }
        }
        data
    }
}

/// Whether a tile is opaque, with its mean alpha and the root mean square of each colour, weighted by alpha.
fn measure(image: &RgbaImage, pixels: PixelRect) -> (bool, [f64; 4]) {
    let mut is_opaque = true;
    let mut total_alpha = 0.0;
    let mut squares = [0.0; 3];
    for pixel in pixels_in(pixels) {
        let [colour @ .., alpha] =
            image[(pixel.x as u32, pixel.y as u32)].0.map(|byte| f64::from(byte) / 255.0);
        is_opaque &= alpha == 1.0;
        total_alpha += alpha;
        for (sum, channel) in squares.iter_mut().zip(colour) {
            *sum += channel * channel * alpha;
        }
    }
    let [red, green, blue] =
        squares.map(|sum| if total_alpha > 0.0 { (sum / total_alpha).sqrt() } else { 0.0 });
    (is_opaque, [total_alpha / f64::from(pixels.area()), red, green, blue])
}
