use std::sync::Arc;

use super::{CHUNK, Cell, Chunks, Rect, Size, chunk_area, chunks_over};

const SIDE: usize = CHUNK as usize;

pub type Chunk<T> = [T; SIDE * SIDE];

#[inline]
pub fn index_in_chunk(cell: Cell) -> usize {
    (cell.y & (CHUNK - 1)) as usize * SIDE + (cell.x & (CHUNK - 1)) as usize
}

fn chunk_of(cell: Cell) -> Cell {
    Cell::new(cell.x.div_euclid(CHUNK), cell.y.div_euclid(CHUNK))
}

/// A value for each cell. Cells never written, and cells outside, hold `T::default()` at no cost.
#[derive(Clone, Debug)]
pub struct Grid<T> {
    size: Size,
    chunks: Chunks<Chunk<T>>,
}

impl<T: Copy + Default + PartialEq> Grid<T> {
    pub fn new(size: Size) -> Self {
        Self { size, chunks: Chunks::new(size) }
    }

    /// From all values in reading order.
    pub fn from_rows(size: Size, values: &[T]) -> Self {
        let mut grid = Self::new(size);
        for chunk in chunks_over(size.rect()).cells() {
            let area = chunk_area(chunk).intersection(size.rect());
            let width = area.size().width as usize;
            let mut cells = [T::default(); SIDE * SIDE];
            for (y, row) in (area.min.y..area.max.y).zip(cells.chunks_mut(SIDE)) {
                row[..width].copy_from_slice(&values[(y * size.width + area.min.x) as usize..][..width]);
            }
            if cells.iter().any(|&value| value != T::default()) {
                grid.chunks.put(chunk, Some(Arc::new(cells)));
            }
        }
        grid
    }

    pub fn size(&self) -> Size {
        self.size
    }

    #[inline]
    pub fn get(&self, cell: Cell) -> T {
        self.chunks.get(chunk_of(cell)).map_or_else(T::default, |chunk| chunk[index_in_chunk(cell)])
    }

    /// Writes outside the grid are dropped.
    pub fn set(&mut self, cell: Cell, value: T) {
        if self.size.rect().contains(cell) && self.get(cell) != value {
            let chunk = self.chunks.entry_mut(chunk_of(cell));
            let chunk = chunk.get_or_insert_with(|| Arc::new([T::default(); SIDE * SIDE]));
            Arc::make_mut(chunk)[index_in_chunk(cell)] = value;
        }
    }

    /// [`Self::set`] for many cells, with each value made from the old one. It is quickest in reading order.
    pub fn update(&mut self, cells: &[Cell], value: impl Fn(Cell, T) -> T) {
        let area = self.size.rect();
        for run in cells.chunk_by(|&a, &b| chunk_of(a) == chunk_of(b)) {
            let inside = run.iter().copied().filter(|&cell| area.contains(cell));
            if inside.clone().any(|cell| value(cell, self.get(cell)) != self.get(cell)) {
                let chunk = self.chunks.entry_mut(chunk_of(run[0]));
                let chunk = Arc::make_mut(chunk.get_or_insert_with(|| Arc::new([T::default(); SIDE * SIDE])));
                inside
                    .for_each(|cell| chunk[index_in_chunk(cell)] = value(cell, chunk[index_in_chunk(cell)]));
            }
        }
    }

    pub fn chunks(&self) -> &Chunks<Chunk<T>> {
        &self.chunks
    }

    /// The chunk's cells outside the grid must hold the default.
    pub fn put_chunk(&mut self, chunk: Cell, cells: Option<Arc<Chunk<T>>>) {
        self.chunks.put(chunk, cells);
    }

    /// One whole row.
    pub fn row(&self, y: i32) -> impl Iterator<Item = T> {
        (0..self.size.width).map(move |x| self.get(Cell::new(x, y)))
    }

    /// The cells that do not hold the default, chunk by chunk.
    pub fn filled(&self) -> impl Iterator<Item = (Cell, T)> {
        self.chunks.iter().flat_map(|(chunk, values)| {
            chunk_area(chunk).cells().zip(values.iter().copied()).filter(|(_, value)| *value != T::default())
        })
    }

    /// A grid of another size, with every value moved `by`.
    pub fn resized(&self, size: Size, by: Cell) -> Self {
        if size == self.size && by == Cell::ZERO {
            return self.clone();
        }
        let mut resized = Self::new(size);
        for (chunk, _) in self.chunks.iter() {
            let cells: Vec<_> = chunk_area(chunk).moved(by).cells().collect();
            resized.update(&cells, |cell, _| self.get(cell - by));
        }
        resized
    }

    /// For each chunk that differs from `earlier`, a grid of the same size, the box round the differences.
    pub fn changes(&self, earlier: &Self) -> Vec<Rect> {
        let unshared = self.chunks.unshared(&earlier.chunks);
        unshared.into_iter().filter_map(|chunk| self.change_in(chunk, earlier)).collect()
    }

    fn change_in(&self, chunk: Cell, earlier: &Self) -> Option<Rect> {
        let blank = [T::default(); SIDE];
        let origin = chunk_area(chunk).min;
        let (new, old) = (self.chunks.get(chunk), earlier.chunks.get(chunk));
        let changed_span = |y: usize| {
            let [new, old] =
                [new, old].map(|cells| cells.map_or(&blank[..], |cells| &cells[y * SIDE..][..SIDE]));
            if new == old {
                return None;
            }
            let differs = |x: &usize| new[*x] != old[*x];
            let cell = |x: usize| origin + Cell::new(x as i32, y as i32);
            Some(Rect::spanning(cell((0..SIDE).find(differs)?), cell((0..SIDE).rfind(differs)?)))
        };
        (0..SIDE).filter_map(changed_span).reduce(Rect::union)
    }
}

impl<T: Copy + Default + PartialEq> PartialEq for Grid<T> {
    fn eq(&self, other: &Self) -> bool {
        self.size == other.size
            && self
                .chunks
                .unshared(&other.chunks)
                .into_iter()
                .all(|chunk| self.change_in(chunk, other).is_none())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clone_keeps_its_values_and_changes_are_found_exactly() {
        let before = Grid::<u8>::new(Size::new(200, 100));
        let mut after = before.clone();
        for cell in [[70, 3], [75, 9], [199, 99], [200, 0], [-1, 5]] {
            after.set(cell.into(), 7);
        }
        assert_eq!(before.get(Cell::new(70, 3)), 0);
        assert_eq!(after.filled().count(), 3);
        let expected = [Rect::spanning(Cell::new(70, 3), Cell::new(75, 9)), Rect::of(Cell::new(199, 99))];
        assert_eq!(after.changes(&before), expected);
    }

    #[test]
    fn an_emptied_chunk_equals_an_absent_one() {
        let mut grid = Grid::<u8>::new(Size::square(8));
        grid.set(Cell::ZERO, 1);
        assert_ne!(grid, Grid::new(Size::square(8)));
        grid.set(Cell::ZERO, 0);
        assert_eq!(grid, Grid::new(Size::square(8)));
    }
}
