//! Reads a project and tiles its first level, on a worker.

use std::path::PathBuf;

use super::fingerprint::fingerprint;
use super::job::{Job, Workers};
use super::recovery::Recovery;
use crate::error::{Context, Result};
use crate::formats::{self, Sources};
use crate::project::TiledLevel;

pub enum OpenSource {
    /// A project, or another editor's file to import.
    File(PathBuf),
    Recovery(Recovery),
}

pub struct Opened {
    pub source: OpenSource,
    pub tiles: TiledLevel,
    /// The absolute path of the file that the project belongs in, or that it was imported from.
    pub file: Option<PathBuf>,
    pub fingerprint: Option<u64>,
    /// The files that were read, which no export may replace.
    pub sources: Sources,
    /// All that an import approximated.
    pub report: Vec<String>,
}

impl OpenSource {
    pub fn read(self) -> Result<Opened> {
        let (path, file, fingerprint) = match &self {
            Self::File(path) => (path.clone(), Some(formats::absolute(path)?), fingerprint(path)),
            Self::Recovery(recovery) => {
                let origin = recovery.origin();
                (recovery.project_file(), origin.file, origin.fingerprint)
            }
        };
        let formats::Opened { project, warnings, mut sources, .. } = formats::open_with_report(&path, None)?;
        sources.origin.clone_from(&file);
        let tiles = TiledLevel::new(project, 0).in_file(&path)?;
        Ok(Opened { source: self, tiles, file, fingerprint, sources, report: warnings })
    }
}

#[derive(Default)]
pub struct Opener {
    job: Job<Opened>,
    agreed_revision: u64,
}

impl Opener {
    /// Cancels any earlier opening. `agreed_revision` is that of the open project which the designer agreed to leave.
    pub fn start(&mut self, workers: &Workers, source: OpenSource, agreed_revision: u64) {
        self.agreed_revision = agreed_revision;
        self.job.start(workers, "Opening", move |_| source.read());
    }

    pub fn agreed_revision(&self) -> u64 {
        self.agreed_revision
    }

    pub fn poll(&mut self) -> Option<Result<Opened>> {
        self.job.poll()
    }

    pub fn slow_work(&self) -> Option<&'static str> {
        self.job.slow_work()
    }
}
