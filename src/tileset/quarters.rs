//! RPG Maker's A2 blocks hold quarter tiles. They are assembled into the 47 whole tiles of a blob set, which
//! any rule, map format and engine can use.

use image::{GenericImage, GenericImageView, RgbaImage};

use crate::error::{Error, Result, ensure};
use crate::grid::{Cell, Rect, Size};

/// RPG Maker's order of shapes, which is also GameMaker's. Bits run clockwise from north, which is 1.
pub const SHAPES: [u8; 47] = [
    255, 127, 253, 125, 247, 119, 245, 117, 223, 95, 221, 93, 215, 87, 213, 85, 31, 29, 23, 21, 124, 116, 92,
    84, 241, 209, 113, 81, 199, 71, 197, 69, 17, 68, 28, 20, 112, 80, 193, 65, 7, 5, 16, 4, 1, 64, 0,
];
pub const COLUMNS: i32 = 8;
/// In tiles.
pub const BLOCK: Size = Size::new(2, 3);

/// The sheet of whole tiles for the block whose top-left pixel is `corner`.
pub fn assemble(image: &RgbaImage, corner: Cell, tile: Size) -> Result<RgbaImage> {
    ensure!(
        tile.width % 2 == 0 && tile.height % 2 == 0,
        "an RPG Maker block needs an even tile size, not {tile}"
    );
    let (block, size) = (Rect::at(corner, Size::new(2 * tile.width, 3 * tile.height)), super::size_of(image));
    ensure!(
        block.intersection(size.rect()) == block,
        "a block of 2×3 tiles at pixel {corner} does not fit the image, which is {size}"
    );
    let quarter = Size::new(tile.width / 2, tile.height / 2);
    let mut sheet = RgbaImage::new((COLUMNS * tile.width) as u32, (6 * tile.height) as u32);
    for (shape, index) in SHAPES.into_iter().zip(0..) {
        for part in Size::square(2).rect().cells() {
            let from = corner + quarter.scale(quarter_for(shape, part));
            let to = tile.scale(Cell::new(index % COLUMNS, index / COLUMNS)) + quarter.scale(part);
            let pixels =
                image.view(from.x as u32, from.y as u32, quarter.width as u32, quarter.height as u32);
            sheet.copy_from(&*pixels, to.x as u32, to.y as u32).map_err(Error::new)?;
        }
    }
    Ok(sheet)
}

/// The block's lower 4×4 quarters are a bordered patch; its top-right tile holds the inner corners.
fn quarter_for(shape: u8, part: Cell) -> Cell {
    let has = |bit: u8| shape & bit != 0;
    let (across, upright) = (has([64, 4][part.x as usize]), has([1, 16][part.y as usize]));
    if across && upright && !has([[128, 2], [32, 8]][part.y as usize][part.x as usize]) {
        return Cell::new(2 + part.x, part.y);
    }
    let along = |joined: bool, side: i32| if joined { 2 - side } else { 3 * side };
    Cell::new(along(across, part.x), 2 + along(upright, part.y))
}
