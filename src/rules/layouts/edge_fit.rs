//! Measures how well the pixels of some tiles agree with the shapes that a layout gives them.
//!
//! A layout says where the terrain crosses each edge of each tile. Any two edges that it crosses in the same way
//! can meet in a level, so they must look alike, and unlike the others.

use image::RgbaImage;

use crate::grid::{Pixel, PixelOffset, PixelRect};

/// An edge is compared in this many stretches, each by its mean colour, so that a texture's grain counts little.
pub const STRETCHES: usize = 6;
const CHANNELS: usize = 4;
/// Edges that vary less than this, in squared steps of a channel, are all one colour and tell nothing.
const LEAST_VARIANCE: f64 = 1.0;

/// The bits of a shape that lie on the top, bottom, left and right edge, from left to right or from top to bottom.
const BITS_ON_EDGE: [[u8; 3]; 4] = [[128, 1, 2], [32, 16, 8], [128, 64, 32], [2, 4, 8]];
/// Three bits give seven ways to cross an edge. Edges that nothing crosses never meet within the terrain, and a
/// wall's foot differs from its top, so each of two opposite sides has a class of its own for those.
const CLASSES: usize = 9;

type Colours = [f64; STRETCHES * CHANNELS];

/// The colours along a tile's top, bottom, left and right edge.
pub struct TileEdges([Colours; 4]);

impl TileEdges {
    /// The tile lies within the image, and is at least [`STRETCHES`] pixels each way.
    pub fn of(image: &RgbaImage, tile: PixelRect) -> Self {
        let right = PixelOffset::new(1, 0);
        let down = PixelOffset::new(0, 1);
        Self([
            colours_along(image, tile.min, right, tile.width()),
            colours_along(image, Pixel::new(tile.min.x, tile.max.y - 1), right, tile.width()),
            colours_along(image, tile.min, down, tile.height()),
            colours_along(image, Pixel::new(tile.max.x - 1, tile.min.y), down, tile.height()),
        ])
    }
}

/// The colours are premultiplied, so that all transparent pixels are alike.
fn colours_along(image: &RgbaImage, start: Pixel, step: PixelOffset, length: i32) -> Colours {
    let mut colours = [0.0; STRETCHES * CHANNELS];
    for (sums, stretch) in colours.chunks_exact_mut(CHANNELS).zip(0..) {
        let first = stretch * length / STRETCHES as i32;
        let end = (stretch + 1) * length / STRETCHES as i32;
        for distance in first..end {
            let at = start + step * distance;
            let [red, green, blue, alpha] = image.get_pixel(at.x as u32, at.y as u32).0;
            let weight = f64::from(alpha) / 255.0 / f64::from(end - first);
            for (sum, channel) in sums.iter_mut().zip([red, green, blue, u8::MAX]) {
                *sum += f64::from(channel) * weight;
            }
        }
    }
    colours
}

/// The share of the edges' variance that the shapes explain: 1 if edges that must join are the same, and about 0
/// if they are no more alike than any others.
pub fn fit<'a>(tiles: impl Iterator<Item = (u8, &'a TileEdges)>) -> f64 {
    let mut classes_by_axis = [[Spread::default(); CLASSES]; 2];
    for (shape, edges) in tiles {
        for (side, colours) in edges.0.iter().enumerate() {
            classes_by_axis[side / 2][class_of(shape, side)].add(colours);
        }
    }
    let variance = pooled_variance(&classes_by_axis.map(|classes| Spread::merged(&classes)));
    if variance < LEAST_VARIANCE {
        return 0.0;
    }
    1.0 - pooled_variance(classes_by_axis.as_flattened()) / variance
}

fn class_of(shape: u8, side: usize) -> usize {
    let mut crossing = 0;
    for bit in BITS_ON_EDGE[side] {
        crossing = 2 * crossing + usize::from(shape & bit != 0);
    }
    if crossing == 0 && side % 2 == 1 { CLASSES - 1 } else { crossing }
}

/// Running sums over some edges, from which follows how far they lie from their mean.
#[derive(Clone, Copy, Default)]
struct Spread {
    count: f64,
    sums: Colours,
    sum_of_squares: f64,
}

impl Spread {
    fn add(&mut self, colours: &Colours) {
        self.count += 1.0;
        for (sum, value) in self.sums.iter_mut().zip(colours) {
            *sum += value;
            self.sum_of_squares += value * value;
        }
    }

    fn merged(parts: &[Self]) -> Self {
        let mut whole = Self::default();
        for part in parts {
            whole.count += part.count;
            whole.sum_of_squares += part.sum_of_squares;
            for (sum, value) in whole.sums.iter_mut().zip(part.sums) {
                *sum += value;
            }
        }
        whole
    }
}

/// The variance of one channel about the mean of its own group.
fn pooled_variance(groups: &[Spread]) -> f64 {
    let mut deviation = 0.0;
    let mut degrees_of_freedom = 0.0;
    for group in groups.iter().filter(|group| group.count > 0.0) {
        let squared_sums: f64 = group.sums.iter().map(|sum| sum * sum).sum();
        deviation += group.sum_of_squares - squared_sums / group.count;
        degrees_of_freedom += group.count - 1.0;
    }
    deviation / degrees_of_freedom / (STRETCHES * CHANNELS) as f64
}
