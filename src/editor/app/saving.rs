//! Saving the project, and keeping its autosave in step.

use std::path::{Path, PathBuf};

use super::editor::{Closing, Editor};
use super::file_tasks::{FilePurpose, Leaving, SaveTarget};
use super::notices::PendingQuestion;
use crate::editor::services::{FileVersion, Origin, SaveOutcome, SaveRequest, SavedProject};
use crate::error::Result;
use crate::formats::in_place::OnChange;

const IN_PLACE_NOTICE: &str = "Warren saves a Tiled or LDtk project in place: only what you edited changes. \
    What the format cannot hold goes in a .warren file beside it. Save as… makes a Warren project.";

impl Editor {
    /// `then` happens once the project has been written, and not if that fails.
    pub(super) fn start_saving(&mut self, target: SaveTarget, then: Option<Leaving>) {
        let open = &mut self.open;
        let (path, version, on_change) = match (target, open.file.path.clone()) {
            (SaveTarget::Chosen(path), _) => (path, FileVersion::default(), OnChange::Replace),
            (SaveTarget::OwnFile, Some(path)) => (path, open.file.version.clone(), OnChange::Stop),
            (SaveTarget::OverChanges, Some(path)) => (path, open.file.version.clone(), OnChange::Replace),
            (SaveTarget::OwnFile | SaveTarget::OverChanges, None) => {
                return self.choose_file(FilePurpose::Save { then });
            }
        };
        // The saved revision ends a step, so that Undo can come back to it.
        open.document.end_gesture();
        open.services.disk_check.postpone();
        let request = SaveRequest {
            project: open.project().clone(),
            revision: open.document.revision(),
            path,
            version,
            on_change,
            sources: open.file.sources.clone(),
        };
        self.files.after_save = then;
        self.files.saver.start(&self.workers, request);
    }

    pub(super) fn finish_saving(&mut self, outcome: Result<SaveOutcome>) -> Result<()> {
        let then = self.files.after_save.take();
        match outcome? {
            SaveOutcome::ChangedOnDisk(files) => self.notices.ask(PendingQuestion::Overwrite { files, then }),
            SaveOutcome::Saved(saved) => {
                let SavedProject { path, project, revision, version, files, warnings } = *saved;
                self.open.document.mark_saved(revision);
                self.notices.toasts.info(saved_message(&path, &files));
                self.note_saved_in(path, version);
                let has_new_warnings = warnings.iter().any(|line| !self.open.shown_warnings.contains(line));
                self.report_new_warnings("Saved, with warnings", warnings);
                // Quitting would take the warnings away unread.
                let then = then.filter(|leaving| !(has_new_warnings && matches!(leaving, Leaving::Quit)));
                self.export_on_save(project, then);
            }
        }
        Ok(())
    }

    fn note_saved_in(&mut self, path: PathBuf, version: FileVersion) {
        if version.source.is_some() && !self.preferences.knows_of_saving_in_place {
            self.preferences.knows_of_saving_in_place = true;
            self.notices.toasts.advice(IN_PLACE_NOTICE.into());
        }
        self.preferences.note_recent(&path);
        let file = &mut self.open.file;
        file.sources.origin = Some(path.clone());
        file.path = Some(path);
        file.set_version(version);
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
                Origin { file: open.file.path.clone(), fingerprint: open.file.version.fingerprint },
            );
        }
        if let Some(failure) = autosave.failure() {
            self.notices.toasts.error(format!("Autosave failed: {failure}"));
        }
    }
}

/// `files` are those that had to change.
fn saved_message(project_file: &Path, files: &[PathBuf]) -> String {
    match files {
        [] => format!("Saved {}. No file had to change.", project_file.display()),
        [file] if file.exists() => format!("Saved {}", file.display()),
        [_] => format!("Saved {}", project_file.display()),
        _ => format!("Saved {}: {} files changed", project_file.display(), files.len()),
    }
}
