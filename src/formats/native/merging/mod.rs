//! Merges Warren's own files: projects, levels that have files of their own, and companions.

mod definitions;
mod files;
mod rows;
mod schema;

pub use files::{merge, open_level_file};
