//! Lays out a room graph so that the level has exactly its rooms and links.
//!
//! 1. `mission` checks that the graph can be finished, and settles which optional rooms there are.
//! 2. `crossings` picks the links that become stairs, if the graph is not planar.
//! 3. `sketching` draws it on a lattice of plots: `planarity`, `faces`, `angles` and `skeleton` give a drawing with no
//!    crossings, and `squeeze` and `annealing` make it tight.
//! 4. `widening` gives rooms their sizes, and `squeeze` takes up the slack between them.
//! 5. `carving` puts the result into the draft.
//!
//! Each step keeps what the last one made sound, so no planar graph fails. A level with pins or a selection skips 3 and 4:
//! `rework` changes the layout that it has.

mod angles;
mod annealing;
mod arrangement;
mod blueprint;
mod board;
mod carving;
mod costs;
mod crossings;
mod darts;
mod faces;
mod flow;
mod forms;
mod from_level;
mod laying_out;
mod mission;
mod moves;
mod old_layout;
mod planarity;
mod rework;
mod routing;
mod skeleton;
mod sketch;
mod sketching;
mod slider;
mod squeeze;
mod widening;

pub use from_level::graph_of;
pub use laying_out::lay_out;
pub use mission::{Fault, ensure_can_be_finished, fault_of};
