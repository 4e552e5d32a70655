//! Reading an LDtk project as a Warren one.

mod definitions;
mod entities;
mod fields;
mod importer;
mod layer;
mod level;
mod lists;
mod plain_tile;
mod project;
mod rule;
mod skeleton;
mod stored_tiles;
mod terrains;
mod tile_text;
mod tilesets;

pub use fields::{FieldReader, limits_of};
pub use project::{ReadProject, read_project};
pub use tilesets::Tilesets;
