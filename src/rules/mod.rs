//! Autotiling: the rules that a designer writes, and the engine that turns terrain into tiles by them.
//!
//! `model`, `slots`, `gates` and `look` are the data, `edit` changes it, and `validate` guards it. `engine` runs
//! it. `check` finds gaps and dead rules, and `layouts` and `learn` make new rules.

mod check;
mod dependencies;
mod dice;
mod edit;
mod engine;
mod firing_counts;
mod gates;
mod imported_tiles;
mod layouts;
mod ldtk;
mod learn;
mod limits;
mod look;
mod model;
mod references;
mod slots;
#[cfg(test)]
mod tests;
mod validate;

pub use check::{LayerCheck, ListCheck, neighbourhoods};
#[cfg(test)]
pub use edit::RuleEditDiscriminants;
pub use edit::{RuleEdit, RulePlace};
pub use engine::{Extra, Input, Mark, Neighbour, Seen, Surroundings, Target, TiledLayer, Tiler, Verdict};
pub use firing_counts::FiringCounts;
pub use gates::{Checker, Gates, Modulo, Noise};
pub use imported_tiles::{ImportedTiles, Placement};
pub use layouts::{Layout, SheetPlan};
pub use ldtk::{LdtkDice, LdtkVersion};
pub use learn::{Example, LearnedRules, Unshown, learn, learn_patch};
pub use limits::{
    MAX_LAYER_OFFSET, MAX_OUTPUT_REACH, MAX_PATTERN_REACH, MAX_PERIOD, MAX_PIXEL_OFFSET, MAX_WEIGHT,
};
pub use look::{LayerSpec, Look, Role};
pub use model::{
    BIOME_TERRAIN, Group, MAIN_TERRAIN, Output, Outside, Rule, RuleList, RuleSet, Source, Symmetry, Terrain,
    TerrainCode, Test, Value, Variant,
};
pub use slots::{Binding, Slot, Slots};
