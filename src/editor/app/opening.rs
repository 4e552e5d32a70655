//! Leaving the open project: for a new one, for a file, for recovered work, or to quit.

use std::path::Path;

use eframe::egui::ViewportCommand;

use super::editor::{Closing, Editor, Views, new_dungeon};
use super::file_tasks::{FilePurpose, FileTask, Leaving};
use super::notices::PendingQuestion;
use super::open_project::{OpenProject, ProjectFile};
use super::queue::Queue;
use crate::editor::model::{Pane, Report};
use crate::editor::services::{OpenSource, Opened, Workers};
use crate::error::{Result, ensure};
use crate::formats::{self, native};
use crate::grid::Projection;
use crate::project::TiledLevel;

impl Editor {
    /// Leaves the project, once any save has ended and unsaved changes have been asked about.
    pub(super) fn confirm(&mut self, leaving: Leaving) {
        self.files.tasks.push_back(FileTask::Confirm(leaving));
    }

    pub(super) fn run_file_tasks(&mut self) {
        while self.files.tasks.front().is_some_and(|task| self.is_ready_for_task(task)) {
            let Some(task) = self.files.tasks.pop_front() else { break };
            let outcome = self.run_file_task(task);
            self.conclude(outcome);
        }
    }

    /// A task waits for the actions that came before it, and for a save. A save also waits for the end of a stroke,
    /// and for the tiles, since a project that cannot be tiled could not be opened again.
    fn is_ready_for_task(&self, task: &FileTask) -> bool {
        let is_settled = self.open.current_tiles().is_some() && !self.is_in_gesture();
        let is_clear = !self.files.saver.is_running() && self.queue.front().is_none();
        is_clear && (is_settled || !matches!(task, FileTask::Save { .. }))
    }

    fn run_file_task(&mut self, task: FileTask) -> Result<()> {
        match task {
            FileTask::Save { target, then } => self.start_saving(target, then),
            FileTask::Confirm(leaving) if self.open.document.is_modified() => {
                self.notices.ask(PendingQuestion::Unsaved(leaving));
            }
            FileTask::Confirm(leaving) | FileTask::Leave(leaving) => self.leave(leaving)?,
            FileTask::Show { opened, agreed_revision }
                if agreed_revision == self.open.document.revision() =>
            {
                self.show_opened(*opened)?;
            }
            FileTask::Show { opened, .. } => {
                let Opened { source, tiles, .. } = *opened;
                Workers::discard(tiles);
                self.confirm(match source {
                    OpenSource::File(path) => Leaving::Open(Some(path)),
                    OpenSource::Recovery(recovery) => Leaving::Recover(recovery),
                });
            }
        }
        Ok(())
    }

    fn leave(&mut self, leaving: Leaving) -> Result<()> {
        let agreed_revision = self.open.document.revision();
        let opener = &mut self.files.opener;
        match leaving {
            Leaving::New => self.replace_project(new_dungeon()?, ProjectFile::default())?,
            Leaving::NewEmpty(grid) => self.show_empty_project(grid)?,
            Leaving::Example(text) => {
                let tiles = TiledLevel::new(native::parse_project(text, Path::new(""))?, 0)?;
                self.replace_project(tiles, ProjectFile::default())?;
            }
            Leaving::Open(None) => self.choose_file(FilePurpose::Open { agreed_revision }),
            Leaving::Open(Some(path)) => opener.start(&self.workers, OpenSource::File(path), agreed_revision),
            Leaving::Recover(recovery) => {
                opener.start(&self.workers, OpenSource::Recovery(recovery), agreed_revision)
            }
            Leaving::Quit => {
                let is_writing = self.files.exporter.is_busy() || self.files.side_files.is_running();
                ensure!(!is_writing, "an export is still being written; quit when it is done");
                self.window.closing = Closing::Allowed;
                self.egui().send_viewport_cmd(ViewportCommand::Close);
            }
        }
        Ok(())
    }

    fn show_empty_project(&mut self, grid: Projection) -> Result<()> {
        let project = formats::empty_project(grid)?;
        self.replace_project(TiledLevel::new(project, 0)?, ProjectFile::default())?;
        self.preferences.reveal(Pane::Paint);
        self.open.workspace.view.grid = true;
        Ok(())
    }

    pub(super) fn show_opened(&mut self, opened: Opened) -> Result<()> {
        let Opened { source, tiles, file, version, sources, report } = opened;
        if let Some(file) = &file {
            self.preferences.note_recent(file);
        }
        self.replace_project(tiles, ProjectFile::opened(file, version, sources))?;
        if let OpenSource::Recovery(recovery) = source {
            self.open.document.mark_unsaved();
            self.files.autosave.take_over(recovery);
            self.notices.toasts.info("Recovered. Save to keep it.".into());
        }
        // The Generator panel, which lies over Levels at first, would invite replacing somebody's map.
        if self.open.file.source().is_some() {
            self.preferences.reveal(Pane::Levels);
        }
        self.open.report_covers_images = !report.is_empty() && self.open.file.source().is_some();
        self.report_new_warnings("Opened, with warnings", report);
        Ok(())
    }

    /// Lists those of the warnings that have not been shown for the open project yet.
    pub(super) fn report_new_warnings(&mut self, title: &'static str, mut lines: Vec<String>) {
        lines.retain(|line| self.open.shown_warnings.insert(line.clone()));
        if !lines.is_empty() {
            self.notices.reports.push_back(Report { title, lines });
        }
    }

    /// `tiles` are those of the new project's first level.
    pub(super) fn replace_project(&mut self, tiles: TiledLevel, file: ProjectFile) -> Result<()> {
        let new = OpenProject::new(&self.workers, self.open.opening + 1, tiles, file)?;
        std::mem::replace(&mut self.open, new).close();
        self.views = Views::new(self.egui());
        self.queue = Queue::default();
        self.notices.forget_open_project();
        self.images.start_afresh();
        self.files.dialog.disown();
        self.files.tasks.retain(|task| !matches!(task, FileTask::Save { .. }));
        Ok(())
    }
}
