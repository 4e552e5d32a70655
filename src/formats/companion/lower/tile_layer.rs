//! Bakes what a tile layer shows into plain layers of painted tiles.

use std::collections::BTreeSet;

use super::art::Art;
use crate::grid::{Cell, Grid, Projection, Size};
use crate::project::{Layer, LayerContent, LayerGrid, Overlap, TileLayer, TileStrata};
use crate::scene::{Content, LayerView, Part, PlaneStack, Sprite, everywhere};
use crate::tileset::{Paint, Tile};

/// Whether a layer shows anything but what was put on it by hand. `written` are the layers that rules write to.
pub fn needs_baking(layer: &Layer, written: &BTreeSet<&str>) -> bool {
    let is_derived = |tiles: &TileLayer| {
        tiles.grid.cell_size.is_some() || !tiles.imported.is_empty() || !tiles.strata.generated().is_blank()
    };
    written.contains(layer.name.as_str()) || layer.overhangs() || layer.tiles().is_some_and(is_derived)
}

/// Deals a layer's tiles onto planes of a map. The first plane is one of opaque tiles.
pub fn deal(view: &LayerView, map: Projection, art: &mut Art) -> Vec<Part> {
    let palette = view.palette();
    let mut sprites = view.sprites_on(everywhere());
    let is_on_map_grid = view.projection.cell_size == map.cell_size;
    if is_on_map_grid && sprites.is_empty() && !view.layer.overhangs() {
        return vec![Part::opaque(Content::Tiles { grid: view.grid().clone(), palette })];
    }
    let mut stack = PlaneStack::new(map.size, map);
    let loose_tiles: Vec<_> = if is_on_map_grid {
        stack.add_grid(view.grid(), &palette)
    } else {
        view.grid().filled().filter_map(|(cell, index)| Some((cell, palette[usize::from(index)]?))).collect()
    };
    let as_sprite = |(cell, tile): (Cell, Tile)| Sprite::standing_on(view.projection.foot_of(cell), tile);
    let mut off_grid: Vec<_> = loose_tiles.into_iter().map(as_sprite).collect();
    off_grid.append(&mut sprites);
    for sprite in &off_grid {
        stack.add_sprite(sprite, art.with(sprite.tile.tileset));
    }
    stack.finish()
}

/// A plane's tiles as painted ones. `grid` has indices into `palette`.
pub fn paints(grid: &Grid<u16>, palette: &[Option<Tile>]) -> Grid<Paint> {
    let palette: Vec<_> = palette.iter().map(|tile| tile.map_or(Paint::UNTOUCHED, Paint::from)).collect();
    grid.map(|index| palette[usize::from(index)])
}

/// A plain layer of a map of `size` cells.
pub fn painted_layer(painted: &Grid<Paint>, size: Size) -> LayerContent {
    let strata = TileStrata::new(Grid::new(size), painted.resized(size, Cell::ZERO));
    LayerContent::Tiles(TileLayer {
        strata,
        ..TileLayer::blank(LayerGrid::default(), Overlap::Replace, size)
    })
}
