//! Makes a grid cell by cell. Nothing is shared yet, so a write costs far less than one to a [`Grid`].

use std::hash::Hash;
use std::sync::Arc;

use rayon::prelude::*;

use super::cell::{Cell, Size};
use super::chunk::{Chunk, Values, index_in_chunk};
use super::chunks::{chunk_of, chunks_over};
use super::values::Grid;

const CHUNKS_WORTH_A_THREAD: usize = 4;

pub struct GridBuilder<T> {
    size: Size,
    chunks_in_row: i32,
    /// In reading order.
    chunks: Vec<Option<Box<Values<T>>>>,
}

impl<T: Copy + Default + PartialEq> GridBuilder<T> {
    pub fn new(size: Size) -> Self {
        let chunks = chunks_over(size.rect()).size();
        Self { size, chunks_in_row: chunks.width, chunks: vec![None; chunks.area()] }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// The cell must be within the grid.
    #[inline]
    pub fn at(&mut self, cell: Cell) -> &mut T {
        let chunk = chunk_of(cell);
        let entry = &mut self.chunks[(chunk.y * self.chunks_in_row + chunk.x) as usize];
        &mut entry.get_or_insert_with(|| Box::new([T::default(); _]))[index_in_chunk(cell)]
    }

    pub fn finish(self) -> Grid<T> {
        grid_of(self.size, self.chunks.into_iter().map(|values| values.map(Chunk::Plain)))
    }

    /// Like [`Self::finish`], in as little memory as it can.
    pub fn packed(self) -> Grid<T>
    where
        T: Eq + Hash + Send + Sync,
    {
        let pack = |values: Option<Box<Values<T>>>| {
            let chunk = Chunk::packed(&*values?);
            (!chunk.is_blank()).then_some(chunk)
        };
        let chunks: Vec<_> =
            self.chunks.into_par_iter().with_min_len(CHUNKS_WORTH_A_THREAD).map(pack).collect();
        grid_of(self.size, chunks)
    }
}

/// `chunks` are in reading order.
fn grid_of<T: Copy + Default + PartialEq>(
    size: Size,
    chunks: impl IntoIterator<Item = Option<Chunk<T>>>,
) -> Grid<T> {
    let mut grid = Grid::new(size);
    for (position, chunk) in chunks_over(size.rect()).cells().zip(chunks) {
        grid.put_chunk(position, chunk.map(Arc::new));
    }
    grid
}
