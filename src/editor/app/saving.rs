//! Saving the project, and keeping its autosave in step.

use std::path::PathBuf;

use super::editor::{Closing, Editor};
use super::file_tasks::{FilePurpose, Leaving, SaveTarget};
use super::notices::PendingQuestion;
use crate::editor::services::{Origin, Overwrite, SaveOutcome};
use crate::error::Result;

impl Editor {
    /// `then` happens once the project has been written, and not if that fails.
    pub(super) fn start_saving(&mut self, target: SaveTarget, then: Option<Leaving>) {
        let open = &mut self.open;
        let (path, overwrite) = match (target, &open.file.path) {
            (SaveTarget::Chosen(path), _) => (path, Overwrite::Always),
            (SaveTarget::OwnFile, Some(path)) => {
                (path.clone(), Overwrite::IfUnchanged(open.file.fingerprint))
            }
            (SaveTarget::OwnFile, None) => return self.choose_file(FilePurpose::Save { then }),
        };
        // The saved revision ends a step, so that Undo can come back to it.
        open.document.end_gesture();
        open.services.disk_check.postpone();
        self.files.after_save = then;
        self.files.saver.start(&self.workers, &open.document, open.file.sources.clone(), path, overwrite);
    }

    pub(super) fn finish_saving(&mut self, outcome: Result<SaveOutcome>) -> Result<()> {
        let then = self.files.after_save.take();
        match outcome? {
            SaveOutcome::ChangedOnDisk => self.notices.ask(PendingQuestion::Overwrite { then }),
            SaveOutcome::Saved { path, project, revision, fingerprint } => {
                self.open.document.mark_saved(revision);
                self.note_saved_in(path, fingerprint);
                self.export_on_save(*project, then);
            }
        }
        Ok(())
    }

    fn note_saved_in(&mut self, path: PathBuf, fingerprint: Option<u64>) {
        self.notices.toasts.info(format!("Saved {}", path.display()));
        self.preferences.note_recent(&path);
        let file = &mut self.open.file;
        file.fingerprint = fingerprint;
        file.sources.origin = Some(path.clone());
        file.path = Some(path);
    }

    pub(super) fn follow_autosave(&mut self) {
        let open = &self.open;
        let autosave = &mut self.files.autosave;
        if !open.document.is_modified() || self.window.closing == Closing::Allowed {
            autosave.clear();
        } else if open.current_tiles().is_some() {
            // A project that turns out not to be tileable could not be recovered, so it is not stored before its tiles.
            autosave.store(
                &open.document,
                Origin { file: open.file.path.clone(), fingerprint: open.file.fingerprint },
            );
        }
        if let Some(failure) = autosave.failure() {
            self.notices.toasts.error(format!("Autosave failed: {failure}"));
        }
    }
}
