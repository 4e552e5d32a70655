//! Works with the `git` program: reads the last commit, sets a repository up, and settles a merge's conflicts.

mod conflicts;
mod repository;

pub use conflicts::ConflictedFile;
pub use repository::Repository;
