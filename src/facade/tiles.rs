//! The tiles on a map's layers.

use std::ops::Range;

use super::art::Art;
use super::map::Map;
use super::sprite::Sprite;
use crate::error::Error;
use crate::grid::{Cell, Rect};
use crate::rules::Extra;
use crate::scene::{self, LayerView};
use crate::tileset::Flips;

/// A tile on a [`Map`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tile<'a> {
    /// The slot that placed it or is bound to it, or else its own name.
    pub name: Option<&'a str>,
    /// The name of its tileset.
    pub tileset: &'a str,
    /// Its column on the sheet.
    pub column: u32,
    /// Its row on the sheet.
    pub row: u32,
    /// Mirrored left to right.
    pub flip_x: bool,
    /// Mirrored top to bottom.
    pub flip_y: bool,
    /// x and y swapped, before either mirror.
    pub transpose: bool,
}

/// One of the tiles on a cell, ready to draw.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlacedTile {
    /// The column of its cell, on the layer's own grid.
    pub x: i32,
    /// The row of its cell.
    pub y: i32,
    /// What to draw, and where.
    pub sprite: Sprite,
    /// When to draw it. That matters where tiles reach beyond their cells.
    pub order: DrawOrder,
}

/// Sorts the tiles of one layer from the back to the front. A tile keeps its order when terrain changes elsewhere,
/// so this can be the key of a `BTreeMap` that follows the changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct DrawOrder(Place);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    OnGrid([i32; 2]),
    /// Only where tiles stand behind each other does the cell's place count before the rule's.
    OverGrid(Cell, Extra),
}

impl Map {
    /// The topmost tile on a cell of a layer.
    pub fn tile(&self, layer: &str, x: i32, y: i32) -> Option<Tile<'_>> {
        let project = self.tiled.project();
        let mark = self.tiled.tiler().layer(layer)?.mark_at(Cell::new(x, y));
        let tile = mark.tile(&project.rules)?;
        let tileset = project.tileset(tile.tileset)?;
        // A picture of a collection is a sheet of one tile.
        let at = if tileset.layout().is_some() { tile.at() } else { Cell::ZERO };
        Some(Tile {
            name: mark.name(&project.rules).or_else(|| project.tile_name(tile)),
            tileset: &tileset.name,
            column: at.x as u32,
            row: at.y as u32,
            flip_x: tile.flips.has(Flips::HORIZONTAL),
            flip_y: tile.flips.has(Flips::VERTICAL),
            transpose: tile.flips.has(Flips::DIAGONAL),
        })
    }

    /// Every tile of a layer in drawing order, with all those of a stack. Only a tile layer has any.
    ///
    /// # Errors
    /// If the level has no such layer.
    pub fn tiles(&self, layer: &str) -> Result<Vec<PlacedTile>, Error> {
        Ok(placed_tiles(self.art(), &self.view_of(layer)?, scene::everywhere()))
    }

    /// Like [`Map::tiles`], for some of the layer's cells.
    ///
    /// # Errors
    /// If the level has no such layer.
    pub fn tiles_in(
        &self,
        layer: &str,
        columns: Range<i32>,
        rows: Range<i32>,
    ) -> Result<Vec<PlacedTile>, Error> {
        let cells = Rect { min: Cell::new(columns.start, rows.start), max: Cell::new(columns.end, rows.end) };
        Ok(placed_tiles(self.art(), &self.view_of(layer)?, cells))
    }
}

pub fn placed_tiles(art: &Art, view: &LayerView<'_>, cells: Rect) -> Vec<PlacedTile> {
    let cells = cells.intersection(view.grid().size().rect());
    if !view.layer.holds_tiles() || cells.is_empty() {
        return Vec::new();
    }
    let mut tiles = Vec::new();
    let mut add = |cell: Cell, standing: scene::Sprite, place: Place| {
        if let Some(sprite) = Sprite::on_layer(art, standing, view.style) {
            tiles.push(PlacedTile { x: cell.x, y: cell.y, sprite, order: DrawOrder(place) });
        }
    };
    let lattice = view.projection.lattice;
    let palette = view.palette();
    for cell in cells.cells() {
        if let Some(tile) = palette[usize::from(view.grid().get(cell))] {
            let place = Place::OnGrid(view.level.render_order.rank(cell, lattice));
            add(cell, view.tile_sprite(tile, view.projection.foot_of(cell)), place);
        }
    }
    let palette = view.topmost_palette();
    for mut extra in view.tiled.extras_in(cells) {
        if let Some(tile) = palette[usize::from(extra.mark)] {
            let depth = if lattice.is_orthogonal() { Cell::ZERO } else { lattice.place_of(extra.cell) };
            // Marks are numbered anew whenever the rules are compiled, which must not change a tile's order.
            extra.mark = 0;
            add(extra.cell, view.extra_sprite(tile, &extra), Place::OverGrid(depth, extra));
        }
    }
    tiles.sort_by_key(|tile| tile.order);
    tiles
}
