//! Infers rules from a tiled example.
//!
//! Each cell is described by yes-or-no `facts` about the terrain round it, and has its tile as its label. Tiles
//! that no fact tells apart are taken as `variants` of each other, and form one class. Rules are then found one
//! at a time (`cover`): each is the simplest pattern that explains the most cells left, nearer cells preferred.
//! A small `patch` has too few cells for that, and gets a `shape_table` where one explains it.

mod cover;
mod example;
mod facts;
mod labels;
mod layer_fit;
mod patch;
mod patterns;
mod rule_writer;
mod shape_table;
mod shapes;
mod variants;

pub use example::{Example, LearnedRules, learn};
pub use patch::{Unshown, learn_patch};
