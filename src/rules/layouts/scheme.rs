//! A tile's shape is a number whose eight bits run clockwise from north, which is 1. A scheme says what they mean.

use crate::rules::Rule;

/// The bits of a rule's mask.
const NORTH_WEST: u16 = 256;
const NORTH: u16 = 128;
const NORTH_EAST: u16 = 64;
const WEST: u16 = 32;
const CENTRE: u16 = Rule::CENTRE_BIT;
const EAST: u16 = 8;
const SOUTH_WEST: u16 = 4;
const SOUTH: u16 = 2;
const SOUTH_EAST: u16 = 1;

/// For each bit of a shape, the mask bit and the name of that direction.
const COMPASS_BITS: [u16; 8] = [NORTH, NORTH_EAST, EAST, SOUTH_EAST, SOUTH, SOUTH_WEST, WEST, NORTH_WEST];
const COMPASS_NAMES: [&str; 8] = ["n", "ne", "e", "se", "s", "sw", "w", "nw"];
/// The cells under the north-east, south-east, south-west and north-west corners of a tile of a dual grid.
const DUAL_CORNERS: [u16; 4] = [NORTH, CENTRE, WEST, NORTH_WEST];

/// The bits of a shape that are sides. The others are corners.
const SIDES: u8 = 0b0101_0101;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scheme {
    /// The sides that join, and the corners between joined sides that are filled.
    Blob,
    /// The sides that join.
    Edge,
    /// The corners whose four cells are all terrain.
    Corner,
    /// The corners that are terrain, on a grid shifted by half a cell.
    Dual,
}

impl Scheme {
    /// The mask and the match of the rule for a shape.
    pub fn pattern(self, shape: u8) -> (u16, u16) {
        let next_clockwise = shape.rotate_left(1);
        let next_anticlockwise = shape.rotate_right(1);
        match self {
            Self::Blob => {
                // A corner matters only between two joined sides.
                let corners = next_clockwise & next_anticlockwise & !SIDES;
                (centre_and(SIDES | corners), centre_and(shape))
            }
            Self::Edge => (centre_and(SIDES), centre_and(shape)),
            Self::Corner => {
                let cells = centre_and(shape | next_clockwise | next_anticlockwise);
                (cells, cells)
            }
            Self::Dual => {
                let filled = directions(shape).fold(0, |bits, direction| bits | DUAL_CORNERS[direction / 2]);
                (NORTH_WEST | NORTH | WEST | CENTRE, filled)
            }
        }
    }
}

/// The name of the rule for a shape, such as `n ne e`.
pub fn name_of(shape: u8) -> String {
    match shape {
        0 => "alone".into(),
        u8::MAX => "inside".into(),
        _ => directions(shape).map(|direction| COMPASS_NAMES[direction]).collect::<Vec<_>>().join(" "),
    }
}

/// The mask bits of the centre, and of the neighbours in a shape's directions.
fn centre_and(shape: u8) -> u16 {
    directions(shape).fold(CENTRE, |bits, direction| bits | COMPASS_BITS[direction])
}

/// The indices of a shape's set bits.
fn directions(shape: u8) -> impl Iterator<Item = usize> {
    (0..8).filter(move |index| shape >> index & 1 == 1)
}
