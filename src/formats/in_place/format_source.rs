//! The formats that are saved in place, behind one type.

use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::formats::shared::{Changes, Imported, MissingFile, Report, SourceFile, has_extension};
use crate::formats::{ldtk, tiled};
use crate::id::LevelId;
use crate::project::Project;

/// Tiled's JSON maps are often called `.json`.
const TILED_EXTENSIONS: [&str; 5] = ["tmx", "tmj", "json", "world", "tiled-project"];

pub fn is_saved_in_place(path: &Path) -> bool {
    is_tiled(path) || has_extension(path, "ldtk")
}

fn is_tiled(path: &Path) -> bool {
    TILED_EXTENSIONS.iter().any(|extension| has_extension(path, extension))
}

#[derive(Clone, Debug)]
pub enum FormatSource {}

impl FormatSource {
    pub fn import(path: &Path) -> Result<(Imported, Option<Self>)> {
        Ok((if is_tiled(path) { tiled::import(path)?.0 } else { ldtk::import(path)? }, None))
    }

    pub fn files(&self) -> Vec<&SourceFile> {
        match *self {}
    }

    pub fn missing_files(&self) -> &[MissingFile] {
        match *self {}
    }

    /// The files that were looked for and are not there. Once one is, the project reads differently.
    pub fn awaited_files(&self) -> Vec<PathBuf> {
        match *self {}
    }

    pub fn file_of(&self, _level: LevelId) -> Option<&Path> {
        match *self {}
    }

    pub fn save(&self, _project: &Project, _changes: &mut Changes, _report: &mut Report) -> Result<Self> {
        match *self {}
    }
}
