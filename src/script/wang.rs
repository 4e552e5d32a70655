//! The terrain of a layer that is tiled from a Wang set. It is read from the tiles, and painted with the terrain brush.

use std::cell::RefCell;

use super::handles::LayerHandle;
use super::session::{Session, find_named};
use crate::error::Result;
use crate::formats::FileView;
use crate::grid::{Cell, Lattice, Rect};
use crate::id::LevelId;
use crate::paint::wang::{WangInk, WangTip};
use crate::tileset::{Paint, Tile};

impl Session {
    /// The sets that the tiles on and round a cell belong to, the cell's own first. Each ink has the colour 0.
    fn wang_sets_near(&mut self, layer: LayerHandle, at: Cell) -> Result<Vec<WangInk>> {
        let mut sets = Vec::new();
        for cell in [at].into_iter().chain(Rect::of(at).grown(1).cells()) {
            let Some(tile) = self.tile(layer, cell)? else { continue };
            let project = self.draft.project();
            let count = project.tileset(tile.tileset).map_or(0, |tileset| tileset.wang_sets.len());
            for set in 0..count {
                let ink = WangInk { tileset: tile.tileset, set, colour: 0 };
                let is_new = !sets.contains(&ink);
                if is_new
                    && self.brushes.get(project, ink).is_some_and(|brush| brush.colours_of(tile).is_some())
                {
                    sets.push(ink);
                }
            }
        }
        Ok(sets)
    }

    /// Lends `work` a way to read the layer's tiles.
    fn with_tiles<T>(
        &mut self,
        layer: LayerHandle,
        work: impl FnOnce(&dyn Fn(Cell) -> Option<Tile>) -> T,
    ) -> T {
        let session = RefCell::new(self);
        work(&|cell| session.borrow_mut().tile(layer, cell).ok().flatten())
    }

    /// A level's grid, for cells that are counted as its file counts them.
    pub fn file_lattice(&self, level: LevelId) -> Result<Lattice> {
        Ok(self.level(level)?.lattice.seen_from(-self.view.origin(level)))
    }

    pub fn wang_terrain(&mut self, layer: LayerHandle, at: Cell) -> Result<Option<String>> {
        let area = self.area(layer)?;
        let lattice = self.file_lattice(layer.level)?;
        for ink in self.wang_sets_near(layer, at)? {
            let Some(brush) = self.brushes.get(self.draft.project(), ink) else { continue };
            if let Some(colour) =
                self.with_tiles(layer, |tile_at| brush.colour_at(tile_at, area, lattice, at))
            {
                return Ok(WangInk { colour, ..ink }.name(self.project()));
            }
        }
        Ok(None)
    }

    /// Of several colours with this name, it is the one in the set that the tiles at `at` are from.
    fn wang_ink(&mut self, layer: LayerHandle, at: Cell, name: Option<&str>) -> Result<Option<WangInk>> {
        let near = self.wang_sets_near(layer, at)?;
        let Some(name) = name else { return Ok(near.first().copied()) };
        let colours = self.brushes.colours(self.draft.project());
        let first = find_named("terrain", name, colours.iter().map(|(ink, name)| (name.as_str(), *ink)))?;
        let in_set = |set: &WangInk| {
            colours.iter().find(|(ink, own)| own == name && WangInk { colour: 0, ..*ink } == *set)
        };
        Ok(Some(near.iter().find_map(in_set).map_or(first, |&(ink, _)| ink)))
    }

    pub fn paint_wang_terrain(
        &mut self,
        layer: LayerHandle,
        cells: Rect,
        tip: WangTip,
        name: Option<&str>,
    ) -> Result<()> {
        let Some(ink) = self.wang_ink(layer, cells.min, name)? else { return Ok(()) };
        let Some(brush) = self.brushes.get(self.draft.project(), ink) else { return Ok(()) };
        let level = self.level(layer.level)?;
        let seed = level.seed;
        let lattice = self.file_lattice(layer.level)?;
        let mut area = self.area(layer)?;
        if FileView::is_infinite(level) {
            area = area.union(cells.grown(1));
        }
        // The corners along the right and bottom edges are the top-left ones of cells beyond them.
        let with_far_corners = Rect { max: area.max + Cell::new(1, 1), ..area };
        if !cells.is_empty() && !with_far_corners.overlaps(cells) {
            return Err(self.outside(layer, cells.min));
        }
        let cells: Vec<_> = cells.cells().collect();
        for (cell, tile) in
            self.with_tiles(layer, |tile_at| brush.paint(tile_at, area, lattice, &cells, tip, seed))
        {
            self.paint_tile(layer, cell, tile.map_or(Paint::ERASED, Paint::from))?;
        }
        Ok(())
    }
}
