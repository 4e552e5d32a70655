//! Writes a level as a PNG, a band at a time, so that the whole picture is never in memory.

use super::shared::{Contents, write_in_blocks};
use crate::error::Result;
use crate::scene::{BAND_HEIGHT, Flat, draw_band, picture_size};
use crate::tileset::Sheets;

const BYTES_A_PIXEL: usize = 4;
/// The length of each of the file's chunks of compressed pixels.
const CHUNK_BYTES: usize = 1 << 18;

pub fn write(flat: Flat, sheets: Sheets) -> Result<Contents> {
    let size = picture_size(&flat)?.to_usize();
    Ok(Contents::streamed(move |sink| {
        let mut encoder = png::Encoder::new(sink, size.width as u32, size.height as u32);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Fast);
        encoder.set_filter(png::Filter::Paeth);
        let mut file = encoder.write_header()?;
        let mut pixels = file.stream_writer_with_size(CHUNK_BYTES)?;
        write_in_blocks(&mut pixels, size.height, BAND_HEIGHT, |rows, bytes| {
            bytes.resize(rows.len() * size.width * BYTES_A_PIXEL, 0);
            draw_band(&flat, &sheets, rows.start, bytes.as_chunks_mut().0);
        })?;
        pixels.finish()?;
        Ok(file.finish()?)
    }))
}
