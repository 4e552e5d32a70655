//! A tile's shape is a number whose eight bits run clockwise from north, which is 1. A scheme says what they mean.

use crate::grid::{Lattice, StaggerAxis};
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
    /// The sides of a hexagon that join. Its shape has six bits, clockwise from the top.
    Hexagon(StaggerAxis),
    /// The same, with one tile for all the ways in which a shape can be turned.
    TurningHexagon(StaggerAxis),
}

impl Scheme {
    pub fn hexagon_axis(self) -> Option<StaggerAxis> {
        match self {
            Self::Hexagon(axis) | Self::TurningHexagon(axis) => Some(axis),
            _ => None,
        }
    }

    /// The name of the rule for a shape, such as `n ne e`.
    pub fn name_of(self, shape: u8) -> String {
        let names: &[&str] = match self.hexagon_axis() {
            None => &COMPASS_NAMES,
            Some(StaggerAxis::X) => &["n", "ne", "se", "s", "sw", "nw"],
            Some(StaggerAxis::Y) => &["ne", "e", "se", "sw", "w", "nw"],
        };
        let joined: Vec<_> = directions(shape).map(|direction| names[direction]).collect();
        match joined.len() {
            0 => "alone".into(),
            count if count == names.len() => "inside".into(),
            _ => joined.join(" "),
        }
    }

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
            Self::Hexagon(axis) | Self::TurningHexagon(axis) => {
                let sides = Lattice::hexagons(axis, 0).sides();
                let bits_of =
                    |shape| directions(shape).filter_map(|side| Rule::bit_of(*sides.get(side)?)).sum::<u16>();
                (CENTRE | bits_of(u8::MAX), CENTRE | bits_of(shape))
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

/// The mask bits of the centre, and of the neighbours in a shape's directions.
fn centre_and(shape: u8) -> u16 {
    directions(shape).fold(CENTRE, |bits, direction| bits | COMPASS_BITS[direction])
}

/// The indices of a shape's set bits.
fn directions(shape: u8) -> impl Iterator<Item = usize> {
    (0..8).filter(move |index| shape >> index & 1 == 1)
}
