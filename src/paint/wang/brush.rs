//! The terrain brush of one Wang set, which turns painted cells into tiles.

use std::collections::{BTreeMap, HashSet};

use super::patterns::Patterns;
use super::solver::{Ground, Spot, solve, spot_of};
use crate::grid::{Cell, Rect};
use crate::hash;
use crate::id::{LayerId, TilesetId};
use crate::project::{LevelEdit, Project};
use crate::tileset::{Paint, Tile, WANG_SIDES, WangId, WangSet};

const TOP_LEFT: usize = 7;

/// One colour of one of a project's Wang sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WangInk {
    pub tileset: TilesetId,
    /// The index of the set among its tileset's.
    pub set: usize,
    /// The number of the colour. 0 takes terrain away.
    pub colour: u8,
}

impl WangInk {
    /// Every colour of every set.
    pub fn all(project: &Project) -> Vec<Self> {
        let mut inks = Vec::new();
        for tileset in project.tilesets.iter() {
            for (set, marks) in tileset.wang_sets.iter().enumerate() {
                inks.extend(marks.colour_numbers().map(|colour| Self { tileset: tileset.id, set, colour }));
            }
        }
        inks
    }

    pub fn wang_set(self, project: &Project) -> Option<&WangSet> {
        project.tileset(self.tileset)?.wang_sets.get(self.set)
    }

    pub fn name(self, project: &Project) -> Option<String> {
        Some(self.wang_set(project)?.colour_name(self.colour))
    }
}

/// What painting a cell paints in a set that marks only corners.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WangTip {
    TopLeftCorner,
    WholeCell,
}

pub struct WangBrush {
    patterns: Patterns,
    colour: u8,
}

impl WangBrush {
    pub fn new(project: &Project, ink: WangInk) -> Option<Self> {
        Some(Self { patterns: Patterns::new(ink.tileset, ink.wang_set(project)?), colour: ink.colour })
    }

    /// A tile's colours, if it is one of the set's.
    pub fn colours_of(&self, tile: Tile) -> Option<WangId> {
        self.patterns.id_of(tile)
    }

    /// Whether the set marks only edges, as one for roads or fences does.
    pub fn draws_paths(&self) -> bool {
        self.patterns.sides == [0, 2, 4, 6]
    }

    fn marks_only_corners(&self) -> bool {
        self.patterns.sides == [1, 3, 5, 7]
    }

    /// The number of the colour on a cell: at its top-left corner in a corner set, and else on most of its sides.
    pub fn colour_at(&self, tile_at: &dyn Fn(Cell) -> Option<Tile>, area: Rect, cell: Cell) -> Option<u8> {
        let ground = Ground { patterns: &self.patterns, tile_at, area };
        if self.marks_only_corners() {
            return Some(ground.colour_at(cell, TOP_LEFT)).filter(|&colour| colour != 0);
        }
        let id = ground.id_at(cell)?;
        let colours = id.into_iter().filter(|&colour| colour != 0);
        colours.max_by_key(|&colour| (id.into_iter().filter(|&other| other == colour).count(), colour))
    }

    /// The new tile of each cell that changes. `tile_at` gives the tiles of a layer that covers `area`.
    pub fn paint(
        &self,
        tile_at: &dyn Fn(Cell) -> Option<Tile>,
        area: Rect,
        cells: &[Cell],
        tip: WangTip,
        seed: u64,
    ) -> Vec<(Cell, Option<Tile>)> {
        let ground = Ground { patterns: &self.patterns, tile_at, area };
        let mut changes = Vec::new();
        for (cell, id) in solve(ground, &self.spots(ground, cells, tip), self.colour) {
            let roll = f64::from(hash::roll(hash::combine(seed, 0), cell.x, cell.y)) / 2_f64.powi(32);
            let tile = self.patterns.pick(id, roll);
            // Taking terrain away does not erase the tiles of other sets.
            if tile.is_some() || ground.id_at(cell).is_some() {
                changes.push((cell, tile));
            }
        }
        changes
    }

    /// The edits that put the result of [`Self::paint`] on a layer.
    pub fn edits(layer: LayerId, changes: Vec<(Cell, Option<Tile>)>) -> Vec<LevelEdit> {
        let mut by_paint = BTreeMap::<Paint, Vec<Cell>>::new();
        for (cell, tile) in changes {
            by_paint.entry(tile.map_or(Paint::ERASED, Paint::from)).or_default().push(cell);
        }
        by_paint.into_iter().map(|(paint, cells)| LevelEdit::PaintTiles { layer, cells, paint }).collect()
    }

    fn spots(&self, ground: Ground, cells: &[Cell], tip: WangTip) -> Vec<Spot> {
        if tip == WangTip::TopLeftCorner && self.marks_only_corners() {
            return cells.iter().map(|&cell| spot_of(cell, TOP_LEFT)).collect();
        }
        let painted: HashSet<_> = cells.iter().copied().collect();
        let continues_path =
            |cell: Cell| painted.contains(&cell) || ground.id_at(cell).is_some_and(|id| self.is_path(id));
        let mut spots = Vec::new();
        for &cell in cells.iter().filter(|&&cell| ground.area.contains(cell)) {
            let mut sides = self.patterns.sides.clone();
            if self.draws_paths() && self.colour != 0 {
                sides.retain(|&side| continues_path(cell + Cell::from(WANG_SIDES[side])));
            }
            // A cell of a path that has no neighbour becomes a crossing.
            let sides = if sides.is_empty() { &self.patterns.sides } else { &sides };
            spots.extend(sides.iter().map(|&side| spot_of(cell, side)));
        }
        spots
    }

    fn is_path(&self, id: WangId) -> bool {
        id.contains(&self.colour)
    }
}
