//! The compiled, incremental rule engine, which turns an [`Input`] into a [`TiledLayer`] for each target.
//!
//! `program` compiles the rules into stages, each of which reads only what earlier stages finished. The `tiler`
//! cuts the work of a stage into pieces of one chunk at most. For a piece, the `matcher` turns the cells round
//! it into rows of bits and finds where each rule fires, with a few ANDs a row; `emit` then writes the tiles.
//! Pieces of one stage run in any order, on any thread.
//!
//! An *anchor* is a cell at which a rule is tried. A *case* is one rule in one orientation. A *mark* is what
//! stands on a cell, and an *extra* is a tile or entity that a plain grid cannot show.

mod bits;
mod borders;
mod budget;
mod drawing_order;
mod emit;
mod explain;
mod firings;
mod imported;
mod input;
mod margins;
mod matcher;
mod may_fire;
mod output;
mod painted;
mod pieces;
mod preview;
mod program;
mod surroundings;
mod tiler;
mod tiling;

pub use explain::{Seen, Verdict};
pub use input::{Input, Target};
pub use output::{Extra, Mark, TiledLayer};
pub use surroundings::{Neighbour, Surroundings};
pub use tiler::Tiler;
