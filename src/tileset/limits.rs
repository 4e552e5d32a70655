//! The sizes that tiles and images must keep to.

use crate::error::{Result, ensure};
use crate::grid::{PixelSize, size_text};

/// The longest side of a tile or a cell, in pixels.
pub const MAX_TILE_SIDE: i32 = 1024;
/// The longest side of an image, in pixels: the smallest GPU texture limit.
pub const MAX_IMAGE_SIDE: u32 = 8192;
/// The tile size that built-in art is drawn at.
pub const BUILTIN_TILE: i32 = 16;

/// `what` names the size in the message.
pub fn ensure_tile_size(what: &str, size: PixelSize) -> Result<()> {
    let sides = 1..=MAX_TILE_SIDE;
    ensure!(
        sides.contains(&size.width) && sides.contains(&size.height),
        "{what} is {}; each side must be from 1 to {MAX_TILE_SIDE} pixels",
        size_text(size)
    );
    Ok(())
}
