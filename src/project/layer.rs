use super::Entities;
use crate::grid::{Cell, Grid, Point, Size};
use crate::id::Id;
use crate::rules::{LayerSpec, Role, Saved, TerrainId};
use crate::tileset::Paint;

pub const MAX_PARALLAX: f64 = 100.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Tiles, by rule and by hand, or entities.
    Cells,
    Group,
    /// The picture of this tileset, or with the layer's own id none.
    Image(Id),
}

/// How a layer is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    pub visible: bool,
    pub opacity: f64,
    /// In pixels.
    pub offset: Cell,
    /// Multiplies its colours.
    pub tint: [u8; 3],
    /// How fast it moves with the camera on each axis: 1 as the level does, 0 not at all.
    pub parallax: Point,
}

impl Style {
    pub const PLAIN: Self =
        Self { visible: true, opacity: 1.0, offset: Cell::ZERO, tint: [u8::MAX; 3], parallax: [1.0; 2] };

    /// In pixels, for a view whose middle is at `focus`. As in Tiled, parallax shifts nothing when that is the origin.
    pub fn shift(self, focus: Point) -> Point {
        [0, 1].map(|axis| self.offset.point()[axis] + (1.0 - self.parallax[axis]) * focus[axis])
    }

    pub fn within(self, group: Self) -> Self {
        let tint =
            |channel: usize| (f64::from(self.tint[channel]) * f64::from(group.tint[channel]) / 255.0).round();
        Self {
            visible: self.visible && group.visible,
            opacity: self.opacity * group.opacity,
            offset: self.offset + group.offset,
            tint: [0, 1, 2].map(|channel| tint(channel) as u8),
            parallax: [0, 1].map(|axis| self.parallax[axis] * group.parallax[axis]),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    pub id: Id,
    pub spec: LayerSpec,
    pub form: Form,
    /// The group that it is in.
    pub parent: Option<Id>,
    pub visible: bool,
    pub locked: bool,
    pub tint: [u8; 3],
    pub parallax: Point,
    /// Whether an image is repeated across, and down.
    pub repeat: [bool; 2],
    pub foreign: crate::foreign::Foreign,
    /// In pixels, in place of the level's.
    pub cell_size: Option<Size>,
    /// Columns and rows more than the level's size calls for, or fewer, as an LDtk layer can have.
    pub spare: Cell,
    /// For rules from LDtk.
    pub seed: u32,
    pub saved: Saved,
    pub tiles: TileStrata,
    pub entities: Entities,
}

impl Layer {
    pub fn name(&self) -> &str {
        &self.spec.name
    }

    pub fn holds_entities(&self) -> bool {
        self.form == Form::Cells && self.spec.role == Role::Entities
    }

    pub fn holds_tiles(&self) -> bool {
        self.form == Form::Cells && self.spec.role != Role::Entities
    }

    pub fn has_content(&self) -> bool {
        !self.entities.is_empty() || !self.saved.is_empty() || self.tiles.merged().filled().next().is_some()
    }

    /// Its own, whatever its group's is.
    pub fn style(&self) -> Style {
        let Self { visible, tint, parallax, .. } = *self;
        Style { visible, opacity: self.spec.opacity, offset: self.spec.offset, tint, parallax }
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

    pub fn paint(&mut self, cells: &[Cell], paint: Paint) {
        self.painted.update(cells, |_, _| paint);
        if let Some(merged) = &mut self.merged {
            merged.update(
                cells,
                |cell, _| if paint == Paint::UNTOUCHED { self.generated.get(cell) } else { paint },
            );
        }
    }

    pub fn resize(&mut self, size: Size, by: Cell) {
        if size != self.painted.size() || by != Cell::ZERO {
            *self = Self::new(self.generated.resized(size, by), self.painted.resized(size, by));
        }
    }
}

/// What the ground means, in two strata: hand work lies over what was generated, and outlives it.
#[derive(Clone, Debug, PartialEq)]
pub struct TerrainLayer {
    pub name: String,
    /// The layer whose grid it lies on, in place of the level's.
    pub grid_of: Option<Id>,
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
        Self { name, grid_of: None, generated, painted, cells }
    }

    pub fn on(self, grid_of: Option<Id>) -> Self {
        Self { grid_of, ..self }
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
    pub fn paint(&mut self, cells: &[Cell], value: TerrainId) {
        let hand_work = |cell| (value != self.generated.get(cell)).then_some(value);
        self.painted
            .update(cells, |cell, old| if self.cells.get(cell) == value { old } else { hand_work(cell) });
        self.cells.update(cells, |_, _| value);
    }

    pub fn with_generated(&self, generated: Grid<TerrainId>) -> Self {
        let painted = self.painted.resized(generated.size(), Cell::ZERO);
        Self::from_strata(self.name.clone(), generated, painted).on(self.grid_of)
    }

    pub fn resized(&self, size: Size, by: Cell) -> Self {
        if size == self.cells.size() && by == Cell::ZERO {
            return self.clone();
        }
        let (generated, painted) = (self.generated.resized(size, by), self.painted.resized(size, by));
        Self::from_strata(self.name.clone(), generated, painted).on(self.grid_of)
    }
}
