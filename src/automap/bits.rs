//! A bit for each cell of an area, in rows of words, so that a pattern is tried on 64 cells at once.

use crate::grid::{Cell, Rect};

const WORD: i32 = 64;

#[derive(Clone)]
pub struct Bits {
    area: Rect,
    row_length: usize,
    words: Vec<u64>,
}

impl Bits {
    pub fn new(area: Rect) -> Self {
        let row_length = (area.size().width as usize).div_ceil(WORD as usize);
        Self { area, row_length, words: vec![0; row_length * area.size().height as usize] }
    }

    /// Sets the bits of the `values`, which are the area's in reading order, that pass a test.
    pub fn of<T: Copy>(area: Rect, values: &[T], passes: impl Fn(T) -> bool) -> Self {
        let mut bits = Self::new(area);
        for (words, row) in
            bits.words.chunks_mut(bits.row_length).zip(values.chunks(area.size().width as usize))
        {
            for (word, run) in words.iter_mut().zip(row.chunks(WORD as usize)) {
                *word = run.iter().rev().fold(0, |word, &value| word << 1 | u64::from(passes(value)));
            }
        }
        bits
    }

    fn place_of(&self, cell: Cell) -> (usize, u64) {
        let within = cell - self.area.min;
        (within.y as usize * self.row_length + (within.x / WORD) as usize, 1 << (within.x % WORD))
    }

    pub fn get(&self, cell: Cell) -> bool {
        self.area.contains(cell) && {
            let (index, bit) = self.place_of(cell);
            self.words[index] & bit != 0
        }
    }

    /// A cell outside the area is passed over.
    pub fn set(&mut self, cell: Cell) {
        if self.area.contains(cell) {
            let (index, bit) = self.place_of(cell);
            self.words[index] |= bit;
        }
    }

    pub fn filled(area: Rect, cells: Rect) -> Self {
        let mut bits = Self::new(area);
        let cells = cells.intersection(area);
        if cells.is_empty() {
            return bits;
        }
        let mut row = Self::new(Rect { min: Cell::new(area.min.x, 0), max: Cell::new(area.max.x, 1) });
        for x in cells.min.x..cells.max.x {
            row.set(Cell::new(x, 0));
        }
        let rows = bits.words.chunks_mut(bits.row_length).skip((cells.min.y - area.min.y) as usize);
        for words in rows.take(cells.size().height as usize) {
            words.copy_from_slice(&row.words);
        }
        bits
    }

    pub fn is_empty(&self) -> bool {
        self.words.iter().all(|&word| word == 0)
    }

    /// Keeps the cells from which `other`, which has the same area, has a bit at `offset`.
    pub fn keep(&mut self, other: &Self, offset: Cell) {
        self.combine(other, offset, |own, found| own & found);
    }

    /// Adds the cells from which `other` has a bit at `offset`.
    pub fn add(&mut self, other: &Self, offset: Cell) {
        self.combine(other, offset, |own, found| own | found);
    }

    fn combine(&mut self, other: &Self, offset: Cell, combine: impl Fn(u64, u64) -> u64) {
        let skipped = offset.x.div_euclid(WORD) as isize;
        let shift = offset.x.rem_euclid(WORD);
        for (y, words) in (offset.y..).zip(self.words.chunks_mut(self.row_length)) {
            let row = usize::try_from(y)
                .ok()
                .and_then(|y| other.words.chunks(other.row_length).nth(y))
                .unwrap_or_default();
            let word_at = |index: isize| u128::from(row.get(index as usize).copied().unwrap_or(0));
            for (index, word) in (skipped..).zip(words) {
                *word = combine(*word, ((word_at(index + 1) << WORD | word_at(index)) >> shift) as u64);
            }
        }
    }

    /// The cells from which any cell of `offsets` has a bit.
    pub fn spread(&self, offsets: Rect) -> Self {
        let mut across = Self::new(self.area);
        for x in offsets.min.x..offsets.max.x {
            across.add(self, Cell::new(x, 0));
        }
        let mut spread = Self::new(self.area);
        for y in offsets.min.y..offsets.max.y {
            spread.add(&across, Cell::new(0, y));
        }
        spread
    }

    /// In reading order.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        let rows = self.words.chunks(self.row_length).zip(self.area.min.y..);
        let words = rows.flat_map(|(row, y)| {
            row.iter().zip((self.area.min.x..).step_by(WORD as usize)).map(move |(&word, x)| (word, x, y))
        });
        let cells = words.flat_map(|(word, x, y)| {
            let remainders = std::iter::successors(Some(word), |word| Some(word & word.wrapping_sub(1)));
            remainders
                .take_while(|&word| word != 0)
                .map(move |word| Cell::new(x + word.trailing_zeros() as i32, y))
        });
        cells.filter(|cell| cell.x < self.area.max.x)
    }
}
