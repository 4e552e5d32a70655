//! Blends one image onto another as Aseprite does. The library blends only the layers of a file, so it is given one.

use asefile::{AsepriteFile, BlendMode};
use image::RgbaImage;

use super::chunks::{CEL_CHUNK, FILE_MAGIC, HEADER_LENGTH, LAYER_CHUNK, VISIBLE, unreadable, write_frame};
use crate::error::Result;

const RGBA_DEPTH: u16 = 32;

/// The two images have the same size.
pub fn lay_over(under: &RgbaImage, over: &RgbaImage, mode: BlendMode, opacity: u8) -> Result<RgbaImage> {
    let frame_count = 1;
    let mut file =
        words(&[0, 0, FILE_MAGIC, frame_count, under.width() as u16, under.height() as u16, RGBA_DEPTH]);
    file.resize(HEADER_LENGTH, 0);
    let chunks = [layer(BlendMode::Normal, u8::MAX), layer(mode, opacity), cel(0, under), cel(1, over)];
    write_frame(&chunks, &mut file);
    let file = AsepriteFile::read(file.as_slice()).map_err(unreadable)?;
    frame_image(&file, file.frame(0).image().into_raw())
}

/// The library's images are of another version of the `image` crate, so they come over as bytes.
pub fn frame_image(file: &AsepriteFile, pixels: Vec<u8>) -> Result<RgbaImage> {
    RgbaImage::from_raw(file.width() as u32, file.height() as u32, pixels)
        .ok_or_else(|| unreadable("it is damaged"))
}

/// A visible layer of pixels, in no group and with no name.
fn layer(mode: BlendMode, opacity: u8) -> (u16, Vec<u8>) {
    // The library lists the modes in the order of their numbers in a file.
    (LAYER_CHUNK, words(&[VISIBLE, 0, 0, 0, 0, mode as u16, opacity.into(), 0, 0]))
}

/// An opaque cel of raw pixels that fills the frame.
fn cel(layer: u16, image: &RgbaImage) -> (u16, Vec<u8>) {
    let mut data =
        words(&[layer, 0, 0, u8::MAX.into(), 0, 0, 0, 0, image.width() as u16, image.height() as u16]);
    data.extend(image.as_raw());
    (CEL_CHUNK, data)
}

fn words(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|word| word.to_le_bytes()).collect()
}
