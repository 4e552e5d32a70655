//! Cells, rectangles and chunked grids.

mod cells;
mod chunks;
mod geometry;
mod outline;

pub use cells::{Chunk, Grid, index_in_chunk};
pub use chunks::{CHUNK, Chunks, chunk_area, chunks_over};
pub use geometry::{Cell, Rect, Size};
pub use outline::{Outline, Point, Shape, ensure_near, length, minus, plus, rotated};

use crate::error::{Result, ensure};

/// The longest side of a level, in cells. With a layer's overhang it fits the smallest GPU texture limit.
pub const MAX_SIDE: i32 = 8191;

pub fn ensure_level_size(size: Size) -> Result<()> {
    ensure!(
        (1..=MAX_SIDE).contains(&size.width) && (1..=MAX_SIDE).contains(&size.height),
        "the level is {size} cells; each side must be from 1 to the limit of {MAX_SIDE}"
    );
    Ok(())
}
