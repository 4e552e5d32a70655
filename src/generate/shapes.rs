//! Rooms in more shapes than the rectangle. Each keeps its middle row and column whole, for hallways to aim at.

use super::settings::SHAPES;
use super::site::Site;
use crate::grid::{Cell, Rect};
use crate::project::ROOM;

#[derive(Clone, Copy)]
enum Shape {
    Rectangle,
    Octagon,
    Round,
    Cross,
    /// With one corner cut away.
    Elbow(Cell),
}

impl Site<'_> {
    pub fn carve_room(&mut self, room: Rect) {
        let corner = Cell::new(self.dice.between(0, 1), self.dice.between(0, 1));
        let shaped = [Shape::Octagon, Shape::Round, Shape::Cross, Shape::Elbow(corner)][self.dice.below(4)];
        let roomy = room.size().width.min(room.size().height) >= 6;
        let shape = if self.dice.percent(self.get(&SHAPES)) && roomy { shaped } else { Shape::Rectangle };
        room.cells().filter(|&cell| shape.holds(room, cell)).for_each(|cell| self.canvas.set(cell, ROOM));
    }
}

impl Shape {
    fn holds(self, room: Rect, cell: Cell) -> bool {
        let size = room.size();
        let (near, far) = (cell - room.min, room.max - Cell::new(1, 1) - cell);
        let from_edge = Cell::new(near.x.min(far.x), near.y.min(far.y));
        match self {
            Self::Rectangle => true,
            Self::Octagon => from_edge.x + from_edge.y >= size.width.min(size.height) / 3,
            Self::Cross => from_edge.x >= (size.width + 1) / 4 || from_edge.y >= (size.height + 1) / 4,
            Self::Round => {
                let [x, y, width, height] =
                    [near.x - far.x, near.y - far.y, size.width, size.height].map(i64::from);
                (x * height).pow(2) + (y * width).pow(2) <= (width * height).pow(2)
            }
            Self::Elbow(corner) => {
                let from_corner =
                    Cell::new([near.x, far.x][corner.x as usize], [near.y, far.y][corner.y as usize]);
                from_corner.x >= size.width / 2 - 1 || from_corner.y >= size.height / 2 - 1
            }
        }
    }
}
