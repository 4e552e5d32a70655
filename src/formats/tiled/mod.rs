//! Tiled's maps, as XML (`.tmx`) and as JSON (`.tmj`), and its worlds and projects.
//!
//! Both directions hold a map in the shape of Tiled's JSON, so that one reader and one writer serve both syntaxes.

mod gid;
mod handed_out;
mod lattice;
mod merge;
mod node;
mod notes;
mod numbering;
mod object_templates;
mod old_terrain;
mod own_properties;
mod properties;
mod read;
mod save;
mod schema;
mod source;
#[cfg(test)]
mod test_folder;
mod text_object;
mod tile_shapes;
mod view;
mod wang;
mod world;
mod write;

pub use lattice::ObjectSpace;
pub use merge::{merge, moved_map};
pub use notes::{map_origin, stated_name, tileset_file};
pub use object_templates::{ObjectTemplate, detached, making_template, new_template_file};
pub use read::{import, read_example, rules_file_above};
pub use schema::{PLAIN_OBJECT, backdrop, cells_of_chunks, chunks_under, parse_colour, was_infinite};
pub use source::{Root, Source};
pub use text_object::{HORIZONTAL_ALIGNMENTS, TextObject, VERTICAL_ALIGNMENTS};
pub use tile_shapes::foreign_shapes;
pub use view::{make_point, moved_object, object_anchor, object_name, order_by_position, set_object_name};
pub use wang::{add_wang_set, marked_tile, remove_wang_set};
pub use write::{Syntax, columns_of, keeps_placeholder, tile_layers, write};
