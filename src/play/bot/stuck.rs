//! Where the bot gave up, and why.

use std::fmt;

use crate::grid::Cell;

#[derive(Clone, Debug, PartialEq)]
pub struct Stuck {
    pub cell: Cell,
    pub reason: String,
}

impl fmt::Display for Stuck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "stuck at {}: {}", self.cell, self.reason)
    }
}
