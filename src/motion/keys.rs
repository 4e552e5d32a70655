//! The keys that a player holds.

use crate::grid::Vector;

/// The keys held during one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[expect(clippy::struct_excessive_bools, reason = "each is a key")]
pub struct Keys {
    pub left: bool,
    pub right: bool,
    pub up: bool,
    pub down: bool,
    pub space: bool,
}

impl Keys {
    /// The direction that the keys point in: -1, 0 or 1 on each axis.
    pub fn direction(self) -> Vector {
        let axis = |less: bool, more: bool| f64::from(i8::from(more) - i8::from(less));
        Vector::new(axis(self.left, self.right), axis(self.up, self.down))
    }
}
