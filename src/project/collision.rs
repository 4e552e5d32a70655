//! Where one can walk in a level. Play, checks and exports all ask this.

use std::collections::HashMap;
use std::sync::Arc;

use super::entity::Entity;
use super::kind::component;
use super::level::Level;
use super::model::Project;
use super::obstacles::Obstacle;
use super::tile_collision::{LayerCells, LayerCollision};
use super::tiled_level::TiledLevel;
use crate::grid::{Bounds, Cell, Grid, Lattice, Pixel, Point, Projection, Rect};
use crate::rules::{BIOME_TERRAIN, Terrain, TerrainCode, Tiler};
use crate::tileset::{Surface, TileInfo};

/// A plain terrain with this name, or in this group, can be climbed.
const LADDER: &str = "ladder";
/// How many cells of a neighbouring level are looked at. A player enters it before they are past them.
pub const BORDER_CELLS: i32 = 10;
/// How far outside the level a player can be when they are handed to its neighbour.
const DOORSTEP_CELLS: i32 = 2;

#[derive(Clone, Debug)]
struct TerrainGrid {
    codes: Grid<TerrainCode>,
    /// `None` if the terrain lies on the level's own cells.
    layer_cells: Option<LayerCells>,
}

#[derive(Clone, Debug)]
pub struct Collision {
    area: Rect,
    projection: Projection,
    terrains: Vec<TerrainGrid>,
    /// These two are indexed by terrain code.
    is_walkable: [bool; 256],
    surfaces: [Surface; 256],
    open_ground: bool,
    tiles: Vec<LayerCollision>,
    /// The objects of solid layers.
    objects: Arc<[Obstacle]>,
    /// The cells outside the level, where it borders on another. A solid one has no surface.
    beyond: Arc<HashMap<Cell, Option<Surface>>>,
    /// How many blocking entities stand on each cell.
    blockers: HashMap<Cell, u32>,
}

impl Collision {
    /// Tiles the level first, if any tile may be in the way.
    pub fn of(project: &Project, level: &Level) -> Self {
        let mut tiles = project.tilesets.iter().flat_map(|tileset| tileset.tiles.values());
        let matters =
            |tile: &TileInfo| tile.solid || !tile.shapes.is_empty() || tile.surface() != Surface::Plain;
        let needs_tiles = tiles.any(matters) || level.layers.iter().any(|layer| layer.solid);
        let tiler = if needs_tiles { Tiler::new(project.rule_input(level)).ok() } else { None };
        Self::new(project, level, tiler.as_ref())
    }

    pub fn of_tiled(tiled: &TiledLevel) -> Self {
        Self::new(tiled.project(), tiled.level(), Some(tiled.tiler()))
    }

    /// The level as generators see it: they work on its terrain, and the tiles follow.
    pub fn of_terrain(project: &Project, level: &Level) -> Self {
        Self { open_ground: false, ..Self::new(project, level, None) }
    }

    fn new(project: &Project, level: &Level, tiler: Option<&Tiler>) -> Self {
        let mut is_walkable = [false; 256];
        let mut surfaces = [Surface::Plain; 256];
        for terrain in &project.rules.terrains {
            surfaces[usize::from(terrain.code)] = surface_of(terrain);
            is_walkable[usize::from(terrain.code)] = terrain.walkable;
        }
        Self {
            area: level.size.rect(),
            projection: level.projection(),
            terrains: terrain_grids(level),
            is_walkable,
            surfaces,
            open_ground: level.open_ground,
            tiles: tiler.map_or_else(Vec::new, |tiler| layer_collisions(project, level, tiler)),
            objects: solid_objects(project, level),
            beyond: Arc::default(),
            blockers: count_blockers(project, level),
        }
    }

    fn centre_of(&self, cell: Cell) -> Pixel {
        self.projection.centre_of(cell).floor().cast()
    }

    /// Opens the level's edges towards the levels that touch it.
    pub fn open_to_neighbours(&mut self, project: &Project, level: &Level) {
        let mut beyond = HashMap::new();
        for neighbour in project.neighbours_of(level) {
            let collision = Self::of(project, neighbour);
            for cell in level.cells_under(neighbour).intersection(self.area.grown(BORDER_CELLS)).cells() {
                let there = Cell::under(level.point_in(neighbour, cell.centre()));
                if !self.area.contains(cell) {
                    beyond.insert(cell, collision.is_ground(there).then(|| collision.surface(there)));
                }
            }
        }
        self.beyond = Arc::new(beyond);
    }

    /// Whether a cell outside the level is one of a neighbour's.
    pub fn is_in_neighbour(&self, cell: Cell) -> bool {
        self.beyond.contains_key(&cell)
    }

    /// The open cells of neighbours that lie across the edge from an open cell of the level, in reading order.
    pub fn ways_out(&self) -> Vec<Cell> {
        let is_way_out = |&cell: &Cell| {
            let just_outside = self.area.grown(1).nearest(cell);
            self.area.grown(DOORSTEP_CELLS).contains(cell)
                && !self.is_solid(cell)
                && !self.is_solid(just_outside)
                && self.is_ground(self.area.nearest(cell))
        };
        let mut cells: Vec<_> = self.beyond.keys().copied().filter(is_way_out).collect();
        cells.sort_unstable();
        cells
    }

    pub fn area(&self) -> Rect {
        self.area
    }

    pub fn lattice(&self) -> Lattice {
        self.projection.lattice
    }

    pub fn projection(&self) -> Projection {
        self.projection
    }

    /// Whether the cell at a point of the ground is solid.
    pub fn is_solid_at(&self, point: Point) -> bool {
        self.is_solid(self.lattice().cell_on_ground(point))
    }

    /// The code that each terrain layer has at a cell of the level.
    fn codes_at(&self, cell: Cell) -> impl Iterator<Item = usize> {
        self.terrains.iter().map(move |terrain| {
            let own_cell =
                terrain.layer_cells.map_or(cell, |layer_cells| layer_cells.cell_at(self.centre_of(cell)));
            usize::from(terrain.codes.get(own_cell))
        })
    }

    /// A cell is ground if no tile on it is solid, and one of its terrains is walkable. On open ground it needs
    /// no terrain, but all that it has must be walkable.
    pub fn is_ground(&self, cell: Cell) -> bool {
        let is_walkable = if self.open_ground {
            self.area.contains(cell) && self.codes_at(cell).all(|code| code == 0 || self.is_walkable[code])
        } else {
            self.codes_at(cell).any(|code| self.is_walkable[code])
        };
        is_walkable && !self.tiles.iter().any(|tiles| tiles.covers(self.centre_of(cell)))
    }

    /// For each cell of a row, its surface, or `None` if it is not ground. This is far quicker than asking cell by cell.
    pub fn row(&self, y: i32) -> Vec<Option<Surface>> {
        let is_aligned = |terrain: &TerrainGrid| {
            terrain.layer_cells.is_none_or(|cells| cells.line_up_with(self.projection))
        };
        let can_be_read_by_rows = self.terrains.iter().all(is_aligned)
            && self.tiles.iter().all(|tiles| tiles.can_be_read_by_rows(self.projection));
        if !can_be_read_by_rows {
            let cells = (0..self.area.max.x).map(|x| Cell::new(x, y));
            return cells.map(|cell| self.is_ground(cell).then(|| self.surface(cell))).collect();
        }
        let mut row = self.row_of_terrain(y);
        for tiles in &self.tiles {
            tiles.lay_over_row(y, &mut row);
        }
        row
    }

    fn row_of_terrain(&self, y: i32) -> Vec<Option<Surface>> {
        let width = self.area.max.x as usize;
        let mut is_ground = vec![self.open_ground; width];
        let mut surfaces = vec![Surface::Plain; width];
        let mut codes = vec![0; width];
        for terrain in &self.terrains {
            terrain.codes.copy_row(Cell::new(0, y), &mut codes);
            for ((is_ground, surface), &code) in is_ground.iter_mut().zip(&mut surfaces).zip(&codes) {
                let is_walkable = self.is_walkable[usize::from(code)];
                if self.open_ground {
                    *is_ground &= code == 0 || is_walkable;
                } else {
                    *is_ground |= is_walkable;
                }
                if *surface == Surface::Plain {
                    *surface = self.surfaces[usize::from(code)];
                }
            }
        }
        is_ground.into_iter().zip(surfaces).map(|(is_ground, surface)| is_ground.then_some(surface)).collect()
    }

    /// The cells on which a blocking entity stands, in no order.
    pub fn blocked_cells(&self) -> impl Iterator<Item = Cell> {
        self.blockers.iter().filter(|&(_, &count)| count > 0).map(|(&cell, _)| cell)
    }

    /// A quick test for a level with nothing in the way. It may say no for such a level, but never a wrong yes.
    pub fn is_all_open(&self) -> bool {
        self.open_ground
            && !self.tiles.iter().any(LayerCollision::has_solid_tiles)
            && self.blockers.is_empty()
            && self.terrains.iter().all(|terrain| terrain.codes.is_blank())
    }

    /// What an open cell is. A tile's word counts before a terrain's.
    pub fn surface(&self, cell: Cell) -> Surface {
        if !self.area.contains(cell) {
            return self.beyond.get(&cell).copied().flatten().unwrap_or_default();
        }
        let of_tiles = self.tiles.iter().rev().map(|tiles| tiles.surface_at(self.centre_of(cell)));
        let of_terrains = self.codes_at(cell).map(|code| self.surfaces[code]);
        of_tiles.chain(of_terrains).find(|&surface| surface != Surface::Plain).unwrap_or_default()
    }

    pub fn is_solid(&self, cell: Cell) -> bool {
        if self.is_ground(cell) {
            self.blockers.get(&cell).is_some_and(|&count| count > 0)
        } else {
            self.beyond.get(&cell).is_none_or(Option::is_none)
        }
    }

    /// A quick test, which may say yes for a level that has none.
    pub fn may_have_obstacles(&self) -> bool {
        !self.objects.is_empty() || self.tiles.iter().any(LayerCollision::has_shapes)
    }

    /// A quick test, which may say yes for a level that has none.
    pub fn may_have_deadly_cells(&self) -> bool {
        self.surfaces.contains(&Surface::Deadly) || self.tiles.iter().any(LayerCollision::has_deadly_tiles)
    }

    /// The obstacles on a part of the ground, and perhaps some beside it.
    pub fn obstacles_in(&self, ground: Bounds) -> Vec<Obstacle> {
        let is_near = |object: &&Obstacle| object.bounds().inflate(1.0, 1.0).intersects(&ground);
        let mut obstacles: Vec<_> = self.objects.iter().filter(is_near).cloned().collect();
        for tiles in &self.tiles {
            tiles.add_obstacles_in(ground, self.projection, &mut obstacles);
        }
        obstacles
    }

    pub fn release_all(&mut self) {
        self.blockers.clear();
    }

    /// Puts a blocking entity on its cells, as when a gate shuts.
    pub fn block(&mut self, entity: &Entity) {
        for cell in entity.cells().intersection(self.area).cells() {
            *self.blockers.entry(cell).or_default() += 1;
        }
    }

    /// Takes a blocking entity off its cells, as when a door opens.
    pub fn release(&mut self, entity: &Entity) {
        for cell in entity.cells().intersection(self.area).cells() {
            if let Some(count) = self.blockers.get_mut(&cell) {
                *count = count.saturating_sub(1);
            }
        }
    }
}

fn terrain_grids(level: &Level) -> Vec<TerrainGrid> {
    let mut grids = Vec::new();
    for terrain in &level.terrains {
        // Biomes are not walkable, so on open ground they would be in the way.
        if level.open_ground && terrain.name == BIOME_TERRAIN {
            continue;
        }
        let layer_cells = level.grid_under(terrain).map(|layer| LayerCells::of(level, layer));
        grids.push(TerrainGrid { codes: terrain.cells().clone(), layer_cells });
    }
    grids
}

pub fn surface_of(terrain: &Terrain) -> Surface {
    let mut names = terrain.groups.iter().chain([&terrain.name]);
    if terrain.surface == Surface::Plain && names.any(|name| name.eq_ignore_ascii_case(LADDER)) {
        Surface::Ladder
    } else {
        terrain.surface
    }
}

fn layer_collisions(project: &Project, level: &Level, tiler: &Tiler) -> Vec<LayerCollision> {
    let layers = level.layers.iter().filter(|layer| layer.holds_tiles());
    layers.filter_map(|layer| LayerCollision::of(project, level, layer, tiler.layer(&layer.name)?)).collect()
}

/// An entity that does more in Play than show, such as the start or a key, is no part of the ground.
fn solid_objects(project: &Project, level: &Level) -> Arc<[Obstacle]> {
    let mut obstacles = Vec::new();
    for layer in level.layers.iter().filter(|layer| layer.solid) {
        for entity in layer.entities().iter() {
            let Some(kind) = project.kind(entity.kind) else { continue };
            if kind.components.iter().all(|name| name == component::SPRITE) {
                obstacles.push(Obstacle::of_entity(
                    entity,
                    entity.sprite.own().is_some(),
                    level.projection(),
                ));
            }
        }
    }
    obstacles.into()
}

fn count_blockers(project: &Project, level: &Level) -> HashMap<Cell, u32> {
    let mut blockers = HashMap::new();
    for entity in level.entities() {
        if project.kind(entity.kind).is_some_and(|kind| kind.blocks) {
            for cell in entity.cells().intersection(level.size.rect()).cells() {
                *blockers.entry(cell).or_default() += 1;
            }
        }
    }
    blockers
}
