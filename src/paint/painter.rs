//! Puts a stamp on cells: repeated or at random, mirrored, and only within the selection.

use std::collections::{BTreeMap, HashSet};

use super::brush::Brush;
use super::selection::Selection;
use crate::grid::{Cell, Grid, Rect};
use crate::id::{LayerId, LevelId};
use crate::project::{Edit, Entity, Level, LevelEdit, Stamp, copies};
use crate::tileset::Flips;

pub struct Painter<'a> {
    pub level: &'a Level,
    pub brush: Brush,
    /// The layer for entities, and for tiles that name no layer.
    pub layer: Option<LayerId>,
    pub selection: Option<&'a Selection>,
}

impl Painter<'_> {
    /// The area whose middle the mirrors run through.
    pub fn mirrored_area(&self) -> Rect {
        self.selection.map_or(self.level.size.rect(), |selection| selection.bounds)
    }

    /// Covers `cells` with the stamp, repeated from `origin`.
    pub fn fill(&self, stamp: &Stamp, cells: &[Cell], origin: Cell) -> Vec<Edit> {
        let mut edits = Vec::new();
        for flips in self.brush.reflections() {
            for (layer, grid) in &stamp.terrains {
                for (terrain, cells) in self.cells_by_value(grid, cells, origin, flips) {
                    if let Some(terrain) = terrain {
                        edits.push(LevelEdit::PaintTerrain { layer: layer.clone(), cells, terrain });
                    }
                }
            }
            for (name, grid) in &stamp.tiles {
                let Some(layer) = self.layer_for(name.as_deref(), &mut edits) else { continue };
                for (paint, cells) in self.cells_by_value(grid, cells, origin, flips) {
                    edits.push(LevelEdit::PaintTiles {
                        layer,
                        cells,
                        paint: paint.flipped(flips).held_on(self.level.lattice),
                    });
                }
            }
        }
        edits.into_iter().map(|edit| edit.in_level(self.level.id)).collect()
    }

    /// Puts down one copy of the stamp, entities included, with its top-left corner at `origin`.
    pub fn place(&self, stamp: &Stamp, origin: Cell) -> Vec<Edit> {
        let (stamp, origin) = stamp.laid_on(origin, self.level.lattice);
        let cells: Vec<_> = Rect::at(origin, stamp.size).cells().collect();
        let entities: Vec<_> = stamp.entities.iter().map(|entity| entity.clone().moved(origin)).collect();
        let mut edits = self.fill(&stamp, &cells, origin);
        edits.extend(self.place_entities(&entities, stamp.source));
        edits
    }

    /// Adds copies of entities from the level `source`, and their mirror images, as far as they are in the level.
    pub fn place_entities(&self, originals: &[Entity], source: Option<LevelId>) -> Option<Edit> {
        let area = self.mirrored_area();
        let mut entities = Vec::new();
        // An entity on a mirror's axis is its own image, and is added once.
        let mut places = HashSet::new();
        for flips in self.brush.reflections() {
            for (index, copy) in copies(originals, source, self.level.id).into_iter().enumerate() {
                let image = if self.level.lattice.is_orthogonal() {
                    copy.moved(-area.min).turned(flips, area.size()).moved(area.min)
                } else {
                    copy.carried(|cell| self.reflected(cell, flips))
                };
                let is_new = places.insert((index, image.position.to_array().map(f64::to_bits)));
                if is_new && self.level.size.rect().contains(image.cell()) && self.allows(image.cell()) {
                    entities.push(image);
                }
            }
        }
        if entities.is_empty() {
            return None;
        }
        Some(LevelEdit::PutEntities { layer: self.layer, entities }.in_level(self.level.id))
    }

    /// The cells with their mirror images, as far as the selection allows.
    pub fn reached(&self, cells: &[Cell]) -> Vec<Cell> {
        let mut reached = Vec::new();
        for flips in self.brush.reflections() {
            let images = cells.iter().map(|&cell| self.reflected(cell, flips));
            reached.extend(images.filter(|&cell| self.allows(cell)));
        }
        reached.sort_unstable();
        reached.dedup();
        reached
    }

    fn reflected(&self, cell: Cell, flips: Flips) -> Cell {
        let area = self.mirrored_area();
        let lattice = self.level.lattice;
        if lattice.is_orthogonal() {
            return flips.source_of(cell - area.min, area.size()) + area.min;
        }
        lattice.step(area.centre(), flips.turn_steps(lattice, lattice.steps_between(area.centre(), cell)))
    }

    fn allows(&self, cell: Cell) -> bool {
        self.selection.is_none_or(|selection| selection.contains(cell))
    }

    /// A layer that a stamp names is added if the level lacks it, and passed over if it is locked.
    fn layer_for(&self, name: Option<&str>, edits: &mut Vec<LevelEdit>) -> Option<LayerId> {
        let Some(name) = name else { return self.layer };
        match self.level.layer_named(name) {
            Some(layer) if self.level.is_locked(layer) => None,
            Some(layer) => Some(layer.id),
            None => {
                edits.push(LevelEdit::EnsureLayer(name.into()));
                Some(self.level.unused_layer_id(name))
            }
        }
    }

    /// The cells that get each value of one of a stamp's grids, in the mirror image that `flips` makes.
    fn cells_by_value<T: Copy + Default + Ord>(
        &self,
        grid: &Grid<T>,
        cells: &[Cell],
        origin: Cell,
        flips: Flips,
    ) -> BTreeMap<T, Vec<Cell>> {
        let choices: Option<Vec<T>> =
            self.brush.random.then(|| grid.filled().map(|(_, value)| value).collect());
        let mut by_value = BTreeMap::<T, Vec<Cell>>::new();
        for &cell in cells {
            let value = match &choices {
                Some(choices) => self.brush.choose(choices, cell).unwrap_or_default(),
                None => value_when_repeated(grid, cell - origin),
            };
            let target = self.reflected(cell, flips);
            if value != T::default() && self.allows(target) {
                by_value.entry(value).or_default().push(target);
            }
        }
        by_value
    }
}

/// The value at a cell, where the grid is repeated without end.
fn value_when_repeated<T: Copy + Default + PartialEq>(grid: &Grid<T>, cell: Cell) -> T {
    let size = grid.size();
    grid.get(Cell::new(cell.x.rem_euclid(size.width), cell.y.rem_euclid(size.height)))
}
