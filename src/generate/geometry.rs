//! Whole-number arithmetic on cells and rectangles that several generators need.

use crate::grid::{Cell, Rect, Size};

pub fn manhattan_distance(from: Cell, to: Cell) -> i32 {
    (from.x - to.x).abs() + (from.y - to.y).abs()
}

pub fn squared_distance(from: Cell, to: Cell) -> i64 {
    i64::from(from.x - to.x).pow(2) + i64::from(from.y - to.y).pow(2)
}

pub fn scaled(cell: Cell, factor: i32) -> Cell {
    Cell::new(cell.x * factor, cell.y * factor)
}

pub fn shorter_side(area: Rect) -> i32 {
    area.size().width.min(area.size().height)
}

pub fn centres(rooms: &[Rect]) -> Vec<Cell> {
    rooms.iter().map(|room| room.centre()).collect()
}

/// Where the top-left corner of a rectangle of this size can be, if the rectangle is to lie inside `area`.
pub fn corners_within(area: Rect, size: Size) -> Rect {
    Rect { min: area.min, max: area.max - Cell::new(size.width - 1, size.height - 1) }
}

/// The columns and rows that `area` touches, in a lattice of squares with this side.
pub fn squares_under(area: Rect, side: i32) -> Rect {
    let square_at = |cell: Cell| Cell::new(cell.x.div_euclid(side), cell.y.div_euclid(side));
    Rect::spanning(square_at(area.min), square_at(area.max - Cell::new(1, 1)))
}
