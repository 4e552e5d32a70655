//! What happens when another program changes one of the project's files or images.

use eframe::egui;

use super::editor::Editor;
use super::notices::{PendingQuestion, name_files};
use crate::editor::services::{DiskChange, ImageProblem, Reread};
use crate::error::Result;
use crate::project::{Edit, Project};
use crate::tileset::{ImageSource, Tileset};

impl Editor {
    pub(super) fn watch_files(&mut self) {
        let open = &mut self.open;
        for path in self.files.watcher.changed_files() {
            open.services.analyser.note_file_change();
            if open.file.own_files.contains(&path) {
                open.services.disk_check.request();
            }
            let image = ImageSource::File(path);
            if open.project().tilesets.iter().flat_map(Tileset::sources).any(|source| *source == image) {
                self.images.reload(image);
            }
        }
        let watching = self.files.watcher.follow(&open.document.project().tilesets, &open.file.own_files);
        self.notices.report(watching);
        // During a save the files' new version is not known yet, so the editor's own write would look like another's.
        if let Some(path) = &open.file.path
            && !self.files.saver.is_running()
        {
            open.services.disk_check.start_if_due(
                &self.workers,
                path,
                &open.file.version,
                open.workspace.level_id(),
            );
        }
    }

    /// A folder that is missing cannot be watched, so coming back to the window is the time to look again.
    pub(super) fn look_for_missing_images_on_focus(&mut self) {
        if !self.egui().input(|input| input.events.contains(&egui::Event::WindowFocused(true))) {
            return;
        }
        let mut sources = self.missing_images();
        sources.retain(|source| matches!(source, ImageSource::File(path) if path.exists()));
        if sources.is_empty() {
            return;
        }
        for source in sources {
            self.images.reload(source);
        }
        let watching = self.files.watcher.restart();
        self.notices.report(watching);
    }

    /// Of the images that are missing, only the first is named.
    pub(super) fn report_image_problems(&mut self, problems: Vec<ImageProblem>) {
        let mut has_named_missing = self.open.report_covers_images;
        for problem in problems {
            match problem {
                ImageProblem::Unreadable(_) if has_named_missing => {}
                ImageProblem::Unreadable(cause) => {
                    has_named_missing = true;
                    self.notices.toasts.error(format!("{cause}. To relink it, use File, Missing images."));
                }
                ImageProblem::NotReloaded(cause) => {
                    self.notices.toasts.error(format!("{cause}. The image stays as it was."));
                }
                ImageProblem::Failed(cause) => self.notices.report(Err(cause)),
            }
        }
        if self.images.is_current() {
            self.open.report_covers_images = false;
        }
    }

    pub(super) fn take_disk_change(&mut self, change: DiskChange) -> Result<()> {
        match change {
            DiskChange::Unreadable(failure) => {
                self.open.document.mark_unsaved();
                let text = format!("{failure}. Another program changed it; what is open here is not saved.");
                self.notices.toasts.error(text);
            }
            DiskChange::Changed(reread) if self.open.document.is_modified() => {
                // No state in the history is what the files have.
                self.open.document.mark_unsaved();
                self.notices.ask(PendingQuestion::ChangedOnDisk(reread));
            }
            DiskChange::Changed(reread) => self.reload(*reread)?,
        }
        Ok(())
    }

    /// Reloading is a step like any other, so Undo brings back what was open.
    pub(super) fn reload(&mut self, reread: Reread) -> Result<()> {
        let Reread { tiles, version, changed_files, warnings } = reread;
        let project = tiles.project().clone();
        self.open.tiling.keep_in_cache(tiles);
        self.replace_as_own_step(project)?;
        let open = &mut self.open;
        open.document.mark_saved(open.document.revision());
        open.file.set_version(version);
        let name = name_files(&changed_files);
        self.notices
            .toasts
            .info(format!("{name} changed on the disk, and was reloaded. Undo takes that back."));
        self.report_new_warnings("Reloaded, with warnings", warnings);
        Ok(())
    }

    /// Goes on with the designer's work, which the next save writes over the files as they are now.
    pub(super) fn keep_mine(&mut self, reread: Reread) -> Result<()> {
        if let Some(source) = self.open.file.source() {
            let merged = source.keep_mine(self.open.project(), reread.tiles.project());
            self.replace_as_own_step(merged)?;
        }
        self.open.file.set_version(reread.version);
        Ok(())
    }

    fn replace_as_own_step(&mut self, project: Project) -> Result<()> {
        self.views.gesture.cancel();
        self.open.document.end_gesture();
        self.apply(&Edit::Reload(Box::new(project)))?;
        self.open.document.end_gesture();
        self.open.services.analyser.note_file_change();
        Ok(())
    }
}
