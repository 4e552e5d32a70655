//! The pixels of an image file.

use std::io::Cursor;

use image::{ImageFormat, ImageReader, Limits, RgbaImage};

use super::{ImageSource, MAX_IMAGE_SIDE};
use crate::assets;
use crate::error::{Context, Result, ensure, error};

pub const IMAGE_EXTENSIONS: &[&str] = &["png", "jpg", "jpeg", "gif", "bmp", "aseprite", "ase"];

impl ImageSource {
    pub fn is_aseprite(&self) -> bool {
        let Self::File(path) = self else { return false };
        path.extension().is_some_and(|own| ["aseprite", "ase"].iter().any(|it| own.eq_ignore_ascii_case(it)))
    }

    pub fn load(&self) -> Result<RgbaImage> {
        match self {
            Self::Builtin(name) => {
                let bytes = assets::find(assets::IMAGES, name);
                bitmap(bytes.ok_or_else(|| error!("there is no built-in image \"{name}\""))?)
            }
            Self::File(path) => {
                let decode = if self.is_aseprite() { aseprite } else { bitmap };
                decode(&crate::read::bytes(path)?).in_file(path)
            }
        }
    }
}

fn bitmap(bytes: &[u8]) -> Result<RgbaImage> {
    let mut reader = ImageReader::with_format(Cursor::new(bytes), ImageFormat::Png)
        .with_guessed_format()
        .map_err(crate::Error::new)?;
    let mut limits = Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(MAX_IMAGE_SIDE), Some(MAX_IMAGE_SIDE));
    reader.limits(limits);
    match reader.decode() {
        Ok(image) => Ok(image.into_rgba8()),
        Err(image::ImageError::Limits(_)) => {
            Err(error!("a side is over the limit of {MAX_IMAGE_SIDE} pixels"))
        }
        Err(cause) => Err(error!("not a readable PNG, JPEG, GIF or BMP image ({cause})")),
    }
}

/// The visible layers of each frame, with each frame below the last, so that adding one moves no tile.
fn aseprite(bytes: &[u8]) -> Result<RgbaImage> {
    let unreadable = |cause: &dyn std::fmt::Display| error!("not a readable Aseprite file ({cause})");
    let read = || {
        let file = asefile::AsepriteFile::read(bytes).map_err(|cause| unreadable(&cause))?;
        let (width, height) = (file.width() as u32, file.height() as u32 * file.num_frames());
        ensure!(
            width.max(height) <= MAX_IMAGE_SIDE,
            "with its frames one below another, a side is over the limit of {MAX_IMAGE_SIDE} pixels"
        );
        let pixels = (0..file.num_frames()).flat_map(|frame| file.frame(frame).image().into_raw());
        RgbaImage::from_raw(width, height, pixels.collect())
            .filter(|image| !image.is_empty())
            .ok_or_else(|| unreadable(&"it has no pixels"))
    };
    // The reader trusts the sizes that a file states, and panics where they disagree.
    std::panic::catch_unwind(read).unwrap_or_else(|_| Err(unreadable(&"it is damaged")))
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_aseprite_file_that_is_cut_short_anywhere_is_refused() {
        let whole = crate::testing::aseprite(2, 1, &[[1, 2, 3, 255], [4, 5, 6, 128]]);
        let image = super::aseprite(&whole).unwrap();
        assert_eq!((image.dimensions(), image[(1, 1)].0), ((2, 2), [4, 5, 6, 128]));
        assert!((0..whole.len()).all(|length| super::aseprite(&whole[..length]).is_err()));
    }
}
