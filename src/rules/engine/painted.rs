//! Hand-painted tiles as marks. They override whatever the rules place.

use super::output::{EMPTY, Mark, TiledLayer};
use crate::error::Result;
use crate::grid::{Chunk, Rect, index_in_chunk};
use crate::tileset::Paint;

const CACHE_SIZE: usize = 256;

#[derive(Clone, Copy)]
struct CacheEntry {
    paint: Paint,
    mark: u16,
}

/// The marks of the paints that were met last. Hashing a mark for each cell of a painted level would be slow.
struct PaintCache([CacheEntry; CACHE_SIZE]);

impl PaintCache {
    fn new() -> Self {
        Self([CacheEntry { paint: Paint::UNTOUCHED, mark: EMPTY }; CACHE_SIZE])
    }

    /// The entry that holds this paint if any does. Tiles that are near each other on a sheet get different ones.
    #[inline]
    fn entry(&mut self, paint: Paint) -> &mut CacheEntry {
        let hash = match paint.tile() {
            Some(tile) => {
                usize::from(tile.column) + 16 * usize::from(tile.row) + 37 * usize::from(tile.flips.bits())
            }
            None => 0,
        };
        &mut self.0[hash % CACHE_SIZE]
    }
}

/// Gives a layer a mark for the tile of each paint.
pub fn intern_painted(layer: &mut TiledLayer, paints: impl Iterator<Item = Paint>) -> Result<()> {
    let mut cache = PaintCache::new();
    for paint in paints {
        let entry = cache.entry(paint);
        if entry.paint != paint {
            let mark = layer.intern(paint.tile().map_or(Mark::Empty, Mark::Painted))?;
            *entry = CacheEntry { paint, mark };
        }
    }
    Ok(())
}

/// Writes the marks of what is painted on `piece` into the cells of its chunk. The paints must be interned.
pub fn overlay_painted(layer: &TiledLayer, painted: &Chunk<Paint>, piece: Rect, cells: &mut Chunk<u16>) {
    let mut cache = PaintCache::new();
    for index in piece.cells().map(index_in_chunk) {
        let paint = painted[index];
        if paint == Paint::UNTOUCHED {
            continue;
        }
        let entry = cache.entry(paint);
        if entry.paint != paint {
            let mark = paint.tile().and_then(|tile| layer.index_of(&Mark::Painted(tile)));
            *entry = CacheEntry { paint, mark: mark.unwrap_or(EMPTY) };
        }
        cells[index] = entry.mark;
    }
}
