//! Compares the project with another version of it, and finds and settles the conflicts of a merge, on a worker.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::job::{Job, Workers};
use crate::diff;
use crate::editor::model::{Comparison, ConflictSpot, Conflicts};
use crate::error::Result;
use crate::formats::merge::{Conflict, Side};
use crate::formats::{self, tiled};
use crate::git::{ConflictedFile, Repository};
use crate::id::LevelId;
use crate::project::{Document, Project};

pub enum OtherVersion {
    File(PathBuf),
    /// That of the project which is in this file.
    LastCommit(PathBuf),
}

pub enum Compared {
    Changes(Comparison),
    Conflicts(Conflicts),
    /// A side of a conflict has been written to a file.
    Taken(Conflicts),
    /// What was done in the repository, in sentences.
    Done(Vec<String>),
}

/// What tells where on the map a file's conflicts are.
pub struct ProjectMap {
    pub project: Project,
    /// The levels that have files of their own.
    pub level_files: Vec<(PathBuf, LevelId)>,
}

#[derive(Default)]
pub struct Comparer {
    job: Job<Compared>,
    /// The latest revision that a comparison was started for.
    compared_revision: u64,
}

impl Comparer {
    pub fn compare_with(&mut self, workers: &Workers, document: &Document, version: OtherVersion) {
        self.compare(workers, document, move || match version {
            OtherVersion::File(path) => {
                let title = path.file_name().unwrap_or_default().display().to_string();
                Ok((title, formats::open_read_only(&path)?.0.into()))
            }
            OtherVersion::LastCommit(path) => {
                Ok(("the last commit".into(), Repository::last_committed(&path)?.into()))
            }
        });
    }

    /// Compares again once the project has been edited.
    pub fn follow(&mut self, workers: &Workers, document: &Document, shown: &Comparison) {
        if !self.job.is_running() && self.compared_revision != document.revision() {
            let other = (shown.title.clone(), shown.other.clone());
            self.compare(workers, document, move || Ok(other));
        }
    }

    /// `read_other` gives the other version, and its title.
    fn compare(
        &mut self,
        workers: &Workers,
        document: &Document,
        read_other: impl FnOnce() -> Result<(String, Arc<Project>)> + Send + 'static,
    ) {
        let project = document.project().clone();
        self.compared_revision = document.revision();
        self.job.start(workers, "Comparing", move |_| {
            let (title, other) = read_other()?;
            let changes = diff::changes(&other, &project)?;
            Ok(Compared::Changes(Comparison { title, other, changes }))
        });
    }

    pub fn find_conflicts(
        &mut self,
        workers: &Workers,
        folder: PathBuf,
        own_files: Arc<BTreeSet<PathBuf>>,
        map: ProjectMap,
    ) {
        self.job.start(workers, "Looking for conflicts", move |_| {
            let files = Repository::around(&folder)?.conflicted(|path| own_files.contains(path))?;
            Ok(Compared::Conflicts(map.place(files)))
        });
    }

    /// `at` has the indices of the file and of its conflict.
    pub fn take(
        &mut self,
        workers: &Workers,
        mut files: Vec<ConflictedFile>,
        at: [usize; 2],
        side: Side,
        map: ProjectMap,
    ) {
        self.job.start(workers, "Merging", move |_| {
            let file = &mut files[at[0]];
            file.take(&file.conflicts[at[1]].clone(), side)?;
            Ok(Compared::Taken(map.place(files)))
        });
    }

    pub fn mark_resolved(&mut self, workers: &Workers, folder: PathBuf, files: Vec<PathBuf>) {
        self.job.start(workers, "Telling git", move |_| {
            let repository = Repository::around(&folder)?;
            for file in &files {
                repository.mark_resolved(file)?;
            }
            Ok(Compared::Done(vec!["Marked as resolved. Commit to finish the merge.".into()]))
        });
    }

    pub fn set_up_repository(&mut self, workers: &Workers, folder: PathBuf) {
        self.job.start(workers, "Setting git up", move |_| {
            Ok(Compared::Done(Repository::around(&folder)?.set_up()?))
        });
    }

    pub fn cancel(&mut self) {
        self.job.cancel();
    }

    pub fn is_running(&self) -> bool {
        self.job.is_running()
    }

    pub fn poll(&mut self) -> Option<Result<Compared>> {
        self.job.poll()
    }

    pub fn slow_work(&self) -> Option<&'static str> {
        self.job.slow_work()
    }
}

impl ProjectMap {
    fn place(&self, files: Vec<ConflictedFile>) -> Conflicts {
        let spots_in = |file: &ConflictedFile| {
            file.conflicts.iter().map(|conflict| self.spot_of(&file.path, conflict)).collect()
        };
        Conflicts { spots: files.iter().map(spots_in).collect(), files }
    }

    fn spot_of(&self, file: &Path, Conflict { place, .. }: &Conflict) -> Option<ConflictSpot> {
        let by_file = self.level_files.iter().find(|(path, _)| path == file).map(|&(_, id)| id);
        let by_name =
            || Some(self.project.outlines().find(|level| Some(&level.name) == place.level.as_ref())?.id);
        let level = self.project.level(by_file.or_else(by_name)?)?;
        let layer = place.layer.as_ref().and_then(|name| level.layer_named(name));
        let grid = layer.map_or(level.projection(), |layer| level.projection_of(layer));
        let origin = tiled::map_origin(level);
        let cells = place.cells.iter().map(|&cell| level.projection().cell_at(grid.centre_of(cell - origin)));
        Some(ConflictSpot { level: level.id, cells: cells.collect() })
    }
}
