//! Putting a stamp on cells: repeated or at random, mirrored, and kept within the selection.

use std::collections::{BTreeMap, HashSet};

use super::{Selection, shapes};
use crate::grid::{Cell, Grid, Rect, Size};
use crate::hash;
use crate::id::Id;
use crate::project::{Edit, Entity, Level, Stamp, copies};
use crate::tileset::Flips;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Brush {
    /// In cells.
    pub size: i32,
    pub round: bool,
    /// Each cell gets any one of the stamp's, with a chance of `density`.
    pub random: bool,
    pub density: f64,
    /// For `random`; it changes between gestures, so that the ghost tells the truth.
    pub seed: u64,
    /// Left to right, and top to bottom.
    pub mirror: [bool; 2],
}

impl Default for Brush {
    fn default() -> Self {
        Self { size: 1, round: false, random: false, density: 1.0, seed: 0, mirror: [false; 2] }
    }
}

impl Brush {
    /// The box round its tip, from the pointer.
    pub fn tip(&self) -> Rect {
        let corner = -(self.size - 1) / 2;
        Rect::at(Cell::new(corner, corner), Size::square(self.size))
    }

    /// The cells that its tip covers along a path, in reading order.
    pub fn trace(&self, path: impl Iterator<Item = Cell>) -> Vec<Cell> {
        let area = self.tip();
        let tip = shapes::figure(area, |cell| !self.round || shapes::in_ellipse(area)(cell), None);
        let mut cells: Vec<_> = path.flat_map(|at| tip.iter().map(move |&cell| at + cell)).collect();
        cells.sort_unstable();
        cells.dedup();
        cells
    }

    /// Whether the cell gets anything.
    pub fn hits(&self, cell: Cell) -> bool {
        !self.random || self.roll(cell, 1) < self.density
    }

    /// From 0 up to 1.
    fn roll(&self, cell: Cell, salt: u64) -> f64 {
        f64::from(hash::roll(hash::combine(self.seed, salt), cell.x, cell.y)) / 2_f64.powi(32)
    }

    fn reflections(&self) -> impl Iterator<Item = Flips> {
        let allowed = u8::from(self.mirror[0]) | u8::from(self.mirror[1]) << 1;
        // The unmirrored one is last, and so on top.
        (0..4).rev().filter(move |bits| bits & !allowed == 0).map(Flips::from_bits)
    }
}

pub struct Painter<'a> {
    pub level: &'a Level,
    pub brush: Brush,
    /// For tiles that name no layer, and for entities.
    pub layer: Option<Id>,
    pub selection: Option<&'a Selection>,
}

impl Painter<'_> {
    /// What mirrors are in the middle of.
    pub fn mirrored_area(&self) -> Rect {
        self.selection.map_or(self.level.size.rect(), |selection| selection.bounds)
    }

    /// Covers `cells` with the stamp, repeated from `origin`.
    pub fn fill(&self, stamp: &Stamp, cells: &[Cell], origin: Cell) -> Vec<Edit> {
        let mut edits = Vec::new();
        for flips in self.brush.reflections() {
            for (layer, grid) in &stamp.terrains {
                let groups = self.groups(grid, cells, origin, flips).into_iter();
                let paint = |(terrain, cells)| {
                    Some(Edit::PaintTerrain { layer: layer.clone(), cells, terrain: terrain? })
                };
                edits.extend(groups.filter_map(paint));
            }
            for (name, grid) in &stamp.tiles {
                let Some(layer) = self.layer_for(name.as_deref(), &mut edits) else { continue };
                let groups = self.groups(grid, cells, origin, flips).into_iter();
                edits.extend(groups.map(|(paint, cells)| Edit::PaintTiles {
                    layer,
                    cells,
                    paint: paint.flipped(flips),
                }));
            }
        }
        edits
    }

    /// One copy of the stamp, entities included, with its top-left at `origin`.
    pub fn place(&self, stamp: &Stamp, origin: Cell) -> Vec<Edit> {
        let mut edits = self.fill(stamp, &Rect::at(origin, stamp.size).cells().collect::<Vec<_>>(), origin);
        let placed: Vec<_> = stamp.entities.iter().map(|entity| entity.clone().moved(origin)).collect();
        edits.extend(self.scatter(&placed, stamp.source));
        edits
    }

    /// Adds copies of entities, and of their mirror images, as far as they are in the level.
    pub fn scatter(&self, entities: &[Entity], source: Option<Id>) -> Option<Edit> {
        let area = self.mirrored_area();
        let reflected = |flips: Flips| {
            let reflect =
                move |entity: Entity| entity.moved(-area.min).turned(flips, area.size()).moved(area.min);
            copies(entities, source, self.level.id).into_iter().map(reflect).zip(0_usize..)
        };
        // One on the axis is its own image.
        let mut seen = HashSet::new();
        let images = self.brush.reflections().flat_map(reflected);
        let all = images
            .filter(|(image, index)| seen.insert((image.position.map(f64::to_bits), *index)))
            .map(|it| it.0);
        let entities: Vec<_> =
            all.filter(|it| self.level.size.rect().contains(it.cell()) && self.allows(it.cell())).collect();
        (!entities.is_empty()).then_some(Edit::PutEntities { layer: self.layer, entities })
    }

    /// The cells with their mirror images, as far as the selection allows.
    pub fn reached(&self, cells: &[Cell]) -> Vec<Cell> {
        let images = self
            .brush
            .reflections()
            .flat_map(|flips| cells.iter().map(move |&cell| self.reflected(cell, flips)));
        let mut reached: Vec<_> = images.filter(|&cell| self.allows(cell)).collect();
        reached.sort_unstable();
        reached.dedup();
        reached
    }

    fn reflected(&self, cell: Cell, flips: Flips) -> Cell {
        let area = self.mirrored_area();
        flips.source_of(cell - area.min, area.size()) + area.min
    }

    fn allows(&self, cell: Cell) -> bool {
        self.selection.is_none_or(|selection| selection.contains(cell))
    }

    /// A layer that a stamp names is added if the level lacks it, and passed over if it is locked.
    fn layer_for(&self, name: Option<&str>, edits: &mut Vec<Edit>) -> Option<Id> {
        let Some(name) = name else { return self.layer };
        if let Some(layer) = self.level.layer_named(name) {
            return (!self.level.is_locked(layer)).then_some(layer.id);
        }
        edits.push(Edit::EnsureLayer(name.into()));
        Some(self.level.unused_layer_id(name))
    }

    /// The cells that get each value of a grid.
    fn groups<T: Copy + Default + Ord>(
        &self,
        grid: &Grid<T>,
        cells: &[Cell],
        origin: Cell,
        flips: Flips,
    ) -> BTreeMap<T, Vec<Cell>> {
        let size = grid.size();
        let choices: Vec<_> =
            grid.filled().take_while(|_| self.brush.random).map(|(_, value)| value).collect();
        let value_at = |cell: Cell| {
            if !self.brush.random {
                let from = cell - origin;
                return grid.get(Cell::new(from.x.rem_euclid(size.width), from.y.rem_euclid(size.height)));
            }
            let choice = choices.get((self.brush.roll(cell, 0) * choices.len() as f64) as usize);
            choice.copied().filter(|_| self.brush.hits(cell)).unwrap_or_default()
        };
        let mut groups = BTreeMap::<T, Vec<Cell>>::new();
        for &cell in cells {
            let (value, target) = (value_at(cell), self.reflected(cell, flips));
            if value != T::default() && self.allows(target) {
                groups.entry(value).or_default().push(target);
            }
        }
        groups
    }
}
