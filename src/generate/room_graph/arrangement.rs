//! Where the rooms and hallways of a graph are, cell for cell.

use crate::generate::templates::Doorway;
use crate::grid::{Cell, Rect, Size};
use crate::project::Template;

#[derive(Clone, Debug)]
pub struct PlacedRoom {
    pub bounds: Rect,
    pub making: Making,
}

#[derive(Clone, Debug)]
pub enum Making {
    Plain,
    Template(Box<Template>),
    /// The room has the ground that the level has there now.
    AsBefore,
}

impl Making {
    pub fn of(template: Option<Template>) -> Self {
        template.map_or(Self::Plain, |template| Self::Template(Box::new(template)))
    }
}

#[derive(Default)]
pub struct Arrangement {
    pub rooms: Vec<PlacedRoom>,
    /// The cells of each link's hallway. They lie outside all rooms.
    pub hallways: Vec<Vec<Cell>>,
}

impl Arrangement {
    pub fn bounds(&self) -> Rect {
        let hallways = self.hallways.iter().flatten().map(|&cell| Rect::of(cell));
        self.rooms.iter().map(|room| room.bounds).chain(hallways).reduce(Rect::union).unwrap_or_default()
    }

    pub fn shift(&mut self, by: Cell) {
        for room in &mut self.rooms {
            room.bounds = room.bounds.moved(by);
        }
        for cell in self.hallways.iter_mut().flatten() {
            *cell = *cell + by;
        }
    }
}

/// The cells that a square of this width covers on its way through `corners`, but for those in `rooms`.
pub fn swept_cells(corners: &[Cell], width: i32, rooms: [Rect; 2]) -> Vec<Cell> {
    let square = |corner: Cell| Rect::at(corner, Size::square(width));
    let legs = corners.windows(2).map(|pair| square(pair[0]).union(square(pair[1])));
    let mut cells: Vec<_> =
        legs.flat_map(Rect::cells).filter(|&cell| !rooms.iter().any(|room| room.contains(cell))).collect();
    cells.sort_unstable();
    cells.dedup();
    cells
}

/// The cells of a hallway that share a side with a room.
pub fn mouth_at(hallway: &[Cell], room: Rect) -> impl Iterator<Item = Cell> {
    hallway.iter().copied().filter(move |cell| cell.neighbours().iter().any(|&next| room.contains(next)))
}

/// The corner of a hallway's square that lies just inside a room's wall, as near to `aim` as it can.
pub fn square_at_wall(room: Rect, outwards: Cell, aim: Cell, width: i32) -> Cell {
    let corners = Rect { min: room.min, max: room.max - Cell::new(width - 1, width - 1) };
    let far = room.size().width + room.size().height;
    corners.nearest(aim + Cell::new(outwards.x * far, outwards.y * far))
}

pub fn square_at_doorway(room: Rect, doorway: Doorway, width: i32) -> Cell {
    square_at_wall(room, doorway.outwards, doorway.cells.centre() - Cell::new(width / 2, width / 2), width)
}
