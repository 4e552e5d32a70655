//! Generates a level's layout from settings and a seed.
//!
//! One of the `algorithms` carves rooms and hallways into a `draft`. Then `finish` joins, populates and checks
//! the draft, and `run` tries again if a player could not complete it.
//!
//! Only whole numbers and a named random generator are used, so a seed gives the same level on every platform.
//! The order of the dice rolls is part of that promise.

mod algorithms;
mod canvas;
mod connect;
mod dice;
mod draft;
mod finish;
mod generator;
mod geometry;
mod graph;
mod hallways;
mod job;
mod layout;
mod packing;
mod populate;
mod preserve;
mod progress;
mod run;
mod settings;
mod shapes;
mod sizing;
mod stage;
mod templates;
#[cfg(test)]
mod tests;

pub use generator::Generator;
pub use job::{Catalogue, Job, Outcome};
pub use preserve::Base;
pub use progress::Progress;
pub use run::generate;
pub use settings::SettingSpec;
pub use stage::{Emphasis, Stage};
