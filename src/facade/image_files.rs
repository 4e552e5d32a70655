//! The images that come through a game's reader. They are taken into their tilesets, so that nothing is read later.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::error::{Context, Error, Result};
use crate::formats::encode_png;
use crate::read::{self, SuppliedFiles};
use crate::tileset::{ImageSource, Sheet, Tileset};

/// The file that each image was taken from.
#[derive(Clone, Debug, Default)]
pub struct ImageFiles(HashMap<ImageSource, ImageFile>);

#[derive(Clone, Debug)]
struct ImageFile {
    path: PathBuf,
    /// Why it could not be read.
    cause: Option<String>,
}

impl ImageFiles {
    /// An image that cannot be read is no error yet, since a game need not ship those that it never draws.
    pub fn embed(tilesets: &mut [Tileset]) -> Self {
        let mut files = HashMap::new();
        let mut by_path = HashMap::new();
        for source in tilesets.iter_mut().flat_map(Tileset::sources_mut) {
            let ImageSource::File(path) = source.clone() else { continue };
            let replacement = by_path.entry(path).or_insert_with_key(|path| {
                let (replacement, file) = take_in(source, path);
                files.insert(replacement.clone(), file);
                replacement
            });
            *source = replacement.clone();
        }
        Self(files)
    }

    pub fn add(&mut self, others: &Self) {
        self.0.extend(others.0.clone());
    }

    pub fn path_of<'a>(&'a self, source: &'a ImageSource) -> Option<&'a Path> {
        match source {
            ImageSource::File(path) => Some(path),
            _ => self.0.get(source).map(|file| file.path.as_path()),
        }
    }

    /// Fails if a sheet is only a placeholder.
    pub fn ensure_read(&self, sheet: &Sheet) -> Result<()> {
        let Some(problem) = &sheet.problem else { return Ok(()) };
        match self.0.get(sheet.source()) {
            Some(file) => Err(file.cause.as_deref().unwrap_or(problem.cause())).in_file(&file.path),
            None => Err(problem.clone()),
        }
    }
}

fn take_in(source: &ImageSource, path: &Path) -> (ImageSource, ImageFile) {
    let bytes = if source.is_aseprite() {
        source.load().and_then(|image| encode_png(&image))
    } else {
        read::bytes(path)
    };
    let file = ImageFile {
        path: SuppliedFiles::name_of(path).into(),
        cause: bytes.as_ref().err().map(Error::cause).map(String::from),
    };
    match bytes {
        Ok(bytes) => (ImageSource::Embedded(bytes.into()), file),
        Err(_) => (ImageSource::Missing(file.path.clone()), file),
    }
}
