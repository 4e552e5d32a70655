//! Writes a level as a Godot 4.3 scene, with one tile set that all levels share.

mod adaptations;
mod cells;
mod grid;
mod layer_style;
mod node_paths;
mod scene;
mod sprite;
mod syntax;
mod tile_box;
mod tile_data;
mod tileset;
mod values;

pub use scene::write;
