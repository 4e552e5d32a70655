//! Where an image comes from, and decoding it.

use std::io::Cursor;
use std::path::PathBuf;
use std::sync::Arc;

use image::{ImageError, ImageFormat, ImageReader, Limits, RgbaImage};

use super::aseprite;
use super::limits::MAX_IMAGE_SIDE;
use crate::assets;
use crate::error::{Context, Error, Result, error};
use crate::grid::PixelSize;

pub const IMAGE_EXTENSIONS: &[&str] = &["png", "jpg", "jpeg", "gif", "bmp", "aseprite", "ase"];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ImageSource {
    Builtin(String),
    /// The path is absolute in memory. Files store it relative to themselves.
    File(PathBuf),
    /// The bytes of an image file that a tileset holds within itself.
    Embedded(Arc<[u8]>),
    /// The picture of another map, as it was when that map was read.
    Map {
        path: PathBuf,
        png: Arc<[u8]>,
    },
    /// The image is unknown, since the tileset's own file, which is at this path, could not be read.
    Missing(PathBuf),
}

impl ImageSource {
    pub fn is_builtin(&self) -> bool {
        matches!(self, Self::Builtin(_))
    }

    /// Whether it is built-in art for square cells, which is resampled to fit them.
    pub fn is_square_art(&self) -> bool {
        matches!(self, Self::Builtin(name) if !assets::ART_FOR_OTHER_GRIDS.contains(&name.as_str()))
    }

    pub fn is_aseprite(&self) -> bool {
        let Self::File(path) = self else { return false };
        let extension = path.extension().unwrap_or_default();
        extension.eq_ignore_ascii_case("aseprite") || extension.eq_ignore_ascii_case("ase")
    }

    pub fn load(&self) -> Result<RgbaImage> {
        match self {
            Self::Builtin(name) => {
                let bytes = assets::find(assets::IMAGES, name);
                decode_bitmap(bytes.ok_or_else(|| error!("there is no built-in image \"{name}\""))?)
            }
            Self::File(path) if self.is_aseprite() => {
                aseprite::decode(&crate::read::bytes(path)?).in_file(path)
            }
            Self::File(path) => decode_bitmap(&crate::read::bytes(path)?).in_file(path),
            Self::Embedded(bytes) => decode_bitmap(bytes).within(|| "an embedded image".to_owned()),
            Self::Map { path, png } => decode_bitmap(png).in_file(path),
            Self::Missing(path) => Err(error!("the tileset is missing or unreadable")).in_file(path),
        }
    }
}

pub fn size_of(image: &RgbaImage) -> PixelSize {
    PixelSize::new(image.width() as i32, image.height() as i32)
}

fn decode_bitmap(bytes: &[u8]) -> Result<RgbaImage> {
    let mut reader = ImageReader::with_format(Cursor::new(bytes), ImageFormat::Png)
        .with_guessed_format()
        .map_err(Error::new)?;
    let mut limits = Limits::default();
    limits.max_image_width = Some(MAX_IMAGE_SIDE);
    limits.max_image_height = Some(MAX_IMAGE_SIDE);
    reader.limits(limits);
    match reader.decode() {
        Ok(image) => Ok(image.into_rgba8()),
        Err(ImageError::Limits(_)) => Err(error!("a side is over the limit of {MAX_IMAGE_SIDE} pixels")),
        Err(cause) => Err(error!("not a readable PNG, JPEG, GIF or BMP image ({cause})")),
    }
}
