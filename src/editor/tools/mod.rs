//! What pressing and dragging on the map does. A tool is a small state machine from pointer input to actions.
//!
//! To add a tool:
//! 1. Add a variant to `model::Tool`, and give its command a row in the command table.
//! 2. Write a file here with a `begin` function for the press, and a type that implements `Gesture` for the rest.
//! 3. Call that function from `begin` in `active.rs`. If a click should show a ghost first, add it in `preview.rs`.

mod active;
mod brush;
mod field_pick;
mod figure;
mod fill;
mod gesture;
mod handles;
mod hit_test;
mod inking;
mod inspect;
mod objects;
mod picker;
mod place_entity;
mod plain_object;
mod pointer;
pub mod points;
mod preview;
mod reshape;
mod select;
mod shape_entity;
#[cfg(test)]
mod tests;
mod tile_object;

pub use self::active::{ActiveGesture, ToolInput};
pub use self::handles::{Grip, MAX_WITH_HANDLES, handle_at, handles};
pub use self::hit_test::{editable, entities_at, entity_at};
pub use self::inking::painter;
pub use self::plain_object::{NEW_TEXT, add_point};
pub use self::pointer::{Button, Pointer, working_layer};
pub use self::preview::{Footprint, footprint, ghost};
pub use self::tile_object::is_on_brush as places_objects;
