//! Writes a level as a PNG, a band at a time, so that the whole picture is never in memory.
//!
//! Each band is compressed on its own, so that all threads share the work. The rows have no filter, since whole tiles
//! repeat along them and a filter would hide that.

use std::io::{self, Write};
use std::ops::Range;
use std::sync::OnceLock;

use zlib_rs::adler32::{adler32, adler32_combine};
use zlib_rs::{Deflate, DeflateFlush};

use super::shared::{Contents, Sink, write_in_blocks};
use crate::error::Result;
use crate::scene::{BAND_HEIGHT, Flat, draw_band, picture_size};
use crate::tileset::Sheets;

const BYTES_A_PIXEL: usize = 4;
/// Each row of a PNG begins with a byte that names its filter.
const NO_FILTER: u8 = 0;
const FASTEST_LEVEL: i32 = 1;
const WINDOW_BITS: u8 = 15;
const ZLIB_HEADER: [u8; 2] = [0x78, 0x01];
/// An empty deflate block that is marked as the last.
const LAST_BLOCK: [u8; 2] = [0x03, 0x00];
const EMPTY_CHECKSUM: u32 = 1;
/// The greatest length of one of the file's chunks.
const CHUNK_BYTES: usize = 1 << 20;

pub fn write(flat: Flat, sheets: Sheets) -> Result<Contents> {
    let size = picture_size(&flat)?.to_usize();
    Ok(Contents::streamed(move |sink| {
        let mut encoder = png::Encoder::new(sink, size.width as u32, size.height as u32);
        encoder.set_color(png::ColorType::Rgba);
        let mut image_data = ImageData(encoder.write_header()?);
        write_zlib_stream(&mut image_data, size.height, |rows| scanlines(&flat, &sheets, rows))?;
        Ok(image_data.0.finish()?)
    }))
}

/// Some rows as PNG has them before they are compressed.
fn scanlines(flat: &Flat, sheets: &Sheets, rows: Range<usize>) -> Vec<u8> {
    let row_bytes = flat.canvas.width() as usize * BYTES_A_PIXEL;
    let mut bytes = vec![0; rows.len() * (1 + row_bytes)];
    // The pixels are drawn at the end of the buffer. Each row then moves forward, to follow its filter byte.
    draw_band(flat, sheets, rows.start, bytes[rows.len()..].as_chunks_mut().0);
    for row in 0..rows.len() {
        let drawn_at = rows.len() + row * row_bytes;
        let line_start = row * (1 + row_bytes);
        bytes[line_start] = NO_FILTER;
        bytes.copy_within(drawn_at..drawn_at + row_bytes, line_start + 1);
    }
    bytes
}

fn write_zlib_stream(
    sink: &mut Sink,
    height: usize,
    band_of: impl Fn(Range<usize>) -> Vec<u8> + Sync,
) -> io::Result<()> {
    let bands: Vec<_> = (0..height.div_ceil(BAND_HEIGHT)).map(|_| OnceLock::new()).collect();
    sink.write_all(&ZLIB_HEADER)?;
    write_in_blocks(sink, height, BAND_HEIGHT, |rows, compressed| {
        bands[rows.start / BAND_HEIGHT].get_or_init(|| compress(&band_of(rows), compressed));
    })?;
    let mut checksum = EMPTY_CHECKSUM;
    for band in bands.into_iter().filter_map(OnceLock::into_inner) {
        let band = band?;
        checksum = adler32_combine(checksum, band.checksum, band.length);
    }
    sink.write_all(&[&LAST_BLOCK[..], &checksum.to_be_bytes()].concat())
}

/// What the end of the stream needs to know of a band, as it was before it was compressed.
struct BandSummary {
    checksum: u32,
    length: u64,
}

/// The blocks end on a whole byte and none is marked as the last, so the next band's can follow them.
fn compress(band: &[u8], compressed: &mut Vec<u8>) -> io::Result<BandSummary> {
    let mut deflate = Deflate::new(FASTEST_LEVEL, false, WINDOW_BITS);
    let mut buffer = vec![0; 1 << 16];
    loop {
        let rest = &band[deflate.total_in() as usize..];
        let length_before = deflate.total_out();
        deflate
            .compress(rest, &mut buffer, DeflateFlush::SyncFlush)
            .map_err(|cause| io::Error::other(cause.as_str()))?;
        let length = (deflate.total_out() - length_before) as usize;
        compressed.extend_from_slice(&buffer[..length]);
        if length < buffer.len() {
            break;
        }
    }
    Ok(BandSummary { checksum: adler32(EMPTY_CHECKSUM, band), length: band.len() as u64 })
}

/// Puts whatever is written in chunks of image data.
struct ImageData<W: Write>(png::Writer<W>);

impl<W: Write> Write for ImageData<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let length = bytes.len().min(CHUNK_BYTES);
        self.0.write_chunk(png::chunk::IDAT, &bytes[..length])?;
        Ok(length)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;
    use crate::hash::roll;

    #[test]
    fn bands_that_are_compressed_apart_make_one_stream_with_the_right_checksum() {
        let band_of = |rows: Range<usize>| -> Vec<u8> {
            rows.flat_map(|y| (0..3000).map(move |x| roll(1, x % (1 + y as i32 * 9), y as i32) as u8))
                .collect()
        };
        for height in [1, BAND_HEIGHT, 5 * BAND_HEIGHT + 1] {
            let mut stream = Vec::new();
            write_zlib_stream(&mut stream, height, band_of).unwrap();
            let mut bytes = Vec::new();
            flate2::read::ZlibDecoder::new(&stream[..]).read_to_end(&mut bytes).unwrap();
            assert!(bytes == band_of(0..height), "{height} rows");
            assert!(stream.ends_with(&adler32(EMPTY_CHECKSUM, &bytes).to_be_bytes()));
        }
    }
}
