//! Merges a level that a side has resized, by first giving all three versions the same bounds.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;
use serde_json::Value;

use super::conflict::Choices;
use super::sides::{Side, Sides};
use super::tree::{Merger, Schema, is_same};
use crate::error::Result;
use crate::grid::{Cell, Rect, Size};
use crate::project::Level;
use crate::tileset::Tile;

/// This many of the rarest landmarks each suggest corners.
const MAX_VOTERS: usize = 512;
/// A landmark suggests at most this many.
const MAX_VOTES: usize = 16;
/// This many of the most suggested corners are tried against all the landmarks.
const MAX_TRIED: usize = 8;

/// Something that can be known again after a resize, such as a tile on a layer, and where it is.
pub type Landmark = (Cell, u64);

pub fn landmark(cell: Cell, what: impl Hash) -> Landmark {
    (cell, FxBuildHasher.hash_one(what))
}

/// A format's levels. They may be measured in cells or in pixels.
pub trait Levels: Schema + Sized {
    fn size(&self, level: &Value) -> Size;

    fn landmarks(&self, level: &Value) -> Result<Vec<Landmark>>;

    /// The cell that a landmark's place is in.
    fn cell_at(&self, _level: &Value, place: Cell) -> Cell {
        place
    }

    /// Where a level's corner lies in its world, if the file says.
    fn position(&self, level: &Value) -> Option<Cell>;

    /// The level with other bounds, which count from its present corner. What lies outside them is cropped.
    fn resized(&self, level: &Value, bounds: Rect) -> Result<Value>;

    /// Merges levels of one size.
    fn merge_aligned(&self, levels: Sides<&Value>, merger: &mut Merger) -> Result<Value>;

    fn merge_level(&self, levels: Sides<&Value>, merger: &mut Merger) -> Result<Value> {
        if levels.base.is_null() {
            return Ok(levels.of(merger.choose("each side added it, differently")).clone());
        }
        let base_size = self.size(levels.base);
        if levels.all().iter().all(|level| self.size(level) == base_size) {
            return self.merge_aligned(levels, merger);
        }
        let bounds = levels.try_map(|level| bounds_of(self, level, levels.base))?;
        let resizing = Resizing { format: self, base: levels.base, base_bounds: bounds.base };
        let merged_bounds = resizing.merged_bounds(levels, bounds, merger)?;
        let aligned =
            levels.zip(bounds).try_map(|(level, own)| resizing.aligned(level, own, merged_bounds))?;
        self.merge_aligned(aligned.as_ref(), merger)
    }
}

/// A side's bounds, counted from the base's corner.
fn bounds_of(format: &impl Levels, side: &Value, base: &Value) -> Result<Rect> {
    let sizes = [format.size(base), format.size(side)];
    if sizes[0] == sizes[1] {
        return Ok(sizes[0].rect());
    }
    let stated = format.position(side).zip(format.position(base)).map(|(side, base)| side - base);
    Ok(Rect::at(find_corner(&format.landmarks(base)?, &format.landmarks(side)?, sizes, stated), sizes[1]))
}

/// All bounds count from the base's corner.
struct Resizing<'a, F> {
    format: &'a F,
    base: &'a Value,
    base_bounds: Rect,
}

impl<F: Levels> Resizing<'_, F> {
    /// Each edge is merged by itself, so one side may grow the level to the left and the other downwards.
    fn merged_bounds(&self, levels: Sides<&Value>, bounds: Sides<Rect>, merger: &mut Merger) -> Result<Rect> {
        let edge = |of: fn(Rect) -> i32| {
            let edges = bounds.map(of);
            Some(edges.of(edges.agreed()?))
        };
        let merged = || {
            let min = Cell::new(edge(|bounds| bounds.min.x)?, edge(|bounds| bounds.min.y)?);
            let max = Cell::new(edge(|bounds| bounds.max.x)?, edge(|bounds| bounds.max.y)?);
            Some(Rect { min, max }).filter(|merged| !merged.is_empty())
        };
        let Some(merged) = merged() else {
            let sizes = bounds.map(Rect::size);
            let cause = format!("we resized it to {}, and they resized it to {}", sizes.ours, sizes.theirs);
            return Ok(bounds.of(merger.choose(cause)));
        };
        for (side, cause) in [
            (Side::Ours, "they cropped away a part that we changed"),
            (Side::Theirs, "we cropped away a part that they changed"),
        ] {
            if self.loses_changes(levels.of(side), bounds.of(side), merged)? {
                let cells = self.changed_outside(levels.of(side), bounds.of(side), merged)?;
                return Ok(
                    bounds.of(merger.within(|place| place.cells = cells, |merger| merger.choose(cause)))
                );
            }
        }
        Ok(merged)
    }

    /// The base's cells outside `merged` on which a side has something else than the base has.
    fn changed_outside(&self, level: &Value, own: Rect, merged: Rect) -> Result<Vec<Cell>> {
        let old: HashSet<_> = self.format.landmarks(self.base)?.into_iter().collect();
        let new = self.format.landmarks(level)?.into_iter().map(|(at, what)| (at + own.min, what)).collect();
        let places = old.symmetric_difference(&new).map(|&(at, _)| at).filter(|&at| !merged.contains(at));
        let cells: BTreeSet<_> = places.map(|at| self.format.cell_at(self.base, at)).collect();
        Ok(cells.into_iter().collect())
    }

    fn moved_to(&self, level: &Value, from: Rect, to: Rect) -> Result<Value> {
        if from == to { Ok(level.clone()) } else { self.format.resized(level, to.moved(-from.min)) }
    }

    /// A level that has the bounds `from`, with the bounds `to`. Where it gains cells that the base has, it gets the
    /// base's, so that having lacked them is no change to them.
    fn aligned(&self, level: &Value, from: Rect, to: Rect) -> Result<Value> {
        let moved = self.moved_to(level, from, to)?;
        let wanted = to.intersection(self.base_bounds);
        if wanted.intersection(from) == wanted {
            return Ok(moved);
        }
        let cropped_base = self.moved_to(&self.moved_to(self.base, self.base_bounds, from)?, from, to)?;
        let whole_base = self.moved_to(self.base, self.base_bounds, to)?;
        let levels = Sides { base: &cropped_base, ours: &moved, theirs: &whole_base };
        self.format.merge_aligned(levels, &mut Merger::new(&Choices::new()))
    }

    /// Whether a side has changed anything outside `merged`.
    fn loses_changes(&self, level: &Value, own: Rect, merged: Rect) -> Result<bool> {
        if own.intersection(merged) == own {
            return Ok(false);
        }
        let restored = self.aligned(&self.moved_to(level, own, merged)?, merged, own)?;
        Ok(!is_same(self.format, "", &restored, level))
    }
}

/// Where the corner of a resized level lies, counted from that of the base: the place at which the two agree best.
/// Of places that are equally good, `stated` comes first and then zero. `sizes` are the base's and the side's.
pub fn find_corner(base: &[Landmark], side: &[Landmark], sizes: [Size; 2], stated: Option<Cell>) -> Cell {
    let slack = sizes[0].rect().max - sizes[1].rect().max;
    let mut corners = Vec::from_iter(stated);
    for y in [0, slack.y, slack.y / 2] {
        corners.extend([0, slack.x, slack.x / 2].map(|x| Cell::new(x, y)));
    }
    corners.extend(suggested_corners(base, side));
    corners.retain(|&corner| Rect::at(corner, sizes[1]).overlaps(sizes[0].rect()));

    let known: HashSet<_, FxBuildHasher> = base.iter().copied().collect();
    let score = |corner: Cell| {
        let overlap = Rect::at(corner, sizes[1]).intersection(sizes[0].rect());
        let matches = side.iter().filter(|&&(cell, what)| known.contains(&(cell + corner, what))).count();
        let in_base = base.iter().filter(|(cell, _)| overlap.contains(*cell)).count();
        let in_side = side.iter().filter(|(cell, _)| overlap.contains(*cell + corner)).count();
        // Each match counts for it, and each landmark of the overlap that has none against it.
        3 * matches as i64 - in_base as i64 - in_side as i64
    };
    corners.into_iter().min_by_key(|&corner| -score(corner)).unwrap_or_default()
}

fn suggested_corners(base: &[Landmark], side: &[Landmark]) -> Vec<Cell> {
    let mut places = HashMap::<u64, Vec<Cell>, FxBuildHasher>::default();
    for &(cell, what) in base {
        places.entry(what).or_default().push(cell);
    }
    let mut voters: Vec<_> =
        side.iter().filter_map(|(cell, what)| Some((*cell, places.get(what)?))).collect();
    voters.sort_by_key(|(_, places)| places.len());
    let mut votes = HashMap::<Cell, usize>::new();
    for (cell, places) in voters.into_iter().take(MAX_VOTERS) {
        for &place in places.iter().take(MAX_VOTES) {
            *votes.entry(place - cell).or_default() += 1;
        }
    }
    let mut ranked: Vec<_> = votes.into_iter().collect();
    ranked.sort_unstable_by_key(|&(corner, count)| (usize::MAX - count, corner));
    ranked.into_iter().take(MAX_TRIED).map(|(corner, _)| corner).collect()
}

/// A level's terrain, stored tiles and entities.
pub fn landmarks_of(level: &Level) -> Vec<Landmark> {
    let mut found = Vec::new();
    for terrain in &level.terrains {
        found.extend(terrain.cells().filled().map(|(cell, code)| landmark(cell, (&terrain.name, code))));
    }
    for layer in &level.layers {
        let tiles = layer.tiles().into_iter().flat_map(|tiles| tiles.strata.merged().filled());
        found.extend(tiles.map(|(cell, paint)| landmark(cell, (layer.id, paint.tile().map(Tile::at)))));
    }
    found.extend(level.entities().map(|entity| landmark(entity.cell(), entity.id)));
    found
}
