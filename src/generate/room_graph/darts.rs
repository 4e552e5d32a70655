//! Darts: each link of a graph, once in each direction.

use crate::project::Link;

/// Link `n` has the darts `2n`, from its first room to its second, and `2n + 1`, back.
pub type Dart = usize;

/// The darts that leave each room, clockwise. They say all that matters of a drawing without crossings.
pub type Rotation = Vec<Vec<Dart>>;

pub fn twin(dart: Dart) -> Dart {
    dart ^ 1
}

pub fn link_of(dart: Dart) -> usize {
    dart / 2
}

pub fn tail(links: &[Link], dart: Dart) -> usize {
    links[link_of(dart)][dart % 2]
}

pub fn head(links: &[Link], dart: Dart) -> usize {
    tail(links, twin(dart))
}

/// The darts that leave each room, in the order of the links.
pub fn darts_by_room(room_count: usize, links: &[Link]) -> Vec<Vec<Dart>> {
    let mut darts = vec![Vec::new(); room_count];
    for dart in 0..2 * links.len() {
        darts[tail(links, dart)].push(dart);
    }
    darts
}
