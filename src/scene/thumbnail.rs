//! A small picture of a level, at a cost that does not grow with the level.

use image::{Rgba, RgbaImage};

use super::layer_view::{LayerView, layers};
use super::sprite::placed_on_cell;
use crate::grid::{CellSize, Pixel, PixelBox, PixelRect, PixelSize, Reach};
use crate::project::{Style, TiledLevel};
use crate::tileset::{Sheets, ShownTile, Tile};

/// The picture has premultiplied alpha, and at most `side` pixels a side. It shows only the top tile of a stack,
/// and no entities.
pub fn thumbnail(tiled: &TiledLevel, sheets: &Sheets, side: i32) -> RgbaImage {
    let level_pixels = tiled.level().pixels();
    // Each pixel of the thumbnail stands for a square block of the level's.
    let step = (level_pixels.size().reach() + side - 1) / side;
    let block_size = PixelSize::splat(step);
    let blocks = block_size.cells_under(level_pixels);
    let mut image = RgbaImage::new(blocks.size().width as u32, blocks.size().height as u32);
    for view in layers(tiled).filter(|view| view.style.visible) {
        let sampler = Sampler { view, tiles: &view.topmost_palette(), sheets, radius: (step / 2).min(1) };
        let gains = gains_of(view.style);
        for (pixel, block) in image.pixels_mut().zip(blocks.cells()) {
            let centre = block_size.corner_of(block) + block_size / 2;
            if let Some(colour) = sampler.colour_at(centre - view.style.offset) {
                lay_over(pixel, colour, gains);
            }
        }
    }
    image
}

/// The factor by which a style's tint and opacity scale each premultiplied channel.
fn gains_of(style: Style) -> [f64; 4] {
    let [red, green, blue] = style.tint;
    [red, green, blue, u8::MAX].map(|tint| style.tinted_opacity() * f64::from(tint) / 255.0)
}

fn lay_over(pixel: &mut Rgba<u8>, colour: [u8; 4], gains: [f64; 4]) {
    let over: [f64; 4] = std::array::from_fn(|channel| f64::from(colour[channel]) * gains[channel]);
    let [.., alpha] = over;
    for (under, over) in pixel.0.iter_mut().zip(over) {
        *under = (over + f64::from(*under) * (1.0 - alpha / 255.0)).round() as u8;
    }
}

/// Reads the colours of one layer.
struct Sampler<'a> {
    view: LayerView<'a>,
    /// The tile for each value of the layer's grid.
    tiles: &'a [Option<Tile>],
    sheets: &'a Sheets,
    /// A colour is the mean of the pixels within this distance.
    radius: i32,
}

impl Sampler<'_> {
    fn colour_at(&self, at: Pixel) -> Option<[u8; 4]> {
        let cell = self.view.projection.cell_at(at.to_f64());
        let picture = self.view.picture();
        let tile = picture.or(self.tiles[usize::from(self.view.grid().get(cell))])?;
        let ShownTile { sheet, pixels: source, flips } = self.sheets.shown(tile)?;
        let size = flips.turn_pixel_size(source.size());
        let cell_size = self.view.projection.cell_size;
        let shown = match picture {
            Some(_) => PixelBox::from_size(size.to_f64()),
            None => placed_on_cell(sheet, flips, cell_size)
                .translate(self.view.projection.foot_of(cell).to_f64().to_vector()),
        };
        if !shown.contains(at.to_f64()) {
            return None;
        }
        let scale = size.to_f64().to_vector().component_div(shown.size().to_vector());
        let in_tile = (at.to_f64() - shown.min).component_mul(scale).to_point().cast();
        let on_sheet = source.min + flips.source_pixel(in_tile, size).to_vector();
        let around =
            PixelRect::from_origin_and_size(on_sheet, PixelSize::splat(1)).inflate(self.radius, self.radius);
        Some(sheet.mean_colour(around.intersection(&source)?))
    }
}
