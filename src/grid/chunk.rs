//! The values of one chunk, stored plainly or as places in a short list.

use std::borrow::Cow;
use std::hash::{BuildHasher, Hash};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxBuildHasher;

use super::cell::Cell;
use super::chunks::CHUNK;

pub(super) const SIDE: usize = CHUNK as usize;
/// Most layers are mostly empty, so this many cells are checked for being the same in one step.
const RUN: usize = 8;

/// The values of one chunk, in reading order.
pub type Values<T> = [T; SIDE * SIDE];

#[inline]
pub fn index_in_chunk(cell: Cell) -> usize {
    (cell.y & (CHUNK - 1)) as usize * SIDE + (cell.x & (CHUNK - 1)) as usize
}

/// The arrays are boxed because, beside a reference count, they would fall in the allocator's next size class, which
/// is a quarter larger.
#[derive(Clone, Debug)]
pub enum Chunk<T> {
    Plain(Box<Values<T>>),
    /// A byte for each cell. Files are read and levels are tiled into this form, and a write turns it into the plain one.
    Listed {
        list: Vec<T>,
        places: Arc<Places>,
    },
}

/// For each cell, where its value is in a list.
#[derive(Debug)]
pub struct Places {
    bytes: Box<Values<u8>>,
    /// The places that any cell has, from the lowest.
    in_use: OnceLock<Vec<u8>>,
}

impl Places {
    fn in_use(&self) -> &[u8] {
        self.in_use.get_or_init(|| {
            let mut is_in_use = [false; 1 << u8::BITS];
            for run in self.bytes.as_chunks::<RUN>().0 {
                is_in_use[usize::from(run[0])] = true;
                if *run != [run[0]; RUN] {
                    for &place in run {
                        is_in_use[usize::from(place)] = true;
                    }
                }
            }
            (0..=u8::MAX).filter(|&place| is_in_use[usize::from(place)]).collect()
        })
    }
}

/// The different values of a chunk, while they are being found.
struct List<T> {
    values: Vec<T>,
    /// By a value's hash, the place that was last found for it. This is several times as quick as a hash map.
    likely_places: [u8; 1 << 10],
}

impl<T: Copy + Eq + Hash> List<T> {
    fn new() -> Self {
        Self { values: Vec::new(), likely_places: [0; _] }
    }

    /// A new value is added, unless the list is full.
    #[inline]
    fn place_of(&mut self, value: T) -> Option<u8> {
        let slot = FxBuildHasher.hash_one(value) as usize % self.likely_places.len();
        if self.values.get(usize::from(self.likely_places[slot])) != Some(&value) {
            self.likely_places[slot] = self.find_or_add(value)?;
        }
        Some(self.likely_places[slot])
    }

    #[cold]
    fn find_or_add(&mut self, value: T) -> Option<u8> {
        let place = self.values.iter().position(|&known| known == value).unwrap_or(self.values.len());
        if place == self.values.len() {
            self.values.push(value);
        }
        place.try_into().ok()
    }
}

impl<T: Copy + Default + PartialEq> Chunk<T> {
    pub fn blank() -> Self {
        Self::Plain(Box::new([T::default(); _]))
    }

    /// The smaller form, unless there are more different values than a byte can number.
    pub fn packed(values: &Values<T>) -> Self
    where
        T: Eq + Hash,
    {
        Self::listed(values).unwrap_or_else(|| Self::Plain(Box::new(*values)))
    }

    fn listed(values: &Values<T>) -> Option<Self>
    where
        T: Eq + Hash,
    {
        let mut list = List::new();
        let mut places: Box<Values<u8>> = Box::new([0; _]);
        for (places, run) in places.as_chunks_mut::<RUN>().0.iter_mut().zip(values.as_chunks::<RUN>().0) {
            if *run == [run[0]; RUN] {
                *places = [list.place_of(run[0])?; RUN];
                continue;
            }
            for (place, &value) in places.iter_mut().zip(run) {
                *place = list.place_of(value)?;
            }
        }
        let in_use: Vec<_> = (0..=u8::MAX).take(list.values.len()).collect();
        let places = Arc::new(Places { bytes: places, in_use: in_use.into() });
        Some(Self::Listed { list: list.values, places })
    }

    /// `index` is that of [`index_in_chunk`].
    #[inline]
    pub fn get(&self, index: usize) -> T {
        match self {
            Self::Plain(values) => values[index],
            Self::Listed { list, places } => list[usize::from(places.bytes[index])],
        }
    }

    /// Fills `row` with the values from `index` on.
    #[inline]
    pub fn copy_to(&self, index: usize, row: &mut [T]) {
        match self {
            Self::Plain(values) => row.copy_from_slice(&values[index..index + row.len()]),
            Self::Listed { list, places } => {
                for (value, &place) in row.iter_mut().zip(&places.bytes[index..]) {
                    *value = list[usize::from(place)];
                }
            }
        }
    }

    /// All the values, in reading order.
    pub fn values(&self) -> Cow<'_, [T]> {
        match self {
            Self::Plain(values) => Cow::Borrowed(&values[..]),
            Self::Listed { list, places } => {
                places.bytes.iter().map(|&place| list[usize::from(place)]).collect()
            }
        }
    }

    /// Each value that a cell has, perhaps more than once.
    pub fn values_in_use(&self) -> Cow<'_, [T]> {
        match self {
            Self::Plain(values) => Cow::Borrowed(&values[..]),
            Self::Listed { list, places } => {
                places.in_use().iter().map(|&place| list[usize::from(place)]).collect()
            }
        }
    }

    #[inline]
    pub fn values_mut(&mut self) -> &mut Values<T> {
        if let Self::Listed { .. } = self {
            self.unpack();
        }
        match self {
            Self::Plain(values) => values,
            Self::Listed { .. } => unreachable!("the chunk was just unpacked"),
        }
    }

    fn unpack(&mut self) {
        let mut values = Box::new([T::default(); _]);
        self.copy_to(0, &mut values[..]);
        *self = Self::Plain(values);
    }

    /// Whether every cell holds the default.
    pub fn is_blank(&self) -> bool {
        self.values_in_use().iter().all(|&value| value == T::default())
    }

    /// A listed chunk converts only its list, and shares its places with the result.
    pub fn map<U: Copy + Default>(&self, mut convert: impl FnMut(T) -> U) -> Chunk<U> {
        match self {
            Self::Plain(values) => Chunk::Plain(Box::new(values.map(convert))),
            Self::Listed { list, places } => Chunk::Listed {
                list: list.iter().map(|&value| convert(value)).collect(),
                places: places.clone(),
            },
        }
    }

    /// The bytes of a listed chunk, if each is the number that its cell holds.
    pub fn numbers_as_bytes(&self) -> Option<&Values<u8>>
    where
        T: Into<u16>,
    {
        let Self::Listed { list, places } = self else { return None };
        let differences =
            list.iter().zip(0_u16..).fold(0, |all, (&number, place)| all | (number.into() ^ place));
        (differences == 0).then_some(&places.bytes)
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        match self {
            Self::Plain(_) => size_of::<Values<T>>(),
            Self::Listed { list, .. } => size_of_val(&list[..]) + size_of::<Values<u8>>(),
        }
    }
}

impl Chunk<u16> {
    /// Like [`Self::packed`] and far quicker, for numbers that are all below `limit`.
    pub fn narrowed(self, limit: usize) -> Self {
        let Self::Plain(numbers) = &self else { return self };
        if limit > 1 << u8::BITS {
            return self;
        }
        let mut bytes: Box<Values<u8>> = Box::new([0; _]);
        for (byte, &number) in bytes.iter_mut().zip(numbers.iter()) {
            *byte = number as u8;
        }
        let places = Arc::new(Places { bytes, in_use: OnceLock::new() });
        Self::Listed { list: (0..limit as u16).collect(), places }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    /// Runs of one value, and then values that change from cell to cell.
    fn values_with(count: u32) -> Values<u32> {
        std::array::from_fn(|index| if index < 100 { 0 } else { index as u32 % count * 1000 })
    }

    #[test]
    fn a_packed_chunk_has_the_same_values_and_is_smaller_if_a_byte_can_number_them() {
        for count in [1, 2, 256, 257, 4000] {
            let values = values_with(count);
            let chunk = Chunk::packed(&values);
            assert_eq!(*chunk.values(), values);
            assert_eq!(chunk.get(4095), values[4095]);
            assert_eq!(*chunk.map(|value| value / 7).values(), values.map(|value| value / 7));
            assert_eq!(chunk.bytes() < size_of_val(&values), count <= 256, "{count}");
            assert_eq!(chunk.is_blank(), count == 1);
        }
    }

    #[test]
    fn a_narrowed_chunk_has_the_same_numbers_and_knows_which_are_in_use() {
        for limit in [256, 257] {
            let mut numbers = [3; _];
            numbers[9] = 0;
            numbers[4095] = limit - 1;
            let chunk = Chunk::Plain(Box::new(numbers)).narrowed(limit.into());
            assert_eq!(*chunk.values(), numbers);
            let in_use: BTreeSet<_> = chunk.values_in_use().iter().copied().collect();
            assert_eq!(in_use, [0, 3, limit - 1].into());
            assert_eq!(chunk.numbers_as_bytes().map(|bytes| bytes[4095]), (limit == 256).then_some(255));
            assert_eq!(chunk.map(|number| number + 1).numbers_as_bytes(), None);
        }
    }

    #[test]
    fn a_write_leaves_the_chunks_that_shared_its_places_alone() {
        let mut values = values_with(5);
        let original = Chunk::packed(&values);
        let mut changed = original.map(|value| value);
        changed.values_mut()[200] = 7;
        assert_eq!(*original.values(), values);
        values[200] = 7;
        assert_eq!(*changed.values(), values);
    }
}
