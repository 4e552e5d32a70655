//! Reading and painting the cells of a layer. Reading sees what is painted at once, although the edits wait in a batch.

use super::handles::{LayerHandle, LayerPart};
use super::session::Session;
use crate::error::{Error, Result, error};
use crate::formats::FileView;
use crate::grid::{Cell, Rect};
use crate::id::{LayerId, LevelId};
use crate::project::{Edit, Layer, LevelEdit, Style, TileLayer};
use crate::rules::{Source, TerrainCode};
use crate::tileset::{Paint, Tile};

/// Batches are applied once they have this many cells, which bounds their memory.
const MAX_BATCHED_CELLS: usize = 1 << 16;

impl Session {
    /// The layer of a handle, unless that is a terrain layer alone.
    pub fn layer(&self, handle: LayerHandle) -> Result<&Layer> {
        match handle.part {
            LayerPart::Layer(id) => self.draft.layer(handle.level, id),
            LayerPart::Terrain(index) => Err(error!(
                "layer \"{}\" is terrain alone, which is not drawn",
                self.terrain_layer_names[index]
            )),
        }
    }

    fn tile_layer(&self, handle: LayerHandle) -> Result<(&Layer, &TileLayer)> {
        let layer = self.layer(handle)?;
        Ok((layer, layer.tiles().ok_or_else(|| error!("layer \"{}\" holds no tiles", layer.name))?))
    }

    /// The name of the terrain layer that a handle stands for. In LDtk, one layer is both terrain and tiles.
    pub fn terrain_layer_name(&self, handle: LayerHandle) -> Result<Option<&str>> {
        match handle.part {
            LayerPart::Terrain(index) => Ok(Some(&self.terrain_layer_names[index])),
            LayerPart::Layer(id) => {
                let terrain = self.level(handle.level)?.terrain(&self.layer(handle)?.name);
                Ok(terrain.filter(|terrain| terrain.grid_of == Some(id)).map(|terrain| terrain.name.as_str()))
            }
        }
    }

    /// A layer's cells, in the coordinates of the file.
    pub fn area(&self, handle: LayerHandle) -> Result<Rect> {
        let level = self.level(handle.level)?;
        let size = match handle.part {
            LayerPart::Layer(_) => level.size_of(self.layer(handle)?),
            LayerPart::Terrain(index) => {
                let terrain = level.terrain(&self.terrain_layer_names[index]);
                terrain.map_or(level.size, |terrain| terrain.cells().size())
            }
        };
        Ok(Rect::at(self.view.origin(level.id), size))
    }

    /// The level's own cell for one of the file. An infinite map grows to hold it.
    fn cell_to_paint(&mut self, handle: LayerHandle, at: Cell) -> Result<Cell> {
        let area = self.area(handle)?;
        if !area.contains(at) {
            let grown = FileView::grown_to_hold(self.level(handle.level)?, area, at);
            self.grow(handle.level, grown.ok_or_else(|| self.outside(handle, at))?)?;
        }
        Ok(at - self.view.origin(handle.level))
    }

    /// An image layer's offset counts from the level's corner, so it changes for the picture to stay where it is.
    fn grow(&mut self, id: LevelId, bounds: Rect) -> Result<()> {
        let level = self.level(id)?;
        let own_bounds = bounds.moved(-self.view.origin(id));
        let shift = -level.projection().corner_of_part(own_bounds);
        let mut edits = vec![LevelEdit::Resize(own_bounds).in_level(id)];
        for layer in level.layers.iter().filter(|layer| layer.image().is_some()) {
            let style = Style { offset: layer.style.offset + shift, ..layer.style };
            edits.push(LevelEdit::StyleLayer { id: layer.id, style }.in_level(id));
        }
        self.apply(Edit::Several(edits))
    }

    /// The error for painting a cell that a layer does not have.
    pub fn outside(&self, handle: LayerHandle, at: Cell) -> Error {
        let name = self.level(handle.level).map_or("", |level| &level.name);
        let size = self.area(handle).unwrap_or_default().size();
        error!("cell {at} is outside the layer, which is {size} cells in level \"{name}\"")
    }

    /// Crops or grows a level to these cells of the file.
    pub fn set_bounds(&mut self, level: LevelId, bounds: Rect) -> Result<()> {
        self.edit_level(level, LevelEdit::Resize(bounds.moved(-self.view.origin(level))))
    }

    fn apply_cell_batch(&mut self, level: LevelId) -> Result<()> {
        self.cell_batches.remove(&level).map_or(Ok(()), |batch| batch.apply(level, &mut self.draft))
    }

    fn count_batched_cell(&mut self) -> Result<()> {
        self.batched_cells += 1;
        if self.batched_cells >= MAX_BATCHED_CELLS { self.apply_cell_batches() } else { Ok(()) }
    }

    fn batched_paint(&self, level: LevelId, layer: LayerId, cell: Cell) -> Option<Paint> {
        self.cell_batches.get(&level)?.tiles.get(&layer)?.get(&cell).copied()
    }

    /// The topmost tile that shows on a cell of the file.
    pub fn tile(&mut self, handle: LayerHandle, at: Cell) -> Result<Option<Tile>> {
        let (layer, tiles) = self.tile_layer(handle)?;
        let id = layer.id;
        let cell = at - self.view.origin(handle.level);
        if !tiles.strata.size().rect().contains(cell) {
            return Ok(None);
        }
        let batched = self.batched_paint(handle.level, id, cell);
        if let Some(paint) = batched
            && paint != Paint::UNTOUCHED
        {
            return Ok(paint.tile());
        }
        if self.draft.shows_only_stored_tiles(layer) {
            let stratum = if batched.is_some() { tiles.strata.generated() } else { tiles.strata.merged() };
            return Ok(stratum.get(cell).tile());
        }
        if batched.is_some() || self.cell_batches.get(&handle.level).is_some_and(|batch| batch.reaches_rules)
        {
            self.apply_cell_batch(handle.level)?;
        }
        let tiled = self.draft.tiled(handle.level)?;
        let marks = tiled.level().layer(id).and_then(|layer| tiled.tiler().layer(&layer.name));
        Ok(marks.and_then(|marks| marks.mark_at(cell).tile(&tiled.project().rules)))
    }

    pub fn paint_tile(&mut self, handle: LayerHandle, at: Cell, mut paint: Paint) -> Result<()> {
        self.tile_layer(handle)?;
        if paint.tile().is_none() && self.is_empty_beyond_the_edge(handle, at)? {
            return Ok(());
        }
        let cell = self.cell_to_paint(handle, at)?;
        let (layer, tiles) = self.tile_layer(handle)?;
        let id = layer.id;
        // With nothing under it to hide, an erased cell is one that was never painted.
        let is_bare = self.draft.shows_only_stored_tiles(layer)
            && tiles.strata.generated().get(cell) == Paint::UNTOUCHED;
        if paint == Paint::ERASED && is_bare {
            paint = Paint::UNTOUCHED;
        }
        let is_first =
            !self.cell_batches.get(&handle.level).is_some_and(|batch| batch.tiles.contains_key(&id));
        let reaches_rules = is_first && self.draft.do_rules_read(&Source::Layer(layer.name.clone()));
        let batch = self.cell_batches.entry(handle.level).or_default();
        batch.reaches_rules |= reaches_rules;
        batch.tiles.entry(id).or_default().insert(cell, paint);
        self.count_batched_cell()
    }

    /// Erasing such a cell must not make an infinite map grow.
    fn is_empty_beyond_the_edge(&self, handle: LayerHandle, at: Cell) -> Result<bool> {
        Ok(FileView::is_infinite(self.level(handle.level)?) && !self.area(handle)?.contains(at))
    }

    /// The code on a cell of the file. `layer` is the handle's [`Self::terrain_layer_name`].
    pub fn terrain_code(&self, handle: LayerHandle, layer: &str, at: Cell) -> Result<TerrainCode> {
        let cell = at - self.view.origin(handle.level);
        let batch = self.cell_batches.get(&handle.level);
        if let Some(&code) = batch.and_then(|batch| batch.terrains.get(layer)?.get(&cell)) {
            return Ok(code);
        }
        Ok(self.level(handle.level)?.terrain(layer).map_or(0, |terrain| terrain.cells().get(cell)))
    }

    pub fn paint_terrain(
        &mut self,
        handle: LayerHandle,
        layer: String,
        at: Cell,
        code: TerrainCode,
    ) -> Result<()> {
        if code == 0 && self.is_empty_beyond_the_edge(handle, at)? {
            return Ok(());
        }
        let cell = self.cell_to_paint(handle, at)?;
        let batch = self.cell_batches.entry(handle.level).or_default();
        batch.reaches_rules = true;
        batch.terrains.entry(layer).or_default().insert(cell, code);
        self.count_batched_cell()
    }
}
