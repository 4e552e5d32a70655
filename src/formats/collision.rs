//! Play's collision as a layer of tiles, for engines to collide with.

use image::{Rgba, RgbaImage};

use crate::grid::{Grid, Size};
use crate::project::{Collision, Document};

pub const NAME: &str = "collision";
/// The tiles of the sheet, in order. The second is ground that a door or another entity stands in the way on.
pub const TILES: [&str; 2] = ["solid", "blocked"];

/// For each cell 0, or the number of its tile from 1.
pub fn cells(document: &Document) -> Grid<u16> {
    let (collision, size) = (Collision::of_document(document), document.level().size);
    if collision.is_all_open() {
        return Grid::new(size);
    }
    let tile = |cell| if collision.is_ground(cell) { 2 * u16::from(collision.is_solid(cell)) } else { 1 };
    Grid::from_rows(size, &size.rect().cells().map(tile).collect::<Vec<_>>())
}

/// Translucent, so that the layer can be shown over the map.
pub fn image(cell: Size) -> RgbaImage {
    let colour = |x, _| Rgba(if x < cell.width as u32 { [220, 60, 60, 128] } else { [230, 170, 50, 128] });
    RgbaImage::from_fn(2 * cell.width as u32, cell.height as u32, colour)
}

pub fn file_stem(cell: Size) -> String {
    format!("warren-{NAME}-{}x{}", cell.width, cell.height)
}
