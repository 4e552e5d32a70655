//! The middle of the window: the map with all that is drawn over it, or the world view in its place.

mod analysis_overlays;
mod canvas;
mod cell_shapes;
mod context_menu;
mod entities;
mod ghost;
mod guides;
mod input;
mod map_view;
mod marks;
mod minimap;
mod navigator;
mod neighbours;
mod play_camera;
mod play_hud;
mod play_overlays;
mod run_trace;
mod shapes;
mod text;
mod tints;
mod world;

pub use self::map_view::{MapView, allocate, map_id};
pub use self::world::WorldView;
