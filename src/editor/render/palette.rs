//! What the indices in a grid's texture stand for.

use std::collections::HashMap;

use eframe::egui::Color32;

use crate::grid::PixelRect;
use crate::tileset::{Sheet, SheetId, Sheets, ShownTile, Tile};

/// A mean colour looks at no more than this many columns of pixels, and as many rows.
const MAX_SAMPLES: i32 = 32;

/// What a cell shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Swatch {
    #[default]
    Clear,
    Colour(Color32),
    /// Seen from near, a tile that floats is left to a sprite.
    Tile {
        tile: Tile,
        floats: bool,
    },
}

/// For each animated tile, the tile that shows in its place at the moment.
pub type AnimationFrames = HashMap<Tile, Tile>;

/// A palette in which a swatch never changes its index.
///
/// Each tiling numbers its tiles afresh, but a large one takes many frames to upload. Cells are therefore translated
/// to this palette on their way to the GPU, where chunks of the old tiling and of the new can then lie side by side.
pub struct StablePalette {
    swatches: Vec<Swatch>,
    indices: HashMap<Swatch, u16>,
}

impl Default for StablePalette {
    fn default() -> Self {
        Self { swatches: vec![Swatch::Clear], indices: HashMap::new() }
    }
}

impl StablePalette {
    pub fn swatches(&self) -> &[Swatch] {
        &self.swatches
    }

    /// Adds the swatches of `palette`, and returns the index here of each. Returns `None` if there is no room left.
    ///
    /// The first swatch is the exception: it always takes index 0, which is what a new texture holds.
    pub fn translate(&mut self, palette: &[Swatch]) -> Option<Vec<u16>> {
        self.swatches[0] = palette.first().copied().unwrap_or_default();
        let mut translation = vec![0];
        for &swatch in palette.iter().skip(1) {
            translation.push(self.intern(swatch)?);
        }
        Some(translation)
    }

    fn intern(&mut self, swatch: Swatch) -> Option<u16> {
        if let Some(&index) = self.indices.get(&swatch) {
            return Some(index);
        }
        let index = u16::try_from(self.swatches.len()).ok()?;
        self.swatches.push(swatch);
        self.indices.insert(swatch, index);
        Some(index)
    }
}

/// Each sheet with the number that the shader knows it by. The number 0 is no sheet.
pub fn numbered(sheets: &Sheets) -> impl Iterator<Item = (&Sheet, u32)> {
    sheets.with_marker().zip(1..)
}

/// The swatches as the shader's `palette` has them.
pub fn encode(swatches: &[Swatch], animation: &AnimationFrames, sheets: &Sheets) -> Vec<[u32; 4]> {
    let numbers: HashMap<_, _> = numbered(sheets).map(|(sheet, number)| (sheet.id, number)).collect();
    let mut texels = Vec::new();
    for &swatch in swatches {
        texels.push(match swatch {
            Swatch::Clear => [0; 4],
            Swatch::Colour(colour) => [0, 0, u32::from_le_bytes(colour.to_array()), 0],
            Swatch::Tile { tile, floats } => {
                let shown = animation.get(&tile).copied().unwrap_or(tile);
                encode_tile(shown, floats, sheets, &numbers).unwrap_or_default()
            }
        });
    }
    texels
}

fn encode_tile(
    tile: Tile,
    floats: bool,
    sheets: &Sheets,
    numbers: &HashMap<SheetId, u32>,
) -> Option<[u32; 4]> {
    let ShownTile { sheet, pixels, flips } = sheets.shown(tile)?;
    let corner = pixels.min.x as u32 | (pixels.min.y as u32) << 16;
    let sheet_and_flips = numbers.get(&sheet.id)? << 8 | u32::from(flips.bits());
    let area_and_floats = (pixels.area() as u32) << 1 | u32::from(floats);
    Some([corner, sheet_and_flips, u32::from_le_bytes(mean_colour(sheet, pixels)), area_and_floats])
}

/// The mean colour of a tile, with premultiplied alpha. A large tile is only sampled, since it may be a whole picture.
pub fn mean_colour(sheet: &Sheet, pixels: PixelRect) -> [u8; 4] {
    let columns = pixels.width().min(MAX_SAMPLES);
    let rows = pixels.height().min(MAX_SAMPLES);
    if columns == pixels.width() && rows == pixels.height() {
        return sheet.mean_colour(pixels);
    }
    let mut sums = [0; 4];
    for row in 0..rows {
        for column in 0..columns {
            let x = pixels.min.x + column * pixels.width() / columns;
            let y = pixels.min.y + row * pixels.height() / rows;
            let [red, green, blue, alpha] = sheet.image[(x as u32, y as u32)].0.map(i32::from);
            for (sum, channel) in sums.iter_mut().zip([red, green, blue, 255]) {
                *sum += channel * alpha;
            }
        }
    }
    sums.map(|sum| (sum / (255 * columns * rows)) as u8)
}
