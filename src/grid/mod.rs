//! Geometry and storage: cells, pixels and points as separate types, the kinds of grid, outlines, and chunked grids of values.

mod builder;
mod cell;
mod chunk;
mod chunks;
mod lattice;
mod outline;
mod projection;
mod units;
mod values;

#[cfg(test)]
mod tests;

pub use builder::GridBuilder;
pub use cell::{Cell, MAX_SIDE, Rect, Size, ensure_level_size};
pub use chunk::{Chunk, Values, index_in_chunk};
pub use chunks::{CHUNK, Chunks, chunk_area, chunk_of, chunks_over};
pub use lattice::{Lattice, Parity, Stagger, StaggerAxis};
pub use outline::{Outline, Shape, ensure_near, rotated};
pub use projection::Projection;
pub use units::{
    Bounds, CellSize, Extent, Pixel, PixelBox, PixelExtent, PixelOffset, PixelPoint, PixelRect, PixelSize,
    PixelUnit, PixelVector, Point, Reach, Vector, pixel_text, pixels_in, size_text,
};
pub use values::Grid;
