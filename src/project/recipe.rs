//! How a level was generated, kept so that the designer can carry on from it.

use std::collections::BTreeMap;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    Whole(i32),
    Flag(bool),
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Whole(value) => value.fmt(f),
            Self::Flag(value) => value.fmt(f),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recipe {
    pub generator: String,
    /// Of the generator's algorithm. A version's output never changes.
    pub version: u32,
    pub seed: u64,
    pub settings: BTreeMap<String, Setting>,
}
