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
    /// It refers to the designer's own images and tileset files where they lie, and does not bring copies.
    pub links_files: bool,
}

impl Export {
    pub fn new(file: PathBuf, level: Option<LevelId>) -> Self {
        Self { file, level, on_save: false, links_files: false }
    }
}
