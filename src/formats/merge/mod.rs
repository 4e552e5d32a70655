//! The three-way merge of two branches' versions of a file, held as JSON trees. It knows no format.
//!
//! The merge works on a file's own tree, and not on a project, so that it covers what Warren cannot edit too. A format
//! first makes the three trees comparable, and tells through a [`Schema`] what their parts are.

mod cells;
mod conflict;
mod members;
mod nesting;
mod order;
mod references;
mod resizing;
mod sides;
#[cfg(test)]
mod tests;
mod tree;

pub use cells::patches;
pub use conflict::{Choices, Conflict, Place};
pub use members::{items, items_mut, text_in};
pub use nesting::{CELL_NOTE, ID_NOTE, LAYER_NOTE, Nesting, OWNER};
pub use references::References;
pub use resizing::{Landmark, Levels, find_corner, landmark, landmarks_of};
pub use sides::{Side, Sides};
pub use tree::{ITEM, Merger, Schema, is_same, shown};
