//! How a level was generated. The level stores it, so that the designer can carry on from there.

use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recipe {
    pub generator: String,
    /// The version of the generator's algorithm. A version's output never changes.
    pub version: u32,
    pub seed: u64,
    /// The settings that differ from the generator's defaults.
    pub settings: BTreeMap<String, i32>,
}
