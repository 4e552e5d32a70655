//! The modulo gate, which is open on a regular lattice of cells.

use crate::error::{Result, ensure};
use crate::grid::{Cell, Size};
use crate::rules::limits::MAX_PERIOD;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Checker {
    #[default]
    None,
    /// Every other row that passes is shifted by half a period.
    Rows,
    /// Every other column that passes is shifted by half a period.
    Columns,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Modulo {
    /// The period across and down.
    pub every: Size,
    pub offset: Cell,
    pub checker: Checker,
}

impl Modulo {
    #[inline]
    pub fn passes(self, cell: Cell) -> bool {
        let Size { width, height } = self.every;
        let Cell { mut x, mut y } = cell - self.offset;
        match self.checker {
            Checker::None => {}
            Checker::Rows => x += (y.div_euclid(height) & 1) * (width / 2),
            Checker::Columns => y += (x.div_euclid(width) & 1) * (height / 2),
        }
        x % width == 0 && y % height == 0
    }

    /// For a modulo with no checker, a function that gives a bit for each passing cell from its cell rightwards.
    #[inline]
    pub(super) fn passing_in_rows(self) -> impl Fn(Cell) -> u128 {
        let Size { width, height } = self.every;
        let columns =
            (0..u128::BITS).step_by(width as usize).fold(0, |bits: u128, column| bits | 1 << column);
        move |first| {
            let to_lattice = self.offset - first;
            let shifted = || columns.checked_shl(to_lattice.x.rem_euclid(width) as u32).unwrap_or(0);
            if to_lattice.y % height == 0 { shifted() } else { 0 }
        }
    }

    /// In LDtk a checker shifts by one cell, and takes the place of the offset on its axis.
    #[inline]
    pub(super) fn passes_in_ldtk(self, cell: Cell) -> bool {
        let Size { width, height } = self.every;
        let Cell { mut x, mut y } = cell - self.offset;
        match self.checker {
            Checker::None => {}
            Checker::Rows => x = cell.x + cell.y / height % 2,
            Checker::Columns => y = cell.y + cell.x / width % 2,
        }
        x % width == 0 && y % height == 0
    }

    pub(super) fn validate(self) -> Result<()> {
        let periods = 1..=MAX_PERIOD;
        let has_valid_period = periods.contains(&self.every.width) && periods.contains(&self.every.height);
        ensure!(
            has_valid_period && self.offset.reach() <= MAX_PERIOD,
            "a modulo must be from 1 to {MAX_PERIOD}, and its offset within that"
        );
        Ok(())
    }
}
