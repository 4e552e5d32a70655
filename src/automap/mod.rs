//! Tiled's Automapping: search and replace on tiles, by rules that are drawn in ordinary maps.
//!
//! It rewrites the layers that it reads, in order, which Warren's own rules never do. So it is an interpreter of its
//! own, which returns an edit. `rules_file` finds the rule maps, `rule_map` reads one, `canvas` holds the layers that
//! are worked on, `matching` and `applying` run a rule, and `run` goes through them all.

mod applying;
mod bits;
mod canvas;
mod matching;
mod objects;
mod options;
mod patterns;
mod rule_map;
mod rules_file;
mod run;
mod tilesets;

pub use rules_file::{Rules, rules_file_for};
pub use run::{Extent, automap};
