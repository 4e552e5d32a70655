//! Finds out, on a worker, whether another program has changed the project's files.

use std::path::{Path, PathBuf};

use super::fingerprint::FileVersion;
use super::job::{Job, Workers};
use crate::error::{Context, Error, Result, error};
use crate::formats;
use crate::id::LevelId;
use crate::project::TiledLevel;

pub enum DiskChange {
    Changed(Box<Reread>),
    Unreadable(Error),
}

/// The project as its files have it now.
pub struct Reread {
    /// The shown level's tiles.
    pub tiles: TiledLevel,
    pub version: FileVersion,
    pub changed_files: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

#[derive(Default)]
pub struct DiskCheck {
    is_due: bool,
    job: Job<Option<DiskChange>>,
}

impl DiskCheck {
    /// Notes that something has written to the file.
    pub fn request(&mut self) {
        self.is_due = true;
    }

    /// Puts off a check that is running, since the editor is about to write the file itself.
    pub fn postpone(&mut self) {
        self.is_due |= self.job.is_running();
        self.job.cancel();
    }

    /// `known` is what the files held when the editor last read or wrote them.
    pub fn start_if_due(&mut self, workers: &Workers, path: &Path, known: &FileVersion, shown: LevelId) {
        if !self.is_due || self.job.is_running() {
            return;
        }
        self.is_due = false;
        let path = path.to_owned();
        let known = known.clone();
        self.job.start(workers, "Checking the project's files", move |_| {
            Ok(match reread_if_changed(&path, &known, shown) {
                Ok(reread) => reread.map(Box::new).map(DiskChange::Changed),
                Err(failure) => Some(DiskChange::Unreadable(failure)),
            })
        });
    }

    pub fn poll(&mut self) -> Result<Option<DiskChange>> {
        self.job.poll().unwrap_or(Ok(None))
    }
}

fn reread_if_changed(path: &Path, known: &FileVersion, shown: LevelId) -> Result<Option<Reread>> {
    let found = FileVersion::of_file(path);
    let changed_files = match &known.source {
        Some(source) => source.changed_on_disk(),
        None if found.fingerprint == known.fingerprint => known.level_files.changed_on_disk(),
        None => vec![path.into()],
    };
    if changed_files.is_empty() {
        return Ok(None);
    }
    let formats::Opened { project, warnings, source, level_files, .. } =
        formats::open_with_report(path, None)?;
    // A world opens without a map that it cannot read. Reloading would take that level away, with any work on it.
    if let Some(file) =
        source.as_ref().zip(known.source.as_ref()).and_then(|(new, old)| new.unreadable_since(old))
    {
        return Err(error!("it can no longer be read")).in_file(file);
    }
    let index = project.level_index(shown).unwrap_or(0);
    let tiles = TiledLevel::new(project, index).in_file(path)?;
    let version = source.map_or(FileVersion { level_files, ..found }, FileVersion::of_source);
    Ok(Some(Reread { tiles, version, changed_files, warnings }))
}
