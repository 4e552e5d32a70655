//! The door across the way to the exit.

use super::builder::{Block, Builder, Thing};

/// The columns of the crag at its foot.
const CRAG_WIDTH: i32 = 7;
/// The columns of a gate, with the ground on both sides.
pub const GATE_COLUMNS: i32 = CRAG_WIDTH + 2;

/// A door in a passage through a crag. The crag reaches the top of the level, so that no jump leads over it.
pub fn gate(builder: &mut Builder, lock: char) {
    builder.flat(1);
    let left = builder.x;
    let middle = left + CRAG_WIDTH / 2;
    let ceiling = builder.floor - builder.style.strides.height - 1;
    builder.columns(CRAG_WIDTH, builder.floor);
    for x in left..builder.x {
        let top = match (x - middle).abs() {
            0 | 1 => 0,
            2 => builder.dice.between(ceiling / 5, ceiling / 2),
            _ => builder.dice.between(ceiling * 2 / 3, ceiling - 2),
        };
        builder.fill_column(x, top..ceiling, Block::Rock);
        builder.hollow(x, ceiling..builder.floor);
    }
    for y in ceiling..builder.floor {
        builder.stand(Thing::Door(lock), middle, y + 1);
    }
    builder.flat(1);
}
