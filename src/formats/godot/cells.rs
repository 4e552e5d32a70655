//! The cells of a tile layer, which are encoded only as they are written.

use std::io::Write;

use base64::engine::general_purpose::STANDARD;
use base64::write::EncoderWriter;

use super::tileset::AtlasCell;
use crate::formats::shared::Contents;
use crate::grid::{Grid, chunk_area};

/// The data is 16-bit little-endian numbers: a version of 0, and then six for each cell. `grid` has indices into `tiles`.
pub fn tile_map_data(grid: Grid<u16>, tiles: Vec<Option<AtlasCell>>) -> Contents {
    Contents::streamed(move |sink| {
        sink.write_all(b"PackedByteArray(\"")?;
        let mut base64 = EncoderWriter::new(sink, &STANDARD);
        base64.write_all(&0_u16.to_le_bytes())?;
        let mut bytes = Vec::new();
        for (chunk, indices) in grid.chunks().iter() {
            bytes.clear();
            for (cell, &index) in chunk_area(chunk).cells().zip(indices.values().iter()) {
                let Some(AtlasCell { source, column, row, flags }) = tiles[usize::from(index)] else {
                    continue;
                };
                let numbers = [cell.x as u16, cell.y as u16, source, column, row, flags];
                bytes.extend_from_slice(numbers.map(u16::to_le_bytes).as_flattened());
            }
            base64.write_all(&bytes)?;
        }
        base64.finish()?.write_all(b"\")")
    })
}
