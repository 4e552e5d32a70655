//! Writes a snapshot of the project on a worker, while editing goes on.

use std::path::PathBuf;

use super::fingerprint::fingerprint;
use super::job::{Job, Workers};
use crate::error::Result;
use crate::formats::{self, Sources};
use crate::project::{Document, Project};

/// When a file that exists may be replaced.
#[derive(Clone, Copy)]
pub enum Overwrite {
    /// The designer has agreed to it.
    Always,
    /// Only while it has this fingerprint.
    IfUnchanged(Option<u64>),
}

pub enum SaveOutcome {
    Saved {
        path: PathBuf,
        /// The project that the file holds, and its revision. The open project may have been edited since.
        project: Box<Project>,
        revision: u64,
        fingerprint: Option<u64>,
    },
    /// Nothing was written, since another program has changed the file.
    ChangedOnDisk,
}

#[derive(Default)]
pub struct Saver {
    job: Job<SaveOutcome>,
}

impl Saver {
    /// No other save may be running, or the older one could finish last.
    pub fn start(
        &mut self,
        workers: &Workers,
        document: &Document,
        sources: Sources,
        path: PathBuf,
        overwrite: Overwrite,
    ) {
        let project = document.project().clone();
        let revision = document.revision();
        self.job.start(workers, "Saving", move |_| {
            if let Overwrite::IfUnchanged(known) = overwrite
                && fingerprint(&path).is_some_and(|found| Some(found) != known)
            {
                return Ok(SaveOutcome::ChangedOnDisk);
            }
            formats::save_project(&project, &path, &sources)?;
            Ok(SaveOutcome::Saved {
                project: Box::new(project),
                revision,
                fingerprint: fingerprint(&path),
                path,
            })
        });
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
