//! A sketch: a room graph drawn on a lattice of plots, before its rooms have sizes.

use super::darts::{Dart, link_of};
use crate::grid::{Cell, Rect};

/// No plot has two things on it.
#[derive(Clone, Debug, Default)]
pub struct Sketch {
    pub rooms: Vec<Rect>,
    /// The plots of each link, from one in its first room to one in its second.
    pub routes: Vec<Vec<Cell>>,
}

impl Sketch {
    pub fn bounds(&self) -> Rect {
        let plots = self.routes.iter().flatten().map(|&plot| Rect::of(plot));
        self.rooms.iter().copied().chain(plots).reduce(Rect::union).unwrap_or_default()
    }

    pub fn shift(&mut self, by: Cell) {
        for room in &mut self.rooms {
            *room = room.moved(by);
        }
        for plot in self.routes.iter_mut().flatten() {
            *plot = *plot + by;
        }
    }

    /// The plots of a dart's link, from the room that it leaves.
    pub fn route_of(&self, dart: Dart) -> impl Iterator<Item = Cell> {
        let route = &self.routes[link_of(dart)];
        let is_forward = dart.is_multiple_of(2);
        (0..route.len()).map(move |index| route[if is_forward { index } else { route.len() - 1 - index }])
    }

    /// The step by which a dart leaves its room.
    pub fn first_step(&self, dart: Dart) -> Cell {
        let mut plots = self.route_of(dart);
        let inside = plots.next().unwrap_or_default();
        plots.next().unwrap_or_default() - inside
    }
}

/// Every plot of the straight lines from each corner to the next.
pub fn route_through(corners: &[Cell]) -> Vec<Cell> {
    let mut route = vec![corners[0]];
    for pair in corners.windows(2) {
        route.extend(pair[0].line_to(pair[1]).skip(1));
    }
    route
}
