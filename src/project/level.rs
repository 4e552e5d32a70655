use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{
    Entities, Entity, Form, Layer, MAX_PARALLAX, MAX_WORLD_REACH, Plan, Recipe, Style, TerrainLayer,
    TileStrata,
};
use crate::error::{Result, ensure, error};
use crate::field::{self, Fields};
use crate::grid::{Cell, Grid, MAX_SIDE, Rect, Size, ensure_level_size};
use crate::id::Id;
use crate::names::{ensure_distinct, unused};
use crate::rules::{Input, LayerSpec, MAIN_TERRAIN, Role, RuleSet, Saved, Target, TerrainId};
use crate::tileset::{BUILTIN_TILE, Paint, ensure_tile_size};

const MAX_LAYERS: usize = 1024;

/// A level's generated stratum, from a generator or a text terrain.
#[derive(Clone, Debug, PartialEq)]
pub struct Generated {
    pub terrain: Grid<TerrainId>,
    /// Terrains of templates, by name, over `terrain`. One that the project lacks is left out.
    pub named_terrains: Vec<(String, Cell)>,
    /// Tiles of templates, by the name of their layer. A layer that the level lacks is added.
    pub tiles: Vec<(String, Cell, Paint)>,
    pub entities: Vec<Entity>,
    pub plan: Plan,
    pub recipe: Option<Recipe>,
}

impl Generated {
    pub fn plain(terrain: Grid<TerrainId>, entities: Vec<Entity>) -> Self {
        Self {
            terrain,
            named_terrains: Vec::new(),
            tiles: Vec::new(),
            entities,
            plan: Plan::default(),
            recipe: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Level {
    pub id: Id,
    pub name: String,
    /// Of its top-left corner in the world, in pixels.
    pub position: Cell,
    /// Those that it sets itself, over the project's defaults.
    pub fields: Fields,
    /// Cells with no terrain can be walked on, as in a level that is made of tiles alone.
    pub open_ground: bool,
    /// It is played from the side, with gravity.
    pub side_view: bool,
    pub foreign: crate::foreign::Foreign,
    /// In cells.
    pub size: Size,
    /// In pixels.
    pub cell_size: Size,
    /// For the rules. It is not the generator's, so what a reroll leaves in place also keeps its variants.
    pub seed: u64,
    /// Rule groups switched on or off here.
    pub switches: BTreeMap<String, bool>,
    pub recipe: Option<Recipe>,
    pub plan: Arc<Plan>,
    /// Regions that generating leaves as they are.
    pub pins: Vec<Rect>,
    /// Painted tiles under which a reroll has turned ground to rock, or rock to ground.
    pub stranded: Arc<BTreeSet<Cell>>,
    pub terrains: Vec<TerrainLayer>,
    /// Bottom to top.
    pub layers: Vec<Layer>,
}

impl Eq for Level {}

impl Level {
    pub fn new(name: &str, size: Size) -> Self {
        Self {
            id: Id::named(name),
            name: name.into(),
            position: Cell::ZERO,
            fields: Fields::new(),
            open_ground: false,
            side_view: false,
            foreign: None,
            size,
            cell_size: Size::square(BUILTIN_TILE),
            seed: 0,
            switches: BTreeMap::new(),
            recipe: None,
            plan: Arc::default(),
            pins: Vec::new(),
            stranded: Arc::default(),
            terrains: vec![TerrainLayer::new(MAIN_TERRAIN, size)],
            layers: Vec::new(),
        }
    }

    pub fn validate(&self) -> Result<()> {
        self.validate_measures()?;
        self.validate_count()?;
        ensure_distinct("layer", self.layers.iter().map(Layer::name))?;
        ensure_distinct("layer id", self.layers.iter().map(|layer| layer.id.to_string()))?;
        ensure_distinct("terrain layer", self.terrains.iter().map(|terrain| &terrain.name))?;
        self.layers.iter().try_for_each(|layer| self.validate_layer(&layer.spec, layer.cell_size))?;
        let inside = |area: &Rect| !area.is_empty() && area.intersection(self.size.rect()) == *area;
        ensure!(
            self.pins.iter().chain(&self.plan.rooms).all(inside),
            "a pin or a room lies outside the level"
        );
        ensure!(
            self.plan.links.iter().flatten().all(|&room| room < self.plan.rooms.len()),
            "a link names a room that is not there"
        );
        for layer in &self.layers {
            self.checked_size(layer)?;
            let in_range = layer.parallax.iter().all(|factor| factor.abs() <= MAX_PARALLAX);
            ensure!(in_range, "the parallax of layer \"{}\" must be within {MAX_PARALLAX}", layer.name());
        }
        self.validate_groups()?;
        field::validate(&self.fields)?;
        self.entities().try_for_each(Entity::validate)
    }

    pub fn validate_count(&self) -> Result<()> {
        ensure!(
            self.layers.len() + self.terrains.len() <= MAX_LAYERS,
            "there are more layers than the limit of {MAX_LAYERS}"
        );
        Ok(())
    }

    pub fn validate_measures(&self) -> Result<()> {
        ensure_level_size(self.size)?;
        ensure!(
            self.position.reach() <= MAX_WORLD_REACH,
            "it lies beyond the world's limit of {MAX_WORLD_REACH} pixels"
        );
        ensure_tile_size("the cell size", self.cell_size)
    }

    pub fn validate_layer(&self, spec: &LayerSpec, cell_size: Option<Size>) -> Result<()> {
        let name = &spec.name;
        spec.validate()?;
        ensure_tile_size(&format!("the cell size of layer \"{name}\""), cell_size.unwrap_or(self.cell_size))?;
        ensure_level_size(self.layer_size(false, cell_size))
    }

    pub fn pixels(&self) -> Rect {
        Rect { min: Cell::ZERO, max: self.cell_size.scale(self.size.rect().max) }
    }

    /// The columns and rows of a layer.
    pub fn layer_size(&self, overhang: bool, cell_size: Option<Size>) -> Size {
        let size = cell_size.unwrap_or(self.cell_size).cells_under(self.pixels()).size();
        Size::new(size.width + i32::from(overhang), size.height + i32::from(overhang))
    }

    pub fn size_of(&self, layer: &Layer) -> Size {
        let size = self.layer_size(layer.spec.overhang, layer.cell_size);
        Size::new(size.width + layer.spare.x, size.height + layer.spare.y).max(Size::square(1))
    }

    pub fn checked_size(&self, layer: &Layer) -> Result<Size> {
        let size = self.size_of(layer);
        let is_sound = layer.spare == Cell::ZERO || size.fits_in(Size::square(MAX_SIDE));
        ensure!(is_sound, "layer \"{}\" is {size} cells; the limit is {MAX_SIDE} a side", layer.name());
        Ok(size)
    }

    /// The layer whose cells and offset a terrain layer has; with none, it has the level's.
    pub fn grid_under(&self, terrain: &TerrainLayer) -> Option<&Layer> {
        self.layer(terrain.grid_of?)
    }

    pub fn terrain_size(&self, grid_of: Option<Id>) -> Size {
        grid_of.and_then(|id| self.layer(id)).map_or(self.size, |layer| self.size_of(layer))
    }

    pub fn new_layer(&self, id: Id, spec: LayerSpec) -> Layer {
        let blank = Grid::new(self.layer_size(spec.overhang, None));
        let tiles = TileStrata::new(blank.clone(), blank);
        let Style { visible, tint, parallax, .. } = Style::PLAIN;
        let (form, entities) = (Form::Cells, Entities::default());
        Layer {
            id,
            spec,
            form,
            parent: None,
            visible,
            locked: false,
            repeat: [false; 2],
            foreign: None,
            tint,
            parallax,
            cell_size: None,
            spare: Cell::ZERO,
            seed: 0,
            saved: Saved::default(),
            tiles,
            entities,
        }
    }

    pub fn layer(&self, id: Id) -> Option<&Layer> {
        self.layers.iter().find(|layer| layer.id == id)
    }

    pub fn layer_named(&self, name: &str) -> Option<&Layer> {
        self.layers.iter().find(|layer| layer.name() == name)
    }

    /// Those that rules can read and write: neither groups nor images.
    pub fn cell_layers(&self) -> impl DoubleEndedIterator<Item = &Layer> {
        self.layers.iter().filter(|layer| layer.form == Form::Cells)
    }

    pub fn layer_index(&self, id: Id) -> Result<usize> {
        self.layers.iter().position(|layer| layer.id == id).ok_or_else(|| error!("that layer is gone"))
    }

    pub(super) fn layer_mut(&mut self, id: Id) -> Result<&mut Layer> {
        self.layer_index(id).map(|index| &mut self.layers[index])
    }

    pub fn unused_layer_name(&self, wanted: &str) -> String {
        unused(wanted, |name| self.layer_named(name).is_some())
    }

    pub fn terrain(&self, name: &str) -> Option<&TerrainLayer> {
        self.terrains.iter().find(|terrain| terrain.name == name)
    }

    /// The main terrain layer's cells.
    pub fn ground(&self) -> Grid<TerrainId> {
        self.terrain(MAIN_TERRAIN).map_or_else(|| Grid::new(self.size), |terrain| terrain.cells().clone())
    }

    /// Makes the layer if the level has none of that name.
    pub fn terrain_mut(&mut self, name: &str) -> &mut TerrainLayer {
        let index = self.terrains.iter().position(|terrain| terrain.name == name).unwrap_or_else(|| {
            self.terrains.push(TerrainLayer::new(name, self.size));
            self.terrains.len() - 1
        });
        &mut self.terrains[index]
    }

    pub fn entities(&self) -> impl Iterator<Item = &Entity> {
        self.layers.iter().flat_map(|layer| layer.entities.iter())
    }

    pub fn entity(&self, id: Id) -> Option<&Entity> {
        self.entities().find(|entity| entity.id == id)
    }

    /// The index of the lowest entity layer. Makes one if there is none.
    pub(super) fn entity_layer(&mut self) -> usize {
        self.layers.iter().position(Layer::holds_entities).unwrap_or_else(|| {
            let name = self.unused_layer_name("object");
            self.layers
                .push(self.new_layer(self.unused_layer_id(&name), LayerSpec::new(name, Role::Entities)));
            self.layers.len() - 1
        })
    }

    /// Repeatable, so that the command line writes the same file each time.
    pub fn unused_layer_id(&self, name: &str) -> Id {
        Id::named(&unused(name, |name| self.layer(Id::named(name)).is_some()))
    }

    pub fn retain_entities(&mut self, keep: impl Fn(&Entity) -> bool) {
        self.layers.iter_mut().for_each(|layer| layer.entities.rewrite(|entity| !keep(entity), |_| None));
    }

    /// The box round all hand work, in the level's cells.
    pub fn hand_work(&self) -> Option<Rect> {
        let terrain =
            self.terrains.iter().flat_map(|terrain| terrain.painted().filled()).map(|(cell, _)| cell);
        let tiles = self.layers.iter().flat_map(|layer| layer.tiles.painted().filled()).map(|(cell, _)| cell);
        let entities = self.entities().filter(|entity| entity.by_hand).map(Entity::cell);
        let inside = terrain.chain(tiles).chain(entities).filter(|&cell| self.size.rect().contains(cell));
        inside.map(Rect::of).reduce(Rect::union)
    }

    /// Replaces the generated stratum. The level takes its size, but never shrinks away from hand work or pins.
    pub fn regenerate(&mut self, generated: &Generated, rules: &RuleSet) {
        let kept =
            self.pins.iter().copied().chain(self.hand_work()).map(|work| Size::new(work.max.x, work.max.y));
        let (size, old_ground) = (kept.fold(generated.terrain.size(), Size::max), self.ground());
        self.size = size;
        self.fit_layers();
        let mut terrain = generated.terrain.resized(size, Cell::ZERO);
        let named = generated
            .named_terrains
            .iter()
            .filter_map(|(name, cell)| Some((*cell, rules.terrain_named(name)?.id)));
        named.for_each(|(cell, id)| terrain.set(cell, id));
        let main = self.terrain_mut(MAIN_TERRAIN);
        *main = main.with_generated(terrain);
        self.fit_layers();
        self.stamp_tiles(&generated.tiles);
        self.note_stranded(&old_ground);
        self.retain_entities(|entity| entity.by_hand);
        let by_hand: BTreeSet<_> = self.entities().map(|entity| entity.id).collect();
        let layer = self.entity_layer();
        self.layers[layer]
            .entities
            .extend(generated.entities.iter().filter(|new| !by_hand.contains(&new.id)).cloned());
        (self.plan, self.recipe) = (Arc::new(generated.plan.clone()), generated.recipe.clone());
    }

    fn stamp_tiles(&mut self, tiles: &[(String, Cell, Paint)]) {
        tiles.iter().for_each(|(name, ..)| self.ensure_layer(name));
        for layer in self.layers.iter_mut().filter(|layer| layer.holds_tiles()) {
            let mut generated = Grid::new(layer.tiles.painted().size());
            tiles
                .iter()
                .filter(|tile| tile.0 == layer.name())
                .for_each(|(_, cell, paint)| generated.set(*cell, *paint));
            layer.tiles = TileStrata::new(generated, layer.tiles.painted().clone());
        }
    }

    /// A tile whose ground a later reroll brings back is no longer stranded.
    fn note_stranded(&mut self, old_ground: &Grid<TerrainId>) {
        let ground = self.ground();
        let painted =
            self.layers.iter().flat_map(|layer| layer.tiles.painted().filled()).map(|(cell, _)| cell);
        let is_stranded = |cell: &Cell| {
            self.stranded.contains(cell) != ((ground.get(*cell) == 0) != (old_ground.get(*cell) == 0))
        };
        self.stranded = Arc::new(painted.filter(is_stranded).collect());
    }

    /// Gives each layer's grid the size that its settings call for.
    pub fn fit_layers(&mut self) {
        self.move_layers(Cell::ZERO);
    }

    /// The same, with all that is on the grids shifted by whole cells of their own, as near to `pixels` as that comes.
    pub(super) fn move_layers(&mut self, pixels: Cell) {
        let cells = |layer: Option<&Layer>| {
            layer.and_then(|it| it.cell_size).unwrap_or(self.cell_size).cells_under(Rect::of(pixels)).min
        };
        let terrain =
            |it: &TerrainLayer| it.resized(self.terrain_size(it.grid_of), cells(self.grid_under(it)));
        let moves: Vec<_> =
            self.layers.iter().map(|layer| (self.size_of(layer), cells(Some(layer)))).collect();
        self.terrains = self.terrains.iter().map(terrain).collect();
        for (layer, (size, by)) in self.layers.iter_mut().zip(moves) {
            let old = layer.tiles.painted().size().rect();
            layer.tiles.resize(size, by);
            layer.crop_saved(old, by);
        }
    }

    pub fn rule_input(&self, rules: &Arc<RuleSet>) -> Input {
        let target = |layer: &Layer| Target {
            name: layer.name().into(),
            role: layer.spec.role,
            painted: layer.tiles.merged().clone(),
            cell_size: layer.cell_size.unwrap_or(self.cell_size),
            seed: layer.seed,
            saved: layer.saved.clone(),
        };
        let mut targets: Vec<_> = self.cell_layers().map(target).collect();
        // By name, so that reordering layers re-tiles nothing.
        targets.sort_by(|a, b| a.name.cmp(&b.name));
        Input {
            rules: rules.clone(),
            seed: self.seed,
            size: self.size,
            switches: self.switches.clone(),
            terrains: self
                .terrains
                .iter()
                .map(|terrain| (terrain.name.clone(), terrain.cells().clone()))
                .collect(),
            targets,
        }
    }
}
