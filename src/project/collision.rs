//! Where one can walk in a level. Play, checks and exports all ask this.

use std::collections::{HashMap, HashSet};

use super::entity::Entity;
use super::layer::Layer;
use super::level::Level;
use super::model::Project;
use super::tiled_level::TiledLevel;
use crate::grid::{Cell, Grid, Lattice, Pixel, PixelOffset, Point, Projection, Rect};
use crate::rules::{BIOME_TERRAIN, TerrainCode, TiledLayer, Tiler};

/// A terrain with this name, or in this group, can be climbed.
const LADDER: &str = "ladder";

/// Where the cells of a layer lie among the level's pixels.
#[derive(Clone, Copy, Debug)]
struct LayerCells {
    offset: PixelOffset,
    projection: Projection,
}

impl LayerCells {
    fn of(level: &Level, layer: &Layer) -> Self {
        Self { offset: level.style_of(layer).offset, projection: level.projection_of(layer) }
    }

    fn cell_at(self, pixel: Pixel) -> Cell {
        self.projection.cell_at((pixel - self.offset).to_f64())
    }
}

/// The solid tiles of one layer.
#[derive(Clone, Debug)]
struct SolidTiles {
    /// The index of the topmost mark on each cell.
    cells: Grid<u16>,
    /// Whether each mark is solid.
    is_solid: Vec<bool>,
    /// The cells on which a solid tile lies under another tile of a stack.
    buried: HashSet<Cell>,
    layer_cells: LayerCells,
}

impl SolidTiles {
    /// Returns `None` if no tile of the layer is solid.
    fn of(project: &Project, tiled: &TiledLayer, layer_cells: LayerCells) -> Option<Self> {
        let infos = tiled.marks.iter().map(|mark| project.tile_info(mark.tile(&project.rules)?));
        let is_solid: Vec<_> = infos.map(|info| info.is_some_and(|info| info.solid)).collect();
        if !is_solid.contains(&true) {
            return None;
        }
        let extras = tiled.extras.iter().flat_map(|(_, extras)| extras);
        let buried =
            extras.filter(|extra| is_solid[usize::from(extra.mark)]).map(|extra| extra.cell).collect();
        Some(Self { cells: tiled.cells.clone(), is_solid, buried, layer_cells })
    }

    fn covers(&self, pixel: Pixel) -> bool {
        let cell = self.layer_cells.cell_at(pixel);
        self.is_solid[usize::from(self.cells.get(cell))] || self.buried.contains(&cell)
    }
}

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
    is_ladder: [bool; 256],
    open_ground: bool,
    tiles: Vec<SolidTiles>,
    /// How many blocking entities stand on each cell.
    blockers: HashMap<Cell, u32>,
}

impl Collision {
    /// Tiles the level first, if any tile is solid.
    pub fn of(project: &Project, level: &Level) -> Self {
        let mut tiles = project.tilesets.iter().flat_map(|tileset| tileset.tiles.values());
        let has_solid_tiles = tiles.any(|tile| tile.solid);
        let tiler = if has_solid_tiles { Tiler::new(level.rule_input(&project.rules)).ok() } else { None };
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
        let mut is_ladder = [false; 256];
        for terrain in &project.rules.terrains {
            let mut names = terrain.groups.iter().chain([&terrain.name]);
            is_ladder[usize::from(terrain.code)] = names.any(|name| name.eq_ignore_ascii_case(LADDER));
            is_walkable[usize::from(terrain.code)] = terrain.walkable;
        }
        Self {
            area: level.size.rect(),
            projection: level.projection(),
            terrains: terrain_grids(level),
            is_walkable,
            is_ladder,
            open_ground: level.open_ground,
            tiles: tiler.map_or_else(Vec::new, |tiler| solid_tiles(project, level, tiler)),
            blockers: count_blockers(project, level),
        }
    }

    fn centre_of(&self, cell: Cell) -> Pixel {
        self.projection.centre_of(cell).floor().cast()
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

    /// A quick test for a level with nothing in the way. It may say no for such a level, but never a wrong yes.
    pub fn is_all_open(&self) -> bool {
        self.open_ground
            && self.tiles.is_empty()
            && self.blockers.is_empty()
            && self.terrains.iter().all(|terrain| terrain.codes.is_blank())
    }

    pub fn is_ladder(&self, cell: Cell) -> bool {
        self.codes_at(cell).any(|code| self.is_ladder[code])
    }

    pub fn is_solid(&self, cell: Cell) -> bool {
        !self.is_ground(cell) || self.blockers.get(&cell).is_some_and(|&count| count > 0)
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

fn solid_tiles(project: &Project, level: &Level, tiler: &Tiler) -> Vec<SolidTiles> {
    let layers = level.layers.iter().filter(|layer| layer.holds_tiles());
    layers
        .filter_map(|layer| SolidTiles::of(project, tiler.layer(&layer.name)?, LayerCells::of(level, layer)))
        .collect()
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
