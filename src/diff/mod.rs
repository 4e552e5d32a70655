//! What differs between two projects, in a designer's words.
//!
//! The two may have been read from different files, so ids that a reader makes up are matched by what they stand for.

mod change;
mod definitions;
mod entities;
mod levels;
mod pairing;
mod picture;

pub use change::{Change, Verb};
pub use levels::changes;
pub use picture::picture;
