//! Runs exports. Each writes some of a project's levels: to one file, or to a file for each level.

use std::path::{Path, PathBuf};

use super::format::Format;
use super::level_files::with_level_files;
use super::save::prepare;
pub use super::shared::stays_in;
use super::shared::{Bundle, Guard, file_name_from};
use crate::error::{Context, Result, ensure, error};
use crate::project::{Export, LEVEL_PATTERN, Project, TiledLevel};
use crate::tileset::Sheets;

/// Whether a path has a pattern such as `{level}` in it.
pub fn mentions(path: &Path, pattern: &str) -> bool {
    path.to_str().is_some_and(|path| path.contains(pattern))
}

/// Replaces `pattern` with `value`, and creates the parent folder if the replacement changed it.
pub fn expand_and_create_folder(path: &Path, pattern: &str, value: &str) -> Result<PathBuf> {
    let Some(text) = path.to_str() else { return Ok(path.into()) };
    let filled = PathBuf::from(text.replace(pattern, value));
    if let Some(folder) = filled.parent()
        && Some(folder) != path.parent()
    {
        std::fs::create_dir_all(folder).in_file(folder)?;
    }
    Ok(filled)
}

/// One main file of an export.
pub struct ExportFile {
    pub path: PathBuf,
    /// For a format that holds all levels, the project has only those that go into this file.
    pub project: Project,
    pub level_index: usize,
    pub links_files: bool,
    /// Why its name would not do on another system.
    pub name_warning: Option<String>,
}

pub fn files_of(project: &Project, export: &Export) -> Result<Vec<ExportFile>> {
    let format = Format::of(&export.file)?;
    let links_files = export.links_files;
    let level_indices = match export.level {
        Some(id) => {
            vec![project.level_index(id).map_err(|_| error!("its level is gone")).in_file(&export.file)?]
        }
        None if format.holds_all_levels() && !mentions(&export.file, LEVEL_PATTERN) => {
            return Ok(vec![ExportFile {
                path: export.file.clone(),
                project: project.clone(),
                level_index: 0,
                links_files,
                name_warning: None,
            }]);
        }
        None => (0..project.levels.len()).collect(),
    };
    let mut files: Vec<ExportFile> = Vec::new();
    for level_index in level_indices {
        let level = &project.levels[level_index];
        let path = expand_and_create_folder(&export.file, LEVEL_PATTERN, &file_name_from(&level.name))?;
        ensure!(
            files.iter().all(|file| file.path != path),
            "{}: two levels' names give this one file name",
            path.display()
        );
        let name_warning = name_warning(&path, &files).filter(|_| mentions(&export.file, LEVEL_PATTERN));
        files.push(if format.holds_all_levels() {
            ExportFile {
                path,
                project: Project { levels: vec![level.clone()], ..project.clone() },
                level_index: 0,
                links_files,
                name_warning,
            }
        } else {
            ExportFile {
                path,
                project: with_level_files(project, level_index, export)?,
                level_index,
                links_files,
                name_warning,
            }
        });
    }
    Ok(files)
}

fn name_warning(path: &Path, earlier: &[ExportFile]) -> Option<String> {
    let folded = |path: &Path| path.to_string_lossy().to_lowercase();
    if let Some(twin) = earlier.iter().find(|file| folded(&file.path) == folded(path)) {
        let twin = twin.path.display();
        return Some(format!(
            "its name differs from {twin} only by case, so on Windows and macOS one replaces the other"
        ));
    }
    let reserved =
        path.iter().filter_map(|part| part.to_str()?.split('.').next()).find(|stem| is_device_name(stem))?;
    Some(format!("Windows reserves the name \"{reserved}\", and cannot hold this file"))
}

fn is_device_name(stem: &str) -> bool {
    let stem = stem.to_ascii_uppercase();
    let port = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
    ["CON", "PRN", "AUX", "NUL"].contains(&stem.as_str())
        || port.is_some_and(|port| matches!(port.as_bytes(), [b'1'..=b'9']))
}

/// Exports that are ready to be written, all or none.
#[derive(Default)]
pub struct Prepared {
    pub bundle: Bundle,
    /// The main files, without their images and tilesets.
    pub files: Vec<PathBuf>,
    /// What the files could not hold.
    pub warnings: Vec<String>,
}

/// Fails if the guard refuses any file of the exports. Nothing is written until [`Prepared::bundle`] is.
pub fn prepare_all(
    project: &Project,
    exports: &[Export],
    sheets: &Sheets,
    guard: &Guard,
) -> Result<Prepared> {
    // This comes first, since preparing an export may make folders.
    for export in exports {
        guard.ensure_confined(&export.file, &export.file)?;
    }
    let mut prepared = Prepared::default();
    for export in exports {
        prepared.add_export(project, export, sheets, guard)?;
    }
    prepared.bundle.ensure_safe_to_write(guard)?;
    Ok(prepared)
}

impl Prepared {
    /// Adds the files of one export. It fails if the guard confines the export, and one of them lies outside.
    pub fn add_export(
        &mut self,
        project: &Project,
        export: &Export,
        sheets: &Sheets,
        guard: &Guard,
    ) -> Result<()> {
        // A level's name may be that of a symbolic link, beyond which no folder must be made.
        if let Some(pattern) = export.file.to_str().filter(|path| path.contains(LEVEL_PATTERN)) {
            for level in project.outlines().filter(|level| export.level.is_none_or(|id| id == level.id)) {
                let file = pattern.replace(LEVEL_PATTERN, &file_name_from(&level.name));
                guard.ensure_confined(&export.file, file.as_ref())?;
            }
        }
        let earlier_files = self.bundle.files().len();
        for file in files_of(project, export)? {
            self.add(file, sheets)?;
        }
        // A side file may be a symbolic link that leads out of the folder.
        for (path, _) in self.bundle.files().skip(earlier_files) {
            guard.ensure_confined(&export.file, path)?;
        }
        Ok(())
    }

    fn add(&mut self, file: ExportFile, sheets: &Sheets) -> Result<()> {
        let ExportFile { path, project, level_index, links_files, name_warning } = file;
        self.bundle.links_files = links_files;
        let level = TiledLevel::new(project, level_index)?;
        let warnings = prepare(&level, sheets, Format::of(&path)?, &path, &mut self.bundle).in_file(&path)?;
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        self.warnings
            .extend(name_warning.into_iter().chain(warnings).map(|warning| format!("{name}: {warning}")));
        self.files.push(path);
        Ok(())
    }
}
