//! Finds out, on a worker, whether another program has changed the project's file.

use std::path::Path;

use super::fingerprint::fingerprint;
use super::job::{Job, Workers};
use crate::error::{Context, Error, Result};
use crate::formats::native;
use crate::id::LevelId;
use crate::project::TiledLevel;

pub enum DiskChange {
    /// The project as the file has it, with the shown level tiled.
    Changed {
        tiles: Box<TiledLevel>,
        fingerprint: Option<u64>,
    },
    Unreadable(Error),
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

    /// `known` is the file's fingerprint when the editor last read or wrote it.
    pub fn start_if_due(&mut self, workers: &Workers, path: &Path, known: Option<u64>, shown: LevelId) {
        if !self.is_due || self.job.is_running() {
            return;
        }
        self.is_due = false;
        let path = path.to_owned();
        self.job.start(workers, "Checking the project's file", move |_| {
            let found = fingerprint(&path);
            if found == known {
                return Ok(None);
            }
            Ok(Some(match read_and_tile(&path, shown) {
                Ok(tiles) => DiskChange::Changed { tiles: Box::new(tiles), fingerprint: found },
                Err(failure) => DiskChange::Unreadable(failure),
            }))
        });
    }

    pub fn poll(&mut self) -> Result<Option<DiskChange>> {
        self.job.poll().unwrap_or(Ok(None))
    }
}

fn read_and_tile(path: &Path, shown: LevelId) -> Result<TiledLevel> {
    let project = native::read_project(path)?;
    let index = project.level_index(shown).unwrap_or(0);
    TiledLevel::new(project, index).in_file(path)
}
