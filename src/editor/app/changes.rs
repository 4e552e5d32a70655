//! Comparing the project with another version, and settling the conflicts of a merge.

use std::path::PathBuf;

use super::editor::Editor;
use super::file_tasks::FilePurpose;
use crate::editor::model::{ChangesAction, ChangesCommand, Pane};
use crate::editor::services::{Compared, OtherVersion, ProjectMap};
use crate::error::{Result, ensure, error};
use crate::formats::folder_of;

impl Editor {
    pub(super) fn run_on_changes(&mut self, command: ChangesCommand) -> Result<()> {
        let file =
            self.open.file.path.clone().ok_or_else(|| error!("save the project in a git repository first"));
        let folder = || folder_of(&file.clone()?);
        match command {
            ChangesCommand::CompareWithFile => self.choose_file(FilePurpose::Compare),
            ChangesCommand::CompareWithCommit => self.compare_with(OtherVersion::LastCommit(file?)),
            ChangesCommand::FindConflicts => {
                let own_files = self.open.file.own_files.clone();
                let map = self.project_map();
                self.open.services.comparer.find_conflicts(&self.workers, folder()?, own_files, map);
            }
            ChangesCommand::MarkResolved => {
                let folder = folder()?;
                self.ensure_saved()?;
                let conflicted =
                    self.open.results.conflicts.take().into_iter().flat_map(|conflicts| conflicts.files);
                let files = conflicted.map(|file| file.path).collect();
                self.open.services.comparer.mark_resolved(&self.workers, folder, files);
            }
            ChangesCommand::SetUpRepository => {
                self.open.services.comparer.set_up_repository(&self.workers, folder()?)
            }
        }
        Ok(())
    }

    pub(super) fn compare_with(&mut self, version: OtherVersion) {
        self.open.services.comparer.compare_with(&self.workers, &self.open.document, version);
        self.preferences.reveal(Pane::Changes);
    }

    pub(super) fn on_changes(&mut self, action: &ChangesAction) -> Result<()> {
        match *action {
            ChangesAction::Take { file, conflict, side } => {
                self.ensure_saved()?;
                ensure!(!self.open.services.comparer.is_running(), "the last choice is still being written");
                let map = self.project_map();
                if let Some(conflicts) = &self.open.results.conflicts {
                    let files = conflicts.files.clone();
                    self.open.services.comparer.take(&self.workers, files, [file, conflict], side, map);
                }
            }
            ChangesAction::Close => {
                self.open.services.comparer.cancel();
                self.open.results.comparison = None;
                self.open.results.conflicts = None;
            }
        }
        Ok(())
    }

    pub(super) fn take_compared(&mut self, compared: Compared) {
        let results = &mut self.open.results;
        match compared {
            Compared::Changes(comparison) => {
                results.conflicts = None;
                results.comparison = Some(comparison);
            }
            Compared::Conflicts(conflicts) if conflicts.files.is_empty() => {
                results.conflicts = None;
                self.notices.toasts.info("Git has none of this project's files in conflict.".into());
            }
            Compared::Conflicts(conflicts) => {
                results.comparison = None;
                results.conflicts = Some(conflicts);
                self.preferences.reveal(Pane::Changes);
            }
            Compared::Taken(conflicts) => {
                results.conflicts = Some(conflicts);
                self.open.services.disk_check.request();
            }
            Compared::Done(lines) => self.notices.toasts.info(lines.join(" ")),
        }
    }

    fn ensure_saved(&self) -> Result<()> {
        ensure!(!self.open.document.is_modified(), "save first, since conflicts are settled in the files");
        Ok(())
    }

    fn project_map(&self) -> ProjectMap {
        let project = self.open.project().clone();
        let version = &self.open.file.version;
        let with_file = |id| {
            let map = version.source.as_ref().and_then(|source| source.file_of(id));
            Some((PathBuf::from(map.or(version.level_files.path_of(id))?), id))
        };
        let level_files = project.outlines().filter_map(|level| with_file(level.id)).collect();
        ProjectMap { project, level_files }
    }
}
