//! Sets of 3×3 neighbourhoods.

use crate::grid::Lattice;
use crate::rules::Rule;

pub const NEIGHBOURHOOD_COUNT: u16 = Rule::ALL_BITS + 1;

/// The 256 neighbourhoods whose centre is on, or those whose centre is off. A hexagon has 64.
pub fn neighbourhoods(lattice: Lattice, centre_is_on: bool) -> impl Iterator<Item = u16> {
    let used_bits = Rule::bits_on(lattice);
    (0..NEIGHBOURHOOD_COUNT)
        .filter(move |&bits| has_centre_on(bits) == centre_is_on && bits & !used_bits == 0)
}

pub fn has_centre_on(neighbourhood: u16) -> bool {
    neighbourhood & Rule::CENTRE_BIT != 0
}

/// Which of a cell's two states are included.
#[derive(Clone, Copy, Debug, Default)]
pub struct States {
    pub off: bool,
    pub on: bool,
}

impl States {
    pub fn insert(&mut self, is_on: bool) {
        if is_on {
            self.on = true;
        } else {
            self.off = true;
        }
    }
}

/// The neighbourhoods that a mask and a match pick. The default is all of them.
#[derive(Clone, Copy, Default)]
pub struct NeighbourhoodSet {
    mask: u16,
    matches: u16,
}

impl NeighbourhoodSet {
    pub fn contains(self, neighbourhood: u16) -> bool {
        neighbourhood & self.mask == self.matches
    }

    pub fn members(self) -> impl Iterator<Item = u16> {
        (0..NEIGHBOURHOOD_COUNT).filter(move |&bits| self.contains(bits))
    }

    /// The members in which one bit has one of the allowed states. `None` if neither is allowed.
    pub fn narrowed(self, bit: u16, allowed: States) -> Option<Self> {
        match allowed {
            States { off: true, on: true } => Some(self),
            States { off: true, on: false } => Some(Self { mask: self.mask | bit, ..self }),
            States { off: false, on: true } => {
                Some(Self { mask: self.mask | bit, matches: self.matches | bit })
            }
            States { off: false, on: false } => None,
        }
    }
}
