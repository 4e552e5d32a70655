//! Resizing a level, and keeping each layer's grid as large as its settings call for.

use std::sync::Arc;

use super::entity::Entity;
use super::layer::{Layer, TileLayer};
use super::level::Level;
use crate::error::Result;
use crate::field;
use crate::grid::{Cell, CellSize, Lattice, PixelOffset, PixelSize, Rect, Size, ensure_level_size};
use crate::rules::{ImportedTiles, MAX_PATTERN_REACH};

impl Level {
    /// `bounds` are in the cells that the level has before. What lies outside them is cropped, and the rest
    /// keeps its place in the world.
    pub fn resize(&mut self, bounds: Rect) -> Result<()> {
        ensure_level_size(bounds.size())?;
        let old_bounds = self.size.rect();
        let steps = -bounds.min;
        let shift = self.cell_size.offset_of(steps);
        self.position += self.projection().corner_of_part(bounds);
        self.size = bounds.size();
        // The rows or columns that were shifted stay so, whatever their new numbers.
        self.lattice = self.lattice.seen_from(bounds.min);

        // The size is now the designer's choice, which a reroll keeps.
        if let Some(recipe) = &mut self.recipe
            && bounds.size() != old_bounds.size()
        {
            recipe.set_size(Some(bounds.size()));
        }
        self.validate_measures()?;
        for layer in &self.layers {
            if let Some(grid) = layer.grid() {
                self.checked_size(&layer.name, grid)?;
            }
        }
        self.move_layers(shift);
        self.crop_entities(old_bounds, bounds, shift);

        let crop = |area: &Rect| {
            let remainder = area.intersection(bounds);
            (!remainder.is_empty()).then(|| remainder.moved(steps))
        };
        self.pins = self.pins.iter().filter_map(crop).collect();
        self.plan = Arc::new(self.plan.filter_rooms(crop));
        let stranded = self.stranded.iter().filter(|&&cell| bounds.contains(cell));
        self.stranded = Arc::new(stranded.map(|&cell| cell + steps).collect());
        field::change_points(&mut self.fields, |point| point + steps.vector());
        Ok(())
    }

    fn crop_entities(&mut self, old_bounds: Rect, bounds: Rect, shift: PixelOffset) {
        // An entity that lay outside the level already is not cropped.
        let stays = |entity: &Entity| bounds.contains(entity.cell()) || !old_bounds.contains(entity.cell());
        let all_move = shift != PixelOffset::zero();
        for index in 0..self.layers.len() {
            let steps = self.cell_size_of(&self.layers[index]).cell_at(shift.to_point());
            if let Some(entities) = self.layers[index].entities_mut() {
                entities.rewrite(
                    |entity| all_move || !stays(entity),
                    |entity| stays(&entity).then(|| entity.moved(steps)),
                );
            }
        }
    }

    /// A painted tile loses a turn that the new grid does not have.
    pub(super) fn set_grid(&mut self, lattice: Lattice, cell_size: PixelSize) -> Result<()> {
        self.lattice = lattice;
        self.cell_size = cell_size;
        self.validate_measures()?;
        self.fit_layers();
        for tiles in self.layers.iter_mut().filter_map(Layer::tiles_mut) {
            let painted = tiles.strata.painted().clone();
            for (cell, paint) in painted.filled().filter(|&(_, paint)| paint.held_on(lattice) != paint) {
                tiles.strata.paint(&[cell], paint.held_on(lattice));
            }
        }
        Ok(())
    }

    /// Gives each layer's grid the size that its settings call for.
    pub fn fit_layers(&mut self) {
        self.move_layers(PixelOffset::zero());
    }

    /// Fits the grids, and moves what is on each by the whole number of its own cells that is nearest to `shift`.
    fn move_layers(&mut self, shift: PixelOffset) {
        for index in 0..self.terrains.len() {
            let terrain = &self.terrains[index];
            let cell_size = self.grid_under(terrain).map_or(self.cell_size, |layer| self.cell_size_of(layer));
            let steps = cell_size.cell_at(shift.to_point());
            self.terrains[index] = terrain.resized(self.terrain_size(terrain.grid_of), steps);
        }
        for index in 0..self.layers.len() {
            let size = self.size_of(&self.layers[index]);
            let steps = self.cell_size_of(&self.layers[index]).cell_at(shift.to_point());
            if let Some(tiles) = self.layers[index].tiles_mut() {
                tiles.resize(size, steps);
            }
        }
    }
}

impl TileLayer {
    fn resize(&mut self, size: Size, steps: Cell) {
        let old_area = self.strata.size().rect().moved(steps);
        let new_area = size.rect();
        self.strata.resize(size, steps);
        if old_area == new_area || self.imported.is_empty() {
            return;
        }
        let mut remaining = Vec::new();
        for (anchor, tiles) in self.imported.iter() {
            let anchor = anchor + steps;
            // Near an edge that has moved, the rules see something else, so they place their tiles afresh.
            let seen = Rect::of(anchor).grown(MAX_PATTERN_REACH);
            let sees_the_same = seen.intersection(old_area) == seen.intersection(new_area);
            if new_area.contains(anchor) && (sees_the_same || !ImportedTiles::is_by_rule(tiles)) {
                remaining.push((anchor, tiles.to_vec()));
            }
        }
        self.imported = remaining.into_iter().collect();
    }
}
