//! The questions that guard the designer's work, and their answers.

use std::path::PathBuf;
use std::time::SystemTime;

/// `name` is that of the project, or of the files that have changed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Question {
    /// The project is about to be left with unsaved changes: `Save`, `Discard` or `Cancel`.
    Unsaved { name: String },
    /// Another program changed a file while there are unsaved changes here: `KeepMine` or `Reload`.
    ChangedOnDisk { name: String, is_in_place: bool },
    /// Saving would replace a file that has changed: `SaveElsewhere`, `Replace` or `Cancel`.
    Overwrite { name: String },
    /// An export would replace files that are not as this project last wrote them: `Cancel` or `Replace`.
    ExportOver { files: Vec<PathBuf> },
    /// A crash left work behind: `Recover`, `DeleteRecovery` or, for later, `Cancel`.
    Recover(Vec<RecoverySummary>),
}

/// Unsaved work that a crash left behind.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RecoverySummary {
    /// Where the work is stored, which tells one recovery from another.
    pub stored_at: PathBuf,
    /// The file that the work belongs in, if it was ever saved.
    pub origin: Option<PathBuf>,
    pub written: Option<SystemTime>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    /// Closing any question with Esc is this answer too.
    Cancel,
    Save,
    Discard,
    KeepMine,
    Reload,
    SaveElsewhere,
    Replace,
    /// With an index into the question's list.
    Recover(usize),
    DeleteRecovery(usize),
}
