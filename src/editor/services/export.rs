//! Writes exports on a worker, one at a time, so that an older one cannot finish last.

use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};

use super::fingerprint::{fingerprint, fingerprint_of};
use super::job::{Job, Workers};
use crate::editor::model::{Exported, Preferences};
use crate::error::Result;
use crate::formats::exports::{self, Prepared};
use crate::formats::{Contents, Guard};
use crate::project::{Export, Project};
use crate::tileset::Sheets;

/// Exports of the project as it was when they were asked for. The worker tiles the levels itself.
#[derive(Clone)]
pub struct ExportRequest {
    pub project: Project,
    pub project_file: Option<PathBuf>,
    /// Images that need not be decoded again.
    pub sheets: Sheets,
    pub guard: Guard,
    pub exports: Vec<Export>,
    /// The files that the designer has agreed to replace.
    pub agreed: Vec<PathBuf>,
}

pub enum ExportOutcome {
    Written(Written),
    /// Nothing was written, since these files hold something that this project did not put there.
    WouldReplace(Vec<PathBuf>),
}

pub struct Written {
    pub warnings: Vec<String>,
    /// The fingerprint of every file that was written.
    pub fingerprints: Vec<(PathBuf, u64)>,
}

impl ExportRequest {
    /// `earlier` is what exports have written before.
    fn run(mut self, earlier: &BTreeMap<PathBuf, Exported>) -> Result<ExportOutcome> {
        self.sheets.follow(&self.project.tilesets);
        let Prepared { bundle, warnings, .. } =
            exports::prepare_all(&self.project, &self.exports, &self.sheets, &self.guard)?;
        let mut at_risk = Vec::new();
        for (file, contents) in bundle.files() {
            if self.would_lose_changes(file, contents, earlier.get(file))? {
                at_risk.push(file.to_owned());
            }
        }
        if !at_risk.is_empty() {
            return Ok(ExportOutcome::WouldReplace(at_risk));
        }
        let files: Vec<_> = bundle.files().map(|(file, _)| file.to_owned()).collect();
        bundle.write(&self.guard)?;
        let fingerprints =
            files.into_iter().filter_map(|file| Some((file.clone(), fingerprint(&file)?))).collect();
        Ok(ExportOutcome::Written(Written { warnings, fingerprints }))
    }

    /// Whether `file` holds neither the new contents nor what this project last wrote there.
    fn would_lose_changes(&self, file: &Path, new: &Contents, last: Option<&Exported>) -> Result<bool> {
        if self.agreed.iter().any(|agreed| agreed == file) {
            return Ok(false);
        }
        let Some(found) = fingerprint(file) else { return Ok(false) };
        let is_ours = last.is_some_and(|last| {
            last.fingerprint == found && (last.project.is_none() || last.project == self.project_file)
        });
        Ok(!is_ours && found != fingerprint_of(&new.bytes()?))
    }
}

/// A request that has ended, with the `T` that it was queued with.
pub struct FinishedExport<T> {
    pub request: ExportRequest,
    pub sequel: T,
    pub outcome: Result<ExportOutcome>,
}

/// `T` says what is to happen once a request has been written.
pub struct Exporter<T> {
    /// The first is the one that the job is writing, if the job is running.
    queue: VecDeque<(ExportRequest, T)>,
    job: Job<ExportOutcome>,
}

impl<T> Default for Exporter<T> {
    fn default() -> Self {
        Self { queue: VecDeque::new(), job: Job::default() }
    }
}

impl<T> Exporter<T> {
    pub fn push(&mut self, request: ExportRequest, sequel: T) {
        self.queue.push_back((request, sequel));
    }

    pub fn start_next(&mut self, workers: &Workers, preferences: &Preferences) {
        if let Some((request, _)) = self.queue.front()
            && !self.job.is_running()
        {
            let request = request.clone();
            let earlier = preferences.exported.clone();
            self.job.start(workers, "Exporting", move |_| request.run(&earlier));
        }
    }

    pub fn poll(&mut self) -> Option<FinishedExport<T>> {
        let outcome = self.job.poll()?;
        let (request, sequel) = self.queue.pop_front()?;
        Some(FinishedExport { request, sequel, outcome })
    }

    pub fn is_busy(&self) -> bool {
        !self.queue.is_empty()
    }

    pub fn slow_work(&self) -> Option<&'static str> {
        self.job.slow_work()
    }
}
