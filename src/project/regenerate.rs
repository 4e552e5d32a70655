//! Putting a generator's output into a level, under its hand work.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::entity::Entity;
use super::level::Level;
use super::plan::Plan;
use super::recipe::Recipe;
use super::strata::TileStrata;
use super::template::{TemplateTile, TerrainRef};
use crate::grid::{Cell, Grid, Size};
use crate::rules::{MAIN_TERRAIN, RuleSet, TerrainCode};

/// A level's generated stratum, from a generator or a text terrain.
#[derive(Clone, Debug, PartialEq)]
pub struct Generated {
    /// Nothing, room or hallway.
    pub terrain: Grid<TerrainCode>,
    /// The other terrains of templates, over `terrain`. One that the project lacks is left out.
    pub other_terrains: Vec<(TerrainRef, Cell)>,
    /// The tiles of templates. A layer that the level lacks is added.
    pub tiles: Vec<TemplateTile>,
    pub entities: Vec<Entity>,
    pub plan: Plan,
    pub recipe: Option<Recipe>,
}

impl Generated {
    pub fn plain(terrain: Grid<TerrainCode>, entities: Vec<Entity>) -> Self {
        Self {
            terrain,
            other_terrains: Vec::new(),
            tiles: Vec::new(),
            entities,
            plan: Plan::default(),
            recipe: None,
        }
    }
}

impl Level {
    /// Replaces the generated stratum. The level takes its size, but never shrinks away from hand work or pins.
    pub fn regenerate(&mut self, generated: &Generated, rules: &RuleSet) {
        let old_ground = self.ground();
        let mut size = generated.terrain.size();
        for area in self.pins.iter().copied().chain(self.hand_work()) {
            size = size.max(Size::new(area.max.x, area.max.y));
        }
        self.size = size;
        self.fit_layers();
        self.replace_generated_terrain(generated, rules);
        self.replace_generated_tiles(&generated.tiles);
        self.note_stranded_tiles(&old_ground);
        self.replace_generated_entities(&generated.entities);
        self.plan = Arc::new(generated.plan.clone());
        self.recipe.clone_from(&generated.recipe);
    }

    fn replace_generated_terrain(&mut self, generated: &Generated, rules: &RuleSet) {
        let mut grid = generated.terrain.resized(self.size, Cell::ZERO);
        for (reference, cell) in &generated.other_terrains {
            if let Some(terrain) = reference.resolve(rules) {
                grid.set(*cell, terrain.code);
            }
        }
        let main = self.terrain_mut(MAIN_TERRAIN);
        *main = main.with_generated(grid);
        self.fit_layers();
    }

    fn replace_generated_tiles(&mut self, tiles: &[TemplateTile]) {
        for tile in tiles {
            self.ensure_layer(&tile.layer);
        }
        for layer in &mut self.layers {
            let name = layer.name.clone();
            let Some(layer) = layer.tiles_mut() else { continue };
            let mut generated = Grid::new(layer.strata.size());
            for tile in tiles.iter().filter(|tile| tile.layer == name) {
                generated.set(tile.cell, tile.paint);
            }
            layer.strata = TileStrata::new(generated, layer.strata.painted().clone());
        }
    }

    /// A tile is stranded when the ground under it changes, until a later reroll changes it back.
    fn note_stranded_tiles(&mut self, old_ground: &Grid<TerrainCode>) {
        let ground = self.ground();
        let mut stranded = BTreeSet::new();
        for cell in self.painted_tile_cells() {
            let ground_changed = (ground.get(cell) == 0) != (old_ground.get(cell) == 0);
            if self.stranded.contains(&cell) != ground_changed {
                stranded.insert(cell);
            }
        }
        self.stranded = Arc::new(stranded);
    }

    fn replace_generated_entities(&mut self, generated: &[Entity]) {
        self.retain_entities(|entity| entity.by_hand);
        let by_hand: BTreeSet<_> = self.entities().map(|entity| entity.id).collect();
        let index = self.lowest_entity_layer();
        if let Some(entities) = self.layers[index].entities_mut() {
            entities.extend(generated.iter().filter(|entity| !by_hand.contains(&entity.id)).cloned());
        }
    }
}
