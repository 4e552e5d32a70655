//! Describing a project as LDtk's JSON, for an export and for saving in place alike.
//!
//! LDtk's editor rebuilds the members that start with `__`, and loaders read little else, so both sorts are written.
//! Uids are given out in the order in which they are asked for, so the order of the steps is part of the output.

mod atlas;
mod background;
mod defaults;
mod description;
mod entities;
mod enums;
mod exporter;
mod field_defs;
mod field_tiles;
mod field_values;
mod files;
mod imported_groups;
mod imported_layers;
mod imported_parts;
mod imported_rules;
mod instance;
mod int_grid;
mod kinds;
mod layer_defs;
mod layer_rules;
mod level;
mod level_text;
mod parts;
mod places;
mod references;
mod root;
mod rule;
mod stack;
mod tile_list;
mod tiles;
mod tileset_defs;
mod translate;
mod uids;

pub use atlas::Atlas;
pub use description::Description;
pub use exporter::Exporter;
pub use files::{LevelFileNames, write};
pub use instance::{Slot, old_int_grid};
pub use uids::Uids;
