//! Reads a project and tiles its first level, on a worker.

use std::path::{Path, PathBuf};

use super::fingerprint::FileVersion;
use super::job::{Job, Workers};
use super::recovery::{Origin, Recovery};
use crate::error::{Context, Result};
use crate::formats::native::{self, LevelFiles};
use crate::formats::{self, Sources, in_place, time_of_change};
use crate::project::TiledLevel;

pub enum OpenSource {
    /// A project of Warren's or of another editor's, or a text terrain.
    File(PathBuf),
    Recovery(Recovery),
}

pub struct Opened {
    pub source: OpenSource,
    pub tiles: TiledLevel,
    /// The absolute path of the file that the project belongs in, or that it was imported from.
    pub file: Option<PathBuf>,
    pub version: FileVersion,
    /// The files that were read, which no export may replace.
    pub sources: Sources,
    /// What is missing, or is shown differently.
    pub report: Vec<String>,
}

impl OpenSource {
    pub fn read(self) -> Result<Opened> {
        match self {
            Self::File(path) => read_file(path),
            Self::Recovery(recovery) => read_recovery(recovery),
        }
    }
}

fn read_file(path: PathBuf) -> Result<Opened> {
    let version_before = FileVersion::of_file(&path);
    let formats::Opened { project, mut warnings, slips, mut sources, source, level_files, .. } =
        formats::open_with_report(&path, None)?;
    let file = formats::absolute(sources.origin.as_deref().unwrap_or(&path))?;
    sources.origin = Some(file.clone());
    let tiles = TiledLevel::new(project, 0).in_file(&path)?;
    if source.is_none() {
        warnings.extend(slips);
        warnings.extend(formats::mistakes(tiles.project()));
    }
    let version = source.map_or(FileVersion { level_files, ..version_before }, FileVersion::of_source);
    Ok(Opened { source: OpenSource::File(path), tiles, file: Some(file), version, sources, report: warnings })
}

fn read_recovery(recovery: Recovery) -> Result<Opened> {
    let Origin { file, fingerprint } = recovery.origin();
    let stored_at = recovery.project_file();
    let tiles = TiledLevel::new(formats::open(&stored_at, None)?, 0).in_file(&stored_at)?;
    let mut opened = Opened {
        source: OpenSource::Recovery(recovery),
        tiles,
        file: file.clone(),
        version: FileVersion { fingerprint, ..FileVersion::default() },
        sources: Sources { origin: file.clone(), included: Vec::new() },
        report: Vec::new(),
    };
    match file {
        Some(file) if in_place::is_saved_in_place(&file) => opened.find_source_in(&file),
        Some(file) => {
            opened.version.level_files = level_files_older_than(&file, &stored_at).unwrap_or_default()
        }
        None => {}
    }
    Ok(opened)
}

/// The level files of a project, unless one was written after the autosave. Saving asks before it replaces any others.
fn level_files_older_than(project: &Path, autosave: &Path) -> Option<LevelFiles> {
    let level_files = native::read_project_lazily(project).ok()?.level_files;
    let stored = time_of_change(autosave);
    let are_older = level_files.paths().all(|path| time_of_change(path) <= stored);
    are_older.then_some(level_files)
}

impl Opened {
    /// Recovered work is saved against the files as they are now.
    fn find_source_in(&mut self, file: &Path) {
        match formats::open_with_report(file, None) {
            Ok(original) => {
                self.sources = original.sources;
                self.version.source = original.source;
            }
            Err(cause) => {
                self.sources.included.push(file.into());
                self.report
                    .push(format!("{cause}. The work cannot go back there, so Save will ask for a file."));
            }
        }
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
