//! Copies, clears and moves what is selected.

use std::collections::HashMap;

use super::brush::Brush;
use super::painter::Painter;
use super::selection::Selection;
use super::surface::Surface;
use crate::grid::{Cell, Grid, Rect};
use crate::project::{Edit, Entity, Layer, Level, LevelEdit, Stamp, TiledLevel, copies};
use crate::tileset::Paint;

impl Surface {
    pub fn copy(&self, tiled: &TiledLevel, selection: &Selection) -> Stamp {
        let level = tiled.level();
        let starts_shifted = level.lattice.shifts(selection.bounds.min);
        let mut stamp =
            Stamp { source: Some(level.id), starts_shifted, ..Stamp::empty(selection.bounds.size()) };
        for terrain in self.terrains(level) {
            let code_at = |cell| match terrain.cells().get(cell) {
                0 => None,
                code => Some(code),
            };
            if let Some(grid) = selected_values(selection, code_at) {
                stamp.terrains.push((terrain.name.clone(), grid));
            }
        }
        for layer in self.attached_layers(level) {
            if let Some(tiles) = layer.tiles()
                && has_chunks(tiles.strata.merged())
                && let Some(grid) = selected_values(selection, |cell| tiles.strata.merged().get(cell))
            {
                stamp.tiles.push((Some(layer.name.clone()), grid));
            }
        }
        if let Self::Tiles(_) = self
            && let Some(grid) =
                self.tile_layer(level).and_then(|layer| copy_shown_tiles(tiled, layer, selection))
        {
            stamp.tiles.push((None, grid));
        }
        stamp.tiles.extend(self.copy_layers(tiled, selection));
        for entity in self.selected_entities(level, selection) {
            stamp.entities.push(entity.clone().moved(-selection.bounds.min));
        }
        stamp
    }

    pub fn clear(&self, tiled: &TiledLevel, selection: &Selection) -> Vec<Edit> {
        let level = tiled.level();
        let entities = self.selected_entities(level, selection).iter().map(|entity| entity.id).collect();
        let mut edits = self.clear_cells(level, selection);
        edits.push(LevelEdit::RemoveEntities(entities).in_level(level.id));
        edits
    }

    /// Moves what is selected by some steps. Entities keep their ids, so that references to them hold.
    pub fn shift(&self, tiled: &TiledLevel, selection: &Selection, steps: Cell) -> Edit {
        let level = tiled.level();
        let stamp = self.copy(tiled, selection);
        let (stamp, corner) = stamp.laid_on(level.lattice.step(selection.bounds.min, steps), level.lattice);
        let target = Rect::at(corner, stamp.size);
        let layer = self.tile_layer(level).map(|layer| layer.id);
        let painter = Painter { level, brush: Brush::default(), layer, selection: None };

        let mut edits = self.clear_cells(level, selection);
        edits.extend(painter.fill(&stamp, &target.cells().collect::<Vec<_>>(), target.min));
        let entities = stamp.entities.iter().map(|entity| entity.clone().moved(target.min)).collect();
        edits.push(LevelEdit::PutEntities { layer: None, entities }.in_level(level.id));
        Edit::Named("move selection", edits)
    }

    /// Puts a copy of what is selected beside it. Each entity's copy goes on that entity's layer.
    pub fn repeat(&self, tiled: &TiledLevel, selection: &Selection, steps: Cell) -> Edit {
        let level = tiled.level();
        let stamp = Stamp { entities: Vec::new(), ..self.copy(tiled, selection) };
        let layer = self.tile_layer(level).map(|layer| layer.id);
        let painter = Painter { level, brush: Brush::default(), layer, selection: None };
        let mut edits = painter.place(&stamp, level.lattice.step(selection.bounds.min, steps));

        let originals = self.selected_entities(level, selection);
        let moved: Vec<_> =
            originals.iter().map(|&entity| entity.clone().stepped(level.lattice, steps)).collect();
        let mut copy_of: HashMap<_, _> =
            moved.iter().map(|entity| entity.id).zip(copies(&moved, Some(level.id), level.id)).collect();
        for layer in &level.layers {
            let near = layer.entities().within(selection.bounds);
            let entities: Vec<_> = near.filter_map(|entity| copy_of.remove(&entity.id)).collect();
            if !entities.is_empty() {
                edits.push(LevelEdit::PutEntities { layer: Some(layer.id), entities }.in_level(level.id));
            }
        }
        Edit::Named("copy selection", edits)
    }

    /// A stamp of several layers' tiles, for the surface's tile layers in their order, if it has just as many.
    pub fn aimed(&self, level: &Level, stamp: &Stamp) -> Option<Stamp> {
        let mut targets = self.layers(level);
        targets.retain(|layer| layer.holds_tiles());
        if targets.len() < 2 || targets.len() != stamp.tiles.len() {
            return None;
        }
        let mut aimed = stamp.clone();
        for ((name, _), target) in aimed.tiles.iter_mut().zip(targets) {
            *name = Some(target.name.clone());
        }
        Some(aimed)
    }

    /// The tiles of each of several layers, unless none has any. A layer without tiles is listed too, so that the
    /// copy can be aimed at as many others.
    fn copy_layers(&self, tiled: &TiledLevel, selection: &Selection) -> Vec<(Option<String>, Grid<Paint>)> {
        let mut copied = Vec::new();
        for layer in self.layers(tiled.level()).into_iter().filter(|layer| layer.holds_tiles()) {
            let grid = copy_shown_tiles(tiled, layer, selection);
            copied
                .push((Some(layer.name.clone()), grid.unwrap_or_else(|| Grid::new(selection.bounds.size()))));
        }
        if copied.iter().any(|(_, grid)| has_chunks(grid)) { copied } else { Vec::new() }
    }

    fn selected_entities<'a>(&self, level: &'a Level, selection: &Selection) -> Vec<&'a Entity> {
        let layers = self.attached_layers(level).into_iter().chain(self.layers(level));
        let near = layers.flat_map(|layer| layer.entities().within(selection.bounds));
        near.filter(|entity| selection.contains(entity.cell())).collect()
    }

    fn clear_cells(&self, level: &Level, selection: &Selection) -> Vec<Edit> {
        let mut edits = Vec::new();
        for terrain in self.terrains(level) {
            let cells = selection.cells().collect();
            edits.push(LevelEdit::PaintTerrain { layer: terrain.name.clone(), cells, terrain: 0 });
        }
        for layer in self.attached_layers(level).into_iter().filter(|layer| layer.has_content()) {
            let Some(tiles) = layer.tiles() else { continue };
            // A painted tile can be taken away, but a template's tile can only be painted out.
            let strata =
                [(tiles.strata.painted(), Paint::UNTOUCHED), (tiles.strata.generated(), Paint::ERASED)];
            for (stratum, paint) in strata {
                let cells: Vec<_> =
                    selection.cells().filter(|&cell| stratum.get(cell) != Paint::UNTOUCHED).collect();
                if !cells.is_empty() {
                    edits.push(LevelEdit::PaintTiles { layer: layer.id, cells, paint });
                }
            }
        }
        let mut edits: Vec<_> = edits.into_iter().map(|edit| edit.in_level(level.id)).collect();
        if self.tile_layer(level).is_some() {
            edits.extend(self.paint_all(level, &selection.cells().collect::<Vec<_>>(), Paint::ERASED));
        }
        edits
    }
}

fn copy_shown_tiles(tiled: &TiledLevel, layer: &Layer, selection: &Selection) -> Option<Grid<Paint>> {
    let shown = tiled.tiler().layer(&layer.name)?;
    let tiles = shown.marks.iter().map(|mark| mark.tile(&tiled.project().rules));
    let paints: Vec<_> = tiles.map(|tile| tile.map_or(Paint::UNTOUCHED, Paint::from)).collect();
    selected_values(selection, |cell| paints[usize::from(shown.cells.get(cell))])
}

/// The values of the selected cells, as a grid that starts at the selection's corner. `None` if all are the default.
fn selected_values<T: Copy + Default + PartialEq>(
    selection: &Selection,
    value_at: impl Fn(Cell) -> T,
) -> Option<Grid<T>> {
    let selected_value = |cell| if selection.contains(cell) { value_at(cell) } else { T::default() };
    let values: Vec<_> = selection.bounds.cells().map(selected_value).collect();
    let grid = Grid::from_rows(selection.bounds.size(), &values);
    has_chunks(&grid).then_some(grid)
}

/// A grid without chunks is blank, which is quicker to find out than by looking at its cells.
fn has_chunks<T: Copy + Default + PartialEq>(grid: &Grid<T>) -> bool {
    grid.chunks().iter().next().is_some()
}
