//! The kinds of grid that can be drawn. Each gives, for every cell, an index into a palette.

use crate::grid::{CHUNK, Cell, Grid, Rect, Size};
use crate::tileset::Paint;

const SIDE: usize = CHUNK as usize;

#[derive(Clone)]
pub enum Cells {
    /// The marks of a tiled layer.
    Marks(Grid<u16>),
    /// The values of a tint.
    Shades(Grid<u8>),
    /// What was painted on a layer: 0 for nothing, 1 for a tile and 2 for an erased cell.
    HandWork(Grid<Paint>),
}

impl Cells {
    pub fn size(&self) -> Size {
        match self {
            Self::Marks(grid) => grid.size(),
            Self::Shades(grid) => grid.size(),
            Self::HandWork(grid) => grid.size(),
        }
    }

    /// The chunks that may hold an index other than 0.
    pub fn filled_chunks(&self) -> Vec<Cell> {
        match self {
            Self::Marks(grid) => grid.chunks().iter().map(|(chunk, _)| chunk).collect(),
            Self::Shades(grid) => grid.chunks().iter().map(|(chunk, _)| chunk).collect(),
            Self::HandWork(grid) => grid.chunks().iter().map(|(chunk, _)| chunk).collect(),
        }
    }

    /// The chunks that may differ from those of `earlier`, or `None` if that is a grid of another kind or size.
    pub fn chunks_changed_since(&self, earlier: &Self) -> Option<Vec<Cell>> {
        if self.size() != earlier.size() {
            return None;
        }
        match (self, earlier) {
            (Self::Marks(new), Self::Marks(old)) => Some(new.chunks().unshared(old.chunks())),
            (Self::Shades(new), Self::Shades(old)) => Some(new.chunks().unshared(old.chunks())),
            (Self::HandWork(new), Self::HandWork(old)) => Some(new.chunks().unshared(old.chunks())),
            _ => None,
        }
    }

    /// The cells of a run of chunks that lie side by side, in reading order, each index looked up in `translation`.
    /// Index 0 must translate to 0.
    pub fn read(&self, run: Rect, translation: &[u16]) -> Vec<u16> {
        let translate = |index: usize| translation.get(index).copied().unwrap_or_default();
        match self {
            Self::Marks(grid) => read_run(grid, run, |mark| translate(mark.into())),
            Self::Shades(grid) => read_run(grid, run, |shade| translate(shade.into())),
            Self::HandWork(grid) => read_run(grid, run, |paint| translate(hand_work_index(paint))),
        }
    }
}

fn hand_work_index(paint: Paint) -> usize {
    match paint {
        Paint::UNTOUCHED => 0,
        Paint::ERASED => 2,
        _ => 1,
    }
}

fn read_run<T: Copy + Default + PartialEq>(
    grid: &Grid<T>,
    run: Rect,
    texel_of: impl Fn(T) -> u16,
) -> Vec<u16> {
    let row_length = run.size().width as usize * SIDE;
    let mut texels = vec![0; row_length * SIDE];
    for (position, chunk) in run.cells().enumerate() {
        let Some(values) = grid.chunks().get(chunk) else { continue };
        for (texel_row, value_row) in texels.chunks_mut(row_length).zip(values.values().chunks(SIDE)) {
            for (texel, &value) in texel_row[position * SIDE..].iter_mut().zip(value_row) {
                *texel = texel_of(value);
            }
        }
    }
    texels
}
