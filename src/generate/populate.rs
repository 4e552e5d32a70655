//! Puts the start, the exit and a ball into a layout.

use super::canvas::Canvas;
use super::dice::Dice;
use crate::grid::{Cell, Rect};
use crate::id::Id;
use crate::project::{Entity, kinds};

pub struct Layout {
    pub canvas: Canvas,
    /// At least one.
    pub rooms: Vec<Rect>,
}

pub fn populate(layout: &Layout, seed: u64, dice: &mut Dice) -> Vec<Entity> {
    let farthest = |from: Rect| {
        let distances = layout.canvas.distances(from.centre());
        layout
            .rooms
            .iter()
            .copied()
            .max_by_key(|room| distances[layout.canvas.index(room.centre())])
            .unwrap_or(from)
    };
    let first = farthest(layout.rooms[dice.below(layout.rooms.len())]);
    let last = farthest(first);
    let exit = if last == first { last.min } else { last.centre() };
    let things = [
        (kinds::START, first.centre()),
        (kinds::EXIT, exit),
        (kinds::BALL, first.centre() + Cell::new(1, -1)),
    ];
    things
        .iter()
        .enumerate()
        .map(|(index, &(kind, cell))| Entity::new(Id::nth(seed, index), kind, cell))
        .collect()
}
