//! Merges LDtk's projects, and the files of single levels.
//!
//! `uids` and `values` make the three sides count alike, `schema` and `cells` merge them, and `derived` works out again
//! what LDtk derives.

mod cells;
mod derived;
mod files;
mod level_files;
mod parts;
mod resizing;
mod schema;
mod uids;
mod values;

pub use files::merge;
pub use level_files::{open_level_file, repaired_level_files};
