//! A chunk and the halo round it as rows of bits: one bit a cell, one plane for each set that rules ask about.

use std::ops::Range;

use super::Tiler;
use super::compile::{Beyond, Classifier, Plane, SourceIndex};
use crate::grid::{CHUNK, Cell, Grid, Rect, chunk_area, chunks_over, index_in_chunk};

const HALO: i32 = 32;
pub const SIDE: usize = (CHUNK + 2 * HALO) as usize;

pub type Row = u128;
pub type Rows = [Row; SIDE];

/// Calls `visit` with the position of each set bit.
#[inline]
pub fn for_each_bit(row: Row, mut visit: impl FnMut(i32)) {
    for (mut half, base) in [(row as u64, 0), ((row >> 64) as u64, 64)] {
        while half != 0 {
            visit(base + half.trailing_zeros() as i32);
            half &= half - 1;
        }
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

    pub fn cell(self, column: i32, row: usize) -> Cell {
        self.origin + Cell::new(column, row as i32)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Unread,
    /// No bit is set, and the rows were not written.
    Blank,
    Ready,
}

/// Planes are made when a rule first asks for them. The buffers are reused from piece to piece.
#[derive(Default)]
pub struct Window {
    pub frame: Frame,
    area: Rect,
    classified: Vec<(Option<u8>, Vec<Rows>)>,
    planes: Vec<(State, Rows)>,
}

impl Window {
    /// Starts on `piece`, which lies in one chunk; rules will look `reach` cells beyond it.
    pub fn open(&mut self, tiler: &Tiler, piece: Rect, reach: i32) {
        self.frame.origin = chunk_area(chunks_over(piece).min).grown(HALO).min;
        self.area = piece.grown(reach);
        self.classified.resize_with(tiler.program.classifiers.len(), || (None, vec![[0; SIDE]; 8]));
        self.classified.iter_mut().for_each(|sets| sets.0 = None);
        self.planes.resize(tiler.program.planes.len(), (State::Unread, [0; SIDE]));
        self.planes.iter_mut().for_each(|plane| plane.0 = State::Unread);
    }

    /// A plane's rows, unless it is blank.
    pub fn plane(&mut self, tiler: &Tiler, index: usize) -> Option<&Rows> {
        if self.planes[index].0 == State::Unread {
            self.read_plane(tiler, index);
        }
        let (state, rows) = &self.planes[index];
        (*state == State::Ready).then_some(rows)
    }

    fn read_plane(&mut self, tiler: &Tiler, index: usize) {
        let Plane { classifier, set, dx } = tiler.program.planes[index];
        let (present, sets) = &mut self.classified[classifier];
        let present = *present.get_or_insert_with(|| {
            let classifier = &tiler.program.classifiers[classifier];
            let reader = Reader { classifier, frame: self.frame, area: self.area };
            match classifier.source {
                SourceIndex::Terrain(index) => reader.classify(&tiler.input.terrains[index].1, sets),
                SourceIndex::Layer(index) => reader.classify(&tiler.layers[index].cells, sets),
                SourceIndex::Missing => 0,
            }
        });
        let (state, plane) = &mut self.planes[index];
        *state = if present >> set & 1 == 0 { State::Blank } else { State::Ready };
        if *state == State::Ready {
            let rows = self.frame.rows(self.area);
            for (to, &from) in plane[rows.clone()].iter_mut().zip(&sets[set][rows]) {
                *to = shifted(from, -dx);
            }
        }
    }
}

struct Reader<'a> {
    classifier: &'a Classifier,
    frame: Frame,
    area: Rect,
}

impl Reader<'_> {
    /// Fills the rows of each set, and returns a bit for each set that occurs at all.
    fn classify<T: Copy + Default + PartialEq + Into<usize>>(&self, grid: &Grid<T>, sets: &mut [Rows]) -> u8 {
        let count = self.classifier.sets.len();
        let first = (self.area.min.x - self.frame.origin.x) as usize / 8;
        let last = ((self.area.max.x - self.frame.origin.x) as usize).div_ceil(8);
        let mut present = 0;
        for row in self.frame.rows(self.area) {
            let mut classes = [0; SIDE];
            self.read_row(grid, self.frame.origin.y + row as i32, &mut classes);
            let mut packed = [[0; SIDE / 8]; 8];
            for (index, eight) in classes.as_chunks::<8>().0.iter().enumerate().take(last).skip(first) {
                let eight = u64::from_le_bytes(*eight);
                present |= eight;
                for (set, bytes) in packed.iter_mut().enumerate().take(count) {
                    // The product gathers bit `set` of each of the eight bytes in its top byte.
                    let spread = (eight >> set) & 0x0101_0101_0101_0101;
                    bytes[index] = (spread.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
                }
            }
            for (rows, bytes) in sets.iter_mut().zip(packed).take(count) {
                rows[row] = Row::from_le_bytes(bytes);
            }
        }
        present.to_le_bytes().into_iter().fold(0, |all, byte| all | byte)
    }

    fn read_row<T>(&self, grid: &Grid<T>, y: i32, classes: &mut [u8; SIDE])
    where
        T: Copy + Default + PartialEq + Into<usize>,
    {
        let Classifier { table, beyond, .. } = self.classifier;
        let size = grid.size();
        let span =
            |from: i32, to: i32| (from - self.frame.origin.x) as usize..(to - self.frame.origin.x) as usize;
        let (left, right) = (self.area.min.x, self.area.max.x);
        let nearest_y = y.clamp(0, size.height - 1);
        let outside = |nearest_x: i32| match beyond {
            Beyond::Value(value) => table[usize::from(*value)],
            Beyond::Edge => table[grid.get(Cell::new(nearest_x, nearest_y)).into()],
        };
        if y != nearest_y && *beyond != Beyond::Edge {
            classes[span(left, right)].fill(outside(0));
            return;
        }
        if left < 0 {
            classes[span(left, 0)].fill(outside(0));
        }
        if right > size.width {
            classes[span(left.max(size.width), right)].fill(outside(size.width - 1));
        }
        let (mut x, end) = (left.max(0), right.min(size.width));
        while x < end {
            let next = end.min((x / CHUNK + 1) * CHUNK);
            if let Some(chunk) = grid.chunks().get(Cell::new(x / CHUNK, nearest_y / CHUNK)) {
                let values = &chunk[index_in_chunk(Cell::new(x, nearest_y))..];
                for (class, &value) in classes[span(x, next)].iter_mut().zip(values) {
                    *class = table[value.into()];
                }
            }
            x = next;
        }
    }
}
