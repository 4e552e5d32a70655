//! Writing a project as an LDtk one.
//!
//! LDtk's editor rebuilds the members that start with `__`, and loaders read little else, so both sorts are written.
//! Uids are given out in the order in which they are asked for, so the order of the steps is part of the output.

mod atlas;
mod defaults;
mod entities;
mod exporter;
mod field_defs;
mod field_values;
mod ids;
mod int_grid;
mod kinds;
mod layer_defs;
mod layer_rules;
mod level;
mod parts;
mod project;
mod rule;
mod stack;
mod tiles;
mod tileset_defs;
mod translate;

pub use project::write;
