//! A reference to one tile of a tileset, the ways to flip it, and the packed form that layers store.

use euclid::Size2D;

use crate::grid::{Cell, Extent, Pixel, PixelOffset, PixelSize, PixelUnit, Point, Size};
use crate::id::TilesetId;

/// One of a square's eight symmetries. As in Tiled, x and y are swapped first, then mirrored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Flips(u8);

impl Flips {
    pub const NONE: Self = Self(0);
    pub const HORIZONTAL: Self = Self(1);
    pub const VERTICAL: Self = Self(2);
    pub const DIAGONAL: Self = Self(4);
    pub const CLOCKWISE: Self = Self(5);

    pub const fn from_bits(bits: u8) -> Self {
        Self(bits & 7)
    }

    pub const fn bits(self) -> u8 {
        self.0
    }

    pub const fn has(self, flip: Self) -> bool {
        self.0 & flip.0 != 0
    }

    /// This symmetry, followed by `next`.
    pub const fn then(self, next: Self) -> Self {
        let mut bits = self.0;
        if next.has(Self::DIAGONAL) {
            // Swapping x and y turns a horizontal mirror into a vertical one, and the other way round.
            bits = (bits & 4) | ((bits & 1) << 1) | ((bits & 2) >> 1);
        }
        Self(bits ^ next.0)
    }

    /// Where an offset from the centre goes.
    pub fn turn(self, offset: Cell) -> Cell {
        let Cell { x, y } = if self.has(Self::DIAGONAL) { Cell::new(offset.y, offset.x) } else { offset };
        Cell::new(
            if self.has(Self::HORIZONTAL) { -x } else { x },
            if self.has(Self::VERTICAL) { -y } else { y },
        )
    }

    pub fn turn_offset(self, offset: PixelOffset) -> PixelOffset {
        let turned = self.turn(Cell::new(offset.x, offset.y));
        PixelOffset::new(turned.x, turned.y)
    }

    /// Where a point goes when the box of `size` at the origin is turned in place.
    pub fn turn_within(self, mut point: Point, mut size: Extent) -> Point {
        if self.has(Self::DIAGONAL) {
            point = point.yx();
            size = Extent::new(size.height, size.width);
        }
        if self.has(Self::HORIZONTAL) {
            point.x = size.width - point.x;
        }
        if self.has(Self::VERTICAL) {
            point.y = size.height - point.y;
        }
        point
    }

    pub fn turn_size(self, size: Size) -> Size {
        if self.has(Self::DIAGONAL) { Size::new(size.height, size.width) } else { size }
    }

    pub fn turn_pixel_size<T>(self, size: Size2D<T, PixelUnit>) -> Size2D<T, PixelUnit> {
        if self.has(Self::DIAGONAL) { Size2D::new(size.height, size.width) } else { size }
    }

    /// The pixel of the original that shows at `shown` in a flipped picture of `shown_size`.
    #[inline]
    pub fn source_pixel(self, shown: Pixel, shown_size: PixelSize) -> Pixel {
        let source =
            self.source_of(Cell::new(shown.x, shown.y), Size::new(shown_size.width, shown_size.height));
        Pixel::new(source.x, source.y)
    }

    /// The cell of the original that shows at `shown` in a flipped grid of `shown_size`.
    #[inline]
    pub fn source_of(self, shown: Cell, shown_size: Size) -> Cell {
        let x = if self.has(Self::HORIZONTAL) { shown_size.width - 1 - shown.x } else { shown.x };
        let y = if self.has(Self::VERTICAL) { shown_size.height - 1 - shown.y } else { shown.y };
        if self.has(Self::DIAGONAL) { Cell::new(y, x) } else { Cell::new(x, y) }
    }
}

/// A tile is a column and a row, never a running index, so that a sheet can grow wider without scrambling maps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Tile {
    pub tileset: TilesetId,
    pub column: u16,
    pub row: u16,
    pub flips: Flips,
}

impl Tile {
    /// The greatest column or row.
    pub const MAX_INDEX: u16 = (1 << 14) - 1;

    pub fn new(tileset: TilesetId, at: Cell) -> Self {
        Self { tileset, column: at.x as u16, row: at.y as u16, flips: Flips::NONE }
    }

    /// The picture with this number in a collection. Numbers run through the columns, row by row.
    pub fn of_picture(collection: TilesetId, number: u32) -> Self {
        let columns = u32::from(Self::MAX_INDEX) + 1;
        Self::new(collection, Cell::new((number % columns) as i32, (number / columns) as i32))
    }

    /// The number of the picture, if the tileset is a collection.
    pub fn picture_number(self) -> u32 {
        u32::from(self.row) * (u32::from(Self::MAX_INDEX) + 1) + u32::from(self.column)
    }

    /// Whether a tile can have this column and row.
    pub fn is_place(at: Cell) -> bool {
        Size::square(i32::from(Self::MAX_INDEX) + 1).rect().contains(at)
    }

    pub fn at(self) -> Cell {
        Cell::new(self.column.into(), self.row.into())
    }

    pub fn flipped(self, flips: Flips) -> Self {
        Self { flips: self.flips.then(flips), ..self }
    }

    pub fn unflipped(self) -> Self {
        Self { flips: Flips::NONE, ..self }
    }
}

/// What was painted by hand on one cell of a tile layer. From the highest bit down, it packs the tileset's id
/// (32 bits), whether there is a tile (1), the column (14), the row (14) and the flips (3).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Paint(u64);

impl Paint {
    /// Nothing was painted, so the rules decide.
    pub const UNTOUCHED: Self = Self(0);
    /// The cell is empty, whatever the rules say.
    pub const ERASED: Self = Self(1);
    const HAS_TILE: u64 = 1 << 31;

    pub fn flipped(self, flips: Flips) -> Self {
        self.tile().map_or(self, |tile| tile.flipped(flips).into())
    }

    pub fn tile(self) -> Option<Tile> {
        if self.0 & Self::HAS_TILE == 0 {
            return None;
        }
        Some(Tile {
            tileset: TilesetId((self.0 >> 32) as u32),
            column: (self.0 >> 17) as u16 & Tile::MAX_INDEX,
            row: (self.0 >> 3) as u16 & Tile::MAX_INDEX,
            flips: Flips::from_bits(self.0 as u8),
        })
    }
}

impl From<Tile> for Paint {
    fn from(tile: Tile) -> Self {
        let place = u64::from(tile.column) << 17 | u64::from(tile.row) << 3 | u64::from(tile.flips.bits());
        Self(u64::from(tile.tileset.0) << 32 | Self::HAS_TILE | place)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flips_compose_as_their_turns_do() {
        let offset = Cell::new(1, 2);
        assert_eq!(Flips::CLOCKWISE.turn(Cell::new(0, -1)), Cell::new(1, 0));
        for bits in 0..64 {
            let first = Flips::from_bits(bits);
            let second = Flips::from_bits(bits >> 3);
            assert_eq!(first.then(second).turn(offset), second.turn(first.turn(offset)));
        }
    }

    #[test]
    fn paint_holds_the_extreme_tiles() {
        for (id, index, flips) in [(0, 0, 0), (u32::MAX, Tile::MAX_INDEX, 7)] {
            let tile =
                Tile { tileset: TilesetId(id), column: index, row: index, flips: Flips::from_bits(flips) };
            assert_eq!(Paint::from(tile).tile(), Some(tile));
        }
        assert_eq!(Paint::ERASED.tile(), None);
    }
}
