//! The image files that go with an export, and a tileset made from an image file.

use std::io::Cursor;
use std::path::Path;

use image::{ImageFormat, RgbaImage};

use super::bundle::Bundle;
use super::paths::{absolute, file_name_from, has_extension, name_hash, reference};
use crate::error::{Error, Result};
use crate::grid::PixelSize;
use crate::hash;
use crate::id::TilesetId;
use crate::tileset::{ImageSource, Sheet, Tileset};

/// Every engine reads these, so an export can use such an image where it lies.
const PORTABLE_EXTENSIONS: [&str; 3] = ["png", "jpg", "jpeg"];

/// A tileset for an image file, with the file's pixels. Its id follows from them, so it is the same on every run.
pub fn tileset_for_image(path: &Path, tile_size: PixelSize) -> Result<(Tileset, RgbaImage)> {
    let source = ImageSource::File(absolute(path)?);
    let image = source.load()?;
    let tileset = Tileset::sheet(TilesetId(pixel_digest(&image)), file_stem(path), source, tile_size);
    Ok((tileset, image))
}

/// A hash of an image's pixels.
pub fn pixel_digest(image: &RgbaImage) -> u32 {
    let mut digest = 0;
    for pixel in image.pixels() {
        digest = hash::combine(digest, u32::from_le_bytes(pixel.0).into());
    }
    digest as u32
}

/// How an export in `folder` refers to a sheet's image. A PNG or JPEG is used where it lies if that is within the
/// folder, or if the export links files. Any other is copied, with an id in its name, so that it overwrites nobody's file.
pub fn bring_image(sheet: &Sheet, folder: &Path, bundle: &mut Bundle) -> Result<String> {
    let stem = match sheet.source() {
        _ if sheet.cut.is_derived() => {
            let size = sheet.tile_size();
            format!("{}-{}x{}", stem_of_copy(sheet), size.width, size.height)
        }
        ImageSource::File(path) if (bundle.links_files || path.starts_with(folder)) && is_portable(path) => {
            return reference(path, folder);
        }
        // Many pictures can be cut from one image, so their copy is named after the file.
        ImageSource::File(path) if sheet.is_picture() => {
            format!("{}-{}", file_name_from(&file_stem(path)), name_hash(&reference(path, folder)?))
        }
        _ => stem_of_copy(sheet),
    };
    add_image(&stem, &sheet.image, folder, bundle)
}

fn stem_of_copy(sheet: &Sheet) -> String {
    format!("{}-{}", file_name_from(&sheet.tileset.name), sheet_key(sheet))
}

/// A text that tells a sheet from every other one of its project.
pub fn sheet_key(sheet: &Sheet) -> String {
    match sheet.id.picture {
        Some(number) => format!("{}-{number}", sheet.id.tileset),
        None => sheet.id.tileset.to_string(),
    }
}

/// Whether an export lists this sheet among its tilesets. An image layer's picture is no tile.
pub fn has_exportable_tiles(sheet: &Sheet) -> bool {
    sheet.problem.is_none() && sheet.size_in_tiles().area() > 0 && sheet.tileset.is_paintable()
}

fn is_portable(image: &Path) -> bool {
    PORTABLE_EXTENSIONS.iter().any(|extension| has_extension(image, extension))
}

fn file_stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Adds a PNG in `folder` to the bundle, and returns its file name.
pub fn add_image(stem: &str, image: &RgbaImage, folder: &Path, bundle: &mut Bundle) -> Result<String> {
    let name = format!("{stem}.png");
    let path = folder.join(&name);
    if bundle.has_shared(&path) {
        return Ok(name);
    }
    // Another program may have packed the same pixels better, and the project itself may use that file.
    if ImageSource::File(path.clone()).load().is_ok_and(|on_disk| on_disk == *image) {
        bundle.leave_shared(path);
    } else {
        bundle.add_shared(path, encode_png(image)?);
    }
    Ok(name)
}

pub fn encode_png(image: &RgbaImage) -> Result<Vec<u8>> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, ImageFormat::Png).map_err(Error::new)?;
    Ok(bytes.into_inner())
}
