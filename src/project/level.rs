//! A level: its size, its layers and terrain, and the input that it gives to the rules.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::drawing::RenderOrder;
use super::entity::Entity;
use super::entity_list::Entities;
use super::layer::{EntityLayer, Layer, LayerContent, LayerGrid, Overlap, TileLayer};
use super::plan::Plan;
use super::recipe::Recipe;
use super::strata::TerrainLayer;
use crate::error::{Result, ensure, error};
use crate::field::{self, Fields};
use crate::foreign::Foreign;
use crate::grid::{
    Cell, CellSize, Grid, Lattice, MAX_SIDE, Pixel, PixelPoint, PixelRect, PixelSize, Projection, Reach,
    Rect, Size, ensure_level_size,
};
use crate::id::{EntityId, LayerId, LevelId};
use crate::names::{ensure_distinct, unused};
use crate::rules::{ImportedTiles, Input, LayerSpec, MAIN_TERRAIN, Role, RuleSet, Target, TerrainCode};
use crate::tileset::{BUILTIN_TILE, ensure_tile_size};

const MAX_LAYERS: usize = 1024;
/// How far a level may lie from the world's origin, in pixels.
pub const MAX_WORLD_REACH: i32 = 1 << 29;

#[derive(Clone, Debug, PartialEq)]
pub struct Level {
    pub id: LevelId,
    pub name: String,
    /// Where the level's top-left corner is in the world.
    pub position: Pixel,
    /// The values that the level sets itself, over the project's defaults.
    pub fields: Fields,
    /// Cells with no terrain can be walked on, as in a level that is made of tiles alone.
    pub open_ground: bool,
    /// The level is played from the side, with gravity.
    pub side_view: bool,
    pub render_order: RenderOrder,
    /// Parallax moves no layer while the middle of the view is here.
    pub parallax_origin: PixelPoint,
    pub foreign: Foreign,
    pub lattice: Lattice,
    pub size: Size,
    pub cell_size: PixelSize,
    /// The size in pixels that an imported file stated, which need not be whole cells. See [`Self::stated_pixels`].
    pub exact_size: Option<PixelSize>,
    /// The rules' seed. It is not the generator's, so the cells that a reroll leaves alone keep their variants.
    pub seed: u64,
    /// The rule groups that are switched on or off in this level, by name.
    pub switches: BTreeMap<String, bool>,
    pub recipe: Option<Recipe>,
    pub plan: Arc<Plan>,
    /// Regions that generating leaves as they are.
    pub pins: Vec<Rect>,
    /// Cells with a painted tile, under which a reroll has turned ground to rock or rock to ground.
    pub stranded: Arc<BTreeSet<Cell>>,
    pub terrains: Vec<TerrainLayer>,
    /// From the bottom layer to the top one.
    pub layers: Vec<Layer>,
}

// Validation keeps NaN out, and `Eq` lets an `Arc` compare by address first.
impl Eq for Level {}

impl Level {
    pub fn new(name: &str, size: Size) -> Self {
        Self {
            id: LevelId::named(name),
            name: name.into(),
            position: Pixel::zero(),
            fields: Fields::new(),
            open_ground: false,
            side_view: false,
            render_order: RenderOrder::default(),
            parallax_origin: PixelPoint::zero(),
            foreign: Foreign::default(),
            lattice: Lattice::Orthogonal,
            size,
            cell_size: PixelSize::splat(BUILTIN_TILE),
            exact_size: None,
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
        ensure!(self.parallax_origin.is_finite(), "the parallax origin must be a pair of numbers");
        ensure_distinct("layer", self.layers.iter().map(|layer| &layer.name))?;
        ensure_distinct("layer id", self.layers.iter().map(|layer| layer.id.to_string()))?;
        ensure_distinct("terrain layer", self.terrains.iter().map(|terrain| &terrain.name))?;
        for layer in &self.layers {
            layer.validate_style()?;
            if let Some(grid) = layer.grid() {
                self.checked_size(&layer.name, grid)?;
            }
        }
        let is_inside = |area: &Rect| !area.is_empty() && area.intersection(self.size.rect()) == *area;
        ensure!(
            self.pins.iter().chain(&self.plan.rooms).all(is_inside),
            "a pin or a room lies outside the level"
        );
        ensure!(
            self.plan.links.iter().flatten().all(|&room| room < self.plan.rooms.len()),
            "a link names a room that is not there"
        );
        ensure!(self.plan.names.len() <= self.plan.rooms.len(), "there are more names of rooms than rooms");
        if let Some(recipe) = &self.recipe {
            recipe.validate_inputs()?;
        }
        self.validate_groups()?;
        field::validate(&self.fields)?;
        for entity in self.entities() {
            entity.validate()?;
        }
        Ok(())
    }

    /// Checks the number of layers alone, so that a reader can stop early.
    pub fn validate_count(&self) -> Result<()> {
        ensure!(
            self.layers.len() + self.terrains.len() <= MAX_LAYERS,
            "there are more layers than the limit of {MAX_LAYERS}"
        );
        Ok(())
    }

    /// Checks the size, position and cell size alone. A reader does this before it makes any grid.
    pub fn validate_measures(&self) -> Result<()> {
        ensure_level_size(self.size)?;
        ensure!(
            self.position.reach() <= MAX_WORLD_REACH,
            "it lies beyond the world's limit of {MAX_WORLD_REACH} pixels"
        );
        ensure_tile_size("the cell size", self.cell_size)?;
        self.projection().validate()
    }

    /// Like [`Self::size_of_grid`], but refuses a grid that is past a limit. `name` is the layer's.
    pub fn checked_size(&self, name: &str, grid: &LayerGrid) -> Result<Size> {
        let cell_size = grid.cell_size.unwrap_or(self.cell_size);
        ensure_tile_size(&format!("the cell size of layer \"{name}\""), cell_size)?;
        ensure!(
            self.lattice.is_orthogonal() || cell_size == self.cell_size,
            "layer \"{name}\" has cells of its own size, which only an orthogonal level can have"
        );
        ensure_level_size(self.cells_that_cover(cell_size))?;
        let size = self.size_of_grid(grid);
        let fits = grid.spare == Cell::ZERO || size.fits_in(Size::square(MAX_SIDE));
        ensure!(fits, "layer \"{name}\" is {size} cells; the limit is {MAX_SIDE} a side");
        Ok(size)
    }

    /// The level's own pixels, which start at zero.
    pub fn pixels(&self) -> PixelRect {
        self.projection().pixels()
    }

    pub fn projection(&self) -> Projection {
        Projection { lattice: self.lattice, cell_size: self.cell_size, size: self.size }
    }

    /// The layer's offset is not part of it.
    pub fn projection_of(&self, layer: &Layer) -> Projection {
        Projection { cell_size: self.cell_size_of(layer), ..self.projection() }
    }

    /// Only an orthogonal level can be played from the side.
    pub fn is_side_view(&self) -> bool {
        self.side_view && self.lattice.is_orthogonal()
    }

    fn cells_that_cover(&self, cell_size: PixelSize) -> Size {
        cell_size.cells_under(self.cell_size.pixels_of(self.size.rect())).size()
    }

    /// The pixels of a level that has an exact size. A side that has been resized since is whole cells.
    pub fn stated_pixels(&self) -> Option<PixelRect> {
        let exact = self.exact_size.filter(|_| self.lattice.is_orthogonal())?;
        let whole = self.pixels().size();
        let side = |exact: i32, whole: i32, cell: i32| {
            let ends_in_last_cell = whole - cell < exact && exact <= whole;
            if ends_in_last_cell { exact } else { whole }
        };
        let width = side(exact.width, whole.width, self.cell_size.width);
        let height = side(exact.height, whole.height, self.cell_size.height);
        Some(PixelRect::from_size(PixelSize::new(width, height)))
    }

    /// The columns and rows that a layer with this grid has.
    pub fn size_of_grid(&self, grid: &LayerGrid) -> Size {
        let covering = self.cells_that_cover(grid.cell_size.unwrap_or(self.cell_size));
        let overhang = i32::from(grid.overhang);
        let width = covering.width + overhang + grid.spare.x;
        let height = covering.height + overhang + grid.spare.y;
        Size::new(width, height).max(Size::square(1))
    }

    /// The columns and rows of a layer. A group or an image has the level's.
    pub fn size_of(&self, layer: &Layer) -> Size {
        layer.grid().map_or(self.size, |grid| self.size_of_grid(grid))
    }

    pub fn cell_size_of(&self, layer: &Layer) -> PixelSize {
        layer.grid().and_then(|grid| grid.cell_size).unwrap_or(self.cell_size)
    }

    /// The layer whose cells and offset a terrain layer has. With none, it has the level's.
    pub fn grid_under(&self, terrain: &TerrainLayer) -> Option<&Layer> {
        self.layer(terrain.grid_of?)
    }

    /// The columns and rows of a terrain layer that lies on the grid of the layer `grid_of`.
    pub fn terrain_size(&self, grid_of: Option<LayerId>) -> Size {
        grid_of.and_then(|id| self.layer(id)).map_or(self.size, |layer| self.size_of(layer))
    }

    /// An empty tile or entity layer that fits the level. It is not added to it.
    pub fn new_layer(&self, id: LayerId, spec: &LayerSpec) -> Layer {
        let grid = LayerGrid { overhang: spec.overhang, ..LayerGrid::default() };
        let content = match spec.role {
            Role::Replace => {
                LayerContent::Tiles(TileLayer::blank(grid, Overlap::Replace, self.size_of_grid(&grid)))
            }
            Role::Stack => {
                LayerContent::Tiles(TileLayer::blank(grid, Overlap::Stack, self.size_of_grid(&grid)))
            }
            Role::Entities => LayerContent::Entities(EntityLayer { grid, ..EntityLayer::default() }),
        };
        let mut layer = Layer::new(id, &spec.name, content);
        layer.take_spec(spec);
        layer
    }

    pub fn layer(&self, id: LayerId) -> Option<&Layer> {
        self.layers.iter().find(|layer| layer.id == id)
    }

    pub fn layer_named(&self, name: &str) -> Option<&Layer> {
        self.layers.iter().find(|layer| layer.name == name)
    }

    /// The tile and entity layers, which are those that rules can read and write.
    pub fn cell_layers(&self) -> impl DoubleEndedIterator<Item = &Layer> {
        self.layers.iter().filter(|layer| layer.grid().is_some())
    }

    /// The content of each tile layer.
    pub fn tile_layers(&self) -> impl Iterator<Item = &TileLayer> {
        self.layers.iter().filter_map(Layer::tiles)
    }

    pub fn layer_index(&self, id: LayerId) -> Result<usize> {
        self.layers.iter().position(|layer| layer.id == id).ok_or_else(|| error!("that layer is gone"))
    }

    pub(super) fn layer_mut(&mut self, id: LayerId) -> Result<&mut Layer> {
        let index = self.layer_index(id)?;
        Ok(&mut self.layers[index])
    }

    pub fn unused_layer_name(&self, wanted: &str) -> String {
        unused(wanted, |name| self.layer_named(name).is_some())
    }

    /// The id follows from the name, so that the command line writes the same file each time.
    pub fn unused_layer_id(&self, name: &str) -> LayerId {
        LayerId::named(&unused(name, |name| self.layer(LayerId::named(name)).is_some()))
    }

    pub fn terrain(&self, name: &str) -> Option<&TerrainLayer> {
        self.terrains.iter().find(|terrain| terrain.name == name)
    }

    /// The main terrain layer's cells.
    pub fn ground(&self) -> Grid<TerrainCode> {
        self.terrain(MAIN_TERRAIN).map_or_else(|| Grid::new(self.size), |terrain| terrain.cells().clone())
    }

    /// Makes the terrain layer if the level has none of that name.
    pub fn terrain_mut(&mut self, name: &str) -> &mut TerrainLayer {
        let found = self.terrains.iter().position(|terrain| terrain.name == name);
        let index = found.unwrap_or(self.terrains.len());
        if found.is_none() {
            self.terrains.push(TerrainLayer::new(name, self.size));
        }
        &mut self.terrains[index]
    }

    pub fn entities(&self) -> impl Iterator<Item = &Entity> {
        self.layers.iter().flat_map(|layer| layer.entities().iter())
    }

    pub fn entity(&self, id: EntityId) -> Option<&Entity> {
        self.entities().find(|entity| entity.id == id)
    }

    /// The entities of each entity layer.
    pub fn entity_lists_mut(&mut self) -> impl Iterator<Item = &mut Entities> {
        self.layers.iter_mut().filter_map(Layer::entities_mut)
    }

    pub fn retain_entities(&mut self, keep: impl Fn(&Entity) -> bool) {
        for entities in self.entity_lists_mut() {
            entities.rewrite(|entity| !keep(entity), |_| None);
        }
    }

    /// The index of the lowest entity layer. Makes one if there is none.
    pub(super) fn lowest_entity_layer(&mut self) -> usize {
        if let Some(index) = self.layers.iter().position(Layer::holds_entities) {
            return index;
        }
        let name = self.unused_layer_name("object");
        let layer = self.new_layer(self.unused_layer_id(&name), &LayerSpec::new(name, Role::Entities));
        self.layers.push(layer);
        self.layers.len() - 1
    }

    /// Everything that the level's tiles depend on, unless its world is seamless. See `Project::rule_input`.
    pub fn rule_input(&self, rules: &Arc<RuleSet>) -> Input {
        let mut targets: Vec<_> = self.layers.iter().filter_map(|layer| self.rule_target(layer)).collect();
        // With the targets in the order of their names, reordering layers re-tiles nothing.
        targets.sort_by(|first, second| first.name.cmp(&second.name));
        Input {
            rules: rules.with_switches(&self.switches),
            seed: self.seed,
            lattice: self.lattice,
            size: self.size,
            switches: self.switches.clone(),
            terrains: self
                .terrains
                .iter()
                .map(|terrain| (terrain.name.clone(), terrain.cells().clone()))
                .collect(),
            targets,
            surroundings: None,
        }
    }

    fn rule_target(&self, layer: &Layer) -> Option<Target> {
        let grid = layer.grid()?;
        let (painted, imported) = match layer.tiles() {
            Some(tiles) => (tiles.strata.merged().clone(), tiles.imported.clone()),
            None => (Grid::new(self.size_of_grid(grid)), ImportedTiles::default()),
        };
        Some(Target {
            name: layer.name.clone(),
            role: layer.role()?,
            painted,
            cell_size: self.cell_size_of(layer),
            seed: grid.seed,
            imported,
        })
    }
}
