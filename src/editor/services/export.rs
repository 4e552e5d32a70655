//! Exporting, and repeating the exports that the project remembers.

use std::path::{Path, PathBuf};

use super::Editor;
use super::panels::Dialog;
use super::preferences::{Exported, Preferences};
use super::questions::{Leaving, Notice};
use super::watch::{fingerprint, fingerprint_of};
use crate::error::{Result, ensure};
use crate::formats::exports::{self, Prepared};
use crate::formats::{self, Format};
use crate::project::{Export, Project};
use crate::tileset::Sheets;

pub const EXPORTING: &str = "Exporting";

/// Whether it was chosen on this machine, or lies in the project's folder.
pub fn is_allowed(export: &Export, project: Option<&Path>, preferences: &Preferences) -> bool {
    preferences.allowed_exports.contains(&export.file)
        || project.and_then(Path::parent).is_some_and(|folder| exports::stays_in(&export.file, folder))
}

/// Exports of the project as it was when they were asked for.
pub struct Job {
    project: Project,
    path: Option<PathBuf>,
    opening: u64,
    sheets: Sheets,
    exports: Vec<Export>,
    /// The files that the designer has agreed to replace.
    pub agreed: Vec<PathBuf>,
    /// What waits until they are written.
    then: Option<Leaving>,
}

enum Outcome {
    Written {
        files: Vec<PathBuf>,
        warnings: Vec<String>,
        fingerprints: Vec<(PathBuf, u64)>,
    },
    /// Nothing is written, since these hold something that this project did not put there.
    WouldReplace(Vec<PathBuf>),
}

impl Job {
    fn run(&self, preferences: &Preferences) -> Result<Outcome> {
        let Prepared { bundle, files, warnings } =
            exports::prepare_all(&self.project, &self.exports, &self.sheets)?;
        let fingerprints: Vec<_> =
            bundle.files().iter().map(|(file, bytes)| (file.clone(), fingerprint_of(bytes))).collect();
        let is_ours = |file: &Path, found: u64| {
            let last = preferences.exported.get(file);
            last.is_some_and(|last| {
                last.fingerprint == found && (last.project.is_none() || last.project == self.path)
            })
        };
        let would_be_lost = |(file, new): &&(PathBuf, u64)| {
            !self.agreed.contains(file)
                && fingerprint(file).is_some_and(|found| found != *new && !is_ours(file, found))
        };
        let others: Vec<_> = fingerprints.iter().filter(would_be_lost).map(|it| it.0.clone()).collect();
        if !others.is_empty() {
            return Ok(Outcome::WouldReplace(others));
        }
        bundle.write().map(|()| Outcome::Written { files, warnings, fingerprints })
    }
}

impl Editor {
    pub(super) fn export(&mut self, format: Format) {
        let (project, level) = (self.document.project(), self.document.level());
        let is_one_of_several = project.levels.len() > 1 && !format.holds_all_levels();
        let mut stem =
            if is_one_of_several { formats::file_name_from(&level.name) } else { self.file_stem() };
        // The file that was imported is not the one to offer.
        if self.origin.as_deref().is_some_and(|origin| Format::of(origin).is_ok_and(|own| own == format)) {
            stem += "-export";
        }
        let level = (!format.holds_all_levels()).then_some(level.id);
        self.choose_file("Export", &[format.extension()], Some(stem), move |editor, file| {
            editor.state.preferences.allow_export(&file);
            let level = level.filter(|_| !exports::mentions(&file, crate::project::LEVEL_PATTERN));
            let job = editor.job(vec![Export { file: file.clone(), level, on_save: false }]);
            editor.queue_export(Job { agreed: vec![file], ..job });
            Ok(())
        });
    }

    pub(super) fn export_again(&mut self) {
        let exports = self.allowed_exports(|_| true);
        if self.document.project().exports.is_empty() {
            self.state.dialog = Some(Dialog::Exports(self.path.clone()));
        } else if !exports.is_empty() {
            self.queue_export(self.job(exports));
        }
    }

    pub(super) fn export_on_save(&mut self, then: Option<Leaving>) -> Result<()> {
        let exports = self.allowed_exports(|export| export.on_save);
        if exports.is_empty() {
            return then.map_or(Ok(()), |leaving| self.go_ahead(leaving));
        }
        self.queue_export(Job { then, ..self.job(exports) });
        Ok(())
    }

    fn allowed_exports(&mut self, is_wanted: impl Fn(&Export) -> bool) -> Vec<Export> {
        let wanted = self.document.project().exports.iter().filter(|export| is_wanted(export)).cloned();
        let (allowed, others): (Vec<_>, Vec<_>) =
            wanted.partition(|it| is_allowed(it, self.path.as_deref(), &self.state.preferences));
        for export in others {
            let cause = "it lies outside the project's folder. Allow it under Export, Remembered exports.";
            self.toasts.error(format!("{} was not written: {cause}", export.file.display()));
        }
        allowed
    }

    fn job(&self, exports: Vec<Export>) -> Job {
        Job {
            project: self.document.project().clone(),
            path: self.path.clone(),
            opening: self.openings,
            sheets: self.art.sheets.clone(),
            exports,
            agreed: Vec::new(),
            then: None,
        }
    }

    pub(super) fn queue_export(&mut self, job: Job) {
        self.waiting_exports.push_back(job);
        self.start_next_export();
    }

    /// One at a time, so that an older one cannot finish last.
    pub(super) fn start_next_export(&mut self) {
        let Some(job) = self.waiting_exports.pop_front_if(|_| !self.tasks.is_running(EXPORTING)) else {
            return;
        };
        let preferences = self.state.preferences.clone();
        let work = move || Ok((job.run(&preferences)?, job));
        self.tasks.spawn(EXPORTING, work, |editor, (outcome, job)| editor.finish_export(outcome, job));
    }

    fn finish_export(&mut self, outcome: Outcome, job: Job) -> Result<()> {
        let (files, warnings, fingerprints) = match outcome {
            Outcome::Written { files, warnings, fingerprints } => (files, warnings, fingerprints),
            Outcome::WouldReplace(others) => {
                ensure!(
                    self.notice.is_none(),
                    "nothing was exported, since {} has other contents",
                    others[0].display()
                );
                self.notice = Some(Notice::ExportOver(Box::new(job), others));
                return Ok(());
            }
        };
        for (file, fingerprint) in fingerprints {
            self.state.preferences.note_exported(file, Exported { fingerprint, project: job.path.clone() });
        }
        let more = if files.len() > 1 { format!(" and {} more", files.len() - 1) } else { String::new() };
        files
            .first()
            .into_iter()
            .for_each(|file| self.toasts.info(format!("Exported {}{more}", file.display())));
        // Said only when it is chosen, which is when it may surprise.
        let only = job.exports[0]
            .level
            .filter(|_| job.project.levels.len() > 1 && job.agreed.contains(&job.exports[0].file));
        if let Some(level) = only.and_then(|id| job.project.level(id)) {
            self.toasts.info(format!(
                "That is {} alone. For all, tick Every level under Export, Remembered exports.",
                level.name
            ));
        }
        if self.openings != job.opening {
            return Ok(());
        }
        // What has been shown once is not shown again at each repeat.
        if !warnings.is_empty() && warnings != self.state.export_warnings && self.state.dialog.is_none() {
            self.state.export_warnings.clone_from(&warnings);
            self.state.dialog = Some(Dialog::Report("Exported, with differences", warnings));
        }
        job.exports.iter().for_each(|export| self.document.remember(export));
        job.then.map_or(Ok(()), |leaving| self.confirm(leaving))
    }
}
