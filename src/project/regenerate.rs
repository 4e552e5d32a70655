//! Putting a generator's output into a level, under its hand work.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::content::GroundTerrains;
use super::entity::Entity;
use super::level::Level;
use super::model::{HALLWAY, ROOM};
use super::plan::Plan;
use super::recipe::Recipe;
use super::room_graph::RoomGraph;
use super::strata::{TerrainLayer, TileStrata};
use super::template::{TemplateTile, TerrainRef};
use crate::error::{Result, error};
use crate::grid::{Cell, Grid, Rect, Size};
use crate::rules::{BIOME_TERRAIN, MAIN_TERRAIN, RuleSet, TerrainCode};

/// A room's biome reaches this far beyond it, so that it takes in the walls.
const WALL_CELLS: i32 = 2;

/// A level's generated stratum, from a generator or a text terrain.
#[derive(Clone, Debug, PartialEq)]
pub struct Generated {
    /// Nothing, room or hallway.
    pub terrain: Grid<TerrainCode>,
    /// The terrains that stand for those three, if they are not the usual ones.
    pub ground: Option<GroundTerrains>,
    /// Other terrains over the ground, each on its own layer. One that the project lacks is left out.
    pub other_terrains: Vec<(TerrainRef, Vec<Cell>)>,
    /// Terrains and biomes by name, each with the rooms that have it.
    pub room_terrains: Vec<(String, Vec<Rect>)>,
    /// The cells that keep the generated terrain that they have.
    pub kept: Option<Grid<bool>>,
    /// Whether cells with no terrain are to be walked on, if the ground decides that.
    pub open_ground: Option<bool>,
    /// The tiles of templates and examples. A layer that the level lacks is added.
    pub tiles: Vec<TemplateTile>,
    pub entities: Vec<Entity>,
    pub plan: Plan,
    pub recipe: Option<Recipe>,
}

impl Generated {
    pub fn plain(terrain: Grid<TerrainCode>, entities: Vec<Entity>) -> Self {
        Self {
            terrain,
            ground: None,
            other_terrains: Vec::new(),
            room_terrains: Vec::new(),
            kept: None,
            open_ground: None,
            tiles: Vec::new(),
            entities,
            plan: Plan::default(),
            recipe: None,
        }
    }

    /// The terrain of each layer that gets any, by the layer's name. The main layer is always among them.
    fn terrain_by_layer<'a>(&self, rules: &'a RuleSet, size: Size) -> BTreeMap<&'a str, Grid<TerrainCode>> {
        let main =
            if self.ground.is_some() { Grid::new(size) } else { self.terrain.resized(size, Cell::ZERO) };
        let mut grids = BTreeMap::from([(MAIN_TERRAIN, main)]);
        if let Some(GroundTerrains { room, hallway, rock }) = &self.ground {
            for (plain, name) in [(ROOM, room), (HALLWAY, hallway), (0, rock)] {
                let Some(terrain) = name.as_ref().and_then(|name| rules.terrain_named(name)) else {
                    continue;
                };
                let grid = grids.entry(&terrain.layer).or_insert_with(|| Grid::new(size));
                for cell in size.rect().cells().filter(|&cell| self.terrain.get(cell) == plain) {
                    grid.set(cell, terrain.code);
                }
            }
        }
        for (reference, cells) in &self.other_terrains {
            if let Some(terrain) = reference.resolve(rules) {
                grids
                    .entry(&terrain.layer)
                    .or_insert_with(|| Grid::new(size))
                    .update(cells, |_, _| terrain.code);
            }
        }
        for (name, rooms) in &self.room_terrains {
            let Some(terrain) = rules.terrain_named(name) else { continue };
            let grid = grids.entry(&terrain.layer).or_insert_with(|| Grid::new(size));
            let is_biome = terrain.layer == BIOME_TERRAIN;
            for room in rooms {
                let cells =
                    room.grown(if is_biome { WALL_CELLS } else { 0 }).intersection(size.rect()).cells();
                for cell in cells.filter(|&cell| is_biome || self.terrain.get(cell) == ROOM) {
                    grid.set(cell, terrain.code);
                }
            }
        }
        grids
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
        self.open_ground = generated.open_ground.unwrap_or(self.open_ground);
        // The other generators leave a level that its maker set to side view as it is.
        if self.recipe.iter().chain(&generated.recipe).any(Recipe::is_side_view) {
            self.side_view = generated.recipe.as_ref().is_some_and(Recipe::is_side_view);
        }
        self.fit_layers();
        self.replace_generated_terrain(generated, rules);
        self.replace_generated_tiles(&generated.tiles);
        self.note_stranded_tiles(&old_ground);
        self.replace_generated_entities(&generated.entities);
        self.plan = Arc::new(generated.plan.clone());
        self.recipe.clone_from(&generated.recipe);
    }

    /// A room that is renamed stays the same room of the level.
    pub(super) fn set_graph(&mut self, graph: &Arc<RoomGraph>) -> Result<()> {
        let own = self.recipe.as_mut().and_then(|recipe| recipe.graph.as_mut());
        let old = std::mem::replace(
            own.ok_or_else(|| error!("level \"{}\" has no room graph", self.name))?,
            graph.clone(),
        );
        if old.rooms.len() != graph.rooms.len() {
            return Ok(());
        }
        for (old_room, room) in
            old.rooms.iter().zip(&graph.rooms).filter(|(old_room, room)| old_room.name != room.name)
        {
            let is_renamed =
                graph.room_named(&old_room.name).is_none() && old.room_named(&room.name).is_none();
            if is_renamed && let Some(index) = self.plan.names.iter().position(|name| *name == old_room.name)
            {
                Arc::make_mut(&mut self.plan).names[index].clone_from(&room.name);
            }
        }
        Ok(())
    }

    /// The terrain layers that the level's recipe writes, by name.
    pub fn generated_layers<'a>(&self, rules: &'a RuleSet) -> BTreeSet<&'a str> {
        let Some(recipe) = &self.recipe else { return BTreeSet::new() };
        let terrains = recipe.terrain_names().filter_map(|name| rules.terrain_named(name));
        terrains.map(|terrain| terrain.layer.as_str()).chain([MAIN_TERRAIN]).collect()
    }

    fn replace_generated_terrain(&mut self, generated: &Generated, rules: &RuleSet) {
        let mut grids = generated.terrain_by_layer(rules, self.size);
        // What the last recipe wrote goes, even from a layer that this one has no use for.
        for name in self.generated_layers(rules) {
            grids.entry(name).or_insert_with(|| Grid::new(self.size));
        }
        for (name, grid) in grids {
            let old = self.terrain_mut(name).clone();
            let mut grid = self.on_cells_of(&old, grid);
            if let Some(kept) = &generated.kept {
                for (cell, _) in self.on_cells_of(&old, kept.clone()).filled() {
                    grid.set(cell, old.generated().get(cell));
                }
            }
            *self.terrain_mut(name) = old.with_generated(grid);
        }
        self.fit_layers();
    }

    /// Takes values from the level's cells to those of a terrain layer, which may be finer or coarser.
    fn on_cells_of<T: Copy + Default + PartialEq>(&self, terrain: &TerrainLayer, values: Grid<T>) -> Grid<T> {
        let Some(layer) = self.grid_under(terrain).filter(|layer| self.cell_size_of(layer) != self.cell_size)
        else {
            return values;
        };
        let mut resampled = Grid::new(self.size_of(layer));
        for cell in self.size_of(layer).rect().cells() {
            let centre = self.projection_of(layer).centre_of(cell);
            resampled.set(cell, values.get(self.size.rect().nearest(self.projection().cell_at(centre))));
        }
        resampled
    }

    fn replace_generated_tiles(&mut self, tiles: &[TemplateTile]) {
        for run in tiles.chunk_by(|first, second| first.layer == second.layer) {
            self.ensure_layer(&run[0].layer);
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
