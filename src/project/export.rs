use std::path::PathBuf;

use crate::id::Id;

/// Stands for each level's name in a path.
pub const LEVEL_PATTERN: &str = "{level}";

/// An export that the project remembers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Export {
    /// The extension picks the format.
    pub file: PathBuf,
    /// With none, all of them: in one file or, with [`LEVEL_PATTERN`], in one each.
    pub level: Option<Id>,
    pub on_save: bool,
}
