//! An LDtk project's files as they were opened.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::outline::Outline;
use crate::error::Result;
use crate::formats::ldtk::export::Uids;
use crate::formats::ldtk::import::{ReadProject, read_project};
use crate::formats::ldtk::metadata::Metadata;
use crate::formats::ldtk::version::Version;
use crate::formats::shared::{Imported, SourceFile, absolute};
use crate::id::{LayerId, LevelId};
use crate::project::Project;

#[derive(Clone, Debug)]
pub struct Source {
    pub(super) opening: Arc<Opening>,
    pub(super) memory: Arc<Memory>,
}

#[derive(Debug)]
pub struct Opening {
    pub file: SourceFile,
    /// The file of each of the baseline's levels that has its own.
    pub level_files: Vec<Option<SourceFile>>,
    /// The project as it was read.
    pub baseline: Project,
    pub metadata: Metadata,
    pub version: Version,
    /// Whether the values of fields name their definitions.
    pub has_field_uids: bool,
    outline: OnceLock<Outline>,
}

impl Opening {
    /// It is made at the first save.
    pub fn outline(&self) -> Result<&Outline> {
        if let Some(outline) = self.outline.get() {
            return Ok(outline);
        }
        let outline = Outline::of(&self.file.text)?;
        Ok(self.outline.get_or_init(|| outline))
    }
}

/// What the saves since the opening have handed out.
#[derive(Debug, Default)]
pub struct Memory {
    pub uids: Option<Uids>,
    /// The outline's text as the last save left it.
    pub outline: Option<String>,
    /// The levels of the last save, in the order of the file.
    pub levels: Vec<LevelId>,
    /// The images that were made for the project. They are on the disk by now, but were not at the opening.
    pub images: BTreeMap<PathBuf, Vec<u8>>,
    /// The uid of the definition for each layer of the levels that were tiled last time.
    pub layer_uids: HashMap<LevelId, Vec<(LayerId, u32)>>,
}

pub fn import(path: &Path) -> Result<(Imported, Source)> {
    import_with(path, SourceFile::read)
}

/// `read` gives the file at a path.
pub fn import_with(path: &Path, read: impl Fn(&Path) -> Result<SourceFile>) -> Result<(Imported, Source)> {
    let mut file = read(path)?;
    let mut files = HashMap::new();
    let ReadProject { imported, metadata, version, level_files, has_field_uids } =
        read_project(path, &file.text, &mut |path| {
            let level_file = read(path)?;
            let text = level_file.text.clone();
            files.insert(path.to_owned(), level_file);
            Ok(text)
        })?;
    file.path = absolute(path)?;
    let level_files = level_files.iter().map(|path| files.get(path.as_ref()?).cloned()).collect();
    let opening = Opening {
        file,
        level_files,
        baseline: imported.project.clone(),
        metadata,
        version,
        has_field_uids,
        outline: OnceLock::new(),
    };
    Ok((imported, Source { opening: Arc::new(opening), memory: Arc::default() }))
}

impl Source {
    /// The project's own file comes first.
    pub fn files(&self) -> Vec<&SourceFile> {
        std::iter::once(&self.opening.file).chain(self.opening.level_files.iter().flatten()).collect()
    }

    /// The uid of the definition that stands for a layer in the last save or, before any, in the opened file.
    pub fn layer_uid(&self, level: LevelId, layer: LayerId) -> Option<u32> {
        match self.memory.layer_uids.get(&level) {
            Some(uids) => uids.iter().find(|(id, _)| *id == layer).map(|&(_, uid)| uid),
            None => self.opening.metadata.layer(layer)?.get("uid")?.as_u64()?.try_into().ok(),
        }
    }
}
