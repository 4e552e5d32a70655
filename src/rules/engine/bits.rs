//! A chunk and the halo round it as rows of bits, one bit a cell. A row's lowest bit is its leftmost cell.

use std::ops::Range;

use wide::u8x16;

use crate::grid::{CHUNK, Cell, Parity, Rect, Stagger, StaggerAxis, chunk_area, chunk_of};
use crate::rules::gates::Anchors;

/// How many cells beyond a chunk can have an effect on its tiles.
pub const HALO: i32 = 32;
/// The width and height of a frame, in cells.
pub const SIDE: usize = (CHUNK + 2 * HALO) as usize;

pub type Row = u128;
pub type Rows = [Row; SIDE];

/// Where on the map a [`Rows`] lies.
#[derive(Clone, Copy, Default)]
pub struct Frame {
    pub origin: Cell,
}

impl Frame {
    /// The frame round the chunk that a cell is in.
    pub fn around(cell: Cell) -> Self {
        Self { origin: chunk_area(chunk_of(cell)).grown(HALO).min }
    }

    #[inline]
    pub fn rows(self, area: Rect) -> Range<usize> {
        (area.min.y - self.origin.y) as usize..(area.max.y - self.origin.y) as usize
    }

    /// The bits of the columns of `area`, which must not be empty.
    #[inline]
    pub fn columns(self, area: Rect) -> Row {
        (Row::MAX >> (SIDE as i32 - area.size().width)) << (area.min.x - self.origin.x)
    }

    #[inline]
    pub fn cell(self, column: i32, row: usize) -> Cell {
        self.origin + Cell::new(column, row as i32)
    }
}

/// The bits that a stagger shifts, in a frame's even rows and in its odd ones. A frame starts on an even cell.
pub fn shifted_bits(stagger: Stagger) -> [Row; 2] {
    const EVEN_COLUMNS: Row = Row::MAX / 3;
    match (stagger.axis, stagger.index) {
        (StaggerAxis::X, Parity::Even) => [EVEN_COLUMNS; 2],
        (StaggerAxis::X, Parity::Odd) => [!EVEN_COLUMNS; 2],
        (StaggerAxis::Y, Parity::Even) => [Row::MAX, 0],
        (StaggerAxis::Y, Parity::Odd) => [0, Row::MAX],
    }
}

/// The bits of a row that line up with the frame's chunk when they are moved `dx` cells to the right.
#[inline]
pub fn in_chunk(row: Row, dx: i32) -> u64 {
    // The mask tells the compiler that the shift is short.
    (row >> ((HALO - dx) & 63)) as u64
}

/// A bit for each of at most 64 rows, which says whether it has any of `columns`.
#[inline]
pub fn rows_with_any(rows: &[Row], columns: Row) -> u64 {
    let mut has_any = [0_u8; u64::BITS as usize];
    for (has_any, row) in has_any.iter_mut().zip(rows) {
        *has_any = u8::from(row & columns != 0);
    }
    let mut bits = 0;
    for &bytes in has_any.as_chunks().0.iter().rev() {
        bits = bits << 16 | u64::from(u8x16::from_array(bytes).simd_eq(u8x16::splat(1)).to_bitmask());
    }
    bits
}

/// Moves each bit `by` cells to the right.
#[inline]
pub fn shifted(row: Row, by: i32) -> Row {
    if by >= 0 { row << by } else { row >> -by }
}

/// Calls `visit` with the column of each set bit.
#[inline]
pub fn for_each_bit(row: Row, mut visit: impl FnMut(i32)) {
    for_each_bit_of_word(row as u64, |bit| visit(bit as i32));
    for_each_bit_of_word((row >> 64) as u64, |bit| visit(64 + bit as i32));
}

#[inline]
pub fn for_each_bit_of_word(mut word: u64, mut visit: impl FnMut(usize)) {
    while word != 0 {
        visit(word.trailing_zeros() as usize);
        word &= word - 1;
    }
}

/// The set bits of a row whose columns pass.
#[inline]
pub fn filtered(row: Row, mut passes: impl FnMut(i32) -> bool) -> Row {
    let low = filtered_word(row as u64, |bit| passes(bit as i32));
    let high = filtered_word((row >> 64) as u64, |bit| passes(64 + bit as i32));
    Row::from(low) | Row::from(high) << 64
}

#[inline]
fn filtered_word(word: u64, mut passes: impl FnMut(usize) -> bool) -> u64 {
    let mut passing = 0;
    for_each_bit_of_word(word, |bit| passing |= u64::from(passes(bit)) << bit);
    passing
}

/// Which cells of some rows are meant: those whose bits are set, or those whose bits are clear.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Polarity {
    Set,
    Clear,
}

/// Keeps in `passing` only the cells that have this polarity in `bits`, and says whether any is left.
#[inline]
pub fn narrow(passing: &mut [Row], bits: &[Row], polarity: Polarity) -> bool {
    let inversion = match polarity {
        Polarity::Set => 0,
        Polarity::Clear => u64::MAX,
    };
    let mut any_left = 0;
    for (word, bits) in words_mut(passing).iter_mut().zip(words(bits)) {
        *word &= bits ^ inversion;
        any_left |= *word;
    }
    any_left != 0
}

#[inline]
pub fn remove(rows: &mut [Row], bits: &[Row]) {
    narrow(rows, bits, Polarity::Clear);
}

#[inline]
pub fn toggle(rows: &mut [Row], bits: &[Row]) {
    for (word, bits) in words_mut(rows).iter_mut().zip(words(bits)) {
        *word ^= bits;
    }
}

/// The compiler vectorises loops over 64-bit words, but not over whole rows.
#[inline]
fn words(rows: &[Row]) -> &[u64] {
    bytemuck::cast_slice(rows)
}

#[inline]
fn words_mut(rows: &mut [Row]) -> &mut [u64] {
    bytemuck::cast_slice_mut(rows)
}

/// Consecutive rows of a frame, as a set of anchors.
pub struct AnchorRows<'a> {
    /// The cell of the lowest bit of the first row.
    pub origin: Cell,
    pub rows: &'a mut [Row],
}

impl Anchors for AnchorRows<'_> {
    #[inline]
    fn retain(&mut self, mut passes: impl FnMut(Cell) -> bool) {
        let origin = self.origin;
        for (row, y) in self.rows.iter_mut().zip(origin.y..) {
            if *row != 0 {
                *row = filtered(*row, |column| passes(Cell::new(origin.x + column, y)));
            }
        }
    }

    #[inline]
    fn retain_rows(&mut self, mut passing: impl FnMut(Cell, Row) -> Row) {
        for (row, y) in self.rows.iter_mut().zip(self.origin.y..) {
            if *row != 0 {
                *row &= passing(Cell::new(self.origin.x, y), *row);
            }
        }
    }
}
