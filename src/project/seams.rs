//! Levels as parts of one world: what the rules see across their borders, strokes that cross them, and cutting a level.

use super::edit::{Edit, LevelEdit};
use super::layer::Layer;
use super::level::Level;
use super::model::{Project, Seamless};
use crate::error::{Result, ensure};
use crate::field::{self, Reference};
use crate::grid::{Cell, Grid, Lattice, Projection, Rect, Size, StaggerAxis};
use crate::id::LevelId;
use crate::names::unused;
use crate::rules::{Input, Neighbour, Surroundings};

impl Level {
    /// The cells of this level's grid, carried on past its edges, that another level is, if their cells line up.
    pub fn area_of(&self, other: &Self) -> Option<Rect> {
        let apart = other.position - self.position;
        let area = Rect::at(self.projection().first_cell_of(other.projection(), apart), other.size);
        let lines_up = self.cell_size == other.cell_size
            && self.lattice.seen_from(area.min) == other.lattice
            && self.projection().corner_of_part(area) == apart;
        lines_up.then_some(area)
    }

    /// The dice with which the level keeps its variants in a seamless world.
    pub(super) fn own_dice(&self) -> Seamless {
        Seamless { seed: self.seed, origin: self.world_cell() }
    }

    /// The world's cell that the level's first one is.
    fn world_cell(&self) -> Cell {
        let projection = self.projection();
        if self.lattice == Lattice::Isometric {
            let world = Projection { size: Size::square(1), ..projection };
            return world.first_cell_of(projection, self.position.to_vector());
        }
        let place = self.position.to_f64().to_vector().component_div(projection.pitch()).floor();
        let Cell { x, y } = Cell::new(place.x as i32, place.y as i32);
        // Along the rows that are shifted, a place is half a cell.
        match self.lattice.stagger().map(|stagger| stagger.axis) {
            Some(StaggerAxis::X) => Cell::new(x, y.div_euclid(2)),
            Some(StaggerAxis::Y) => Cell::new(x.div_euclid(2), y),
            None => Cell::new(x, y),
        }
    }

    fn has_own_cells(&self, layer: &Layer) -> bool {
        self.cell_size_of(layer) != self.cell_size
    }
}

impl Project {
    /// The other levels that come within `reach` cells of one and line up with it, each with its index and its area.
    pub fn levels_around(&self, level: &Level, reach: i32) -> Vec<(usize, Rect)> {
        let margin = level.cell_size * (reach + 1);
        let near = level.area().inflate(margin.width, margin.height);
        let own = level.size.rect();
        let mut around = Vec::new();
        for (index, other) in self.outlines().enumerate() {
            if other.id != level.id
                && near.intersects(&other.area())
                && let Some(area) = level.area_of(other)
                && area.overlaps(own.grown(reach))
                && !area.overlaps(own)
            {
                around.push((index, area));
            }
        }
        around
    }

    /// Everything that a level's tiles depend on. The level need not be one of the project's.
    pub fn rule_input(&self, level: &Level) -> Input {
        let mut input = level.rule_input(&self.rules);
        let Some(Seamless { seed, origin }) = self.seamless else { return input };
        let mut around = self.levels_around(level, input.rules.reach_across_borders());
        if self.tiles_on_own_cells(level) {
            around.clear();
        }
        for terrain in around.iter().flat_map(|&(index, _)| &self.levels[index].terrains) {
            if input.terrains.iter().all(|(name, _)| *name != terrain.name) {
                input.terrains.push((terrain.name.clone(), Grid::new(level.size)));
            }
        }
        let neighbours = around.iter().map(|&(index, area)| neighbour(&input, &self.levels[index], area));
        let neighbours = neighbours.collect();
        input.surroundings = Some(Surroundings { seed, origin: level.world_cell() - origin, neighbours });
        input
    }

    /// Whether Warren's lists write to a layer whose cells are not the level's, and so are not those of a neighbour.
    fn tiles_on_own_cells(&self, level: &Level) -> bool {
        let own_lists = || self.rules.lists.iter().filter(|list| list.ldtk.is_none());
        let is_written =
            |layer: &Layer| own_lists().flat_map(|list| &list.rules).any(|rule| rule.writes_to(&layer.name));
        level.layers.iter().any(|layer| level.has_own_cells(layer) && is_written(layer))
    }

    /// The edits that paint the neighbours where these edits reach beyond their level.
    pub fn strokes_across_borders(&self, edits: &[Edit]) -> Vec<Edit> {
        let mut across = Vec::new();
        for edit in edits {
            let Edit::Level(id, stroke) = edit else { continue };
            let Some(level) = self.level(*id) else { continue };
            let (LevelEdit::PaintTerrain { cells, .. } | LevelEdit::PaintTiles { cells, .. }) = stroke else {
                continue;
            };
            if cells.iter().all(|&cell| level.size.rect().contains(cell)) {
                continue;
            }
            for (index, area) in self.levels_around(level, 1) {
                let cells: Vec<_> =
                    cells.iter().filter(|&&cell| area.contains(cell)).map(|&cell| cell - area.min).collect();
                let other = &self.levels[index];
                if !cells.is_empty() && other.damage().is_none() {
                    across.extend(stroke_in(other, level, stroke, cells).map(|edit| edit.in_level(other.id)));
                }
            }
        }
        across
    }

    /// The edit that cuts a level into neighbours, along the column and the row of `at`. The first part stays the level.
    pub fn cutting(&self, level: &Level, at: Cell) -> Result<Edit> {
        let Cell { x: width, y: height } = level.size.rect().max;
        let mut areas = Vec::new();
        for (top, bottom) in [(0, at.y), (at.y, height)] {
            for (left, right) in [(0, at.x), (at.x, width)] {
                areas.push(Rect { min: Cell::new(left, top), max: Cell::new(right, bottom) });
            }
        }
        areas.retain(|area| !area.is_empty());
        ensure!(level.size.rect().contains(at) && areas.len() > 1, "the cut must run through the level");

        let mut parts = Vec::<Level>::new();
        for area in areas {
            let mut part = level.clone();
            if !parts.is_empty() {
                let is_taken = |name: &str| {
                    self.has_level_named(name) || parts.iter().any(|earlier| earlier.name == name)
                };
                let south = if area.min.y > 0 { "south" } else { "" };
                let east = if area.min.x > 0 { "east" } else { "" };
                part.name = unused(&format!("{} {south}{east}", level.name), is_taken);
                part.id = LevelId::random();
                part.recipe = None;
                part.retain_entities(|entity| area.contains(entity.cell()));
            }
            part.resize(area)?;
            parts.push(part);
        }
        let mut project = self.clone();
        let index = self.level_index(level.id)?;
        project.levels.splice(index..=index, parts.iter().cloned().map(Level::shared));
        project.follow_entities_into(&parts, level.id);
        project.seamless.get_or_insert(level.own_dice());
        Ok(Edit::Named("cut level", vec![Edit::Reload(Box::new(project))]))
    }

    /// Makes the references to entities of the level `whole` lead to the part that has each.
    fn follow_entities_into(&mut self, parts: &[Level], whole: LevelId) {
        let followed = |old: Reference| {
            let part = parts.iter().find(|part| old.level == whole && part.entity(old.entity).is_some());
            part.map_or(old, |part| Reference { level: part.id, ..old })
        };
        self.change_levels(|level| {
            field::change_references(&mut level.fields, followed);
            for entities in level.entity_lists_mut() {
                entities.rewrite(
                    |entity| field::references(&entity.fields).any(|target| target.level == whole),
                    |mut entity| {
                        field::change_references(&mut entity.fields, followed);
                        Some(entity)
                    },
                );
            }
        });
    }
}

/// A level's grids in the order of those of `input`. One that it lacks is blank.
fn neighbour(input: &Input, level: &Level, area: Rect) -> Neighbour {
    let terrains = input.terrains.iter().map(|(name, _)| {
        level.terrain(name).map_or_else(|| Grid::new(level.size), |terrain| terrain.cells().clone())
    });
    let painted = input.targets.iter().map(|target| {
        let tiles = level.layer_named(&target.name).and_then(Layer::tiles);
        tiles.map_or_else(|| Grid::new(level.size), |tiles| tiles.strata.merged().clone())
    });
    Neighbour { area, terrains: terrains.collect(), painted: painted.collect() }
}

/// The same stroke on other cells of another level, if that has an unlocked layer for it.
fn stroke_in(other: &Level, level: &Level, stroke: &LevelEdit, cells: Vec<Cell>) -> Option<LevelEdit> {
    match stroke {
        LevelEdit::PaintTerrain { layer, terrain, .. } => {
            let grid = level.terrain(layer).and_then(|own| level.grid_under(own));
            let is_on_level_grid = grid.is_none_or(|grid| !level.has_own_cells(grid));
            is_on_level_grid.then(|| LevelEdit::PaintTerrain {
                layer: layer.clone(),
                cells,
                terrain: *terrain,
            })
        }
        LevelEdit::PaintTiles { layer, paint, .. } => {
            let own = level.layer(*layer).filter(|own| !level.has_own_cells(own))?;
            let layer = other.layer_named(&own.name)?;
            let takes_tiles = layer.holds_tiles() && !other.is_locked(layer) && !other.has_own_cells(layer);
            takes_tiles.then_some(LevelEdit::PaintTiles { layer: layer.id, cells, paint: *paint })
        }
        _ => None,
    }
}
