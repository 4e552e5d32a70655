//! Autotiling: the rule model, and the engine that turns terrain into tiles.

mod census;
mod check;
mod engine;
mod gates;
mod layouts;
mod ldtk;
mod learn;
mod model;
mod rename;
mod saved;
#[cfg(test)]
mod tests;
mod validate;

pub use census::Census;
pub use check::{LayerCheck, ListCheck, neighbourhoods};
pub use engine::{Extra, Input, Mark, Seen, Target, TiledLayer, Tiler, Verdict};
pub use gates::{Checker, Gates, Modulo, Noise};
pub use layouts::{LAYOUTS, Layout, SheetPlan};
pub use ldtk::{LdtkDice, LdtkVersion};
pub use learn::{Example, Lesson, learn};
pub use model::*;
pub use saved::{Placement, Saved};
pub use validate::{
    MAX_LAYER_OFFSET, MAX_OUTPUT_REACH, MAX_PATTERN_REACH, MAX_PERIOD, MAX_PIXEL_OFFSET, MAX_WEIGHT,
};
