//! The pieces and ladders of a level, by cell. They are worked out for a part of the level when a body first comes there.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::piece::{Piece, Stuff};
use crate::grid::{Bounds, Cell, Point, Rect, Size};
use crate::project::{BORDER_CELLS, Collision, Obstacle};
use crate::tileset::Surface;

const PATCH_SIDE: i32 = 32;
/// How far the stage goes on past the level. No body is larger, and none gets further out.
const MARGIN: i32 = 2 * BORDER_CELLS;

/// The surface of each open cell. A solid one has none.
type Surfaces = dyn Fn(Cell) -> Option<Surface> + Send + Sync;
type Obstacles = dyn Fn(Bounds) -> Vec<Obstacle> + Send + Sync;

pub struct Stage {
    /// The level's own cells.
    pub area: Rect,
    surfaces: Arc<Surfaces>,
    obstacles: Arc<Obstacles>,
    /// Cells that are solid whatever their surface, as those of shut doors are.
    shut: HashSet<Cell>,
    covered: Rect,
    patches: Vec<OnceLock<Patch>>,
}

struct Patch {
    /// For each cell in reading order, its part of `pieces`.
    ranges: Vec<Range<u32>>,
    pieces: Vec<Piece>,
    is_ladder: Vec<bool>,
}

impl Stage {
    /// A level seen from the side, in which the cells of `ladders` can be climbed too.
    pub fn from_side(collision: &Collision, ladders: HashSet<Cell>) -> Self {
        let area = collision.area();
        let own = collision.clone();
        let surfaces = move |cell| {
            if is_under(area, cell) && !own.is_in_neighbour(cell) {
                Some(Surface::Plain)
            } else if own.is_solid(cell) {
                None
            } else if ladders.contains(&cell) {
                Some(Surface::Ladder)
            } else {
                Some(own.surface(cell))
            }
        };
        Self::new(area, Arc::new(surfaces), obstacles_of(collision))
    }

    /// Only the obstacles of a level that is seen from above, on the ground of any grid.
    pub fn from_above(collision: &Collision) -> Self {
        let lattice = collision.lattice();
        let Rect { min, max } = collision.area();
        let corners = [min, Cell::new(max.x, min.y), max, Cell::new(min.x, max.y)];
        let ground = Bounds::from_points(corners.map(|corner| lattice.ground_centre(corner)));
        Self::new(cells_under(ground), Arc::new(|_| Some(Surface::Plain)), obstacles_of(collision))
    }

    /// A side view that is no level yet. `surfaces` is in reading order.
    pub fn of_surfaces(size: Size, surfaces: Vec<Option<Surface>>) -> Self {
        let area = size.rect();
        let surface_at = move |cell: Cell| {
            if area.contains(cell) {
                surfaces[(cell.y * size.width + cell.x) as usize]
            } else {
                is_under(area, cell).then_some(Surface::Plain)
            }
        };
        Self::new(area, Arc::new(surface_at), Arc::new(|_| Vec::new()))
    }

    fn new(area: Rect, surfaces: Arc<Surfaces>, obstacles: Arc<Obstacles>) -> Self {
        let covered = area.grown(MARGIN);
        let count = patches_along(covered.size().width) * patches_along(covered.size().height);
        let patches = (0..count).map(|_| OnceLock::new()).collect();
        Self { area, surfaces, obstacles, shut: HashSet::new(), covered, patches }
    }

    /// The same stage, with these cells solid in place of any that were shut before.
    pub fn with_shut(&self, shut: HashSet<Cell>) -> Self {
        Self { shut, ..Self::new(self.area, self.surfaces.clone(), self.obstacles.clone()) }
    }

    /// The patch that a cell is in, and the cell's index there.
    #[inline]
    fn locate(&self, cell: Cell) -> Option<(&Patch, usize)> {
        if !self.covered.contains(cell) {
            return None;
        }
        let Cell { x, y } = cell - self.covered.min;
        let index = y / PATCH_SIDE * patches_along(self.covered.size().width) + x / PATCH_SIDE;
        let within = Cell::new(x % PATCH_SIDE, y % PATCH_SIDE);
        let patch = self.patches[index as usize]
            .get_or_init(|| self.make_patch(Rect::at(cell - within, Size::square(PATCH_SIDE))));
        Some((patch, (within.y * PATCH_SIDE + within.x) as usize))
    }

    fn surface(&self, cell: Cell) -> Option<Surface> {
        if self.shut.contains(&cell) { None } else { (self.surfaces)(cell) }
    }

    fn make_patch(&self, cells: Rect) -> Patch {
        let mut by_cell = vec![Vec::new(); cells.size().area()];
        for obstacle in (self.obstacles)(Bounds::new(cells.min.point(), cells.max.point())) {
            for piece in Piece::cut_from(&obstacle) {
                for cell in cells_under(piece.bounds()).intersection(cells).cells() {
                    let Cell { x, y } = cell - cells.min;
                    by_cell[(y * PATCH_SIDE + x) as usize].push(piece);
                }
            }
        }
        let mut patch = Patch { ranges: Vec::new(), pieces: Vec::new(), is_ladder: Vec::new() };
        for (cell, of_obstacles) in cells.cells().zip(by_cell) {
            let first = patch.pieces.len() as u32;
            let surface = self.surface(cell);
            patch.pieces.extend(self.piece_of(cell, surface));
            patch.pieces.extend(of_obstacles);
            patch.ranges.push(first..patch.pieces.len() as u32);
            patch.is_ladder.push(surface == Some(Surface::Ladder));
        }
        patch
    }

    /// The top of a ladder can be stood on.
    fn piece_of(&self, cell: Cell, surface: Option<Surface>) -> Option<Piece> {
        match surface {
            None => Some(Piece::filling(cell, Stuff::Solid)),
            Some(Surface::Ladder) if self.surface(cell - Cell::new(0, 1)) != surface => {
                Some(Piece::filling(cell, Stuff::OneWay))
            }
            Some(surface) => Piece::of_surface(cell, surface),
        }
    }

    /// Adds the pieces on the cells under a box. One that lies on several of them is added several times.
    #[inline]
    pub(super) fn gather(&self, bounds: Bounds, pieces: &mut Vec<Piece>) {
        let Rect { min, max } = cells_under(bounds).intersection(self.covered);
        for y in min.y..max.y {
            // The pieces of a row's cells follow each other within a patch, so they are taken together.
            let mut x = min.x;
            while x < max.x
                && let Some((patch, first)) = self.locate(Cell::new(x, y))
            {
                let count = (max.x - x).min(PATCH_SIDE - first as i32 % PATCH_SIDE);
                let start = patch.ranges[first].start as usize;
                let end = patch.ranges[first + count as usize - 1].end as usize;
                if start < end {
                    pieces.extend_from_slice(&patch.pieces[start..end]);
                }
                x += count;
            }
        }
    }

    /// The corners of the pieces under a box, but for solid cells.
    pub fn outlines_in(&self, bounds: Bounds) -> Vec<[Point; 4]> {
        let mut pieces = Vec::new();
        self.gather(bounds, &mut pieces);
        pieces.retain(|piece| *piece != Piece::filling(Cell::under(piece.bounds().min), Stuff::Solid));
        pieces.iter().map(Piece::corners).collect()
    }

    #[inline]
    pub fn is_ladder(&self, cell: Cell) -> bool {
        self.locate(cell).is_some_and(|(patch, index)| patch.is_ladder[index])
    }
}

/// Nothing holds a body that leaves a level by its bottom edge.
fn is_under(area: Rect, cell: Cell) -> bool {
    cell.y >= area.max.y && (area.min.x..area.max.x).contains(&cell.x)
}

fn obstacles_of(collision: &Collision) -> Arc<Obstacles> {
    let collision = collision.clone();
    Arc::new(move |ground| collision.obstacles_in(ground))
}

fn patches_along(cells: i32) -> i32 {
    (cells + PATCH_SIDE - 1) / PATCH_SIDE
}

#[inline]
pub fn cells_under(bounds: Bounds) -> Rect {
    Rect { min: Cell::under(bounds.min), max: Cell::under(bounds.max) + Cell::new(1, 1) }
}
