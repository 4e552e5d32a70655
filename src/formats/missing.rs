//! The problems of a project that lie on the disk: files that it names and that are not there.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::in_place::Source;
use super::shared::{folder_of, image_files};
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
    for file in source.map(Source::missing_files).unwrap_or_default() {
        finder.check(&file, role_of(&file), Severity::Error);
    }
    // A pipeline may check Warren's own projects where their art is not checked out.
    let image_severity = if source.is_some() { Severity::Error } else { Severity::Warning };
    for image in image_files(&project.tilesets) {
        finder.check(image, "image", image_severity);
    }
    for sound in project.sounds.values() {
        finder.check(sound, "sound", Severity::Warning);
    }
    for file in source.map(Source::missing_field_files).unwrap_or_default() {
        finder.check(&file, "file property's target", Severity::Warning);
    }
    finder.problems
}

fn role_of(file: &Path) -> &'static str {
    match file.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("tsx" | "tsj") => "tileset",
        Some("tx" | "tj") => "template",
        Some("tmx" | "tmj") => "map",
        _ => "file",
    }
}

struct Finder {
    folder: Option<PathBuf>,
    seen: HashSet<PathBuf>,
    problems: Vec<Problem>,
}

impl Finder {
    fn check(&mut self, file: &Path, role: &str, severity: Severity) {
        if self.problems.len() == MAX_LISTED || !self.seen.insert(file.into()) || file.exists() {
            return;
        }
        let relative = self.folder.as_ref().and_then(|folder| pathdiff::diff_paths(file, folder));
        let message = format!("the {role} {} is missing", relative.as_deref().unwrap_or(file).display());
        self.problems.push(Problem { severity, ..Problem::error("missing-file", message, None) });
    }
}
