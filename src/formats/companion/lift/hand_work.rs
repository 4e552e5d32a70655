//! Compares what the rules place with what the map shows, and makes the differences hand work.

use std::collections::{HashMap, HashSet};

use super::map::MapLayer;
use crate::error::Result;
use crate::foreign::Foreign;
use crate::formats::companion::file::BY_HAND;
use crate::formats::companion::host::Host;
use crate::formats::companion::tiles::{is_bare, loose_tile, take_lowest_tiles, tile};
use crate::formats::native::parts::SparseRows;
use crate::grid::{Cell, Grid, MAX_SIDE, Pixel, Rect, Size};
use crate::id::{EntityId, LayerId};
use crate::project::{Layer, Level, Project, TileStrata};
use crate::rules::Mark;
use crate::scene::{self, LayerView, everywhere};
use crate::tileset::{Paint, Tile};

/// What a map shows for one tile layer, in the cells of the lifted level.
pub struct Drawn {
    layer: LayerId,
    /// The lowest tile of each cell.
    pub lowest: Grid<Paint>,
    /// The layer's parts, without those tiles.
    parts: Vec<Layer>,
    /// The cells that the map has for the layer.
    area: Rect,
    /// Whether the rules' tiles can be told from the map's. If not, the parts stay layers of their own.
    pub is_comparable: bool,
}

/// Where the map has a tile.
#[derive(Clone, Copy)]
enum Spot {
    Lowest(Cell),
    OnPart(usize, Cell),
    Object(usize, EntityId),
    /// The part, the anchor, and the place in the stack.
    Stacked(usize, Cell, usize),
}

impl Drawn {
    /// `size` is the lifted layer's, and `corner` the map's cell that is its top-left one.
    pub fn of(sorted: &MapLayer, size: Size, corner: Cell) -> Option<Self> {
        let mut parts: Vec<_> = sorted.parts.iter().map(|&part| part.clone()).collect();
        let lowest = take_lowest_tiles(sorted.layer, &mut parts)?;
        for part in &mut parts {
            if let Some(tiles) = part.tiles_mut() {
                tiles.strata.resize(size, -corner);
            }
            if let Some(entities) = part.entities_mut() {
                entities.rewrite(|_| corner != Cell::ZERO, |entity| Some(entity.moved(-corner)));
            }
        }
        let area = lowest.size().rect().moved(-corner);
        Some(Self {
            layer: sorted.layer.id,
            lowest: lowest.resized(size, -corner),
            parts,
            area,
            is_comparable: true,
        })
    }

    /// Counts the stacks that an LDtk layer has as one more part.
    pub fn add_stacks_of(&mut self, layer: &Layer) {
        let mut part = layer.clone();
        if let Some(tiles) = part.tiles_mut().filter(|tiles| !tiles.imported.is_empty()) {
            tiles.strata = TileStrata::blank(self.lowest.size());
            self.parts.push(part);
        }
    }

    /// The cells on which the map lacks what the layer shows, or has a lowest tile that it does not, and the spots
    /// of the map's tiles that the layer does show.
    fn compare(&self, view: &LayerView, level: &Level, host: &Host) -> (Vec<Cell>, Vec<Spot>) {
        let foot_of = |cell: Cell| view.projection.foot_of(cell);
        let mut unclaimed = HashMap::<(Pixel, Tile), Vec<Spot>>::new();
        for (index, part) in self.parts.iter().enumerate() {
            for (cell, paint) in part.tiles().into_iter().flat_map(|tiles| tiles.strata.painted().filled()) {
                if let Some(tile) = paint.tile() {
                    unclaimed.entry((foot_of(cell), tile)).or_default().push(Spot::OnPart(index, cell));
                }
            }
            for (anchor, stack) in part.tiles().into_iter().flat_map(|tiles| tiles.imported.iter()) {
                for (height, placement) in stack.iter().enumerate() {
                    let key = (foot_of(anchor) + placement.shift, placement.tile);
                    unclaimed.entry(key).or_default().push(Spot::Stacked(index, anchor, height));
                }
            }
            for object in part.entities().iter() {
                if let Some(key) = loose_tile(object, level) {
                    unclaimed.entry(key).or_default().push(Spot::Object(index, object.id));
                }
            }
        }
        let mut differing = Vec::new();
        let mut claimed = Vec::new();
        let palette = view.palette();
        for cell in self.lowest.size().rect().cells() {
            match (palette[usize::from(view.grid().get(cell))], self.lowest.get(cell).tile()) {
                (own, shown) if own == shown => {}
                (None, Some(shown)) => {
                    unclaimed.entry((foot_of(cell), shown)).or_default().push(Spot::Lowest(cell))
                }
                // LDtk has no room for the cells of a layer that overhangs.
                _ if !host.is_tiled() && !self.area.contains(cell) => {}
                // Tiled has an object for each.
                (Some(own), None) if view.layer.overhangs() => {
                    match unclaimed.get_mut(&(foot_of(cell), own)).and_then(Vec::pop) {
                        Some(spot) => claimed.push(spot),
                        None => differing.push(cell),
                    }
                }
                _ => differing.push(cell),
            }
        }
        let tiles = view.topmost_palette();
        for extra in view.tiled.extras_in(everywhere()) {
            let Some(tile) = tiles[usize::from(extra.mark)] else { continue };
            let foot = foot_of(extra.cell) + extra.offset;
            let is_held_as_stack = matches!(view.tiled.marks[usize::from(extra.mark)], Mark::Imported(_));
            match unclaimed.get_mut(&(foot, tile)).and_then(Vec::pop) {
                Some(spot) => claimed.push(spot),
                None if !host.is_tiled() && is_held_as_stack => {}
                None => differing.push(extra.cell),
            }
        }
        for spot in unclaimed.into_values().flatten() {
            if let Spot::Lowest(cell) = spot {
                differing.push(cell);
            }
        }
        (differing, claimed)
    }

    /// The parts, with only what the layer itself does not show. Any that has nothing left is dropped.
    fn into_remainders(mut self, claimed: &[Spot]) -> Vec<Layer> {
        let mut objects = HashSet::new();
        let mut stacked = HashSet::new();
        for &spot in claimed {
            match spot {
                Spot::Lowest(_) => {}
                Spot::OnPart(index, cell) => {
                    if let Some(tiles) = self.parts[index].tiles_mut() {
                        tiles.strata.paint(&[cell], Paint::UNTOUCHED);
                    }
                }
                Spot::Stacked(index, anchor, height) => {
                    stacked.insert((index, anchor, height));
                }
                Spot::Object(index, id) => {
                    objects.insert((index, id));
                }
            }
        }
        for (index, part) in self.parts.iter_mut().enumerate() {
            if let Some(tiles) = part.tiles_mut() {
                let mut remaining = Vec::new();
                for (anchor, stack) in tiles.imported.iter() {
                    let heights =
                        (0..stack.len()).filter(|&height| !stacked.contains(&(index, anchor, height)));
                    remaining.push((anchor, heights.map(|height| stack[height]).collect::<Vec<_>>()));
                }
                tiles.imported = remaining.into_iter().filter(|(_, stack)| !stack.is_empty()).collect();
            }
            if let Some(entities) = part.entities_mut() {
                entities.rewrite(|object| objects.contains(&(index, object.id)), |_| None);
            }
        }
        self.parts.retain(|part| !is_bare(part));
        self.parts
    }
}

/// The cells of a layer's `by_hand` rows.
pub fn mask_of(rows: &SparseRows) -> impl Iterator<Item = Cell> {
    let rows = rows.iter().filter(|(y, _)| (0..MAX_SIDE).contains(y));
    rows.flat_map(|(&y, row)| {
        row.chars()
            .zip(0..MAX_SIDE)
            .filter(|&(symbol, _)| symbol == BY_HAND)
            .map(move |(_, x)| Cell::new(x, y))
    })
}

/// Paints each cell on which the map differs from the rules. What a colleague has stacked on such a cell, or added
/// to a part, goes on a layer of its own above. Returns the number of cells that were painted.
pub fn take_hand_work(
    project: &Project,
    level: &mut Level,
    all_drawn: Vec<Drawn>,
    host: &Host,
) -> Result<usize> {
    if all_drawn.is_empty() {
        return Ok(0);
    }
    let mut painted_count = 0;
    let mut tiled = tile(project, level)?;
    let mut claims = vec![Vec::new(); all_drawn.len()];
    // Rules may read a layer that has just been painted. Each round paints more cells, so this comes to an end.
    loop {
        let count_before = painted_count;
        for (drawn, claimed) in all_drawn.iter().zip(&mut claims).filter(|(drawn, _)| drawn.is_comparable) {
            let Some(view) = scene::layers(&tiled).find(|view| view.layer.id == drawn.layer) else {
                continue;
            };
            let (differing, spots) = drawn.compare(&view, level, host);
            *claimed = spots;
            let index = level.layer_index(drawn.layer)?;
            let Some(tiles) = level.layers[index].tiles_mut() else { continue };
            for cell in differing {
                let paint = drawn.lowest.get(cell).tile().map_or(Paint::ERASED, Paint::from);
                painted_count += usize::from(tiles.strata.painted().get(cell) != paint);
                tiles.strata.paint(&[cell], paint);
            }
        }
        if painted_count == count_before {
            break;
        }
        tiled.follow(Project { levels: vec![level.clone().shared()], ..project.clone() }, 0)?;
    }
    for (drawn, claimed) in all_drawn.into_iter().zip(claims) {
        let above = level.layer_index(drawn.layer)? + 1;
        for (mut layer, position) in drawn.into_remainders(&claimed).into_iter().zip(above..) {
            layer.name = level.unused_layer_name(&format!("{} by hand", level.layers[above - 1].name));
            layer.id = level.unused_layer_id(&layer.name);
            layer.parent = level.layers[above - 1].parent;
            layer.foreign = Foreign::default();
            if let (Some(grid), Some(&own)) = (layer.grid_mut(), level.layers[above - 1].grid()) {
                grid.overhang = own.overhang;
            }
            level.layers.insert(position, layer);
        }
    }
    level.fit_layers();
    Ok(painted_count)
}
