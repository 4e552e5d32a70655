//! Geometry and storage: cells, pixels and points as separate types, outlines, and chunked grids of values.

mod cell;
mod chunks;
mod outline;
mod units;
mod values;

pub use cell::{Cell, MAX_SIDE, Rect, Size, ensure_level_size};
pub use chunks::{CHUNK, Chunks, chunk_area, chunk_of, chunks_over};
pub use outline::{Outline, Shape, ensure_near, rotated};
pub use units::{
    CellSize, Extent, Pixel, PixelBox, PixelExtent, PixelOffset, PixelPoint, PixelRect, PixelSize, PixelUnit,
    PixelVector, Point, Reach, Vector, pixel_text, pixels_in, size_text,
};
pub use values::{Chunk, Grid, index_in_chunk};
