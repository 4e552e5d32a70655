//! Hand-painted tiles as marks. They override whatever the rules place.

use super::output::{EMPTY, Mark, TiledLayer};
use crate::error::Result;
use crate::grid::{Cell, Chunk, Rect, Values, index_in_chunk};
use crate::tileset::Paint;

const CACHE_SIZE: usize = 1 << u8::BITS;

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

    /// The entry that holds this paint if any does.
    #[inline]
    fn entry(&mut self, paint: Paint) -> &mut CacheEntry {
        &mut self.0[usize::from(paint.short_hash())]
    }

    /// The paint must be interned.
    #[inline]
    fn mark_of(&mut self, paint: Paint, layer: &TiledLayer) -> u16 {
        let entry = self.entry(paint);
        if entry.paint != paint {
            let mark = paint.tile().and_then(|tile| layer.index_of(&Mark::Painted(tile)));
            *entry = CacheEntry { paint, mark: mark.unwrap_or(EMPTY) };
        }
        entry.mark
    }
}

/// Gives a layer a mark for the tile of each paint.
pub fn intern_painted(layer: &mut TiledLayer, paints: impl Iterator<Item = Paint>) -> Result<()> {
    let mut cache = PaintCache::new();
    for paint in paints.filter(|&paint| paint != Paint::UNTOUCHED) {
        let entry = cache.entry(paint);
        if entry.paint != paint {
            let mark = layer.intern(paint.tile().map_or(Mark::Empty, Mark::Painted))?;
            *entry = CacheEntry { paint, mark };
        }
    }
    Ok(())
}

/// The marks of a chunk on which rules place nothing. The paints must be interned.
pub fn painted_marks(layer: &TiledLayer, painted: &Chunk<Paint>) -> Chunk<u16> {
    let mut cache = PaintCache::new();
    painted.map(|paint| cache.mark_of(paint, layer))
}

/// Writes the marks of what is painted on `piece` into the cells of its chunk. The paints must be interned.
pub fn overlay_painted(layer: &TiledLayer, painted: &Chunk<Paint>, piece: Rect, cells: &mut Values<u16>) {
    let mut cache = PaintCache::new();
    for y in piece.min.y..piece.max.y {
        let start = index_in_chunk(Cell::new(piece.min.x, y));
        for (cell, index) in cells[start..][..piece.size().width as usize].iter_mut().zip(start..) {
            let paint = painted.get(index);
            if paint != Paint::UNTOUCHED {
                *cell = cache.mark_of(paint, layer);
            }
        }
    }
}
