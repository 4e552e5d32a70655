//! Whole cells: one cell, a number of columns and rows, and a rectangle of cells.
//!
//! These are not `euclid` types, because cells must sort in reading order: generators and files depend on it.

use std::fmt;
use std::ops::{Add, Neg, Sub};

use crate::error::{Result, ensure};

/// The longest side of a level, in cells. With a layer's overhang it fits the smallest GPU texture limit.
pub const MAX_SIDE: i32 = 8191;

pub fn ensure_level_size(size: Size) -> Result<()> {
    ensure!(
        (1..=MAX_SIDE).contains(&size.width) && (1..=MAX_SIDE).contains(&size.height),
        "the level is {size} cells; each side must be from 1 to the limit of {MAX_SIDE}"
    );
    Ok(())
}

/// A column and a row, or the steps from one cell to another. y grows downwards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cell {
    pub y: i32,
    pub x: i32,
}

impl Cell {
    pub const ZERO: Self = Self::new(0, 0);
    /// North, east, south and west.
    pub const STEPS: [Self; 4] = [Self::new(0, -1), Self::new(1, 0), Self::new(0, 1), Self::new(-1, 0)];

    pub const fn new(x: i32, y: i32) -> Self {
        Self { y, x }
    }

    /// The distance from zero in king's moves.
    pub fn reach(self) -> i32 {
        self.x.saturating_abs().max(self.y.saturating_abs())
    }

    pub fn neighbours(self) -> [Self; 4] {
        Self::STEPS.map(|step| self + step)
    }

    /// The cells from here to `end`, each sharing a side with the last, so that a path can be walked.
    pub fn line_to(self, end: Self) -> impl Iterator<Item = Self> {
        let span = end - self;
        let across = i64::from(span.x.abs());
        let down = i64::from(span.y.abs());
        std::iter::successors(Some(self), move |&cell| {
            if cell == end {
                return None;
            }
            // The next step is along the axis whose next cell border the true line crosses first.
            let done = cell - self;
            let to_next_column = (1 + 2 * i64::from(done.x.abs())) * down;
            let to_next_row = (1 + 2 * i64::from(done.y.abs())) * across;
            if to_next_column < to_next_row {
                Some(cell + Self::new(span.x.signum(), 0))
            } else {
                Some(cell + Self::new(0, span.y.signum()))
            }
        })
    }
}

impl Add for Cell {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Cell {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Neg for Cell {
    type Output = Self;
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

impl From<[i32; 2]> for Cell {
    fn from([x, y]: [i32; 2]) -> Self {
        Self::new(x, y)
    }
}

impl From<Cell> for [i32; 2] {
    fn from(cell: Cell) -> Self {
        [cell.x, cell.y]
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}

/// A number of columns and rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Size {
    pub width: i32,
    pub height: i32,
}

impl Size {
    pub const fn new(width: i32, height: i32) -> Self {
        Self { width, height }
    }

    pub const fn square(side: i32) -> Self {
        Self::new(side, side)
    }

    pub fn rect(self) -> Rect {
        Rect::at(Cell::ZERO, self)
    }

    pub fn area(self) -> usize {
        self.width.max(0) as usize * self.height.max(0) as usize
    }

    pub fn max(self, other: Self) -> Self {
        Self::new(self.width.max(other.width), self.height.max(other.height))
    }

    pub fn min(self, other: Self) -> Self {
        Self::new(self.width.min(other.width), self.height.min(other.height))
    }

    pub fn fits_in(self, other: Self) -> bool {
        self.width <= other.width && self.height <= other.height
    }
}

impl From<[i32; 2]> for Size {
    fn from([width, height]: [i32; 2]) -> Self {
        Self::new(width, height)
    }
}

impl From<Size> for [i32; 2] {
    fn from(size: Size) -> Self {
        [size.width, size.height]
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}×{}", self.width, self.height)
    }
}

/// The cells from `min` up to, but not including, `max`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rect {
    pub min: Cell,
    pub max: Cell,
}

impl Rect {
    pub fn at(min: Cell, size: Size) -> Self {
        Self { min, max: min + Cell::new(size.width, size.height) }
    }

    pub fn of(cell: Cell) -> Self {
        Self::at(cell, Size::square(1))
    }

    /// The smallest rectangle that holds both cells.
    pub fn spanning(a: Cell, b: Cell) -> Self {
        Self::of(a).union(Self::of(b))
    }

    pub fn size(self) -> Size {
        Size::new(self.max.x - self.min.x, self.max.y - self.min.y)
    }

    pub fn centre(self) -> Cell {
        Cell::new((self.min.x + self.max.x).div_euclid(2), (self.min.y + self.max.y).div_euclid(2))
    }

    pub fn is_empty(self) -> bool {
        self.min.x >= self.max.x || self.min.y >= self.max.y
    }

    pub fn contains(self, cell: Cell) -> bool {
        (self.min.x..self.max.x).contains(&cell.x) && (self.min.y..self.max.y).contains(&cell.y)
    }

    /// The cell inside that is nearest to `cell`. The rectangle must not be empty.
    pub fn nearest(self, cell: Cell) -> Cell {
        Cell::new(cell.x.clamp(self.min.x, self.max.x - 1), cell.y.clamp(self.min.y, self.max.y - 1))
    }

    pub fn grown(self, by: i32) -> Self {
        Self { min: self.min - Cell::new(by, by), max: self.max + Cell::new(by, by) }
    }

    pub fn moved(self, by: Cell) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    pub fn intersection(self, other: Self) -> Self {
        Self {
            min: Cell::new(self.min.x.max(other.min.x), self.min.y.max(other.min.y)),
            max: Cell::new(self.max.x.min(other.max.x), self.max.y.min(other.max.y)),
        }
    }

    pub fn overlaps(self, other: Self) -> bool {
        !self.intersection(other).is_empty()
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            min: Cell::new(self.min.x.min(other.min.x), self.min.y.min(other.min.y)),
            max: Cell::new(self.max.x.max(other.max.x), self.max.y.max(other.max.y)),
        }
    }

    /// Every cell, in reading order.
    pub fn cells(self) -> impl Iterator<Item = Cell> + Clone {
        (self.min.y..self.max.y).flat_map(move |y| (self.min.x..self.max.x).map(move |x| Cell::new(x, y)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_has_no_gaps_in_any_direction() {
        for end in Rect::of(Cell::ZERO).grown(6).cells() {
            let line: Vec<_> = Cell::ZERO.line_to(end).take(99).collect();
            assert_eq!(line.len() as i32, end.x.abs() + end.y.abs() + 1);
            assert_eq!(line.last(), Some(&end));
            assert!(line.windows(2).all(|pair| pair[0].neighbours().contains(&pair[1])));
        }
    }
}
