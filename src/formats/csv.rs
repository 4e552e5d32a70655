//! Terrain ids in one file, and each tile layer's global tile ids in a numbered file beside it.

use std::io::Write;
use std::path::Path;

use super::{Bundle, tiled};
use crate::error::Result;
use crate::project::Document;
use crate::scene::Flat;
use crate::tileset::Sheets;

/// Returns the terrain's file, and adds the others to `bundle`.
pub fn write(
    document: &Document,
    flat: &Flat,
    sheets: &Sheets,
    path: &Path,
    bundle: &mut Bundle,
    warnings: &mut Vec<String>,
) -> Result<Vec<u8>> {
    let map = tiled::Map::of(document, flat, sheets, path, bundle)?;
    for (data, number) in map.tile_layers().into_iter().zip(1..) {
        bundle.add(path.with_extension(format!("{number}.csv")), rows(data, flat.size.width, "\n"));
    }
    let stale = path.with_extension(format!("{}.csv", map.tile_layers().len() + 1));
    if stale.exists() {
        warnings.push(format!("{} and any higher numbers are not part of this export", stale.display()));
    }
    // An imported level has its terrain on layers of other names.
    let mut layers = document
        .level()
        .terrains
        .iter()
        .filter(|it| it.name != crate::rules::BIOME_TERRAIN)
        .map(|it| it.cells().clone());
    let ground =
        layers.find(|cells| cells.filled().next().is_some()).unwrap_or_else(|| document.level().ground());
    let terrain: Vec<u32> = ground.size().rect().cells().map(|cell| ground.get(cell).into()).collect();
    Ok(rows(&terrain, ground.size().width, "\n"))
}

/// Numbers with commas between, `between_rows` after each `width` of them, and a newline at the end.
pub fn rows(numbers: &[u32], width: i32, between_rows: &str) -> Vec<u8> {
    let mut text = Vec::with_capacity(numbers.len() * 3);
    for (index, row) in numbers.chunks(width as usize).enumerate() {
        text.extend(between_rows.bytes().filter(|_| index > 0));
        row.iter().for_each(|number| _ = write!(text, "{number},"));
        text.pop();
    }
    text.push(b'\n');
    text
}
