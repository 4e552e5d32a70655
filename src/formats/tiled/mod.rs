//! Tiled's maps, as XML (`.tmx`) and as JSON (`.tmj`).
//!
//! Both directions hold a map in the shape of Tiled's JSON, so that one reader and one writer serve both syntaxes.

mod gid;
mod node;
mod read;
mod schema;
mod tile_shapes;
mod write;

pub use read::{import, read_example};
pub use schema::{backdrop, parse_colour};
pub use tile_shapes::foreign_shapes;
pub use write::{Syntax, keeps_placeholder, tile_layers, write};
