//! A reference to one tile of a tileset, the ways to flip it, and the packed form that layers store.

use euclid::Size2D;

use crate::grid::{
    Cell, Extent, Lattice, Pixel, PixelOffset, PixelSize, PixelUnit, Point, Size, StaggerAxis, rotated,
};
use crate::id::TilesetId;

/// One of a square's eight symmetries, or of a hexagon's twelve. As in Tiled, x and y are swapped first, then
/// mirrored, and a hexagon is turned last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Flips(u8);

impl Flips {
    pub const NONE: Self = Self(0);
    pub const HORIZONTAL: Self = Self(1);
    pub const VERTICAL: Self = Self(2);
    pub const DIAGONAL: Self = Self(4);
    pub const CLOCKWISE: Self = Self(5);

    /// Clockwise turns by 60° and by 120°. Three sixths are the same as both mirrors.
    pub const SIXTH: Self = Self(8);
    pub const THIRD: Self = Self(12);
    pub const HALF_TURN: Self = Self(3);

    /// One of a square's symmetries.
    pub const fn from_bits(bits: u8) -> Self {
        Self(bits & 7)
    }

    pub const fn bits(self) -> u8 {
        self.0
    }

    /// `flip` is horizontal, vertical or diagonal.
    pub const fn has(self, flip: Self) -> bool {
        self.without_sixths().0 & flip.0 != 0
    }

    /// By how many sixths of a turn a tile is turned after it is mirrored: 0, 1 or 2.
    pub const fn sixths(self) -> u8 {
        if self.0 & Self::SIXTH.0 == 0 { 0 } else { (self.0 >> 2) - 1 }
    }

    pub const fn without_sixths(self) -> Self {
        if self.0 & Self::SIXTH.0 == 0 { self } else { Self(self.0 & Self::HALF_TURN.0) }
    }

    /// These mirrors, followed by some sixths of a turn.
    pub const fn with_sixths(self, sixths: u8) -> Self {
        let mirrors = self.0 & Self::HALF_TURN.0;
        let mirrors = if sixths % 6 < 3 { mirrors } else { mirrors ^ Self::HALF_TURN.0 };
        Self(mirrors | [0, Self::SIXTH.0, Self::THIRD.0][sixths as usize % 3])
    }

    /// The smallest clockwise turn of a grid's cells.
    pub fn least_turn(lattice: Lattice) -> Self {
        if lattice.is_hexagonal() { Self::SIXTH } else { Self::CLOCKWISE }
    }

    /// What a tile undergoes when the cells round it are turned like this. No flip gives a diamond a quarter turn.
    pub fn of_tiles_on(self, lattice: Lattice) -> Self {
        if lattice.has_diamonds() && self.has(Self::DIAGONAL) { Self::NONE } else { self }
    }

    /// The part of this symmetry that a tile on such a grid can have in Tiled.
    pub fn held_on(self, lattice: Lattice) -> Self {
        if lattice.is_hexagonal() { self.with_sixths(self.sixths()) } else { self.without_sixths() }
    }

    /// This symmetry, followed by `next`.
    pub const fn then(self, next: Self) -> Self {
        if self.sixths() != 0 || next.sixths() != 0 {
            // A single mirror reverses the turn that comes before it.
            let is_reversed = next.has(Self::HORIZONTAL) != next.has(Self::VERTICAL);
            let earlier = if is_reversed { 6 - self.sixths() } else { self.sixths() };
            return Self(self.0 ^ next.0).with_sixths(earlier + next.sixths());
        }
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

    /// Where some steps on a grid go. Mirrors are those of the screen.
    pub fn turn_steps(self, lattice: Lattice, steps: Cell) -> Cell {
        if lattice.is_orthogonal() {
            return self.turn(steps);
        }
        let place = self.turn(Lattice::Isometric.place_of(steps));
        let mut turned = Lattice::Isometric.cell_in_place(place).unwrap_or(steps);
        for _ in 0..self.sixths() {
            let Cell { x, y } = turned;
            turned = match lattice.hexagon_axis() {
                Some(StaggerAxis::X) => Cell::new(x - y, x),
                Some(StaggerAxis::Y) => Cell::new(-y, x + y),
                None => turned,
            };
        }
        turned
    }

    pub fn turn_offset(self, offset: PixelOffset) -> PixelOffset {
        let turned = self.turn(Cell::new(offset.x, offset.y));
        let turned = PixelOffset::new(turned.x, turned.y);
        if self.sixths() == 0 { turned } else { rotated(turned.to_f64(), self.degrees()).round().cast() }
    }

    /// The turn of [`Self::sixths`], clockwise.
    pub fn degrees(self) -> f64 {
        60.0 * f64::from(self.sixths())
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
/// (32 bits), the column (14), the row (14) and the flips (4), and counts on from the two values that are no tile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Paint(u64);

impl Paint {
    /// Nothing was painted, so the rules decide.
    pub const UNTOUCHED: Self = Self(0);
    /// The cell is empty, whatever the rules say.
    pub const ERASED: Self = Self(1);
    const FIRST_TILE: u64 = 2;

    pub fn flipped(self, flips: Flips) -> Self {
        self.tile().map_or(self, |tile| tile.flipped(flips).into())
    }

    /// The tile without a turn that this grid does not have.
    pub fn held_on(self, lattice: Lattice) -> Self {
        self.tile().map_or(self, |tile| Tile { flips: tile.flips.held_on(lattice), ..tile }.into())
    }

    /// A number for caches. The 16×16 tiles of any square of a sheet all get different ones.
    #[inline]
    pub fn short_hash(self) -> u8 {
        let column = (self.0 >> 18) & 15;
        let row = (self.0 >> 4) & 15;
        let flips = self.0 & 15;
        (column + 16 * row + 37 * flips) as u8
    }

    #[inline]
    pub fn tile(self) -> Option<Tile> {
        let packed = self.0.checked_sub(Self::FIRST_TILE)?;
        Some(Tile {
            tileset: TilesetId((packed >> 32) as u32),
            column: (packed >> 18) as u16 & Tile::MAX_INDEX,
            row: (packed >> 4) as u16 & Tile::MAX_INDEX,
            flips: Flips(packed as u8 & 15),
        })
    }
}

impl From<Tile> for Paint {
    fn from(tile: Tile) -> Self {
        let place = u64::from(tile.column) << 18 | u64::from(tile.row) << 4 | u64::from(tile.flips.bits());
        Self((u64::from(tile.tileset.0) << 32 | place).saturating_add(Self::FIRST_TILE))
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
