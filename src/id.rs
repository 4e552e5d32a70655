//! Stable ids that need no shared counter, so that two people's branches merge.

use std::fmt;

use crate::hash;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id(pub u32);

impl Id {
    /// For things that a person makes.
    pub fn random() -> Self {
        Self(hash::fresh() as u32)
    }

    /// Eight hex digits are the id itself; any other text is hashed, so hand-written files can use words.
    pub fn named(text: &str) -> Self {
        match u32::from_str_radix(text, 16) {
            Ok(value) if text.len() == 8 => Self(value),
            _ => Self(hash::text(text) as u32),
        }
    }

    /// The `index`th id of a series. Ids of one series never collide.
    pub fn nth(series: u64, index: usize) -> Self {
        Self((hash::mix(series) as u32).wrapping_add((index as u32).wrapping_mul(0x9e37_79b1)))
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:08x}", self.0)
    }
}
