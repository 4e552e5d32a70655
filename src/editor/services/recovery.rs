//! The folders in which unsaved work is stored.
//!
//! Each editor holds a lock on its folder. The system releases the lock however the process ends, so a folder that can
//! be locked is one that a crash left behind.

use std::cmp::Reverse;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::editor::model::RecoverySummary;
use crate::error::{Context, Result};
use crate::formats::{Bundle, Guard, native, read_text};
use crate::project::Project;

const AUTOSAVE_FOLDER: &str = "autosave";
const PROJECT_FILE: &str = "project.warren";
const ORIGIN_FILE: &str = "origin.json";

/// Where unsaved work belongs. It is stored as a JSON array of these two values.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    /// The project's file, if it was ever saved.
    pub file: Option<PathBuf>,
    /// That file's fingerprint as the editor last knew it. Warren 0.1 stored another hash here, which matches no file,
    /// so saving such work asks before it replaces the file.
    pub fingerprint: Option<u64>,
}

/// One editor's folder of unsaved work, locked for as long as this lives.
pub struct Recovery {
    folder: PathBuf,
    lock: File,
}

impl Recovery {
    /// Makes a new folder in the user's data folder.
    pub fn create(data: &Path) -> Result<Self> {
        Self::claim(data.join(AUTOSAVE_FOLDER).join(format!("{:08x}", rand::random::<u32>())))
    }

    fn claim(folder: PathBuf) -> Result<Self> {
        std::fs::create_dir_all(&folder).in_file(&folder)?;
        let lock = File::create(folder.join("lock")).in_file(&folder)?;
        lock.try_lock().in_file(&folder)?;
        Ok(Self { folder, lock })
    }

    /// The work that no running editor holds, latest first.
    pub fn abandoned(data: &Path) -> Vec<Self> {
        let Ok(entries) = std::fs::read_dir(data.join(AUTOSAVE_FOLDER)) else { return Vec::new() };
        let mut recoveries = Vec::new();
        for folder in entries.flatten().map(|entry| entry.path()) {
            if !folder.join(PROJECT_FILE).exists() {
                continue;
            }
            match Self::claim(folder) {
                Ok(recovery) => recoveries.push(recovery),
                Err(cause) => log::debug!("not offered for recovery: {cause}"),
            }
        }
        recoveries.sort_by_key(|recovery| Reverse(recovery.written()));
        recoveries
    }

    pub fn project_file(&self) -> PathBuf {
        self.folder.join(PROJECT_FILE)
    }

    /// Work whose origin cannot be read counts as never saved.
    pub fn origin(&self) -> Origin {
        let path = self.folder.join(ORIGIN_FILE);
        match read_text(&path).and_then(|text| serde_json::from_str(&text).in_file(&path)) {
            Ok((file, fingerprint)) => Origin { file, fingerprint },
            Err(cause) => {
                log::warn!("{cause}");
                Origin::default()
            }
        }
    }

    pub fn summary(&self) -> RecoverySummary {
        RecoverySummary {
            stored_at: self.project_file(),
            origin: self.origin().file,
            written: self.written(),
        }
    }

    fn written(&self) -> Option<SystemTime> {
        self.project_file().metadata().and_then(|file| file.modified()).ok()
    }

    pub fn remove(self) -> Result<()> {
        drop(self.lock);
        std::fs::remove_dir_all(&self.folder).in_file(&self.folder)
    }

    pub fn write(&self, project: &Project, origin: &Origin) -> Result<()> {
        // JSON cannot hold a path that is not Unicode. The work is stored all the same, with no origin.
        let origin_json = serde_json::to_vec(&(&origin.file, origin.fingerprint)).unwrap_or_default();
        let mut bundle = Bundle::single(&self.folder.join(ORIGIN_FILE), origin_json);
        bundle.add(self.project_file(), native::write_project(project, &self.project_file())?.into_bytes());
        bundle.write(&Guard::default())
    }
}
