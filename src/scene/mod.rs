//! What to draw for a level. The viewport, the PNG compositor and the exports share it.
//!
//! [`layers`] gives each layer as it is drawn. [`Flat`] reduces them to what map formats can hold, and
//! [`compose`] draws that into a picture.

mod band;
mod blending;
mod compose;
mod flat;
mod layer_view;
mod modes;
mod plane;
mod plane_stack;
mod sprite;
mod thumbnail;

pub use compose::{BAND_HEIGHT, compose, draw_band, picture_size};
pub use flat::Flat;
pub use layer_view::{LayerView, everywhere, layers, repeats};
pub use plane::{Content, Object, Plane};
pub use plane_stack::{Part, PlaneStack};
pub use sprite::{Sprite, box_at_foot, placed_in, placed_on_cell};
pub use thumbnail::thumbnail;
