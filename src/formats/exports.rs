//! Running exports: each of some levels, to a file or to one a level.

use std::path::{Path, PathBuf};

use super::{Bundle, Format, file_name_from, prepare};
use crate::error::{Context, Result, ensure, error};
use crate::project::{Document, Export, LEVEL_PATTERN, Project};
use crate::tileset::Sheets;

pub fn mentions(path: &Path, pattern: &str) -> bool {
    path.to_str().is_some_and(|path| path.contains(pattern))
}

/// Puts `value` in place of `pattern`. A folder named by the pattern is made, since nobody else could have.
pub fn fill_in(path: &Path, pattern: &str, value: &str) -> Result<PathBuf> {
    let filled =
        path.to_str().map_or_else(|| path.into(), |path| PathBuf::from(path.replace(pattern, value)));
    if let Some(folder) = filled.parent().filter(|&folder| Some(folder) != path.parent()) {
        std::fs::create_dir_all(folder).in_file(folder)?;
    }
    Ok(filled)
}

/// Each file of an export, with the project that goes into it and the index of its level there.
pub fn files_of(project: &Project, export: &Export) -> Result<Vec<(PathBuf, Project, usize)>> {
    let (format, each_level) = (Format::of(&export.file)?, mentions(&export.file, LEVEL_PATTERN));
    let levels = match export.level {
        Some(id) => {
            vec![project.level_index(id).map_err(|_| error!("its level is gone")).in_file(&export.file)?]
        }
        None if format.holds_all_levels() && !each_level => {
            return Ok(vec![(export.file.clone(), project.clone(), 0)]);
        }
        None => (0..project.levels.len()).collect(),
    };
    let mut files: Vec<(PathBuf, _, _)> = Vec::new();
    for index in levels {
        let level = &project.levels[index];
        let path = fill_in(&export.file, LEVEL_PATTERN, &file_name_from(&level.name))?;
        ensure!(
            files.iter().all(|file| file.0 != path),
            "{}: two levels' names give this one file name",
            path.display()
        );
        files.push(if format.holds_all_levels() {
            (path, Project { levels: vec![level.clone()], ..project.clone() }, 0)
        } else {
            (path, project.clone(), index)
        });
    }
    Ok(files)
}

/// Exports that are ready to be written, all or none.
#[derive(Default)]
pub struct Prepared {
    pub bundle: Bundle,
    /// The main ones, without their images and tilesets.
    pub files: Vec<PathBuf>,
    /// What they could not hold.
    pub warnings: Vec<String>,
}

pub fn prepare_all(project: &Project, exports: &[Export], sheets: &Sheets) -> Result<Prepared> {
    let mut all = Prepared::default();
    for export in exports {
        for (path, project, level) in files_of(project, export)? {
            let lines =
                prepare(&Document::new(project, level)?, sheets, Format::of(&path)?, &path, &mut all.bundle)
                    .in_file(&path)?;
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            all.warnings.extend(lines.into_iter().map(|line| format!("{name}: {line}")));
            all.files.push(path);
        }
    }
    Ok(all)
}

/// A project may come from anybody, so what it remembers is run unasked only within its own folder, links followed.
pub fn stays_in(file: &Path, folder: &Path) -> bool {
    let real = file.ancestors().find_map(|part| part.canonicalize().ok());
    let is_project = Format::of(file).is_ok_and(|format| format == Format::Warren);
    !is_project && real.zip(folder.canonicalize().ok()).is_some_and(|(file, folder)| file.starts_with(folder))
}
