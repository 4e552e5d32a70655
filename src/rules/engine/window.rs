//! A chunk and the halo round it as rows of bits: one bit a cell, one plane for each set that rules ask about.

use std::ops::Range;

use super::Tiler;
use super::compile::{Beyond, Classifier, Plane, SourceIndex};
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
            let pairs = plane[rows.clone()].iter_mut().zip(&sets[set][rows]);
            // Masked, so that the compiler knows the shift to be short.
            if dx >= 0 {
                pairs.for_each(|(to, from)| *to = from >> (dx & 7));
            } else {
                pairs.for_each(|(to, from)| *to = from << (-dx & 7));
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
        let sets = &mut sets[..self.classifier.sets.len()];
        sets.iter_mut().for_each(|rows| rows[self.frame.rows(self.area)].fill(0));
        let inside = self.area.intersection(grid.size().rect());
        let mut present = 0;
        for chunk in chunks_over(inside).cells() {
            if let Some(cells) = grid.chunks().get(chunk) {
                present |= self.read_chunk(cells, chunk_area(chunk).intersection(inside), sets);
            }
        }
        if inside != self.area && self.classifier.beyond != Beyond::Value(0) {
            present |= self.read_beyond(grid, inside, sets);
        }
        present
    }

    /// Reads `part` of a chunk, widened to whole eights.
    fn read_chunk<T>(&self, cells: &Chunk<T>, part: Rect, sets: &mut [Rows]) -> u8
    where
        T: Copy + Default + PartialEq + Into<usize>,
    {
        let table = &self.classifier.table[..];
        let first = Cell::new(part.min.x & !7, part.min.y);
        let eights = (part.max.x - first.x + 7) as usize / 8;
        // Cells past the map's edge are read too, but they hold zero, which is in no class.
        let shift = first.x - self.frame.origin.x;
        let mut present = 0;
        for (cells, row) in cells[index_in_chunk(first)..].chunks(CHUNK as usize).zip(self.frame.rows(part)) {
            let mut words = [0_u64; 8];
            for (index, eight) in cells.as_chunks::<8>().0.iter().take(eights).enumerate() {
                if *eight == [T::default(); 8] {
                    continue;
                }
                let classes =
                    eight.iter().rfold(0, |classes, &value| classes << 8 | u64::from(table[value.into()]));
                present |= classes;
                for (set, word) in words.iter_mut().enumerate().take(sets.len()) {
                    // The product gathers bit `set` of each of the eight bytes in its top byte.
                    let spread = (classes >> set) & 0x0101_0101_0101_0101;
                    *word |= spread.wrapping_mul(0x0102_0408_1020_4080) >> 56 << (8 * index);
                }
            }
            sets.iter_mut().zip(words).for_each(|(rows, word)| rows[row] |= Row::from(word) << shift);
        }
        present.to_le_bytes().into_iter().fold(0, |all, byte| all | byte)
    }

    fn read_beyond<T>(&self, grid: &Grid<T>, inside: Rect, sets: &mut [Rows]) -> u8
    where
        T: Copy + Default + PartialEq + Into<usize>,
    {
        let (last, mut present) = (grid.size().rect().max - Cell::new(1, 1), 0);
        for cell in self.area.cells().filter(|&cell| !inside.contains(cell)) {
            let class = self.classifier.table[match self.classifier.beyond {
                Beyond::Value(value) => value.into(),
                Beyond::Edge => grid.get(Cell::new(cell.x.clamp(0, last.x), cell.y.clamp(0, last.y))).into(),
            }];
            let at = cell - self.frame.origin;
            sets.iter_mut()
                .zip(0..)
                .for_each(|(rows, set)| rows[at.y as usize] |= Row::from(class >> set & 1) << at.x);
            present |= class;
        }
        present
    }
}
