//! Writes terrain codes in one CSV file, and each tile layer's global tile ids in a numbered file beside it.

use std::path::{Path, PathBuf};

use super::shared::{Bundle, Contents, NumberGrid};
use super::tiled;
use crate::error::Result;
use crate::grid::Grid;
use crate::project::{Level, TerrainLayer, TiledLevel};
use crate::rules::{BIOME_TERRAIN, TerrainCode};
use crate::scene::Flat;
use crate::tileset::Sheets;

/// Returns the terrain's file, and adds the others to `bundle`.
pub fn write(
    level: &TiledLevel,
    flat: &Flat,
    sheets: &Sheets,
    path: &Path,
    bundle: &mut Bundle,
    warnings: &mut Vec<String>,
) -> Result<Contents> {
    let layers = tiled::tile_layers(level, flat, sheets, path, bundle)?;
    let stale = layer_path(path, layers.len() + 1);
    if stale.exists() {
        warnings.push(format!("{} and any higher numbers are not part of this export", stale.display()));
    }
    for (gids, number) in layers.into_iter().zip(1..) {
        bundle.add(layer_path(path, number), lines(gids.rows("\n")));
    }
    let terrain = terrain_of(level.level());
    let area = terrain.size().rect();
    Ok(lines(NumberGrid::new(terrain, 0..=TerrainCode::MAX.into(), area).rows("\n")))
}

/// Ends the last row too.
fn lines(mut rows: Contents) -> Contents {
    rows.push_str("\n");
    rows
}

fn layer_path(path: &Path, number: usize) -> PathBuf {
    path.with_extension(format!("{number}.csv"))
}

/// The first terrain layer that is not empty, since an imported level has its terrain on layers of other names.
fn terrain_of(level: &Level) -> Grid<TerrainCode> {
    let layers = level.terrains.iter().filter(|layer| layer.name != BIOME_TERRAIN);
    match layers.map(TerrainLayer::cells).find(|cells| !cells.is_blank()) {
        Some(cells) => cells.clone(),
        None => level.ground(),
    }
}
