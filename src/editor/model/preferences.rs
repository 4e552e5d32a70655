//! What the editor remembers from one run to the next. It is stored as JSON, which holds only paths that are Unicode.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::keymap::Keymap;
use super::pane::{Pane, usual_layout};
use crate::editor::ui::dock::Dock;
use crate::formats::exports;
use crate::project::Export;

const MAX_RECENT: usize = 10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[expect(clippy::struct_excessive_bools, reason = "each is a switch of its own")]
pub struct Preferences {
    pub dock: Dock<Pane>,
    /// The files that were opened or saved, latest first.
    pub recent: Vec<PathBuf>,
    pub keymap: Keymap,
    /// Whether the palette has lines between its tiles.
    pub palette_grid: bool,
    pub volume: Volume,
    pub hints_read: usize,
    /// Whether the designer has been told that Tiled and LDtk projects are saved in place.
    pub knows_of_saving_in_place: bool,
    /// Whether a new export refers to the designer's own files where they lie.
    pub links_files: bool,
    /// Whether files are asked for in Warren's own dialog, even where the system seems to have one.
    pub uses_own_file_dialog: bool,
    /// Files that the designer chose on this machine, which a project may write wherever they lie.
    pub allowed_exports: Vec<PathBuf>,
    /// Each file that an export has written. While it is unchanged, the same project may replace it unasked.
    pub exported: Arc<BTreeMap<PathBuf, Exported>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Exported {
    pub fingerprint: u64,
    /// The file of the project that was exported, unless it had not been saved yet.
    pub project: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Volume {
    /// From 0 to 1.
    pub level: f32,
    pub is_muted: bool,
}

impl Volume {
    /// The level is squared, which is closer to how loud it seems.
    pub fn gain(self) -> f32 {
        if self.is_muted { 0.0 } else { self.level.clamp(0.0, 1.0).powi(2) }
    }
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            dock: usual_layout(),
            recent: Vec::new(),
            keymap: Keymap::default(),
            palette_grid: true,
            volume: Volume { level: 1.0, is_muted: false },
            hints_read: 0,
            knows_of_saving_in_place: false,
            links_files: false,
            uses_own_file_dialog: false,
            allowed_exports: Vec::new(),
            exported: Arc::default(),
        }
    }
}

impl Preferences {
    /// Brings a panel to the front.
    pub fn reveal(&mut self, pane: Pane) {
        self.dock.reveal(pane, &usual_layout());
    }

    /// Whether an export's file was chosen on this machine, or lies in the folder of the project's file.
    pub fn allows_export(&self, export: &Export, project_file: Option<&Path>) -> bool {
        let project_folder = project_file.and_then(Path::parent);
        self.allowed_exports.contains(&export.file)
            || project_folder.is_some_and(|folder| exports::stays_in(&export.file, folder))
    }

    pub fn allow_export(&mut self, file: &Path) {
        self.allowed_exports.retain(|known| known != file);
        if is_unicode(file) {
            self.allowed_exports.push(file.into());
        }
    }

    pub fn note_exported(&mut self, file: PathBuf, exported: Exported) {
        if is_unicode(&file) && exported.project.as_deref().is_none_or(is_unicode) {
            Arc::make_mut(&mut self.exported).insert(file, exported);
        }
    }

    pub fn note_recent(&mut self, file: &Path) {
        self.recent.retain(|known| known != file);
        if is_unicode(file) {
            self.recent.insert(0, file.into());
        }
        self.recent.truncate(MAX_RECENT);
    }
}

fn is_unicode(path: &Path) -> bool {
    path.to_str().is_some()
}
