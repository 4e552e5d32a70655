//! Finds rooms and links in ground that was not made of any, so that it can be populated and measured.

use std::collections::BTreeSet;

use crate::generate::canvas::{Canvas, UNREACHED};
use crate::generate::geometry::squares_under;
use crate::generate::layout::{Layout, Room};
use crate::grid::{Cell, Rect, Size};
use crate::project::{Link, ROOM};

/// Each block of this side has at most one room: its largest open square.
const BLOCK: i32 = 12;
/// A smaller square counts as a room only in a level that has no two others.
const SMALLEST_ROOM: i32 = 3;

pub fn layout_of_ground(canvas: &Canvas) -> Layout {
    let blocks = squares_under(canvas.inner, BLOCK).cells();
    let blocks =
        blocks.map(|block| Rect::at(Cell::new(block.x * BLOCK, block.y * BLOCK), Size::square(BLOCK)));
    let mut rooms: Vec<_> = blocks.filter_map(|block| largest_square(canvas, block)).collect();
    let is_large = |room: &Rect| room.size().width >= SMALLEST_ROOM;
    if rooms.iter().filter(|room| is_large(room)).count() >= 2 {
        rooms.retain(is_large);
    }
    // The start and the exit need more than one small square.
    if rooms.len() < 2 {
        rooms = vec![canvas.inner];
    }
    Layout {
        links: links_between(canvas, &rooms),
        rooms: rooms.into_iter().map(Room::plain).collect(),
        is_final: true,
        ..Layout::default()
    }
}

/// The largest square of new floor in a block.
fn largest_square(canvas: &Canvas, block: Rect) -> Option<Rect> {
    // The side of the largest square that ends at each cell, with a row and a column of zeros before them.
    let mut sides = [[0; BLOCK as usize + 1]; BLOCK as usize + 1];
    let mut largest: Option<Rect> = None;
    for cell in block.cells().filter(|&cell| canvas.get(cell) == ROOM && canvas.is_free(cell)) {
        let x = (cell.x - block.min.x) as usize;
        let y = (cell.y - block.min.y) as usize;
        let side = 1 + sides[y][x].min(sides[y][x + 1]).min(sides[y + 1][x]);
        sides[y + 1][x + 1] = side;
        if largest.is_none_or(|largest| side > largest.size().width) {
            largest = Some(Rect::at(cell - Cell::new(side - 1, side - 1), Size::square(side)));
        }
    }
    largest
}

/// Each cell belongs to the room that is the shortest walk away. Two rooms are linked where their cells meet.
fn links_between(canvas: &Canvas, rooms: &[Rect]) -> Vec<Link> {
    let mut owners = vec![UNREACHED; canvas.size().area()];
    let mut reached = Vec::new();
    for (room, owner) in rooms.iter().zip(0..) {
        for cell in room.cells() {
            owners[canvas.index(cell)] = owner;
            reached.push(cell);
        }
    }
    let mut links = BTreeSet::new();
    let mut visited = 0;
    while let Some(&cell) = reached.get(visited) {
        visited += 1;
        let owner = owners[canvas.index(cell)];
        for next in cell.neighbours().into_iter().filter(|&next| canvas.is_ground(next)) {
            let other = owners[canvas.index(next)];
            if other == UNREACHED {
                owners[canvas.index(next)] = owner;
                reached.push(next);
            } else if owner < other {
                links.insert([owner as usize, other as usize]);
            }
        }
    }
    links.into_iter().collect()
}
