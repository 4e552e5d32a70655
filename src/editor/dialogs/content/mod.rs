//! The window in which a recipe gets the game's own terrains, kinds and spawn tables.

mod ground;
mod spawns;
mod window;

pub use self::window::show;
