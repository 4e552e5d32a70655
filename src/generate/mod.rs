//! Generates a level's layout from a recipe: settings and a seed, with a room graph or an example for two of the generators.
//!
//! One of the `algorithms` carves rooms and hallways into a `draft`. Then `finish` joins, populates and checks
//! the draft, and `run` tries again if a player could not complete it. A side view is made and checked in `platforms`.
//!
//! Only whole numbers and a named random generator are used, so a seed gives the same level on every platform.
//! The order of the dice rolls is part of that promise. A side view also depends on the player, and uses only those
//! operations on floats that every platform rounds alike.

mod algorithms;
mod canvas;
mod cast;
mod catalogue;
mod connect;
mod dice;
mod draft;
mod finish;
mod floor_recipe;
mod floors;
mod free_corners;
mod generator;
mod geometry;
mod hallways;
mod job;
mod layout;
mod occupancy;
mod packing;
mod platforms;
mod populate;
mod preserve;
mod progress;
mod room_graph;
mod room_tags;
mod run;
mod settings;
mod shapes;
mod sizing;
mod spawns;
mod stage;
mod templates;
#[cfg(test)]
mod tests;
mod triangulation;
mod wave;

pub use algorithms::GRAPH_GENERATOR;
pub use catalogue::Catalogue;
pub use floors::{Dungeon, NewFloor, floor_recipes, generate_floors, link_floors, warnings_of};
pub use generator::Generator;
pub use job::{Job, Outcome, new_level_id, new_level_name};
pub use preserve::Base;
pub use progress::Progress;
pub use room_graph::{Fault, ensure_can_be_finished, fault_of, graph_of};
pub use run::generate;
pub use settings::{FLOORS, SettingSpec};
pub use stage::{Emphasis, Stage};
