//! The terrain brush of one Wang set, which turns painted cells into tiles.

use std::collections::{BTreeMap, HashSet};

use super::patterns::Patterns;
use super::solver::{Ground, Spot, solve, spot_of};
use crate::grid::{Cell, Lattice, Rect};
use crate::hash;
use crate::id::{LayerId, TilesetId};
use crate::project::{LevelEdit, Project};
use crate::tileset::{Paint, Tile, WANG_SIDES, WangId, WangSet};

const TOP_LEFT: usize = 7;
const EDGES: [usize; 4] = [0, 2, 4, 6];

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

/// Which corners and edges painting a cell paints.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WangTip {
    /// The top-left corner in a corner set, and all sides in any other.
    TopLeftCorner,
    /// All sides. In an edge set, only those that lead on along the stroke or to a path beside it.
    WholeCell,
    /// The top-left corner in a corner set. In any other, the edges that lead on.
    Fine,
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

    /// Whether the tip paints a line of edges, as for a road or a fence.
    pub fn draws_paths(&self, tip: WangTip) -> bool {
        match tip {
            WangTip::TopLeftCorner => false,
            WangTip::WholeCell => self.patterns.sides == EDGES,
            WangTip::Fine => !self.marks_only_corners(),
        }
    }

    /// Whether the set has tiles that fade into nothing, so that its terrain can be erased with an edge.
    pub fn fades_out(&self) -> bool {
        self.patterns.all().any(|id| self.patterns.sides.iter().any(|&side| id[side] == 0))
    }

    fn marks_only_corners(&self) -> bool {
        self.patterns.sides == [1, 3, 5, 7]
    }

    /// The number of the colour on a cell: at its top-left corner in a corner set, and else on most of its sides.
    pub fn colour_at(
        &self,
        tile_at: &dyn Fn(Cell) -> Option<Tile>,
        area: Rect,
        lattice: Lattice,
        cell: Cell,
    ) -> Option<u8> {
        let ground = Ground { patterns: &self.patterns, tile_at, area, lattice };
        let cell = ground.steps_to(cell);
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
        lattice: Lattice,
        cells: &[Cell],
        tip: WangTip,
        seed: u64,
    ) -> Vec<(Cell, Option<Tile>)> {
        let ground = Ground { patterns: &self.patterns, tile_at, area, lattice };
        let cells: Vec<_> = cells.iter().map(|&cell| ground.steps_to(cell)).collect();
        let mut changes = Vec::new();
        for (cell, id) in solve(ground, &self.spots(ground, &cells, tip), self.colour, hash::combine(seed, 1))
        {
            let tile = self.patterns.pick_tile(id, hash::roll(hash::combine(seed, 0), cell.x, cell.y));
            // Taking terrain away does not erase the tiles of other sets.
            if tile.is_some() || ground.id_at(cell).is_some() {
                changes.push((ground.cell_of(cell), tile));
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
        if tip != WangTip::WholeCell && self.marks_only_corners() {
            return cells.iter().map(|&cell| spot_of(cell, TOP_LEFT)).collect();
        }
        let painted: HashSet<_> = cells.iter().copied().collect();
        let continues_path =
            |cell: Cell| painted.contains(&cell) || ground.id_at(cell).is_some_and(|id| self.is_path(id));
        let draws_path = self.draws_paths(tip) && self.colour != 0;
        let all_sides = if draws_path { &EDGES[..] } else { &self.patterns.sides };
        let mut spots = Vec::new();
        for &cell in cells.iter().filter(|&&cell| ground.contains(cell)) {
            let mut sides = all_sides.to_vec();
            if draws_path {
                sides.retain(|&side| continues_path(cell + Cell::from(WANG_SIDES[side])));
            }
            // A cell of a path that has no neighbour becomes a crossing.
            let sides = if sides.is_empty() { all_sides } else { &sides };
            spots.extend(sides.iter().map(|&side| spot_of(cell, side)));
        }
        spots
    }

    fn is_path(&self, id: WangId) -> bool {
        id.contains(&self.colour)
    }
}
