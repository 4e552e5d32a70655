//! Digs hallways between rooms: straight where the rooms face each other, and otherwise with one bend.

use super::draft::Draft;
use super::geometry::{manhattan_distance, scaled};
use super::settings::HALLWAY_WIDTH;
use super::templates::Doorway;
use crate::grid::{Cell, Rect, Size};

/// A room as one end of a hallway.
#[derive(Clone, Copy)]
pub struct End<'a> {
    pub bounds: Rect,
    /// Only a template has doorways. A room with none is entered anywhere.
    pub doorways: &'a [Doorway],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    /// If the hallway cannot be dug, its doorways are opened all the same. `connect` later finds a way between.
    Required,
    Optional,
}

/// Where a hallway starts.
#[derive(Clone, Copy)]
struct Mouth {
    /// A square as wide as the hallway.
    square: Rect,
    /// The doorway that the square lies outside. With none, the square is in the room.
    doorway: Option<Doorway>,
}

impl Mouth {
    /// The square lies just beyond the template's wall.
    fn outside(doorway: Doorway, width: i32) -> Self {
        let beyond_wall = doorway.cells.centre() + scaled(doorway.outwards, 2);
        let to_corner = |outwards: i32| match outwards {
            0 => width / 2,
            ..0 => width - 1,
            _ => 0,
        };
        let corner = beyond_wall - Cell::new(to_corner(doorway.outwards.x), to_corner(doorway.outwards.y));
        Self { square: Rect::at(corner, Size::square(width)), doorway: Some(doorway) }
    }

    /// The area that the square can be moved about in.
    fn leeway(self, end: End) -> Rect {
        if self.doorway.is_some() { self.square } else { end.bounds }
    }
}

impl Draft<'_> {
    /// Digs a hallway and returns its two legs. Where something locked is in the way, it digs none.
    pub fn dig_hallway(&mut self, first: End, second: End, need: Need) -> Option<[Rect; 2]> {
        let width = self.setting(&HALLWAY_WIDTH);
        let [from, to] = self.lined_up_mouths(first, second, width);
        let mut bends =
            [Cell::new(from.square.min.x, to.square.min.y), Cell::new(to.square.min.x, from.square.min.y)];
        self.dice.shuffle(&mut bends);
        let routes = bends.map(|corner| {
            let bend = Rect::at(corner, Size::square(width));
            [from.square.union(bend), bend.union(to.square)]
        });
        let legs = routes.into_iter().find(|legs| legs.iter().all(|&leg| self.canvas.is_all_diggable(leg)));
        if legs.is_some() || need == Need::Required {
            for mouth in [from, to] {
                if let Some(doorway) = mouth.doorway {
                    self.canvas.dig(mouth.square);
                    self.open_doorway(doorway);
                }
            }
        }
        for leg in legs? {
            self.canvas.dig(leg);
        }
        legs
    }

    /// Whether a hallway could start outside a doorway, as far as the level's margin goes.
    pub fn has_space_outside(&self, doorway: Doorway) -> bool {
        let Mouth { square, .. } = Mouth::outside(doorway, self.setting(&HALLWAY_WIDTH));
        square.intersection(self.canvas.inner) == square
    }

    /// Where the two ends share enough columns or rows, both mouths move there, and the hallway is straight.
    fn lined_up_mouths(&self, first: End, second: End, width: i32) -> [Mouth; 2] {
        let from = self.mouth_towards(first, second.bounds.centre(), width);
        let to = self.mouth_towards(second, first.bounds.centre(), width);
        let shared = from.leeway(first).intersection(to.leeway(second));
        let in_line = self.canvas.pen(shared.centre(), width).min;
        [from, to].map(|mouth| {
            let mut corner = mouth.square.min;
            if shared.size().width >= width {
                corner.x = in_line.x;
            } else if shared.size().height >= width {
                corner.y = in_line.y;
            }
            Mouth { square: Rect::at(corner, Size::square(width)), ..mouth }
        })
    }

    /// A hallway starts outside the room's usable doorway that is nearest to `target`, or else in its middle.
    fn mouth_towards(&self, end: End, target: Cell, width: i32) -> Mouth {
        end.doorways
            .iter()
            .map(|&doorway| Mouth::outside(doorway, width))
            .filter(|mouth| self.canvas.is_all_diggable(mouth.square))
            .min_by_key(|mouth| manhattan_distance(mouth.square.centre(), target))
            .unwrap_or_else(|| Mouth { square: self.canvas.pen(end.bounds.centre(), width), doorway: None })
    }
}
