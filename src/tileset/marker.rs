//! The red cross that stands for a tile that is not there. It is the one that Tiled draws.

use image::{Rgba, RgbaImage};

use crate::grid::{Pixel, PixelSize};

const SHADE: [u8; 4] = [0, 0, 0, 128];
const RED: [u8; 4] = [255, 0, 0, 255];
/// A corner is covered by the shade, by a part of the frame and by the end of a diagonal.
const CORNER: [u8; 4] = [255, 0, 0, 223];

pub fn marker_image(size: PixelSize) -> RgbaImage {
    let pixel = |x: u32, y: u32| Rgba(marker_pixel(Pixel::new(x as i32, y as i32), size));
    RgbaImage::from_fn(size.width as u32, size.height as u32, pixel)
}

/// One pixel of a marker of any size, with straight alpha.
pub fn marker_pixel(at: Pixel, size: PixelSize) -> [u8; 4] {
    let last = Pixel::new(size.width - 1, size.height - 1);
    let is_on_side = at.x == 0 || at.x == last.x;
    let is_on_end = at.y == 0 || at.y == last.y;
    match (is_on_side, is_on_end) {
        // Qt shades the last pixel too, and not the first row and column.
        (true, true) if at == last => return under_red(SHADE, f64::from(CORNER[3]) / 255.0),
        (true, true) => return CORNER,
        (true, false) | (false, true) => return RED,
        (false, false) => {}
    }
    let falling = diagonal_coverage(at, last);
    let rising = diagonal_coverage(Pixel::new(last.x - at.x, at.y), last);
    under_red(SHADE, falling + rising - falling * rising)
}

/// How much of a pixel the line from the first pixel to `last` covers, from 0 to 1.
fn diagonal_coverage(at: Pixel, last: Pixel) -> f64 {
    let distance =
        at.to_f64().to_vector().cross(last.to_f64().to_vector()).abs() / f64::from(last.x.max(last.y));
    (1.0 - distance).max(0.0)
}

fn under_red([.., shade]: [u8; 4], coverage: f64) -> [u8; 4] {
    let alpha = coverage + f64::from(shade) / 255.0 * (1.0 - coverage);
    [coverage / alpha, 0.0, 0.0, alpha].map(|channel| (channel * 255.0).round() as u8)
}
