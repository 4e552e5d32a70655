//! How a level was generated, kept so that the designer can carry on from it.

use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recipe {
    pub generator: String,
    /// Of the generator's algorithm. A version's output never changes.
    pub version: u32,
    pub seed: u64,
    /// Those that differ from the generator's defaults.
    pub settings: BTreeMap<String, i32>,
}
