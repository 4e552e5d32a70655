//! Play's collision as a layer of tiles, for engines to collide with.

use image::{Rgba, RgbaImage};

use crate::grid::{Cell, Grid, PixelSize};
use crate::project::{Collision, TiledLevel};

pub const NAME: &str = "collision";
/// The tiles of the sheet, in order. `blocked` is ground on which a door or another entity stands in the way.
pub const TILES: [&str; 2] = ["solid", "blocked"];

const OPEN: u16 = 0;
const SOLID: u16 = 1;
const BLOCKED: u16 = 2;

/// The tiles are translucent, so that the layer can be shown over the map.
const COLOURS: [Rgba<u8>; 2] = [Rgba([220, 60, 60, 128]), Rgba([230, 170, 50, 128])];

/// Each cell has the number of its tile, counted from 1, or 0 where it is open.
pub fn cells(level: &TiledLevel) -> Grid<u16> {
    let collision = Collision::of_tiled(level);
    let size = level.level().size;
    if collision.is_all_open() {
        return Grid::new(size);
    }
    let tiles: Vec<_> = size.rect().cells().map(|cell| tile_at(&collision, cell)).collect();
    Grid::from_rows(size, &tiles)
}

fn tile_at(collision: &Collision, cell: Cell) -> u16 {
    if !collision.is_ground(cell) {
        SOLID
    } else if collision.is_solid(cell) {
        BLOCKED
    } else {
        OPEN
    }
}

/// The sheet, with its tiles side by side.
pub fn image(cell_size: PixelSize) -> RgbaImage {
    let tile_width = cell_size.width as u32;
    RgbaImage::from_fn(tile_width * TILES.len() as u32, cell_size.height as u32, |x, _| {
        COLOURS[(x / tile_width) as usize]
    })
}

pub fn file_stem(cell_size: PixelSize) -> String {
    format!("warren-{NAME}-{}x{}", cell_size.width, cell_size.height)
}
