//! Play's collision as a layer of tiles, for engines to collide with.

use image::{Rgba, RgbaImage};
use rayon::prelude::*;

use crate::grid::{CHUNK, Cell, Grid, Outline, PixelPoint, PixelUnit, Projection, Shape};
use crate::project::{Collision, TiledLevel};

pub const NAME: &str = "collision";
/// The tiles of the sheet, in order. `blocked` is ground on which a door or another entity stands in the way.
pub const TILES: [&str; 2] = ["solid", "blocked"];

const OPEN: u8 = 0;
const SOLID: u8 = 1;
const BLOCKED: u8 = 2;

/// The tiles are translucent, so that the layer can be shown over the map.
const COLOURS: [Rgba<u8>; 2] = [Rgba([220, 60, 60, 128]), Rgba([230, 170, 50, 128])];

/// Each cell has the number of its tile, counted from 1, or 0 where it is open.
pub fn cells(level: &TiledLevel) -> Grid<u16> {
    let collision = Collision::of_tiled(level);
    let size = level.level().size;
    if collision.is_all_open() {
        return Grid::new(size);
    }
    let width = size.width as usize;
    let mut tiles = vec![OPEN; size.area()];
    tiles.par_chunks_mut(width).enumerate().with_min_len(CHUNK as usize).for_each(|(y, row)| {
        for (tile, surface) in row.iter_mut().zip(collision.row(y as i32)) {
            *tile = if surface.is_some() { OPEN } else { SOLID };
        }
    });
    for cell in collision.blocked_cells().filter(|&cell| collision.is_ground(cell)) {
        tiles[cell.y as usize * width + cell.x as usize] = BLOCKED;
    }
    Grid::packed_from_rows(size, &tiles).map(u16::from)
}

/// The sheet, with its tiles side by side.
pub fn image(projection: Projection) -> RgbaImage {
    let size = projection.cell_size.to_u32();
    let cell = outline(projection);
    RgbaImage::from_fn(size.width * TILES.len() as u32, size.height, |x, y| {
        let middle = PixelPoint::new(f64::from(x % size.width) + 0.5, f64::from(y) + 0.5);
        if cell.touches(middle, 0.0) { COLOURS[(x / size.width) as usize] } else { Rgba([0; 4]) }
    })
}

/// The shape of a cell, from the top-left corner of its box.
pub fn outline(projection: Projection) -> Outline<PixelUnit> {
    let shape = if projection.lattice.is_orthogonal() { Shape::Box } else { Shape::Polygon(Vec::new()) };
    Outline { position: PixelPoint::zero(), ..Outline::through(&projection.corners_of(Cell::ZERO), &shape) }
}

pub fn file_stem(projection: Projection) -> String {
    let stem = format!("warren-{NAME}-{}x{}", projection.cell_size.width, projection.cell_size.height);
    let slant = projection.slant();
    if projection.lattice.is_orthogonal() {
        stem
    } else {
        format!("{stem}-slant-{}x{}", slant.x as i32, slant.y as i32)
    }
}
