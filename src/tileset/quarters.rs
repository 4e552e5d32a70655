//! RPG Maker's A2 blocks hold quarter tiles. They are assembled into the 47 whole tiles of a blob set, which
//! any rule, map format and engine can use.

use image::{GenericImage, GenericImageView, RgbaImage};

use super::image_source::size_of;
use crate::error::{Error, Result, ensure};
use crate::grid::{Cell, CellSize, Pixel, PixelRect, PixelSize, Size, pixel_text, size_text};

/// RPG Maker's order of shapes, which is also GameMaker's. Bits run clockwise from north, which is 1.
pub const SHAPES: [u8; 47] = [
    255, 127, 253, 125, 247, 119, 245, 117, 223, 95, 221, 93, 215, 87, 213, 85, 31, 29, 23, 21, 124, 116, 92,
    84, 241, 209, 113, 81, 199, 71, 197, 69, 17, 68, 28, 20, 112, 80, 193, 65, 7, 5, 16, 4, 1, 64, 0,
];
/// The columns of the assembled sheet.
pub const COLUMNS: i32 = 8;
const ROWS: i32 = 6;
/// The size of a block, in tiles.
pub const BLOCK: Size = Size::new(2, 3);

/// The bits of a shape that each quarter of a tile depends on, by the quarter's column and row.
const WEST_OR_EAST: [u8; 2] = [64, 4];
const NORTH_OR_SOUTH: [u8; 2] = [1, 16];
const DIAGONAL_BY_ROW: [[u8; 2]; 2] = [[128, 2], [32, 8]];

/// The sheet of whole tiles for the block whose top-left pixel is `corner`.
pub fn assemble(image: &RgbaImage, corner: Pixel, tile_size: PixelSize) -> Result<RgbaImage> {
    ensure!(
        tile_size.width % 2 == 0 && tile_size.height % 2 == 0,
        "an RPG Maker block needs an even tile size, not {}",
        size_text(tile_size)
    );
    let block = tile_size.pixels_of(BLOCK.rect()).translate(corner.to_vector());
    ensure!(
        PixelRect::from_size(size_of(image)).contains_box(&block),
        "a block of 2×3 tiles at pixel {} does not fit the image, which is {}",
        pixel_text(corner),
        size_text(size_of(image))
    );
    let quarter_size = tile_size / 2;
    let mut sheet = RgbaImage::new((COLUMNS * tile_size.width) as u32, (ROWS * tile_size.height) as u32);
    for (shape, index) in SHAPES.into_iter().zip(0..) {
        let tile_corner = tile_size.corner_of(Cell::new(index % COLUMNS, index / COLUMNS));
        for quarter in Size::square(2).rect().cells() {
            let from = corner + quarter_size.offset_of(source_quarter(shape, quarter));
            let to = tile_corner + quarter_size.offset_of(quarter);
            let pixels = image.view(
                from.x as u32,
                from.y as u32,
                quarter_size.width as u32,
                quarter_size.height as u32,
            );
            sheet.copy_from(&*pixels, to.x as u32, to.y as u32).map_err(Error::new)?;
        }
    }
    Ok(sheet)
}

/// The block's lower 4×4 quarters are a bordered patch; its top-right tile holds the inner corners.
fn source_quarter(shape: u8, quarter: Cell) -> Cell {
    let column = quarter.x as usize;
    let row = quarter.y as usize;
    let joins_across = shape & WEST_OR_EAST[column] != 0;
    let joins_upright = shape & NORTH_OR_SOUTH[row] != 0;
    let joins_diagonally = shape & DIAGONAL_BY_ROW[row][column] != 0;
    if joins_across && joins_upright && !joins_diagonally {
        return Cell::new(2 + quarter.x, quarter.y);
    }
    let place_in_patch = |is_joined: bool, side: i32| if is_joined { 2 - side } else { 3 * side };
    Cell::new(place_in_patch(joins_across, quarter.x), 2 + place_in_patch(joins_upright, quarter.y))
}
