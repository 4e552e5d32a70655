//! Finds where a level as it was saved lies on its map, which a colleague may have resized since.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::map::MapLayer;
use crate::error::{Result, ensure};
use crate::formats::companion::file::LevelEntry;
use crate::formats::companion::host::Host;
use crate::formats::companion::tiles::tile;
use crate::grid::{Cell, Grid, Rect, Size, ensure_level_size};
use crate::hash;
use crate::project::{Level, MAX_WORLD_REACH, Project};
use crate::scene;
use crate::tileset::Paint;

/// How many of the rules' tiles say where they are on the map.
const MAX_VOTERS: usize = 256;
const MAX_VOTES: usize = 1 << 20;
/// How many of the places with the most votes are compared in full.
const MAX_CANDIDATES: usize = 8;

/// Both are in the cells of the level as it was read.
#[derive(Clone, Copy)]
pub struct Frame {
    /// Where the top-left cell of the level as it was saved is.
    pub origin: Cell,
    /// The cells that the lifted level has.
    pub bounds: Rect,
}

pub fn find_frame(
    project: &Project,
    saved: &Level,
    map: &Level,
    entry: &LevelEntry,
    layers: &[MapLayer],
    host: &Host,
) -> Result<Frame> {
    let saved_map_size: Size = entry.map_size.unwrap_or(entry.size).into();
    let infinite_origins = entry.origin.map(Cell::from).zip(host.infinite_origin(map));
    let mut frame = if let Some((saved_origin, map_origin)) = infinite_origins {
        let origin = Cell::new(
            saved_origin.x.saturating_sub(map_origin.x),
            saved_origin.y.saturating_sub(map_origin.y),
        );
        ensure!(origin.reach() <= MAX_WORLD_REACH, "its origin lies beyond the world's limit");
        Frame { origin, bounds: Rect::at(origin, saved.size) }
    } else if map.size == saved_map_size {
        Frame { origin: Cell::ZERO, bounds: saved.size.rect() }
    } else {
        ensure_level_size(saved_map_size)?;
        let width = map.size.width - saved_map_size.width + saved.size.width;
        let height = map.size.height - saved_map_size.height + saved.size.height;
        let bounds = Size::new(width, height).max(Size::square(1)).rect();
        Frame { origin: find_origin(project, saved, layers)?, bounds }
    };
    if host.is_tiled() && frame.bounds != map.size.rect() {
        frame.bounds = with_all_tiles(frame.bounds, saved, layers);
        // In a world, an infinite map of the same size with another corner would count as moved.
        if frame.bounds.size() == map.size {
            frame.bounds = frame.bounds.union(map.size.rect());
        }
    }
    Ok(frame)
}

/// `bounds`, grown to hold what a colleague has painted beyond them.
fn with_all_tiles(mut bounds: Rect, saved: &Level, layers: &[MapLayer]) -> Rect {
    for MapLayer { layer, .. } in layers {
        let Some(tiles) = layer.tiles() else { continue };
        let overhangs =
            saved.layer(layer.id).and_then(|layer| layer.grid()).is_some_and(|grid| grid.overhang);
        let overhang = Cell::new(overhangs.into(), overhangs.into());
        for (cell, _) in tiles.strata.painted().filled() {
            let covered = Rect { max: bounds.max + overhang, ..bounds };
            if !covered.contains(cell) {
                bounds = bounds.union(Rect::of(cell));
            }
        }
    }
    bounds
}

/// No file says by how much a resize moved the tiles. So each of the rarest tiles that the rules place votes for
/// the steps to each cell of the map that has it, and the place that then fits best is taken.
fn find_origin(project: &Project, saved: &Level, layers: &[MapLayer]) -> Result<Cell> {
    let tiled = tile(project, saved)?;
    let mut expected: Vec<(usize, Cell, Paint)> = Vec::new();
    let mut grids: Vec<&Grid<Paint>> = Vec::new();
    let mut places = HashMap::<_, Vec<Cell>>::new();
    for view in scene::layers(&tiled) {
        let as_read = layers.iter().find(|sorted| sorted.layer.id == view.layer.id);
        let Some(tiles) = as_read.and_then(|sorted| sorted.layer.tiles()) else { continue };
        let palette = view.topmost_palette();
        for (cell, index) in view.grid().filled() {
            expected.extend(palette[usize::from(index)].map(|tile| (grids.len(), cell, Paint::from(tile))));
        }
        for (cell, paint) in tiles.strata.painted().filled() {
            places.entry((grids.len(), paint.tile())).or_default().push(cell);
        }
        grids.push(tiles.strata.painted());
    }
    let places_of =
        |layer: usize, paint: Paint| places.get(&(layer, paint.tile())).map_or(&[][..], Vec::as_slice);
    let mut voters: Vec<_> =
        expected.iter().filter(|&&(layer, _, paint)| !places_of(layer, paint).is_empty()).collect();
    voters.sort_by_cached_key(|&&(layer, cell, paint)| {
        (places_of(layer, paint).len(), hash::roll(1, cell.x, cell.y))
    });
    let steps = voters
        .iter()
        .take(MAX_VOTERS)
        .flat_map(|&&(layer, cell, paint)| places_of(layer, paint).iter().map(move |&place| place - cell));
    let mut votes = HashMap::<Cell, usize>::new();
    for step in steps.take(MAX_VOTES) {
        *votes.entry(step).or_default() += 1;
    }
    let mut candidates: Vec<_> = votes.into_iter().collect();
    candidates.sort_by_key(|&(step, count)| (Reverse(count), step.reach(), step));

    let fit = |step: Cell| {
        expected.iter().filter(|&&(layer, cell, paint)| grids[layer].get(cell + step) == paint).count()
    };
    let best = candidates.into_iter().take(MAX_CANDIDATES).map(|(step, _)| step).chain([Cell::ZERO]);
    Ok(best.max_by_key(|&step| (fit(step), Reverse(step.reach()))).unwrap_or(Cell::ZERO))
}
