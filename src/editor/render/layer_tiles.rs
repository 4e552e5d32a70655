//! Decides how a layer's tiles are drawn: by the shader that looks cells up, or as a sprite each.
//!
//! The shader draws one sheet at a time, and each cell that a tile reaches beyond its own costs every fragment a
//! look-up. So sprites take over where tiles of several sheets may overlap, and where tiles are very large.

use std::collections::BTreeMap;

use super::draw_list::GridSource;
use super::palette::Swatch;
use crate::grid::{
    Cell, Grid, PixelBox, PixelRect, PixelSize, Projection, Rect, chunk_area, chunks_over, index_in_chunk,
};
use crate::project::RenderOrder;
use crate::scene::{box_at_foot, placed_on_cell};
use crate::tileset::{Flips, Sheet, SheetId, Sheets, Tile};

/// The most cells that the shader draws a tile beyond its own.
const MAX_OVERHANG: i32 = 15;
/// With more tiles in view than this, the shader draws those that it can, and a sheet lies over the one before.
const MAX_ORDERED_SPRITES: usize = 16_384;
/// With more very large tiles in view than this, the shader draws as much of each as it reaches.
const MAX_LARGE_SPRITES: usize = 65_536;
/// No more chunks than this are searched for tiles in one frame.
const MAX_CHUNKS_SEARCHED: usize = 512;

/// The tiles of one sheet that a layer uses.
#[derive(Clone, Copy)]
pub struct SheetUse<'a> {
    pub sheet: &'a Sheet,
    /// Whether any has x and y swapped.
    has_turned_tiles: bool,
    /// Whether any is turned by 60° or 120°.
    has_spun_tiles: bool,
}

impl SheetUse<'_> {
    /// The box of an unflipped tile.
    pub fn room(self, cell_size: PixelSize) -> PixelSize {
        self.sheet.tileset.render_size.box_for(self.sheet.tile_size(), cell_size)
    }

    /// How many cells to the right and upwards the shader draws a tile beyond its own.
    pub fn drawn_overhang(self, cell_size: PixelSize) -> Cell {
        let Cell { x, y } = self.overhang(cell_size);
        Cell::new(x.min(MAX_OVERHANG), y.min(MAX_OVERHANG))
    }

    /// The size of the box that every tile is in before it is spun, as far as the shader draws it.
    pub fn drawn_size(self, cell_size: PixelSize) -> PixelSize {
        self.largest(cell_size).min(cell_size * (MAX_OVERHANG + 1))
    }

    /// How far a tile that is spun may reach beyond its box.
    pub fn spin_margin(self, cell_size: PixelSize) -> f64 {
        let room = self.room(cell_size).to_f64();
        if self.has_spun_tiles {
            (room.to_vector().length() - room.width.min(room.height)) / 2.0
        } else {
            0.0
        }
    }

    fn largest(self, cell_size: PixelSize) -> PixelSize {
        let room = self.room(cell_size);
        if self.has_turned_tiles { room.max(Flips::DIAGONAL.turn_pixel_size(room)) } else { room }
    }

    fn overhang(self, cell_size: PixelSize) -> Cell {
        let largest = self.largest(cell_size);
        Cell::new((largest.width - 1) / cell_size.width, (largest.height - 1) / cell_size.height)
    }

    fn is_very_large(self, cell_size: PixelSize) -> bool {
        self.overhang(cell_size).reach() > MAX_OVERHANG
    }

    /// What any of the tiles may cover, from the bottom-left corner of its cell.
    fn reach(self, cell_size: PixelSize) -> PixelBox {
        let turn = if self.has_turned_tiles { Flips::DIAGONAL } else { Flips::NONE };
        let margin = self.spin_margin(cell_size);
        placed_on_cell(self.sheet, Flips::NONE, cell_size)
            .union(&placed_on_cell(self.sheet, turn, cell_size))
            .inflate(margin, margin)
    }
}

/// What to draw for a layer: first a quad for each sheet, and then the sprites.
pub struct TilePlan<'a> {
    pub quads: BTreeMap<SheetId, SheetUse<'a>>,
    /// In drawing order.
    pub sprites: Vec<(Cell, Tile)>,
}

pub struct LayerTiles<'a> {
    projection: Projection,
    /// For each value of the grid, its tile and the sheet that shows it.
    tiles: Vec<Option<(Tile, SheetId)>>,
    sheets: BTreeMap<SheetId, SheetUse<'a>>,
}

impl<'a> LayerTiles<'a> {
    /// Without `draws_floating_tiles`, those are left to the layer's own sprites.
    pub fn new(
        source: &GridSource,
        sheets: &'a Sheets,
        projection: Projection,
        draws_floating_tiles: bool,
    ) -> Self {
        let mut layer = Self { projection, tiles: vec![None; source.palette.len()], sheets: BTreeMap::new() };
        for (index, &swatch) in source.palette.iter().enumerate() {
            let Swatch::Tile { tile, floats } = swatch else { continue };
            if floats && !draws_floating_tiles {
                continue;
            }
            let Some(shown) = sheets.shown(source.animation.get(&tile).copied().unwrap_or(tile)) else {
                continue;
            };
            let sheet = shown.sheet;
            let sheet_use = layer.sheets.entry(sheet.id).or_insert(SheetUse {
                sheet,
                has_turned_tiles: false,
                has_spun_tiles: false,
            });
            sheet_use.has_turned_tiles |= shown.flips.has(Flips::DIAGONAL);
            sheet_use.has_spun_tiles |= shown.flips.sixths() != 0;
            layer.tiles[index] = Some((tile, sheet.id));
        }
        layer
    }

    pub fn has_very_large_tiles(&self) -> bool {
        self.sheets.values().any(|sheet| sheet.is_very_large(self.projection.cell_size))
    }

    /// The cells whose tiles may show within `pixels`.
    pub fn cells_reaching(&self, pixels: PixelRect) -> Rect {
        let reach: PixelRect = self.reach().round_out().cast();
        let feet = PixelRect::new(pixels.min - reach.max.to_vector(), pixels.max - reach.min.to_vector());
        self.projection.cells_under(feet).grown(1)
    }

    /// `cells` are those that can show.
    pub fn plan(&self, grid: &Grid<u16>, cells: Rect, order: RenderOrder) -> TilePlan<'a> {
        let mut quads = self.sheets.clone();
        let sheets_may_overlap =
            quads.len() > 1 && self.reach() != box_at_foot(self.projection.cell_size.to_f64());
        let has_very_large_tiles = self.has_very_large_tiles();
        if (sheets_may_overlap || has_very_large_tiles)
            && let Some(sprites) = self.find(grid, cells, order, MAX_ORDERED_SPRITES, |_| true)
        {
            return TilePlan { quads: BTreeMap::new(), sprites };
        }
        let is_very_large = |sheet: &SheetUse<'_>| sheet.is_very_large(self.projection.cell_size);
        if has_very_large_tiles
            && let Some(sprites) = self.find(grid, cells, order, MAX_LARGE_SPRITES, is_very_large)
        {
            quads.retain(|_, sheet| !is_very_large(sheet));
            return TilePlan { quads, sprites };
        }
        TilePlan { quads, sprites: Vec::new() }
    }

    /// What the cell and any tile on it cover, from its bottom-left corner.
    fn reach(&self) -> PixelBox {
        let mut reach = box_at_foot(self.projection.cell_size.to_f64());
        for sheet in self.sheets.values() {
            reach = reach.union(&sheet.reach(self.projection.cell_size));
        }
        reach
    }

    /// The tiles of the wanted sheets on `cells`, in drawing order, unless there are more than `limit`.
    fn find(
        &self,
        grid: &Grid<u16>,
        cells: Rect,
        order: RenderOrder,
        limit: usize,
        is_wanted: impl Fn(&SheetUse<'_>) -> bool,
    ) -> Option<Vec<(Cell, Tile)>> {
        let wanted_tile = |(tile, sheet): (Tile, SheetId)| is_wanted(&self.sheets[&sheet]).then_some(tile);
        let wanted: Vec<_> = self.tiles.iter().map(|tile| tile.and_then(wanted_tile)).collect();
        let cells = cells.intersection(grid.size().rect());
        let chunks = chunks_over(cells).cells().filter_map(|chunk| Some((chunk, grid.chunks().get(chunk)?)));
        if chunks.clone().count() > MAX_CHUNKS_SEARCHED {
            return None;
        }
        let mut found = Vec::new();
        for (chunk, values) in chunks {
            for cell in chunk_area(chunk).intersection(cells).cells() {
                if let Some(tile) = wanted[usize::from(values.get(index_in_chunk(cell)))] {
                    found.push((cell, tile));
                }
            }
            if found.len() > limit {
                return None;
            }
        }
        found.sort_unstable_by_key(|&(cell, _)| order.rank(cell, self.projection.lattice));
        Some(found)
    }
}
