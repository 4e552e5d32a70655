//! Exporting, and repeating the exports that the project remembers.

use std::path::Path;

use super::Editor;
use super::panels::Dialog;
use super::preferences::Preferences;
use crate::error::Result;
use crate::formats::{self, Format, exports};
use crate::project::{Edit, Export};

pub const EXPORTING: &str = "Exporting";

/// Whether it was chosen on this machine, or lies in the project's folder.
pub fn is_allowed(export: &Export, project: Option<&Path>, preferences: &Preferences) -> bool {
    preferences.allowed_exports.contains(&export.file)
        || project.and_then(Path::parent).is_some_and(|folder| export.stays_in(folder))
}

impl Editor {
    pub(super) fn export(&mut self, format: Format) {
        let (project, level) = (self.document.project(), self.document.level());
        let is_one_of_several = project.levels.len() > 1 && !format.holds_all_levels();
        let stem = if is_one_of_several { formats::file_name_from(&level.name) } else { self.file_stem() };
        let level = (!format.holds_all_levels()).then_some(level.id);
        self.choose_file("Export", &[format.extension()], Some(stem), move |editor, file| {
            editor.state.preferences.allow_export(&file);
            let level = level.filter(|_| !exports::mentions(&file, crate::project::LEVEL_PATTERN));
            editor.start_exports(vec![Export { file, level, on_save: false }]);
            Ok(())
        });
    }

    pub(super) fn export_again(&mut self) {
        if self.document.project().exports.is_empty() {
            self.state.dialog = Some(Dialog::Exports(self.path.clone()));
        } else {
            let exports = self.allowed_exports(|_| true);
            self.start_exports(exports);
        }
    }

    /// With `at_once`, they are written before this returns, since the project is about to be left.
    pub(super) fn export_on_save(&mut self, at_once: bool) -> Result<()> {
        let exports = self.allowed_exports(|export| export.on_save);
        if at_once {
            exports::run(self.document.project(), &exports, &self.art.sheets)?;
        } else {
            self.start_exports(exports);
        }
        Ok(())
    }

    fn allowed_exports(&mut self, is_wanted: impl Fn(&Export) -> bool) -> Vec<Export> {
        let wanted = self.document.project().exports.iter().filter(|export| is_wanted(export)).cloned();
        let (allowed, others): (Vec<_>, Vec<_>) =
            wanted.partition(|it| is_allowed(it, self.path.as_deref(), &self.state.preferences));
        for export in others {
            let file = export.file.display();
            self.toasts.error(format!("{file} was not written: it lies outside the project's folder. Allow it under Export, Remembered exports."));
        }
        allowed
    }

    fn start_exports(&mut self, exports: Vec<Export>) {
        if exports.is_empty() {
            return;
        }
        let (project, sheets, opening) =
            (self.document.project().clone(), self.art.sheets.clone(), self.openings);
        let work = move || exports::run(&project, &exports, &sheets).map(|done| (done, exports));
        self.tasks.spawn(EXPORTING, work, move |editor, ((files, warnings), exports)| {
            let more = if files.len() > 1 { format!(" and {} more", files.len() - 1) } else { String::new() };
            files
                .first()
                .into_iter()
                .for_each(|file| editor.toasts.info(format!("Exported {}{more}", file.display())));
            // What was said at the first export is not said again at each repeat.
            if !warnings.is_empty()
                && warnings != editor.state.export_warnings
                && editor.state.dialog.is_none()
            {
                editor.state.dialog = Some(Dialog::Report("Exported, with differences", warnings.clone()));
            }
            editor.state.export_warnings = warnings;
            if editor.openings == opening { editor.remember(exports) } else { Ok(()) }
        });
    }

    fn remember(&mut self, exports: Vec<Export>) -> Result<()> {
        let mut all = self.document.project().exports.clone();
        for export in exports {
            match all.iter_mut().find(|known| known.file == export.file) {
                Some(known) => known.level = export.level,
                None => all.push(export),
            }
        }
        self.document.apply(&Edit::SetExports(all))
    }
}
