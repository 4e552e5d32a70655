//! A chunk and the halo round it as rows of bits: one bit a cell, one plane for each set that rules ask about.

use std::ops::Range;

use wide::{u8x16, u16x8};

use super::Tiler;
use super::compile::{Beyond, Plane, SourceIndex};
use crate::grid::{CHUNK, Cell, Chunk, Grid, Rect, chunk_area, chunks_over, index_in_chunk};

const HALO: i32 = 32;
pub const SIDE: usize = (CHUNK + 2 * HALO) as usize;

pub type Row = u128;
pub type Rows = [Row; SIDE];

/// Calls `visit` with the position of each set bit.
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

/// Moves each bit `by` cells to the right.
#[inline]
pub fn shifted(row: Row, by: i32) -> Row {
    if by >= 0 { row << by } else { row >> -by }
}

/// Where a window lies on the map.
#[derive(Clone, Copy, Default)]
pub struct Frame {
    pub origin: Cell,
}

impl Frame {
    pub fn rows(self, area: Rect) -> Range<usize> {
        (area.min.y - self.origin.y) as usize..(area.max.y - self.origin.y) as usize
    }

    /// The bits of `area`'s columns. It must not be empty.
    pub fn columns(self, area: Rect) -> Row {
        (Row::MAX >> (SIDE as i32 - area.size().width)) << (area.min.x - self.origin.x)
    }

    /// The bits of a row that line up with the window's chunk when moved `dx` cells to the right.
    #[inline]
    pub fn in_chunk(row: Row, dx: i32) -> u64 {
        (row >> ((HALO - dx) & 63)) as u64
    }

    pub fn cell(self, column: i32, row: usize) -> Cell {
        self.origin + Cell::new(column, row as i32)
    }
}

/// Rows as words, whose loops the compiler vectorises.
#[inline]
pub fn words(rows: &[Row]) -> &[u64] {
    bytemuck::cast_slice(rows)
}

#[inline]
pub fn words_mut(rows: &mut [Row]) -> &mut [u64] {
    bytemuck::cast_slice_mut(rows)
}

/// ANDs `bits`, or their complement, into `passing`, and says whether any bit is left.
#[inline]
pub fn narrow(passing: &mut [Row], bits: &[Row], inverted: bool) -> bool {
    let flip = if inverted { u64::MAX } else { 0 };
    let mut any = 0;
    for (word, bits) in words_mut(passing).iter_mut().zip(words(bits)) {
        *word &= bits ^ flip;
        any |= *word;
    }
    any != 0
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Unread,
    /// No bit is set, and the rows may not have been written.
    Blank,
    Ready,
}

/// Planes are made when a rule first asks for them. The buffers are reused from piece to piece.
#[derive(Default)]
pub struct Window {
    pub frame: Frame,
    area: Rect,
    /// For each classifier, a plane for each bit of its source's values.
    slices: Vec<(State, Vec<Rows>)>,
    planes: Vec<(State, Rows)>,
}

impl Window {
    /// Starts on `piece`, which lies in one chunk; rules will look `reach` cells beyond it.
    pub fn open(&mut self, tiler: &Tiler, piece: Rect, reach: i32) {
        self.frame.origin = chunk_area(chunks_over(piece).min).grown(HALO).min;
        self.area = piece.grown(reach);
        self.slices.resize(tiler.program.classifiers.len(), (State::Unread, Vec::new()));
        self.slices.iter_mut().for_each(|slices| slices.0 = State::Unread);
        self.planes.resize_with(tiler.program.planes.len(), || (State::Unread, [0; SIDE]));
        self.planes.iter_mut().for_each(|plane| plane.0 = State::Unread);
    }

    /// A plane's rows, unless it is blank.
    pub fn plane(&mut self, tiler: &Tiler, index: usize) -> Option<&Rows> {
        if self.planes[index].0 == State::Unread {
            let has_bits = match tiler.program.planes[index] {
                Plane::Set { classifier, set } => self.read_set(tiler, index, classifier, set),
                Plane::Shifted { plane, dx } => {
                    self.plane(tiler, plane).is_some() && self.shift(plane, index, dx)
                }
            };
            self.planes[index].0 = if has_bits { State::Ready } else { State::Blank };
        }
        let (state, rows) = &self.planes[index];
        (*state == State::Ready).then_some(rows)
    }

    fn shift(&mut self, from: usize, to: usize, dx: i32) -> bool {
        let rows = self.frame.rows(self.area);
        let Ok([(_, from), (_, to)]) = self.planes.get_disjoint_mut([from, to]) else { return false };
        let pairs = to[rows.clone()].iter_mut().zip(&from[rows]);
        // Masked, so that the compiler knows the shift to be short.
        if dx >= 0 {
            pairs.for_each(|(to, from)| *to = from >> (dx & 7));
        } else {
            pairs.for_each(|(to, from)| *to = from << (-dx & 7));
        }
        true
    }

    /// A cell has a value where each slice agrees with that bit of it.
    fn read_set(&mut self, tiler: &Tiler, index: usize, classifier: usize, set: usize) -> bool {
        let (state, slices) = &mut self.slices[classifier];
        let classifier = &tiler.program.classifiers[classifier];
        if *state == State::Unread {
            slices.resize(classifier.bits, [0; SIDE]);
            let reader = Reader { beyond: classifier.beyond, frame: self.frame, area: self.area };
            let has_values = match classifier.source {
                SourceIndex::Terrain(index) => reader.slice(&tiler.input.terrains[index].1, slices),
                SourceIndex::Layer(index) => reader.slice(&tiler.layers[index].cells, slices),
                SourceIndex::Missing => false,
            };
            *state = if has_values { State::Ready } else { State::Blank };
        }
        if *state == State::Blank {
            return false;
        }
        let (set, rows) = (&classifier.sets[set], self.frame.rows(self.area));
        let (plane, scratch) = (&mut self.planes[index].1[rows.clone()], &mut [0; SIDE][rows.clone()]);
        plane.fill(if set.is_complement { Row::MAX } else { 0 });
        for value in &set.listed {
            scratch.fill(Row::MAX);
            if slices
                .iter()
                .enumerate()
                .all(|(bit, slice)| narrow(scratch, &slice[rows.clone()], value >> bit & 1 == 0))
            {
                words_mut(plane).iter_mut().zip(words(scratch)).for_each(|(word, has)| *word ^= has);
            }
        }
        plane.iter().any(|&row| row != 0)
    }
}

struct Reader {
    beyond: Beyond,
    frame: Frame,
    area: Rect,
}

impl Reader {
    /// Fills a plane for each bit of the grid's values, and says whether any may be set.
    fn slice<T: Copy + Default + PartialEq + Into<u16>>(&self, grid: &Grid<T>, slices: &mut [Rows]) -> bool {
        slices.iter_mut().for_each(|rows| rows[self.frame.rows(self.area)].fill(0));
        let inside = self.area.intersection(grid.size().rect());
        let mut has_values = false;
        for chunk in chunks_over(inside).cells() {
            let Some(cells) = grid.chunks().get(chunk) else { continue };
            let part = chunk_area(chunk).intersection(inside);
            let (low, high) = slices.split_at_mut(slices.len().min(8));
            self.read_chunk(cells, part, low, |value| value.into() as u8);
            if !high.is_empty() {
                self.read_chunk(cells, part, high, |value| (value.into() >> 8) as u8);
            }
            has_values = true;
        }
        if inside != self.area && self.beyond != Beyond::Value(0) {
            self.read_beyond(grid, inside, slices);
            has_values = true;
        }
        has_values
    }

    /// Reads one byte of each cell of `part` of a chunk, sixteen cells at a time. Cells past the map's edge
    /// may be read too, but they hold zero.
    fn read_chunk<T: Copy>(
        &self,
        cells: &Chunk<T>,
        part: Rect,
        slices: &mut [Rows],
        byte_of: impl Fn(T) -> u8,
    ) {
        for x in (part.min.x & !15..part.max.x).step_by(16) {
            let (sixteens, _) = cells[index_in_chunk(Cell::new(x, part.min.y))..].as_chunks::<16>();
            let mut bytes = [u16x8::ZERO; CHUNK as usize];
            let bytes = &mut bytes[..part.size().height as usize];
            for (bytes, sixteen) in bytes.iter_mut().zip(sixteens.iter().step_by(CHUNK as usize / 16)) {
                *bytes = bytemuck::cast::<[u8; 16], _>(std::array::from_fn(|index| byte_of(sixteen[index])));
            }
            let column = (x - self.frame.origin.x) as usize / 16;
            let lane = if cfg!(target_endian = "big") { 7 - column } else { column };
            for (bit, slice) in slices.iter_mut().enumerate() {
                let rows: &mut [[u16; 8]] = bytemuck::cast_slice_mut(&mut slice[self.frame.rows(part)]);
                for (row, &bytes) in rows.iter_mut().zip(&*bytes) {
                    row[lane & 7] = bytemuck::cast::<_, u8x16>(bytes << (7 - bit as u32)).to_bitmask() as u16;
                }
            }
        }
    }

    fn read_beyond<T: Copy + Default + PartialEq + Into<u16>>(
        &self,
        grid: &Grid<T>,
        inside: Rect,
        slices: &mut [Rows],
    ) {
        for cell in self.area.cells().filter(|&cell| !inside.contains(cell)) {
            let value: u16 = match self.beyond {
                Beyond::Value(value) => value.into(),
                Beyond::Edge => grid.get(grid.size().rect().nearest(cell)).into(),
            };
            let at = cell - self.frame.origin;
            slices
                .iter_mut()
                .zip(0..)
                .for_each(|(rows, bit)| rows[at.y as usize] |= Row::from(value >> bit & 1) << at.x);
        }
    }
}
