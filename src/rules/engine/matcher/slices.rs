//! Cuts the numbers of a grid into slices: rows of bits that hold one bit of every cell's number.

use wide::{u8x16, u16x8};

use crate::grid::{CHUNK, Cell, Grid, Rect, chunk_area, chunks_over, index_in_chunk};
use crate::rules::engine::bits::{Frame, Row, Rows};
use crate::rules::engine::input::Beyond;

/// The cells of a row that one SIMD register holds, at a byte each.
const RUN: usize = 16;
const RUNS_IN_CHUNK_ROW: usize = CHUNK as usize / RUN;

/// What a grid of terrain codes or of mark indices holds.
pub trait Number: Copy + Default + PartialEq + Into<u16> {}
impl Number for u8 {}
impl Number for u16 {}

pub struct Slicer {
    pub beyond: Beyond,
    pub frame: Frame,
    /// The cells to read.
    pub area: Rect,
}

impl Slicer {
    /// Fills a slice for each bit of the grid's numbers, lowest first, and says whether any bit may be set.
    pub fn slice<T: Number>(&self, grid: &Grid<T>, slices: &mut [Rows]) -> bool {
        for slice in slices.iter_mut() {
            slice[self.frame.rows(self.area)].fill(0);
        }
        let inside = self.area.intersection(grid.size().rect());
        let mut may_have_bits = false;
        for chunk in chunks_over(inside).cells() {
            let Some(cells) = grid.chunks().get(chunk) else { continue };
            let part = chunk_area(chunk).intersection(inside);
            match cells.numbers_as_bytes() {
                Some(bytes) => self.read_numbers(bytes, part, slices),
                None => self.read_numbers(&cells.values(), part, slices),
            }
            may_have_bits = true;
        }
        if inside != self.area && self.beyond != Beyond::Value(0) {
            self.read_outside(inside, slices, |cell| match self.beyond {
                Beyond::Value(code) => code.into(),
                Beyond::Edge => grid.get(grid.size().rect().nearest(cell)).into(),
            });
            may_have_bits = true;
        }
        may_have_bits
    }

    fn read_numbers<T: Number>(&self, cells: &[T], part: Rect, slices: &mut [Rows]) {
        let (low_byte, high_byte) = slices.split_at_mut(slices.len().min(8));
        self.read_chunk(cells, part, low_byte, |number| number.into() as u8);
        if !high_byte.is_empty() {
            self.read_chunk(cells, part, high_byte, |number| (number.into() >> 8) as u8);
        }
    }

    /// Reads one byte of each cell in `part` of a chunk, a run at a time. A run may reach past the map's edge,
    /// where cells hold zero.
    fn read_chunk<T: Number>(&self, cells: &[T], part: Rect, slices: &mut [Rows], byte_of: impl Fn(T) -> u8) {
        let first_x = part.min.x & !(RUN as i32 - 1);
        for x in (first_x..part.max.x).step_by(RUN) {
            // The runs that start at `x`, one for each row of the part.
            let (runs, _) = cells[index_in_chunk(Cell::new(x, part.min.y))..].as_chunks::<RUN>();
            let mut registers = [u16x8::ZERO; CHUNK as usize];
            let registers = &mut registers[..part.size().height as usize];
            for (register, run) in registers.iter_mut().zip(runs.iter().step_by(RUNS_IN_CHUNK_ROW)) {
                let bytes: [u8; RUN] = std::array::from_fn(|index| byte_of(run[index]));
                *register = bytemuck::cast(bytes);
            }

            // A run's bits are one of the eight 16-bit lanes of a row.
            let run_in_frame = (x - self.frame.origin.x) as usize / RUN;
            let lane = if cfg!(target_endian = "big") { 7 - run_in_frame } else { run_in_frame };
            for (bit, slice) in slices.iter_mut().enumerate() {
                let rows: &mut [[u16; 8]] = bytemuck::cast_slice_mut(&mut slice[self.frame.rows(part)]);
                for (row, &register) in rows.iter_mut().zip(&*registers) {
                    // `to_bitmask` gathers the top bit of each byte, so the wanted bit is moved there.
                    let bytes: u8x16 = bytemuck::cast(register << (7 - bit as u32));
                    row[lane & 7] = bytes.to_bitmask() as u16;
                }
            }
        }
    }

    /// Sets the bits of the cells that are not `inside`.
    pub fn read_outside(&self, inside: Rect, slices: &mut [Rows], number_at: impl Fn(Cell) -> u16) {
        if self.area.intersection(inside) == self.area {
            return;
        }
        for cell in self.area.cells().filter(|&cell| !inside.contains(cell)) {
            let number = number_at(cell);
            let at = cell - self.frame.origin;
            for (bit, slice) in slices.iter_mut().enumerate() {
                slice[at.y as usize] |= Row::from(number >> bit & 1) << at.x;
            }
        }
    }
}
