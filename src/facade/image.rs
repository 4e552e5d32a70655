//! A decoded image, for a game to make a texture of.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use image::RgbaImage;

use super::image_files::ImageFiles;
use crate::error::Error;
use crate::tileset::Sheet;

/// An image that tiles are cut from.
#[derive(Clone)]
pub struct Image {
    file: Option<PathBuf>,
    pixels: Result<Arc<RgbaImage>, Error>,
}

impl Image {
    pub(super) fn of(sheet: &Sheet, files: &ImageFiles) -> Self {
        let file = files.path_of(sheet.source()).filter(|_| !sheet.cut.is_derived());
        Self { file: file.map(PathBuf::from), pixels: files.ensure_read(sheet).map(|()| sheet.image.clone()) }
    }

    /// The file that has just these pixels, for a game that loads its own textures. There is none for an image that is
    /// built in or embedded, or that Warren has changed, as by making one colour transparent.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// The width and height in pixels. They are 0 if the image could not be read.
    pub fn size(&self) -> [u32; 2] {
        self.pixels.as_ref().map_or([0; 2], |pixels| pixels.dimensions().into())
    }

    /// Red, green, blue and straight alpha for each pixel, row by row from the top.
    ///
    /// # Errors
    /// If the image's file is missing or damaged; the message names it.
    pub fn rgba(&self) -> Result<&[u8], Error> {
        match &self.pixels {
            Ok(pixels) => Ok(pixels.as_raw()),
            Err(problem) => Err(problem.clone()),
        }
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Image").field("file", &self.file).field("size", &self.size()).finish_non_exhaustive()
    }
}
