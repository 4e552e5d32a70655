//! Hallways between rooms: straight where they face each other, and otherwise with one bend.

use super::settings::HALLWAY_WIDTH;
use super::site::Site;
use super::stamp::Doorway;
use crate::grid::{Cell, Rect, Size};

/// A room as a hallway's end.
#[derive(Clone, Copy)]
pub struct End<'a> {
    pub bounds: Rect,
    /// A template's; a room with none is entered anywhere.
    pub doorways: &'a [Doorway],
}

impl Site<'_> {
    /// Digs a hallway and returns its legs. Where something locked is in the way it digs none, unless the
    /// link is `needed`: then the doors are opened all the same, for `connect` to find a way between.
    pub fn link(&mut self, a: End, b: End, needed: bool) -> Option<[Rect; 2]> {
        let width = self.get(&HALLWAY_WIDTH);
        let [(door_a, mut from), (door_b, mut to)] =
            [(a, b), (b, a)].map(|(end, other)| self.port(end, other.bounds.centre(), width));
        // A plain room lines up with the other end where it can.
        let spread =
            |door: Option<Doorway>, end: End, pen: Rect| if door.is_some() { pen } else { end.bounds };
        let shared = spread(door_a, a, from).intersection(spread(door_b, b, to));
        let lined_up = self.canvas.pen(shared.centre(), width).min;
        for pen in [&mut from, &mut to] {
            if shared.size().width >= width {
                *pen = pen.moved(Cell::new(lined_up.x - pen.min.x, 0));
            } else if shared.size().height >= width {
                *pen = pen.moved(Cell::new(0, lined_up.y - pen.min.y));
            }
        }
        let mut bends = [Cell::new(from.min.x, to.min.y), Cell::new(to.min.x, from.min.y)];
        self.dice.shuffle(&mut bends);
        let legs = bends
            .map(|bend| Rect::at(bend, Size::square(width)))
            .map(|bend| [from.union(bend), bend.union(to)]);
        let legs = legs
            .into_iter()
            .find(|legs| legs.iter().flat_map(|leg| leg.cells()).all(|cell| self.canvas.is_diggable(cell)));
        if legs.is_some() || needed {
            for (doorway, porch) in [(door_a, from), (door_b, to)] {
                doorway
                    .inspect(|_| self.canvas.dig(porch))
                    .into_iter()
                    .for_each(|doorway| self.open(doorway));
            }
        }
        legs.inspect(|legs| legs.iter().for_each(|&leg| self.canvas.dig(leg)))
    }

    /// Where a hallway towards `target` starts: in the middle of the room, or outside its best doorway.
    fn port(&self, end: End, target: Cell, width: i32) -> (Option<Doorway>, Rect) {
        let porch = |doorway: Doorway| {
            let Cell { x, y } = doorway.outwards;
            let beyond = doorway.cells.centre() + Cell::new(x * 2, y * 2);
            let back =
                |outwards: i32| if outwards == 0 { width / 2 } else { (width - 1) * i32::from(outwards < 0) };
            (doorway, Rect::at(beyond - Cell::new(back(x), back(y)), Size::square(width)))
        };
        let usable = end
            .doorways
            .iter()
            .copied()
            .map(porch)
            .filter(|(_, porch)| porch.cells().all(|cell| self.canvas.is_diggable(cell)));
        match usable.min_by_key(|(_, porch)| {
            (porch.centre().x - target.x).abs() + (porch.centre().y - target.y).abs()
        }) {
            Some((doorway, porch)) => (Some(doorway), porch),
            None => (None, self.canvas.pen(end.bounds.centre(), width)),
        }
    }
}
