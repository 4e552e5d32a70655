//! Reads the preferences from the user's data folder, and writes them back on a worker as they change.

use std::path::{Path, PathBuf};

use super::job::{Job, Workers};
use crate::editor::model::Preferences;
use crate::error::{Context, Result, ensure};
use crate::formats::{Bundle, Guard, read_text};

const FILE: &str = "window.json";

/// None of it is the designer's work, so a file that cannot be used is passed over.
pub fn load_preferences(folder: &Path) -> Preferences {
    read(&folder.join(FILE)).unwrap_or_else(|cause| {
        log::info!("starting with the usual preferences: {cause}");
        Preferences::default()
    })
}

fn read(path: &Path) -> Result<Preferences> {
    let preferences: Preferences = serde_json::from_str(&read_text(path)?).in_file(path)?;
    ensure!(preferences.dock.is_sound(), "the layout of the panels is damaged");
    Ok(preferences)
}

fn write(preferences: &Preferences, folder: &Path) -> Result<()> {
    let path = folder.join(FILE);
    std::fs::create_dir_all(folder).in_file(folder)?;
    Bundle::single(&path, serde_json::to_vec(preferences).in_file(&path)?).write(&Guard::default())
}

/// Dropping it writes what is still waiting.
pub struct PreferenceStore {
    folder: PathBuf,
    latest: Preferences,
    /// Whether `latest` has yet to be handed to the job.
    is_due: bool,
    job: Job<()>,
}

impl PreferenceStore {
    pub fn new(folder: PathBuf, stored: Preferences) -> Self {
        Self { folder, latest: stored, is_due: false, job: Job::default() }
    }

    /// Writes the preferences if they have changed, and returns the failure of an earlier write.
    pub fn follow(&mut self, workers: &Workers, preferences: &Preferences) -> Result<()> {
        let earlier = self.job.poll().unwrap_or(Ok(()));
        if self.latest != *preferences {
            self.latest.clone_from(preferences);
            self.is_due = true;
        }
        if self.is_due && !self.job.is_running() {
            self.is_due = false;
            let preferences = self.latest.clone();
            let folder = self.folder.clone();
            self.job.start(workers, "Storing the preferences", move |_| write(&preferences, &folder));
        }
        earlier
    }
}

impl Drop for PreferenceStore {
    fn drop(&mut self) {
        let mut outcome = self.job.wait().unwrap_or(Ok(()));
        if self.is_due {
            outcome = write(&self.latest, &self.folder);
        }
        if let Err(failure) = outcome {
            log::warn!("{failure}");
        }
    }
}
