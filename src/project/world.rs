//! Levels as wholes: where they lie in the world, copying them and resizing them.

use std::sync::Arc;

use super::{Entities, Entity, Layer, Level, Plan, Project, TerrainLayer, TileStrata};
use crate::error::{Result, ensure, error};
use crate::field::{self, Reference};
use crate::grid::{Cell, Grid, Rect, Size, plus};
use crate::id::Id;
use crate::names::unused;
use crate::rules::Saved;

/// How far a level may lie from the world's origin, in pixels.
pub const MAX_WORLD_REACH: i32 = 1 << 29;
/// In cells.
const GAP: i32 = 4;

impl Level {
    /// In the world's pixels.
    pub fn area(&self) -> Rect {
        self.pixels().moved(self.position)
    }

    /// A place for the next level, to the right of this one.
    pub fn beside(&self) -> Cell {
        Cell::new((self.area().max.x + GAP * self.cell_size.width).min(MAX_WORLD_REACH), self.position.y)
    }

    /// `bounds` are in the cells that it has now. What lies outside them is cropped, and the rest keeps its
    /// place in the world.
    pub(super) fn resize(&mut self, bounds: Rect) -> Result<()> {
        let (by, shift, old) = (-bounds.min, self.cell_size.scale(-bounds.min), self.size.rect());
        (self.size, self.position) = (bounds.size(), self.position - shift);
        self.validate_measures()?;
        self.layers.iter().try_for_each(|layer| self.validate_layer(&layer.spec, layer.cell_size))?;
        self.move_layers(shift);
        for layer in &mut self.layers {
            let own_cells = layer.cell_size.unwrap_or(self.cell_size).cells_under(Rect::of(shift)).min;
            // One that lay outside already is not this edit's to take.
            let stays = |entity: &Entity| bounds.contains(entity.cell()) || !old.contains(entity.cell());
            layer
                .entities
                .rewrite(|it| by != Cell::ZERO || !stays(it), |it| stays(&it).then(|| it.moved(own_cells)));
        }
        let crop = |area: &Rect| Some(area.intersection(bounds).moved(by)).filter(|area| !area.is_empty());
        self.pins = self.pins.iter().filter_map(crop).collect();
        self.plan = Arc::new(self.plan.filter_rooms(crop));
        let stranded = self.stranded.iter().filter(|&&cell| bounds.contains(cell));
        self.stranded = Arc::new(stranded.map(|&cell| cell + by).collect());
        field::change_points(&mut self.fields, |point| plus(point, by.point()));
        Ok(())
    }
}

impl Project {
    pub fn level(&self, id: Id) -> Option<&Level> {
        self.levels.iter().find(|level| level.id == id).map(Arc::as_ref)
    }

    pub fn level_index(&self, id: Id) -> Result<usize> {
        self.levels.iter().position(|level| level.id == id).ok_or_else(|| error!("that level is gone"))
    }

    pub fn resolve(&self, reference: Reference) -> Option<(&Level, &Entity)> {
        let level = self.level(reference.level)?;
        Some((level, level.entity(reference.entity)?))
    }

    /// The first of a level's entities that an exit of another level leads to.
    pub fn entrance<'a>(&self, level: &'a Level) -> Option<&'a Entity> {
        let others =
            self.levels.iter().filter(|other| other.id != level.id).flat_map(|other| other.entities());
        let exits = others.filter(|entity| self.kind(&entity.kind).is_some_and(|kind| kind.has("Exit")));
        exits
            .flat_map(|exit| field::references(&exit.fields))
            .filter(|to| to.level == level.id)
            .find_map(|to| level.entity(to.entity))
    }

    /// A level with the layers of `model` and nothing on them, in a free place.
    pub fn blank_level(&self, model: &Level, size: Size) -> Level {
        let numbered = (1..).take(self.levels.len() + 1).map(|number| format!("Level {number}"));
        let name = numbered.into_iter().find(|name| !self.has_level(name)).unwrap_or_default();
        let mut level = Level {
            id: Id::random(),
            position: self.free_place(),
            cell_size: model.cell_size,
            open_ground: model.open_ground,
            side_view: model.side_view,
            ..Level::new(&name, size)
        };
        let emptied = |layer: &Layer| {
            let blank = Grid::new(level.layer_size(layer.spec.overhang, layer.cell_size));
            let (tiles, entities, saved) =
                (TileStrata::new(blank.clone(), blank), Entities::default(), Saved::default());
            Layer { tiles, entities, saved, spare: Cell::ZERO, ..layer.clone() }
        };
        level.layers = model.layers.iter().map(emptied).collect();
        let blank = |terrain: &TerrainLayer| {
            TerrainLayer::new(&terrain.name, level.terrain_size(terrain.grid_of)).on(terrain.grid_of)
        };
        level.terrains = model.terrains.iter().map(blank).collect();
        level
    }

    /// References within the original stay within the copy.
    pub fn copy_of_level(&self, original: &Level) -> Level {
        let name = unused(&format!("{} copy", original.name), |name| self.has_level(name));
        let mut copy = Level { id: Id::random(), name, position: self.free_place(), ..original.clone() };
        let level = copy.id;
        copy.change_fields(|_, fields| {
            let inward =
                |old: Reference| if old.level == original.id { Reference { level, ..old } } else { old };
            field::change_references(fields, inward);
        });
        copy
    }

    fn has_level(&self, name: &str) -> bool {
        self.levels.iter().any(|level| level.name == name)
    }

    fn free_place(&self) -> Cell {
        self.levels.iter().map(|level| level.beside()).max_by_key(|place| place.x).unwrap_or_default()
    }

    pub(super) fn remove_level(&mut self, id: Id) -> Result<()> {
        ensure!(self.levels.len() > 1, "a project needs at least one level");
        self.levels.retain(|level| level.id != id);
        Ok(())
    }
}

impl Plan {
    /// The rooms that `change` keeps, as it makes them, and the links between those.
    pub fn filter_rooms(&self, change: impl Fn(&Rect) -> Option<Rect>) -> Self {
        let mut rooms = Vec::new();
        let mut renumber = |room| {
            rooms.push(change(room)?);
            Some(rooms.len() - 1)
        };
        let numbers: Vec<_> = self.rooms.iter().map(&mut renumber).collect();
        Self {
            rooms,
            links: self.links.iter().filter_map(|&[a, b]| Some([numbers[a]?, numbers[b]?])).collect(),
        }
    }
}
