//! Grids in two strata: what a generator made, and over it what was painted by hand, which survives a reroll.

use crate::grid::{Cell, Grid, Size};
use crate::id::LayerId;
use crate::rules::TerrainCode;
use crate::tileset::Paint;

/// The tiles that override the rules on one layer: those of templates, and over them those painted by hand.
#[derive(Clone, Debug, PartialEq)]
pub struct TileStrata {
    generated: Grid<Paint>,
    painted: Grid<Paint>,
    /// The two merged. It is `None` while nothing is generated, since `painted` is then the same.
    merged: Option<Grid<Paint>>,
}

impl TileStrata {
    /// Both grids are as large as the layer.
    pub fn new(generated: Grid<Paint>, painted: Grid<Paint>) -> Self {
        if generated.is_blank() {
            return Self { generated, painted, merged: None };
        }
        let mut merged = painted.clone();
        for (cell, paint) in generated.filled() {
            if painted.get(cell) == Paint::UNTOUCHED {
                merged.set(cell, paint);
            }
        }
        Self { generated, painted, merged: Some(merged) }
    }

    pub fn blank(size: Size) -> Self {
        Self::new(Grid::new(size), Grid::new(size))
    }

    pub fn size(&self) -> Size {
        self.painted.size()
    }

    pub fn generated(&self) -> &Grid<Paint> {
        &self.generated
    }

    pub fn painted(&self) -> &Grid<Paint> {
        &self.painted
    }

    pub fn merged(&self) -> &Grid<Paint> {
        self.merged.as_ref().unwrap_or(&self.painted)
    }

    pub fn paint(&mut self, cells: &[Cell], paint: Paint) {
        self.painted.update(cells, |_, _| paint);
        let Some(merged) = &mut self.merged else { return };
        if paint == Paint::UNTOUCHED {
            merged.update(cells, |cell, _| self.generated.get(cell));
        } else {
            merged.update(cells, |_, _| paint);
        }
    }

    pub fn resize(&mut self, size: Size, by: Cell) {
        if size != self.size() || by != Cell::ZERO {
            *self = Self::new(self.generated.resized(size, by), self.painted.resized(size, by));
        }
    }
}

/// A grid of terrain, which rules read and turn into tiles. It is not drawn itself.
#[derive(Clone, Debug, PartialEq)]
pub struct TerrainLayer {
    pub name: String,
    /// The layer whose grid it lies on, in place of the level's.
    pub grid_of: Option<LayerId>,
    generated: Grid<TerrainCode>,
    painted: Grid<Option<TerrainCode>>,
    /// The two merged. It shares every unpainted chunk with `generated`.
    cells: Grid<TerrainCode>,
}

impl TerrainLayer {
    pub fn new(name: impl Into<String>, size: Size) -> Self {
        Self::from_strata(name.into(), Grid::new(size), Grid::new(size))
    }

    pub fn from_strata(
        name: String,
        generated: Grid<TerrainCode>,
        painted: Grid<Option<TerrainCode>>,
    ) -> Self {
        let mut cells = generated.clone();
        for (cell, code) in painted.filled() {
            cells.set(cell, code.unwrap_or(0));
        }
        Self { name, grid_of: None, generated, painted, cells }
    }

    /// The same terrain, on the grid of a layer.
    pub fn on(self, grid_of: Option<LayerId>) -> Self {
        Self { grid_of, ..self }
    }

    pub fn cells(&self) -> &Grid<TerrainCode> {
        &self.cells
    }

    pub fn generated(&self) -> &Grid<TerrainCode> {
        &self.generated
    }

    pub fn painted(&self) -> &Grid<Option<TerrainCode>> {
        &self.painted
    }

    /// Painting a cell with the terrain that was generated there takes its hand work away again.
    pub fn paint(&mut self, cells: &[Cell], code: TerrainCode) {
        self.painted.update(cells, |cell, old| {
            if self.cells.get(cell) == code {
                old
            } else if self.generated.get(cell) == code {
                None
            } else {
                Some(code)
            }
        });
        self.cells.update(cells, |_, _| code);
    }

    pub fn with_generated(&self, generated: Grid<TerrainCode>) -> Self {
        let painted = self.painted.resized(generated.size(), Cell::ZERO);
        Self::from_strata(self.name.clone(), generated, painted).on(self.grid_of)
    }

    pub fn resized(&self, size: Size, by: Cell) -> Self {
        if size == self.cells.size() && by == Cell::ZERO {
            return self.clone();
        }
        let generated = self.generated.resized(size, by);
        let painted = self.painted.resized(size, by);
        Self::from_strata(self.name.clone(), generated, painted).on(self.grid_of)
    }
}
