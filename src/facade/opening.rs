//! Opening and saving a map.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use super::files::Files;
use super::image_files::ImageFiles;
use super::map::Map;
use crate::error::{Context, Error};
use crate::formats::{self, Opened, Sources};
use crate::project::TiledLevel;
use crate::read::{self, Storage};
use crate::tileset::Sheets;

impl Map {
    /// Opens the first level of a `.warren` or LDtk project, of a Tiled map, world or project, or of a `.txt` terrain
    /// with the default rules. [`Map::warnings`] says what an import lacks or approximates.
    ///
    /// # Errors
    /// If the file cannot be read; the message names it and the cause.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let Opened { project, mut warnings, slips, sources, source, .. } =
            Storage::Disk.run(|| formats::open_with_report(path.as_ref(), None))?;
        project.ensure_readable()?;
        if source.is_none() {
            warnings.extend(slips);
            warnings.extend(Storage::Disk.run(|| formats::mistakes(&project)));
        }
        let mut map = Self::new(TiledLevel::new(project, 0).in_file(path)?, ImageFiles::default());
        map.sources = Some(sources);
        map.source = Mutex::new(source);
        map.warnings = warnings;
        Ok(map)
    }

    /// Like [`Map::open`], from a game's own files. All that the project needs is read now, images too.
    ///
    /// # Errors
    /// If the file, or a level, tileset or template that it names, is missing or damaged; the message names that file.
    /// For an image, the error comes from [`Image::rgba`](crate::Image::rgba).
    pub fn open_in(files: &Files, path: &str) -> Result<Self, Error> {
        files.load(|| {
            let (mut project, warnings) = formats::open_read_only(Path::new(path))?;
            let image_files = ImageFiles::embed(Arc::make_mut(&mut project.tilesets).as_mut_slice());
            let mut map = Self::new(TiledLevel::new(project, 0).in_file(path)?, image_files);
            map.sources = None;
            map.warnings = warnings.iter().map(|warning| read::as_supplied(warning)).collect();
            Ok(map)
        })
    }

    /// What was missing from another editor's project when it was opened, or shows differently. After [`Map::open`], it also
    /// names the mistakes in a `.warren` project, such as a misspelt slot.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Writes the format that the extension names, and returns warnings about what it could not hold.
    /// A `.warren` or `.ldtk` file gets all of the project's levels, and an export may put images beside itself.
    /// Saving to the Tiled or LDtk file that was opened is a save in place, which changes only what was edited.
    ///
    /// # Errors
    /// If the file cannot be written, which leaves an existing one as it was. A save in place also fails if another
    /// program has changed the project's files. A map from [`Map::open_in`] cannot be saved.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<Vec<String>, Error> {
        let path = path.as_ref();
        let Some(sources) = self.sources.clone() else {
            return Err("the map was read through a game's own files, so it cannot be saved").in_file(path);
        };
        Storage::Disk.run(|| self.save_sparing(path, sources))
    }

    fn save_sparing(&self, path: &Path, mut sources: Sources) -> Result<Vec<String>, Error> {
        if let Some(source) = &mut *self.source.lock().unwrap_or_else(PoisonError::into_inner) {
            if source.is_opened_file(path) {
                let saved = source.save(self.tiled.project())?;
                *source = saved.source;
                return Ok(saved.warnings);
            }
            sources.included.extend(source.paths());
        }
        let sheets = Sheets::load(&self.tiled.project().tilesets);
        formats::save(&self.tiled, &sheets, path, &sources)
    }
}
