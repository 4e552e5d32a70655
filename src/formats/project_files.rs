//! Saves a `.warren` project over its own files, which are one, or one more for each level.

use std::path::{Path, PathBuf};

use super::in_place::{FileWrite, OnChange, commit};
use super::native::{self, LevelFiles};
use super::shared::{Bundle, Guard, Sources, absolute};
use crate::error::{Context, Result};
use crate::hash;
use crate::project::Project;

pub enum ProjectSave {
    Saved {
        /// The files that were written or removed.
        files: Vec<PathBuf>,
        level_files: LevelFiles,
    },
    /// Nothing was written, since another program has changed these level files.
    ChangedOnDisk(Vec<PathBuf>),
}

#[cfg(test)]
pub fn save_project(project: &Project, path: &Path, sources: &Sources) -> Result<()> {
    save_project_over(project, path, sources, &LevelFiles::default(), OnChange::Replace).map(drop)
}

/// `known` are the level files as they were opened or last saved. Only those that differ are written, all or none.
pub fn save_project_over(
    project: &Project,
    path: &Path,
    sources: &Sources,
    known: &LevelFiles,
    on_change: OnChange,
) -> Result<ProjectSave> {
    let (level_writes, level_files) = known.plan(project, path).in_file(path)?;
    let text = native::write_project_with(project, path, &level_files).in_file(path)?;
    let mut bundle = Bundle::default();
    bundle.add_levels(path.into(), text.clone().into_bytes(), project.levels.len());
    let guard = Guard::new(project, sources);
    if known.is_empty() && level_files.is_empty() {
        bundle.write(&guard)?;
        return Ok(ProjectSave::Saved { files: vec![path.into()], level_files });
    }
    bundle.ensure_safe_to_write(&guard)?;

    let mut writes = Vec::from_iter(write_if_different(&absolute(path)?, Some(text))?);
    let mut changed_by_others = Vec::new();
    for level in level_writes {
        let Some(write) = write_if_different(&level.path, level.text)? else { continue };
        if write.before != level.expected {
            changed_by_others.push(level.path);
        }
        writes.push(write);
    }
    if on_change == OnChange::Stop && !changed_by_others.is_empty() {
        return Ok(ProjectSave::ChangedOnDisk(changed_by_others));
    }
    commit(&writes)?;
    Ok(ProjectSave::Saved { files: writes.into_iter().map(|write| write.path).collect(), level_files })
}

fn write_if_different(path: &Path, text: Option<String>) -> Result<Option<FileWrite>> {
    let found = if path.exists() { Some(crate::read::bytes(path)?) } else { None };
    let wanted = text.map(String::into_bytes);
    let is_different = found != wanted;
    let before = found.as_deref().map(hash::bytes);
    Ok(is_different.then(|| FileWrite { path: path.into(), before, bytes: wanted.map(Into::into) }))
}

/// The text of a project that is exported to `path`. Its level files, if it has any, go into `bundle`.
pub fn export_project(project: &Project, path: &Path, bundle: &mut Bundle) -> Result<String> {
    let (writes, level_files) = LevelFiles::default().plan(project, path)?;
    if project.has_file_per_level {
        bundle.add_folder(native::folder_of_levels(path));
    }
    for write in writes {
        bundle.add_shared(write.path, write.text.unwrap_or_default().into_bytes());
    }
    native::write_project_with(project, path, &level_files)
}
