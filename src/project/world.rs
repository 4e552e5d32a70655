//! The levels of a project together: where they lie in the world, how they link, and making new ones.

use super::entity::Entity;
use super::entity_list::Entities;
use super::kind::component;
use super::layer::{Layer, LayerContent, TileLayer};
use super::level::{Level, MAX_WORLD_REACH};
use super::model::Project;
use super::strata::TerrainLayer;
use crate::error::{Result, ensure};
use crate::field::{self, Reference};
use crate::grid::{Cell, Pixel, PixelRect, Size};
use crate::id::LevelId;
use crate::names::unused;

/// The cells between a level and a new one beside it.
const GAP: i32 = 4;

impl Level {
    /// The level's pixels in the world.
    pub fn area(&self) -> PixelRect {
        self.pixels().translate(self.position.to_vector())
    }

    /// A place for the next level, to the right of this one.
    pub fn beside(&self) -> Pixel {
        let x = self.area().max.x + GAP * self.cell_size.width;
        Pixel::new(x.min(MAX_WORLD_REACH), self.position.y)
    }

    /// A layer of another level, emptied and fitted to this one.
    pub fn emptied(&self, model: &Layer) -> Layer {
        let mut layer = model.clone();
        if let Some(grid) = layer.grid_mut() {
            grid.spare = Cell::ZERO;
        }
        match &mut layer.content {
            LayerContent::Tiles(tiles) => {
                *tiles = TileLayer::blank(tiles.grid, tiles.overlap, self.size_of_grid(&tiles.grid));
            }
            LayerContent::Entities(layer) => layer.entities = Entities::default(),
            LayerContent::Image(_) | LayerContent::Group => {}
        }
        layer
    }
}

impl Project {
    /// The first of a level's entities that an exit of another level leads to.
    pub fn entrance<'a>(&self, level: &'a Level) -> Option<&'a Entity> {
        let others = self.levels.iter().filter(|other| other.id != level.id);
        let exits = others
            .flat_map(|other| other.entities())
            .filter(|entity| self.has_component(entity, component::EXIT));
        let targets = exits.flat_map(|exit| field::references(&exit.fields));
        targets.filter(|target| target.level == level.id).find_map(|target| level.entity(target.entity))
    }

    /// Whether an entity refers to its own level or to an earlier one. Such an exit is stairs, not the way onward.
    pub fn leads_back(&self, level: &Level, entity: &Entity) -> bool {
        let Some(target) = field::references(&entity.fields).next() else { return false };
        let mut up_to_own = self.outlines().take_while(|other| other.id != level.id);
        target.level == level.id || up_to_own.any(|earlier| earlier.id == target.level)
    }

    /// A level with the layers of `model` and nothing on them, in a free place.
    pub fn blank_level(&self, model: &Level, size: Size) -> Level {
        let mut names = (1..=self.levels.len() + 1).map(|number| format!("Level {number}"));
        let name = names.find(|name| !self.has_level_named(name)).unwrap_or_default();
        let mut level = Level {
            id: LevelId::random(),
            position: self.free_place(),
            cell_size: model.cell_size,
            open_ground: model.open_ground,
            side_view: model.side_view,
            render_order: model.render_order,
            lattice: model.lattice,
            terrains: Vec::new(),
            ..Level::new(&name, size)
        };
        level.layers = model.layers.iter().map(|layer| level.emptied(layer)).collect();
        for terrain in &model.terrains {
            let size = level.terrain_size(terrain.grid_of);
            level.terrains.push(TerrainLayer::new(&terrain.name, size).on(terrain.grid_of));
        }
        level
    }

    /// A copy in a free place. A field that refers to an entity of the original refers to that entity's copy.
    pub fn copy_of_level(&self, original: &Level) -> Level {
        let name = unused(&format!("{} copy", original.name), |name| self.has_level_named(name));
        let id = LevelId::random();
        let mut copy = Level { id, name, position: self.free_place(), ..original.clone() };
        let into_copy =
            |old: Reference| if old.level == original.id { Reference { level: id, ..old } } else { old };
        field::change_references(&mut copy.fields, into_copy);
        // The copy is no floor of the original's dungeon.
        if let Some(recipe) = &mut copy.recipe {
            recipe.floor = None;
        }
        for entities in copy.entity_lists_mut() {
            entities.rewrite(
                |entity| field::references(&entity.fields).any(|target| target.level == original.id),
                |mut entity| {
                    field::change_references(&mut entity.fields, into_copy);
                    Some(entity)
                },
            );
        }
        copy
    }

    pub fn has_level_named(&self, name: &str) -> bool {
        self.outlines().any(|level| level.name == name)
    }

    fn free_place(&self) -> Pixel {
        self.outlines().map(Level::beside).max_by_key(|place| place.x).unwrap_or_default()
    }

    pub(super) fn remove_level(&mut self, id: LevelId) -> Result<()> {
        ensure!(self.levels.len() > 1, "a project needs at least one level");
        self.levels.retain(|level| level.outline().id != id);
        Ok(())
    }

    pub(super) fn move_level(&mut self, id: LevelId, position: usize) -> Result<()> {
        let level = self.levels.remove(self.level_index(id)?);
        self.levels.insert(position.min(self.levels.len()), level);
        Ok(())
    }
}
