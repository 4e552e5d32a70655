//! The problems of a project that lie on the disk: files that it names and that are not there.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::in_place::Source;
use super::shared::{FileRole, MissingFile, folder_of, image_files};
use crate::checks::{Problem, Severity};
use crate::project::Project;

/// How many files are listed. More would be no more help.
const MAX_LISTED: usize = 100;

/// Files are named as seen from the folder of `project_file`.
pub fn missing_files(
    project: &Project,
    source: Option<&Source>,
    project_file: Option<&Path>,
) -> Vec<Problem> {
    let mut finder = Finder {
        folder: project_file.and_then(|file| folder_of(file).ok()),
        seen: HashSet::new(),
        problems: Vec::new(),
    };
    for missing in source.map(Source::missing_files).unwrap_or_default() {
        finder.check_named(missing);
    }
    // A pipeline may check Warren's own projects where their art is not checked out.
    let image_severity = if source.is_some() { Severity::Error } else { Severity::Warning };
    for image in image_files(&project.tilesets) {
        finder.check(image, "image", image_severity);
    }
    for sound in project.sounds.values() {
        finder.check(sound, "sound", Severity::Warning);
    }
    finder.problems.sort_by_key(|problem| !problem.is_error());
    finder.problems.truncate(MAX_LISTED);
    finder.problems
}

struct Finder {
    folder: Option<PathBuf>,
    seen: HashSet<PathBuf>,
    problems: Vec<Problem>,
}

impl Finder {
    fn check_named(&mut self, missing: &MissingFile) {
        let (role, severity) = match missing.role {
            FileRole::Tileset => ("tileset", Severity::Error),
            FileRole::Template => ("template", Severity::Error),
            FileRole::Map => ("map", Severity::Error),
            // The game may make such a file, or look for it elsewhere.
            FileRole::Property => ("file", Severity::Warning),
        };
        let namer = self.name_of(&missing.named_in);
        let subject = format!("{role} {}, which {namer} names,", self.name_of(&missing.path));
        self.note_if_missing(&missing.path, &subject, severity);
    }

    fn check(&mut self, file: &Path, role: &str, severity: Severity) {
        self.note_if_missing(file, &format!("{role} {}", self.name_of(file)), severity);
    }

    fn note_if_missing(&mut self, file: &Path, subject: &str, severity: Severity) {
        if self.seen.insert(file.into()) && !file.exists() {
            let message = format!("the {subject} is missing");
            self.problems.push(Problem { severity, ..Problem::error("missing-file", message, None) });
        }
    }

    fn name_of(&self, file: &Path) -> String {
        let relative = self.folder.as_ref().and_then(|folder| pathdiff::diff_paths(file, folder));
        relative.as_deref().unwrap_or(file).display().to_string()
    }
}
