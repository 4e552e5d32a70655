//! Merges one layer into another, so that what was on it shows where it did.

use std::collections::{BTreeMap, HashSet};

use crate::error::{Result, ensure, error};
use crate::grid::{Cell, CellSize, PixelOffset};
use crate::id::LayerId;
use crate::project::{Direction, Entity, Layer, Level, LevelEdit, TiledLevel};
use crate::rules::{Source, TiledLayer};
use crate::tileset::Paint;

/// The layer that "merge down" merges a layer into.
pub fn layer_below(level: &Level, id: LayerId) -> Result<&Layer> {
    let index = level.layer_index(id)?;
    let below = level.sibling(index, Direction::Down);
    below.ok_or_else(|| error!("there is no layer under \"{}\" to merge it into", level.layers[index].name))
}

/// The edits that put what `upper` shows on `lower`, once `upper` has been removed. Tiles that rules placed become
/// painted ones, and entities keep their ids. It is refused where that would lose something.
pub fn carried_down(tiled: &TiledLevel, upper: &Layer, lower: &Layer) -> Result<Vec<LevelEdit>> {
    let level = tiled.level();
    let name = &upper.name;
    ensure!(
        upper.holds_tiles() && lower.holds_tiles() || upper.holds_entities() && lower.holds_entities(),
        "\"{name}\" and \"{}\" cannot be merged: both must hold tiles, or both entities",
        lower.name
    );
    ensure!(
        level.cell_size_of(upper) == level.cell_size_of(lower),
        "\"{name}\" and \"{}\" have cells of different sizes",
        lower.name
    );
    let is_shown = level.style_of(upper).visible;
    ensure!(
        is_shown == level.style_of(lower).visible,
        "\"{}\" is hidden; show it first",
        if is_shown { &lower.name } else { name }
    );
    ensure!(
        level.terrains.iter().all(|terrain| terrain.grid_of != Some(upper.id)),
        "\"{name}\" holds terrain, which would be lost"
    );
    ensure!(
        !tiled.project().rules.read_sources().contains(&Source::Layer(name.clone())),
        "rules read \"{name}\", and would place other tiles without it"
    );
    let shown = tiled.tiler().layer(name).unwrap_or(TiledLayer::blank());
    let shift = level.style_of(upper).offset - level.style_of(lower).offset;
    if upper.holds_tiles() {
        return tile_edits(tiled, shown, [upper, lower], shift);
    }
    let has_derived_entities = !shown.extras_in(level.size_of(upper).rect()).is_empty();
    ensure!(!has_derived_entities, "rules place entities on \"{name}\", which would be lost");
    let shift = level.cell_size_of(upper).to_cells(shift.to_f64().to_point()).to_vector();
    let moved = |entity: &Entity| Entity { position: entity.position + shift, ..entity.clone() };
    let entities = upper.entities().iter().map(moved).collect();
    Ok(vec![LevelEdit::PutEntities { layer: Some(lower.id), entities }])
}

fn tile_edits(
    tiled: &TiledLevel,
    shown: &TiledLayer,
    [upper, lower]: [&Layer; 2],
    shift: PixelOffset,
) -> Result<Vec<LevelEdit>> {
    let level = tiled.level();
    let name = &upper.name;
    let cell_size = level.cell_size_of(upper);
    let steps = cell_size.cell_at(shift.to_point());
    ensure!(
        cell_size.offset_of(steps) == shift,
        "the offsets of \"{name}\" and \"{}\" differ by part of a cell",
        lower.name
    );
    ensure!(
        fits_the_grid(shown),
        "\"{name}\" has stacked, shifted or faded tiles, which painted tiles cannot be"
    );

    let tiles: Vec<_> = shown.marks.iter().map(|mark| mark.tile(&tiled.project().rules)).collect();
    let area = level.size_of(lower).rect();
    let mut cells_by_paint = BTreeMap::<Paint, Vec<Cell>>::new();
    for (cell, mark) in shown.cells.filled() {
        let Some(tile) = tiles[usize::from(mark)] else { continue };
        ensure!(
            area.contains(cell + steps),
            "the tile of \"{name}\" at {cell} lies outside \"{}\"",
            lower.name
        );
        cells_by_paint.entry(tile.into()).or_default().push(cell + steps);
    }
    let paint = |(paint, cells)| LevelEdit::PaintTiles { layer: lower.id, cells, paint };
    Ok(cells_by_paint.into_iter().map(paint).collect())
}

/// Whether each cell has at most one tile, which is opaque and in its place.
fn fits_the_grid(shown: &TiledLayer) -> bool {
    let mut cells = HashSet::new();
    shown.extras_in(shown.cells.size().rect()).iter().all(|extra| {
        let is_alone = cells.insert(extra.cell) && shown.cells.get(extra.cell) == extra.mark;
        is_alone && extra.offset == PixelOffset::zero() && extra.alpha == u8::MAX
    })
}
