//! What the editor remembers from one run to the next, in the user's data folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::dock::Dock;
use crate::error::{Context, Result};
use crate::formats::{Bundle, read_text};

const FILE: &str = "window.json";
const MOST_RECENT: usize = 10;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub dock: Dock,
    /// The latest first.
    pub recent: Vec<PathBuf>,
    pub volume: Volume,
    pub hints_read: usize,
    /// Files that the designer chose here, which a project may write wherever they lie.
    pub allowed_exports: Vec<PathBuf>,
    /// Each file that an export has written. While it is unchanged, the same project may replace it unasked.
    pub exported: Arc<BTreeMap<PathBuf, Exported>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Exported {
    pub fingerprint: u64,
    /// None if that had not been saved yet.
    pub project: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Volume {
    /// From 0 to 1.
    pub level: f32,
    pub is_muted: bool,
}

impl Default for Volume {
    fn default() -> Self {
        Self { level: 1.0, is_muted: false }
    }
}

impl Volume {
    /// Squared, which is closer to how loud it seems.
    pub fn gain(self) -> f32 {
        if self.is_muted { 0.0 } else { self.level.clamp(0.0, 1.0).powi(2) }
    }
}

impl Preferences {
    /// None of it is the designer's work, so a file that cannot be used is passed over.
    pub fn load(folder: &Path) -> Self {
        let stored =
            read_text(&folder.join(FILE)).ok().and_then(|text| serde_json::from_str::<Self>(&text).ok());
        stored.filter(|stored| stored.dock.is_sound()).unwrap_or_default()
    }

    pub fn store(&self, folder: &Path) -> Result<()> {
        let path = folder.join(FILE);
        std::fs::create_dir_all(folder).in_file(folder)?;
        Bundle::single(&path, serde_json::to_vec(self).in_file(&path)?).write()
    }

    pub fn allow_export(&mut self, path: &Path) {
        self.allowed_exports.retain(|known| known != path);
        self.allowed_exports.extend(path.to_str().map(PathBuf::from));
    }

    pub fn note_exported(&mut self, file: PathBuf, exported: Exported) {
        // JSON holds only paths that are Unicode.
        if exported.project.iter().chain([&file]).all(|path| path.to_str().is_some()) {
            Arc::make_mut(&mut self.exported).insert(file, exported);
        }
    }

    pub fn note_recent(&mut self, path: &Path) {
        self.recent.retain(|known| known != path);
        self.recent.splice(0..0, path.to_str().map(PathBuf::from));
        self.recent.truncate(MOST_RECENT);
    }
}
