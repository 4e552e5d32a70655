//! Plays the simulation's sounds, to a device or to a file.

mod mixer;
mod recorder;
mod sound_file;

#[cfg(feature = "editor")]
pub use mixer::Speakers;
pub use recorder::Recorder;
pub use sound_file::{SOUND_EXTENSIONS, read_sound};
