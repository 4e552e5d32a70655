//! The steps that save or replace the open project. They wait in a queue, so that none happens during a save.

use std::path::PathBuf;
use std::sync::Arc;

use crate::editor::model::FileToLoad;
use crate::editor::services::{Opened, Recovery};
use crate::formats::Format;
use crate::grid::Projection;
use crate::id::LevelId;
use crate::play::Run;
use crate::project::RoomGraph;

/// Something that would discard the open project.
pub enum Leaving {
    New,
    NewEmpty(Projection),
    /// Opens the built-in project with this text.
    Example(&'static str),
    /// Without a file, a dialog asks for one.
    Open(Option<PathBuf>),
    Recover(Recovery),
    Quit,
}

pub enum FileTask {
    Save {
        target: SaveTarget,
        then: Option<Leaving>,
    },
    /// Leaves the project, after asking about any unsaved changes.
    Confirm(Leaving),
    /// Leaves the project, and discards any unsaved changes.
    Leave(Leaving),
    /// Shows a project that has been read. Work done since `agreed_revision` is asked about first.
    Show {
        opened: Box<Opened>,
        agreed_revision: u64,
    },
}

pub enum SaveTarget {
    /// The project's own file, unless another program has changed it. If there is none, a dialog asks for one.
    OwnFile,
    /// The project's own files, whatever another program has done to them.
    OverChanges,
    /// A file that the designer has agreed to write, whatever it holds.
    Chosen(PathBuf),
}

/// What the file dialog that is open is for.
pub enum FilePurpose {
    /// `agreed_revision` is that of the project which the designer agreed to leave.
    Open {
        agreed_revision: u64,
    },
    Load(FileToLoad),
    Compare,
    /// The value of the field whose control has this id.
    Field(eframe::egui::Id),
    Save {
        then: Option<Leaving>,
    },
    /// With no level, the export is of all levels.
    Export {
        format: Format,
        level: Option<LevelId>,
    },
    SaveRules,
    SavePreset,
    SaveGraph(RoomGraph),
    SaveRun(Arc<Run>),
}

/// What happens once an export has been written.
pub struct ExportSequel {
    /// Which of the projects opened in this window the export is of.
    pub opening: u64,
    pub then: Option<Leaving>,
}
