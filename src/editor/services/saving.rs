//! Writes a snapshot of the project on a worker, while editing goes on.

use std::path::PathBuf;

use super::fingerprint::{FileVersion, fingerprint};
use super::job::{Job, Workers};
use crate::error::Result;
use crate::formats::in_place::{OnChange, Outcome, Source};
use crate::formats::{self, ProjectSave, Sources};
use crate::project::Project;

pub struct SaveRequest {
    pub project: Project,
    pub revision: u64,
    pub path: PathBuf,
    /// What `path` held when it was last read or written. With a source, the save is in place.
    pub version: FileVersion,
    pub on_change: OnChange,
    pub sources: Sources,
}

pub enum SaveOutcome {
    Saved(Box<SavedProject>),
    /// Nothing was written, since another program has changed these files.
    ChangedOnDisk(Vec<PathBuf>),
}

pub struct SavedProject {
    pub path: PathBuf,
    /// The project that the files hold, and its revision. The open project may have been edited since.
    pub project: Project,
    pub revision: u64,
    pub version: FileVersion,
    /// The files that had to change.
    pub files: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

impl SaveRequest {
    fn run(self) -> Result<SaveOutcome> {
        match self.version.source.clone() {
            Some(source) => self.save_in_place(&source),
            None => self.save_whole(),
        }
    }

    fn save_whole(self) -> Result<SaveOutcome> {
        let has_changed =
            || fingerprint(&self.path).is_some_and(|found| Some(found) != self.version.fingerprint);
        if self.on_change == OnChange::Stop && has_changed() {
            return Ok(SaveOutcome::ChangedOnDisk(vec![self.path]));
        }
        let known = &self.version.level_files;
        Ok(
            match formats::save_project_over(&self.project, &self.path, &self.sources, known, self.on_change)?
            {
                ProjectSave::Saved { files, level_files } => {
                    let version = FileVersion { level_files, ..FileVersion::of_file(&self.path) };
                    self.saved(version, files, Vec::new())
                }
                ProjectSave::ChangedOnDisk(files) => SaveOutcome::ChangedOnDisk(files),
            },
        )
    }

    fn save_in_place(self, source: &Source) -> Result<SaveOutcome> {
        // The files of recovered work may have changed between the crash and their being read again.
        if self.on_change == OnChange::Stop && self.version.fingerprint != Some(source.fingerprint()) {
            return Ok(SaveOutcome::ChangedOnDisk(vec![self.path]));
        }
        Ok(match source.try_save(&self.project, self.on_change)? {
            Outcome::Saved(saved) => {
                self.saved(FileVersion::of_source(saved.source), saved.files, saved.warnings)
            }
            Outcome::ChangedOnDisk(files) => SaveOutcome::ChangedOnDisk(files),
        })
    }

    fn saved(self, version: FileVersion, files: Vec<PathBuf>, warnings: Vec<String>) -> SaveOutcome {
        let Self { project, revision, path, .. } = self;
        SaveOutcome::Saved(Box::new(SavedProject { path, project, revision, version, files, warnings }))
    }
}

#[derive(Default)]
pub struct Saver {
    job: Job<SaveOutcome>,
}

impl Saver {
    /// No other save may be running, or the older one could finish last.
    pub fn start(&mut self, workers: &Workers, request: SaveRequest) {
        self.job.start(workers, "Saving", move |_| request.run());
    }

    pub fn poll(&mut self) -> Option<Result<SaveOutcome>> {
        self.job.poll()
    }

    pub fn is_running(&self) -> bool {
        self.job.is_running()
    }

    pub fn slow_work(&self) -> Option<&'static str> {
        self.job.slow_work()
    }
}

impl Drop for Saver {
    /// The process must not end in the middle of a save, even if the editor panics.
    fn drop(&mut self) {
        if let Some(Err(failure)) = self.job.wait() {
            log::error!("{failure}");
        }
    }
}
