//! Merges Tiled's maps and tilesets, in either syntax.
//!
//! `tree` reads a map as a tree whose parts have identities. `tile_ids` and `object_ids` make the three sides count
//! alike, `schema` merges them, and `writing` splices the result into our text.

mod files;
mod object_ids;
mod schema;
mod tile_ids;
mod tree;
mod wang_colours;
mod writing;

pub use files::{merge, moved_map};
