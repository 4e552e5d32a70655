//! The formats that are saved in place, behind one type.

use std::path::{Path, PathBuf};

use crate::error::{Context, Error, Result, error};
use crate::formats::companion;
use crate::formats::shared::{Changes, FileRole, Imported, MissingFile, Report, SourceFile, has_extension};
use crate::id::{LevelId, TilesetId};
use crate::project::Project;

/// Tiled's JSON maps are often called `.json`.
const TILED_EXTENSIONS: [&str; 5] = ["tmx", "tmj", "json", "world", "tiled-project"];

pub fn is_saved_in_place(path: &Path) -> bool {
    is_tiled(path) || has_extension(path, "ldtk")
}

fn is_tiled(path: &Path) -> bool {
    TILED_EXTENSIONS.iter().any(|extension| has_extension(path, extension))
}

/// Reads a project that is not going to be saved, so nothing looks for an interrupted save. A map, a tileset or a template
/// that is missing or damaged is an error.
pub fn import_whole(path: &Path) -> Result<Imported> {
    let (imported, source) = FormatSource::import(path)?;
    if let Some(missing) = source.missing_files().iter().find(|missing| missing.role != FileRole::Property) {
        let cause = error!("there is no such file, and {} needs it", missing.named_in.display());
        return Err(cause).in_file(&missing.path);
    }
    match source.damaged_maps().first() {
        Some(damage) => Err(damage.clone()),
        None => Ok(imported),
    }
}

/// Like [`import_whole`], but a file that the project lacks is no error.
pub fn import_as_it_is(path: &Path) -> Result<Project> {
    let (imported, source) = FormatSource::import(path)?;
    source.damaged_maps().first().map_or(Ok(imported.project), |damage| Err(damage.clone()))
}

#[derive(Clone, Debug)]
pub struct FormatSource(companion::Source);

impl FormatSource {
    pub fn import(path: &Path) -> Result<(Imported, Self)> {
        let (imported, source) =
            if is_tiled(path) { companion::open_tiled(path)? } else { companion::open_ldtk(path)? };
        Ok((imported, Self(source)))
    }

    pub fn files(&self) -> Vec<&SourceFile> {
        self.0.files()
    }

    pub fn missing_files(&self) -> &[MissingFile] {
        self.0.tiled().map_or(&[], |source| source.missing_files())
    }

    pub fn damaged_maps(&self) -> &[Error] {
        self.0.tiled().map_or(&[], |source| &source.damaged)
    }

    /// The files that were looked for and are not there. Once one is, the project reads differently.
    pub fn awaited_files(&self) -> Vec<PathBuf> {
        let needed = self.missing_files().iter().filter(|missing| missing.role != FileRole::Property);
        needed.map(|missing| missing.path.as_path()).chain(self.0.absent_files()).map(PathBuf::from).collect()
    }

    pub fn file_of(&self, level: LevelId) -> Option<&Path> {
        self.0.tiled()?.map_path(level)
    }

    pub fn tilesets_of(&self, level: LevelId) -> Vec<TilesetId> {
        self.0.tilesets_of(level)
    }

    pub fn save(&self, project: &Project, changes: &mut Changes, report: &mut Report) -> Result<Self> {
        Ok(Self(self.0.save(project, changes, report)?))
    }
}
