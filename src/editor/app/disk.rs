//! What happens when another program changes the project's file or one of its images.

use eframe::egui;

use super::editor::Editor;
use super::notices::PendingQuestion;
use crate::editor::services::{DiskChange, ImageProblem};
use crate::error::Result;
use crate::project::{Edit, TiledLevel};
use crate::tileset::ImageSource;

impl Editor {
    pub(super) fn watch_files(&mut self) {
        for path in self.files.watcher.changed_files() {
            if self.open.file.path.as_ref() == Some(&path) {
                self.open.services.disk_check.request();
            } else {
                self.images.reload(ImageSource::File(path));
            }
        }
        let open = &mut self.open;
        let watching =
            self.files.watcher.follow(&open.document.project().tilesets, open.file.path.as_deref());
        self.notices.report(watching);
        // During a save the file's new fingerprint is not known yet, so the editor's own write would look like another's.
        if let Some(path) = &open.file.path
            && !self.files.saver.is_running()
        {
            open.services.disk_check.start_if_due(
                &self.workers,
                path,
                open.file.fingerprint,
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
            DiskChange::Changed { tiles, fingerprint } if self.open.document.is_modified() => {
                // No state in the history is what the file has.
                self.open.document.mark_unsaved();
                self.notices.ask(PendingQuestion::ChangedOnDisk { tiles, fingerprint });
            }
            DiskChange::Changed { tiles, fingerprint } => self.reload(*tiles, fingerprint)?,
        }
        Ok(())
    }

    /// Reloading is a step like any other, so Undo brings back what was open.
    pub(super) fn reload(&mut self, tiles: TiledLevel, fingerprint: Option<u64>) -> Result<()> {
        let edit = Edit::Reload(Box::new(tiles.project().clone()));
        self.views.gesture.cancel();
        self.open.tiling.keep_in_cache(tiles);
        self.open.document.end_gesture();
        self.apply(&edit)?;
        let open = &mut self.open;
        open.document.end_gesture();
        open.document.mark_saved(open.document.revision());
        open.file.fingerprint = fingerprint;
        let text =
            format!("{} changed on the disk, and was reloaded. Undo takes that back.", open.file.stem());
        self.notices.toasts.info(text);
        Ok(())
    }
}
