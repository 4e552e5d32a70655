//! The problems of a project that lie on the disk: files that it names and that are not there, or are damaged.

use std::collections::HashSet;
use std::path::Path;

use super::in_place::Source;
use super::mistakes::mistakes;
use super::open::Opened;
use super::shared::{FileRole, folder_of, image_files};
use crate::checks::{Problem, Severity};
use crate::error::Error;
use crate::project::Project;

/// How many files are listed. More would be no more help.
const MAX_LISTED: usize = 100;

/// Files are named as seen from the folder of `project_file`.
pub fn missing_files(
    project: &Project,
    source: Option<&Source>,
    project_file: Option<&Path>,
) -> Vec<Problem> {
    let folder = project_file.and_then(|file| folder_of(file).ok());
    let name_of = |file: &Path| {
        let relative = folder.as_ref().and_then(|folder| pathdiff::diff_paths(file, folder));
        relative.as_deref().unwrap_or(file).display().to_string()
    };
    let mut problems = Vec::new();
    for damage in source.map(Source::damaged_maps).unwrap_or_default().iter().take(MAX_LISTED) {
        let map = damage.file().map(name_of).unwrap_or_default();
        problems.push(Problem::error("unreadable", format!("{map}: {}", damage.cause()), None));
    }
    for NamedFile { path, role, named_in, severity } in
        absent_files(project, source).into_iter().take(MAX_LISTED)
    {
        let message = match named_in {
            Some(namer) => {
                format!("the {role} {}, which {} names, is missing", name_of(path), name_of(namer))
            }
            None => format!("the {role} {} is missing", name_of(path)),
        };
        problems.push(Problem { severity, ..Problem::error("missing-file", message, None) });
    }
    problems
}

/// The problems of an opened project as a whole: its missing files, its mistakes, and the warnings of its opening about other things.
pub fn project_problems(opened: &Opened) -> Vec<Problem> {
    let Opened { project, warnings, slips, sources, source, .. } = opened;
    let mut problems = missing_files(project, source.as_ref(), sources.origin.as_deref());
    let found = slips.iter().cloned().chain(mistakes(project));
    problems.extend(found.map(Problem::mistake));
    let absent = absent_files(project, source.as_ref());
    let damaged = source.iter().flat_map(Source::damaged_maps).filter_map(Error::file);
    let reported = absent.iter().map(|file| file.path).chain(damaged).filter_map(Path::file_name);
    // A warning about a file gives its name and then a colon.
    let labels: Vec<_> = reported.map(|name| format!("{}: ", name.display())).collect();
    for warning in warnings {
        if !labels.iter().any(|label| names_file(warning, label)) {
            problems.push(Problem::warning("import", warning, None));
        }
    }
    problems
}

/// Whether a warning has a label as a whole file name, and not as the end of a longer one.
fn names_file(warning: &str, label: &str) -> bool {
    warning.match_indices(label).any(|(start, _)| start == 0 || warning[..start].ends_with(['/', '\\', ' ']))
}

struct NamedFile<'a> {
    path: &'a Path,
    role: &'static str,
    named_in: Option<&'a Path>,
    severity: Severity,
}

/// Errors come first, and each file once.
fn absent_files<'a>(project: &'a Project, source: Option<&'a Source>) -> Vec<NamedFile<'a>> {
    let mut files = Vec::new();
    for missing in source.map(Source::missing_files).unwrap_or_default() {
        let (role, severity) = match missing.role {
            FileRole::Tileset => ("tileset", Severity::Error),
            FileRole::Template => ("template", Severity::Error),
            FileRole::Map => ("map", Severity::Error),
            // The game may make such a file, or look for it elsewhere.
            FileRole::Property => ("file", Severity::Warning),
        };
        files.push(NamedFile { path: &missing.path, role, named_in: Some(&missing.named_in), severity });
    }
    // A pipeline may check Warren's own projects where their art is not checked out.
    let severity = if source.is_some() { Severity::Error } else { Severity::Warning };
    for path in image_files(&project.tilesets) {
        files.push(NamedFile { path, role: "image", named_in: None, severity });
    }
    for path in project.sounds.values() {
        files.push(NamedFile { path, role: "sound", named_in: None, severity: Severity::Warning });
    }
    files.sort_by_key(|file| file.severity != Severity::Error);
    let mut seen = HashSet::new();
    files.retain(|file| seen.insert(file.path) && !file.path.exists());
    files
}
