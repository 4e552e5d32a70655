//! The layers that Automapping works on, as plain rows of numbers.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;
use serde_json::Value;

use super::options::Border;
use crate::formats::tiled::stated_name;
use crate::grid::{Cell, Grid, Rect, chunk_area, chunks_over, index_in_chunk};
use crate::project::{Entity, Layer, TiledLevel};
use crate::tileset::Tile;

/// An index into the canvas's tiles.
pub type Number = u32;
pub const EMPTY: Number = 0;

pub struct Canvas<'a> {
    pub tiled: &'a TiledLevel,
    /// The cells that are held. They reach beyond those that can change, as far as any rule looks.
    pub area: Rect,
    /// The map's own cells, unless it is infinite.
    pub bounds: Option<Rect>,
    pub tiles: IndexSet<Option<Tile>, FxBuildHasher>,
    pub tile_layers: IndexMap<String, TilePlane<'a>>,
    pub object_layers: IndexMap<String, ObjectList<'a>>,
}

pub struct TilePlane<'a> {
    /// The layer that the map has, if it has one.
    pub layer: Option<&'a Layer>,
    /// In reading order. Beyond the map they are empty.
    pub numbers: Vec<Number>,
    /// What they were at first, once anything is written.
    pub before: Option<Vec<Number>>,
    /// It counts the changes, so that what was worked out from the numbers is known to be stale.
    pub revision: usize,
    pub properties: Vec<Value>,
}

pub struct ObjectList<'a> {
    pub layer: Option<&'a Layer>,
    /// Those of the layer's own objects that stay.
    pub kept: Vec<Entity>,
    pub added: Vec<Entity>,
    pub properties: Vec<Value>,
}

impl<'a> Canvas<'a> {
    pub fn new(tiled: &'a TiledLevel, area: Rect, bounds: Option<Rect>) -> Self {
        let tiles = IndexSet::from_iter([None]);
        Self { tiled, area, bounds, tiles, tile_layers: IndexMap::new(), object_layers: IndexMap::new() }
    }

    pub fn number_of(&mut self, tile: Option<Tile>) -> Number {
        self.tiles.insert_full(tile).0 as Number
    }

    pub fn index_of(&self, cell: Cell) -> usize {
        let within = cell - self.area.min;
        within.y as usize * self.area.size().width as usize + within.x as usize
    }

    /// The lowest layer of a name, which is the one that Tiled finds.
    fn find(&self, name: &str, is_wanted: fn(&Layer) -> bool) -> Option<&'a Layer> {
        self.tiled.level().layers.iter().find(|layer| is_wanted(layer) && stated_name(layer) == name)
    }

    /// The index of the tile layer of this name. One that the map lacks is empty.
    pub fn tile_layer(&mut self, name: &str) -> usize {
        if let Some(index) = self.tile_layers.get_index_of(name) {
            return index;
        }
        let layer = self.find(name, Layer::holds_tiles);
        let mut numbers = vec![EMPTY; self.area.size().area()];
        let tiled = self.tiled;
        if let Some(shown) = layer.and_then(|layer| tiled.tiler().layer(&layer.name)) {
            let by_mark: Vec<_> =
                shown.marks.iter().map(|mark| self.number_of(mark.tile(&tiled.project().rules))).collect();
            self.copy(&shown.cells, &by_mark, &mut numbers);
        }
        let plane = TilePlane { layer, numbers, before: None, revision: 0, properties: Vec::new() };
        self.tile_layers.insert_full(name.into(), plane).0
    }

    fn copy(&self, marks: &Grid<u16>, by_mark: &[Number], numbers: &mut [Number]) {
        let shown = self.area.intersection(marks.size().rect());
        for chunk in chunks_over(shown).cells() {
            let Some(cells) = marks.chunks().get(chunk) else { continue };
            let cells = cells.values();
            let part = chunk_area(chunk).intersection(shown);
            for first in (part.min.y..part.max.y).map(|y| Cell::new(part.min.x, y)) {
                let row = &cells[index_in_chunk(first)..][..part.size().width as usize];
                for (number, &mark) in numbers[self.index_of(first)..].iter_mut().zip(row) {
                    *number = by_mark[usize::from(mark)];
                }
            }
        }
    }

    pub fn object_layer(&mut self, name: &str) -> &mut ObjectList<'a> {
        let layer = self.find(name, Layer::holds_entities);
        self.object_layers.entry(name.into()).or_insert_with(|| {
            let kept = layer.into_iter().flat_map(|layer| layer.entities().iter().cloned()).collect();
            ObjectList { layer, kept, added: Vec::new(), properties: Vec::new() }
        })
    }

    pub fn is_locked(&self, layer: Option<&Layer>) -> bool {
        layer.is_some_and(|layer| self.tiled.level().is_locked(layer))
    }

    /// The cell whose tile a rule sees on `cell`.
    pub fn seen_at(&self, cell: Cell, border: Border) -> Cell {
        match (self.bounds, border) {
            (Some(bounds), Border::Overflow) => bounds.nearest(cell),
            (Some(bounds), Border::Wrap) => {
                Cell::new(cell.x.rem_euclid(bounds.max.x), cell.y.rem_euclid(bounds.max.y))
            }
            _ => cell,
        }
    }

    pub fn number_at(&self, layer: usize, cell: Cell) -> Number {
        if self.area.contains(cell) { self.tile_layers[layer].numbers[self.index_of(cell)] } else { EMPTY }
    }

    /// A cell beyond the map is passed over.
    pub fn write(&mut self, layer: usize, cell: Cell, number: Number) {
        if !self.area.contains(cell) || self.bounds.is_some_and(|bounds| !bounds.contains(cell)) {
            return;
        }
        let index = self.index_of(cell);
        let plane = &mut self.tile_layers[layer];
        if plane.numbers[index] != number {
            plane.before.get_or_insert_with(|| plane.numbers.clone());
            plane.numbers[index] = number;
            plane.revision += 1;
        }
    }

    /// The cells of one row of a layer that have changed, with their numbers.
    pub fn changes_in_row(&self, plane: &TilePlane, y: i32) -> impl Iterator<Item = (Cell, Number)> {
        let left = self.area.min.x;
        let start = self.index_of(Cell::new(left, y));
        let row = start..start + self.area.size().width as usize;
        let before = plane.before.as_ref().map_or(&[][..], |before| &before[row.clone()]);
        let changed = plane.numbers[row].iter().zip(before).zip(left..).filter(|((new, old), _)| new != old);
        changed.map(move |((&number, _), x)| (Cell::new(x, y), number))
    }

    /// The cells of a layer that have changed, in reading order.
    pub fn changes(&self, plane: &TilePlane) -> impl Iterator<Item = Cell> {
        let rows = self.area.min.y..self.area.max.y;
        rows.flat_map(move |y| self.changes_in_row(plane, y)).map(|(cell, _)| cell)
    }
}
