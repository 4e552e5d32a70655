//! Where one can walk: the one answer that Play, checks and exports share.

use std::collections::{HashMap, HashSet};

use super::{Document, Entity, Layer, Level, Project};
use crate::grid::{Cell, Grid, Rect, Size};
use crate::rules::{BIOME_TERRAIN, TerrainId, TiledLayer, Tiler};

/// A terrain with this name, or in this group, can be climbed.
const LADDER: &str = "ladder";

/// Where the cells of a layer lie, in pixels.
#[derive(Clone, Copy, Debug)]
struct Lattice {
    offset: Cell,
    cell_size: Size,
}

impl Lattice {
    fn of(level: &Level, layer: &Layer) -> Self {
        Self { offset: level.style_of(layer).offset, cell_size: layer.cell_size.unwrap_or(level.cell_size) }
    }

    fn cell_under(self, pixel: Cell) -> Cell {
        self.cell_size.cells_under(Rect::of(pixel - self.offset)).min
    }
}

/// The solid tiles of one layer.
#[derive(Clone, Debug)]
struct SolidTiles {
    cells: Grid<u16>,
    solid: Vec<bool>,
    /// Where one lies under another of a stack.
    buried: HashSet<Cell>,
    lattice: Lattice,
}

impl SolidTiles {
    fn of(project: &Project, level: &Level, layer: &Layer, tiled: &TiledLayer) -> Option<Self> {
        let info = tiled.marks.iter().map(|mark| project.tile_info(mark.tile(&project.rules)?));
        let solid: Vec<_> = info.map(|info| info.is_some_and(|info| info.solid)).collect();
        solid.contains(&true).then(|| {
            let extras = tiled.extras.iter().flat_map(|(_, extras)| extras);
            Self {
                cells: tiled.cells.clone(),
                buried: extras
                    .filter(|extra| solid[usize::from(extra.mark)])
                    .map(|extra| extra.cell)
                    .collect(),
                solid,
                lattice: Lattice::of(level, layer),
            }
        })
    }

    fn covers(&self, pixel: Cell) -> bool {
        let cell = self.lattice.cell_under(pixel);
        self.solid[usize::from(self.cells.get(cell))] || self.buried.contains(&cell)
    }
}

#[derive(Clone, Debug)]
pub struct Collision {
    area: Rect,
    cell_size: Size,
    /// Each with its grid, if that is not the level's.
    terrains: Vec<(Grid<TerrainId>, Option<Lattice>)>,
    walkable: [bool; 256],
    ladders: [bool; 256],
    open_ground: bool,
    tiles: Vec<SolidTiles>,
    /// How many blocking entities stand on a cell.
    blockers: HashMap<Cell, u32>,
}

impl Collision {
    /// Tiles the level first, if any tile is solid.
    pub fn of(project: &Project, level: &Level) -> Self {
        let has_solid =
            project.tilesets.iter().flat_map(|tileset| tileset.tiles.values()).any(|tile| tile.solid);
        let tiler = has_solid.then(|| Tiler::new(level.rule_input(&project.rules)).ok()).flatten();
        Self::new(project, level, tiler.as_ref())
    }

    pub fn of_document(document: &Document) -> Self {
        Self::new(document.project(), document.level(), Some(document.tiler()))
    }

    /// As generators see a level: they work on its terrain, and the tiles follow.
    pub fn of_terrain(project: &Project, level: &Level) -> Self {
        Self { open_ground: false, ..Self::new(project, level, None) }
    }

    fn new(project: &Project, level: &Level, tiler: Option<&Tiler>) -> Self {
        let (mut walkable, mut ladders) = ([false; 256], [false; 256]);
        for terrain in &project.rules.terrains {
            ladders[usize::from(terrain.id)] =
                terrain.groups.iter().chain([&terrain.name]).any(|it| it.eq_ignore_ascii_case(LADDER));
        }
        project
            .rules
            .terrains
            .iter()
            .for_each(|terrain| walkable[usize::from(terrain.id)] = terrain.walkable);
        let mut blockers = HashMap::new();
        let blocks = |entity: &&Entity| project.kind(&entity.kind).is_some_and(|kind| kind.blocks);
        let blocked =
            level.entities().filter(blocks).flat_map(|it| it.cells().intersection(level.size.rect()).cells());
        blocked.for_each(|cell| *blockers.entry(cell).or_default() += 1);
        let solid_tiles = |layer| SolidTiles::of(project, level, layer, tiler?.layer(Layer::name(layer))?);
        // A biome is never in the way.
        let terrains =
            level.terrains.iter().filter(|terrain| !level.open_ground || terrain.name != BIOME_TERRAIN);
        Self {
            area: level.size.rect(),
            cell_size: level.cell_size,
            terrains: terrains
                .map(|it| (it.cells().clone(), level.grid_under(it).map(|layer| Lattice::of(level, layer))))
                .collect(),
            walkable,
            ladders,
            open_ground: level.open_ground,
            tiles: level.layers.iter().filter(|layer| layer.holds_tiles()).filter_map(solid_tiles).collect(),
            blockers,
        }
    }

    fn centre_of(&self, cell: Cell) -> Cell {
        Rect::at(self.cell_size.scale(cell), self.cell_size).centre()
    }

    fn terrains_at(&self, cell: Cell) -> impl Iterator<Item = usize> {
        self.terrains.iter().map(move |(grid, lattice)| {
            grid.get(lattice.map_or(cell, |it| it.cell_under(self.centre_of(cell)))).into()
        })
    }

    /// Whether a terrain there is walkable or, on open ground, all that are there are; and no tile there is solid.
    pub fn is_ground(&self, cell: Cell) -> bool {
        let is_walkable = if self.open_ground {
            self.area.contains(cell) && self.terrains_at(cell).all(|id| id == 0 || self.walkable[id])
        } else {
            self.terrains_at(cell).any(|id| self.walkable[id])
        };
        is_walkable && !self.tiles.iter().any(|tiles| tiles.covers(self.centre_of(cell)))
    }

    /// Whether it is plain at a glance that nothing is in the way.
    pub fn is_all_open(&self) -> bool {
        self.open_ground
            && self.tiles.is_empty()
            && self.blockers.is_empty()
            && self.terrains.iter().all(|it| it.0.filled().next().is_none())
    }

    pub fn is_ladder(&self, cell: Cell) -> bool {
        self.terrains_at(cell).any(|id| self.ladders[id])
    }

    pub fn is_solid(&self, cell: Cell) -> bool {
        !self.is_ground(cell) || self.blockers.get(&cell).is_some_and(|&count| count > 0)
    }

    /// Takes a blocking entity off its cells, as when a door opens.
    pub fn release(&mut self, entity: &Entity) {
        for cell in entity.cells().intersection(self.area).cells() {
            self.blockers.entry(cell).and_modify(|count| *count = count.saturating_sub(1));
        }
    }
}
