use std::sync::Arc;

use super::Entity;
use crate::grid::{Cell, Grid, Size};
use crate::id::Id;
use crate::rules::{LayerSpec, Role, TerrainId};
use crate::tileset::Paint;

/// Something drawn: tiles, by rule and by hand, or entities.
#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    pub id: Id,
    pub spec: LayerSpec,
    pub visible: bool,
    /// In pixels, in place of the level's.
    pub cell_size: Option<Size>,
    pub tiles: TileStrata,
    pub entities: Arc<Vec<Entity>>,
}

impl Layer {
    pub fn name(&self) -> &str {
        &self.spec.name
    }

    pub fn holds_entities(&self) -> bool {
        self.spec.role == Role::Entities
    }

    pub fn has_content(&self) -> bool {
        !self.entities.is_empty() || self.tiles.merged().filled().next().is_some()
    }
}

/// The tiles that override the rules: those of templates, and over them hand work. They are as large as the layer.
#[derive(Clone, Debug, PartialEq)]
pub struct TileStrata {
    generated: Grid<Paint>,
    painted: Grid<Paint>,
    /// The two merged, where anything is generated.
    merged: Option<Grid<Paint>>,
}

impl TileStrata {
    pub fn new(generated: Grid<Paint>, painted: Grid<Paint>) -> Self {
        let mut merged = None;
        for (cell, paint) in generated.filled().filter(|(cell, _)| painted.get(*cell) == Paint::UNTOUCHED) {
            merged.get_or_insert_with(|| painted.clone()).set(cell, paint);
        }
        let merged = generated.filled().next().map(|_| merged.unwrap_or_else(|| painted.clone()));
        Self { generated, painted, merged }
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

    pub fn paint(&mut self, cell: Cell, paint: Paint) {
        self.painted.set(cell, paint);
        if let Some(merged) = &mut self.merged {
            merged.set(cell, if paint == Paint::UNTOUCHED { self.generated.get(cell) } else { paint });
        }
    }

    pub fn resize(&mut self, size: Size) {
        if size != self.painted.size() {
            *self =
                Self::new(self.generated.resized(size, Cell::ZERO), self.painted.resized(size, Cell::ZERO));
        }
    }
}

/// What the ground means, in two strata: hand work lies over what was generated, and outlives it.
#[derive(Clone, Debug, PartialEq)]
pub struct TerrainLayer {
    pub name: String,
    generated: Grid<TerrainId>,
    painted: Grid<Option<TerrainId>>,
    /// The two merged. It shares every unpainted chunk with `generated`.
    cells: Grid<TerrainId>,
}

impl TerrainLayer {
    pub fn new(name: impl Into<String>, size: Size) -> Self {
        Self::from_strata(name.into(), Grid::new(size), Grid::new(size))
    }

    pub fn from_strata(name: String, generated: Grid<TerrainId>, painted: Grid<Option<TerrainId>>) -> Self {
        let mut cells = generated.clone();
        painted.filled().for_each(|(cell, value)| cells.set(cell, value.unwrap_or(0)));
        Self { name, generated, painted, cells }
    }

    pub fn cells(&self) -> &Grid<TerrainId> {
        &self.cells
    }

    pub fn generated(&self) -> &Grid<TerrainId> {
        &self.generated
    }

    pub fn painted(&self) -> &Grid<Option<TerrainId>> {
        &self.painted
    }

    /// Painting what was generated takes the hand work away again.
    pub fn paint(&mut self, cell: Cell, value: TerrainId) {
        if self.cells.get(cell) != value {
            self.painted.set(cell, (value != self.generated.get(cell)).then_some(value));
            self.cells.set(cell, value);
        }
    }

    pub fn with_generated(&self, generated: Grid<TerrainId>) -> Self {
        let painted = self.painted.resized(generated.size(), Cell::ZERO);
        Self::from_strata(self.name.clone(), generated, painted)
    }

    pub fn resized(&self, size: Size) -> Self {
        self.with_generated(self.generated.resized(size, Cell::ZERO))
    }
}
