//! Loading a rule set.

use std::path::Path;

use super::files::Files;
use super::image_files::ImageFiles;
use crate::error::Error;
use crate::formats::native;
use crate::read::Storage;
use crate::rules::Look;

/// A rule set with its tilesets and layers: what turns terrain into tiles.
#[derive(Clone, Debug)]
pub struct Rules {
    pub(super) look: Look,
    pub(super) image_files: ImageFiles,
}

impl Rules {
    /// Loads a built-in rule set, such as `classic`, or a rule file.
    ///
    /// # Errors
    /// If there is no such rule set, or the file is not a valid one.
    pub fn load(name_or_file: impl AsRef<Path>) -> Result<Self, Error> {
        let look = Storage::Disk.run(|| native::load_look(name_or_file.as_ref()))?;
        Ok(Self { look, image_files: ImageFiles::default() })
    }

    /// Like [`Rules::load`], from a game's own files. The images are read now.
    ///
    /// # Errors
    /// If there is no such rule set, or the file is not a valid one.
    pub fn load_in(files: &Files, name_or_file: &str) -> Result<Self, Error> {
        files.load(|| {
            let mut look = native::load_look(Path::new(name_or_file))?;
            let image_files = ImageFiles::embed(&mut look.tilesets);
            Ok(Self { look, image_files })
        })
    }
}
