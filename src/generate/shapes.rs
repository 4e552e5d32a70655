//! Carves rooms in several shapes. Each shape keeps its middle row and column whole, for hallways to aim at.

use super::dice::Dice;
use super::draft::Draft;
use super::geometry::shorter_side;
use super::settings::SHAPES;
use crate::grid::{Cell, Rect};
use crate::project::ROOM;

/// A room with a shorter side than this is always a rectangle.
const SMALLEST_SHAPED_SIDE: i32 = 6;

#[derive(Clone, Copy)]
enum Shape {
    Rectangle,
    Octagon,
    Round,
    Cross,
    /// A rectangle with one corner cut away.
    Elbow {
        cut_right: bool,
        cut_bottom: bool,
    },
}

impl Draft<'_> {
    pub fn carve_room(&mut self, room: Rect) {
        self.carve_room_with(room, &[]);
    }

    /// The room has all the cells in `entrances`. If its shape would lack one, it is a rectangle.
    pub fn carve_room_with(&mut self, room: Rect, entrances: &[Cell]) {
        let mut shape = Shape::random(&mut self.dice);
        let is_shaped = self.dice.percent(self.setting(&SHAPES));
        let has_entrances = entrances.iter().all(|&cell| shape.covers(room, cell));
        if !is_shaped || !has_entrances || shorter_side(room) < SMALLEST_SHAPED_SIDE {
            shape = Shape::Rectangle;
        }
        for cell in room.cells() {
            if shape.covers(room, cell) {
                self.canvas.set(cell, ROOM);
            }
        }
    }
}

impl Shape {
    /// Any shape but the rectangle.
    fn random(dice: &mut Dice) -> Self {
        let cut_right = dice.between(0, 1) == 1;
        let cut_bottom = dice.between(0, 1) == 1;
        let shapes = [Self::Octagon, Self::Round, Self::Cross, Self::Elbow { cut_right, cut_bottom }];
        shapes[dice.below(shapes.len())]
    }

    fn covers(self, room: Rect, cell: Cell) -> bool {
        let size = room.size();
        let from_first = cell - room.min;
        let from_last = room.max - Cell::new(1, 1) - cell;
        let from_edge = Cell::new(from_first.x.min(from_last.x), from_first.y.min(from_last.y));
        match self {
            Self::Rectangle => true,
            Self::Octagon => from_edge.x + from_edge.y >= shorter_side(room) / 3,
            Self::Cross => from_edge.x >= (size.width + 1) / 4 || from_edge.y >= (size.height + 1) / 4,
            Self::Round => {
                // These are twice the cell's distance from the centre, which keeps them whole.
                let x = i64::from(from_first.x - from_last.x);
                let y = i64::from(from_first.y - from_last.y);
                let width = i64::from(size.width);
                let height = i64::from(size.height);
                (x * height).pow(2) + (y * width).pow(2) <= (width * height).pow(2)
            }
            Self::Elbow { cut_right, cut_bottom } => {
                let columns_from_cut = if cut_right { from_last.x } else { from_first.x };
                let rows_from_cut = if cut_bottom { from_last.y } else { from_first.y };
                columns_from_cut >= size.width / 2 - 1 || rows_from_cut >= size.height / 2 - 1
            }
        }
    }
}
