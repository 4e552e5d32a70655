//! A level as a Godot 4.3 scene, with one tile set that all levels share.

mod scene;
mod text;
mod tileset;

pub use scene::write;
