//! A small picture of a level, at a cost that does not grow with the level.

use image::RgbaImage;

use super::LayerView;
use crate::grid::{Cell, Rect, Size};
use crate::project::Document;
use crate::tileset::{Sheets, Tile};

/// Premultiplied, with at most `side` pixels a side. Of a stack it shows the top, and no entities.
pub fn thumbnail(document: &Document, sheets: &Sheets, side: i32) -> RgbaImage {
    let pixels = document.level().pixels().size();
    let step = (pixels.width.max(pixels.height) + side - 1) / side;
    let size = Size::square(step).cells_under(pixels.rect()).size();
    let mut image = RgbaImage::new(size.width as u32, size.height as u32);
    for view in super::layers(document).filter(|view| view.style.visible) {
        let tiles = view.topmost_palette();
        let gains = [0, 1, 2, 3]
            .map(|it| view.style.opacity * f64::from(*view.style.tint.get(it).unwrap_or(&255)) / 255.0);
        for (pixel, at) in image.pixels_mut().zip(size.rect().cells()) {
            let centre = Rect::at(Size::square(step).scale(at), Size::square(step)).centre();
            if let Some(over) = sample(&view, &tiles, sheets, centre - view.style.offset, step) {
                let over = [0, 1, 2, 3].map(|channel| f64::from(over[channel]) * gains[channel]);
                let blend =
                    |channel: usize| over[channel] + f64::from(pixel[channel]) * (1.0 - over[3] / 255.0);
                pixel.0 = [0, 1, 2, 3].map(|channel| blend(channel).round() as u8);
            }
        }
    }
    image
}

fn sample(
    view: &LayerView<'_>,
    tiles: &[Option<Tile>],
    sheets: &Sheets,
    at: Cell,
    step: i32,
) -> Option<[u8; 4]> {
    let cell = view.cell_size.cells_under(Rect::of(at)).min;
    let tile = view.picture().or(tiles[usize::from(view.grid().get(cell))])?;
    let (sheet, source) = sheets.locate(tile)?;
    let shown = tile.flips.turn_size(source.size());
    let corner = view.cell_size.scale(cell + Cell::new(0, 1)) - Cell::new(0, shown.height);
    let within = Some(if view.picture().is_some() { at } else { at - corner })
        .filter(|&it| shown.rect().contains(it))?;
    let around = Rect::of(source.min + tile.flips.source_of(within, shown)).grown((step / 2).min(1));
    Some(sheet.mean_colour(around.intersection(source)))
}
