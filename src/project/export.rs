//! The exports that a project remembers, so that they can be repeated.

use std::path::PathBuf;

use crate::id::LevelId;

/// In an export's path, this stands for each level's name.
pub const LEVEL_PATTERN: &str = "{level}";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Export {
    /// The extension picks the format.
    pub file: PathBuf,
    /// `None` exports every level: to one file or, with [`LEVEL_PATTERN`], to one file each.
    pub level: Option<LevelId>,
    pub on_save: bool,
}
