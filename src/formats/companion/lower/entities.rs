//! Lowers entities, and tiles that lie off the grid, to objects that say all that Warren shows.

use std::collections::{HashMap, HashSet};

use super::art::Art;
use super::fields::FieldLowerer;
use crate::formats::companion::host::Host;
use crate::formats::companion::opening::Opening;
use crate::formats::companion::tiles::without_diagonal_flip;
use crate::formats::shared::imported_kind;
use crate::formats::tiled::PLAIN_OBJECT;
use crate::grid::{Cell, CellSize, Pixel, PixelVector, Shape};
use crate::id::{EntityId, KindId};
use crate::project::{
    DrawOrder, Entity, EntityKind, EntitySprite, Footing, Layer, LayerContent, Level, ONE_CELL, Project,
};
use crate::scene::Object;
use crate::tileset::Tile;

/// What tells apart the objects that rules place: the pixel of the map, the sprite and the kind.
type Appearance = (Pixel, Option<Tile>, KindId);

pub struct EntityLowerer<'a> {
    project: &'a Project,
    level: &'a Level,
    baseline: &'a Project,
    host: &'a Host,
    fields: FieldLowerer<'a>,
    kinds: &'a mut Vec<EntityKind>,
    /// The file's objects, each with its place in the file's order.
    as_read: HashMap<EntityId, (usize, &'a Entity)>,
    /// The file's objects that rules had placed. They are used again, so that they keep their ids.
    placed_before: HashMap<Appearance, Vec<&'a Entity>>,
    taken_ids: HashSet<EntityId>,
}

impl<'a> EntityLowerer<'a> {
    pub fn new(
        project: &'a Project,
        level: &'a Level,
        opening: &'a Opening,
        host: &'a Host,
        fields: FieldLowerer<'a>,
        kinds: &'a mut Vec<EntityKind>,
    ) -> Self {
        let taken_ids: HashSet<_> = level.entities().map(|entity| entity.id).collect();
        let as_opened = opening.lifted.level(level.id).into_iter().flat_map(Level::entities);
        let stored_ids: HashSet<_> = as_opened.map(|entity| entity.id).collect();
        let mut as_read = HashMap::new();
        let mut placed_before = HashMap::<_, Vec<_>>::new();
        if let Some(map) = opening.baseline.level(level.id) {
            for (index, entity) in map.entities().enumerate() {
                as_read.insert(entity.id, (index, entity));
                if !stored_ids.contains(&entity.id) && !taken_ids.contains(&entity.id) {
                    placed_before.entry(appearance(entity, map, host)).or_default().insert(0, entity);
                }
            }
        }
        Self {
            project,
            level,
            baseline: &opening.baseline,
            host,
            fields,
            kinds,
            as_read,
            placed_before,
            taken_ids,
        }
    }

    /// The objects for a layer's stored entities, and for those that rules have `placed` on it.
    pub fn of_layer(&mut self, layer: &Layer, placed: Vec<Entity>, art: &mut Art) -> Vec<Entity> {
        let mut objects: Vec<_> = layer.entities().iter().map(|entity| self.lower(entity, art)).collect();
        let is_as_listed =
            matches!(&layer.content, LayerContent::Entities(content) if content.order == DrawOrder::AsListed);
        let may_reorder = !placed.is_empty() && !is_as_listed;
        for mut entity in placed {
            entity.kind = self.kind_named(self.project.kind_name(entity.kind));
            let object = self.lower(&entity, art);
            objects.push(self.with_lasting_id(object));
        }
        if may_reorder {
            objects
                .sort_by_key(|object| self.as_read.get(&object.id).map_or(usize::MAX, |&(index, _)| index));
        }
        objects
    }

    pub fn of_loose_tiles(&mut self, tiles: &[Object], art: &mut Art) -> Vec<Entity> {
        let cell_size = self.level.cell_size;
        let kind = self.kind_named(PLAIN_OBJECT);
        let mut objects = Vec::new();
        for Object { tile, foot, .. } in tiles {
            let Some(tile) = *tile else { continue };
            let size = art.size_of(tile).unwrap_or(cell_size).to_f64();
            let id = EntityId::named(&format!("{tile:?} at {foot:?}"));
            let object = Entity {
                position: self.footing().position_at(
                    foot.to_f64() - PixelVector::new(0.0, size.height),
                    cell_size.extent_to_cells(size),
                ),
                size: cell_size.extent_to_cells(size),
                sprite: EntitySprite::Own(tile),
                by_hand: true,
                ..Entity::new(id, kind, Cell::ZERO)
            };
            objects.push(self.with_lasting_id(without_diagonal_flip(object, self.level)));
        }
        objects
    }

    fn lower(&self, entity: &Entity, art: &mut Art) -> Entity {
        let as_read = self.as_read.get(&entity.id).map(|&(_, as_read)| as_read);
        let kind = self.project.kind(entity.kind);
        let mut object = Entity { by_hand: true, ..entity.clone() };
        if let Some(kind) = kind.filter(|kind| !self.host.has_class_for(kind)) {
            object.fields = kind.fields.fill_in(&entity.fields);
        }
        if !object.fields.is_empty() {
            let mut fields_as_read =
                self.baseline.kind(entity.kind).map(|kind| kind.fields.defaults()).unwrap_or_default();
            fields_as_read
                .extend(as_read.map(|as_read| self.baseline.fields_of(as_read)).unwrap_or_default());
            object.fields = self.fields.lower(&object.fields, &fields_as_read);
        }
        if as_read.is_some_and(|as_read| as_read.sprite == entity.sprite && as_read.shape == entity.shape) {
            return object;
        }
        object.sprite = match entity.sprite {
            EntitySprite::Own(tile) if entity.shape == Shape::Box => EntitySprite::Own(tile),
            EntitySprite::OfKind => {
                let shown = Entity { visible: true, ..entity.clone() };
                let tile = kind.and_then(|kind| kind.sprite_of(&shown));
                tile.map_or(EntitySprite::None, |tile| self.sprite_of_kind(tile, &mut object, art))
            }
            EntitySprite::Own(_) | EntitySprite::None => EntitySprite::None,
        };
        without_diagonal_flip(object, self.level)
    }

    fn footing(&self) -> Footing {
        Footing { projection: self.level.projection(), has_sprite: true }
    }

    /// On one cell a kind's sprite keeps its own size, while an object's tile always fills its box.
    fn sprite_of_kind(&self, tile: Tile, object: &mut Entity, art: &mut Art) -> EntitySprite {
        let Some(size) = art.size_of(tile) else { return EntitySprite::None };
        if object.size == ONE_CELL {
            let corner = self.footing().foot_of_sprite(object.position, size)
                - PixelVector::new(0.0, size.height.into());
            object.size = self.level.cell_size.extent_to_cells(size.to_f64());
            object.position = self.footing().position_at(corner, object.size);
        }
        EntitySprite::Own(tile)
    }

    /// A rule may place a name that is no kind, and a loose tile has none.
    fn kind_named(&mut self, name: &str) -> KindId {
        if let Some(kind) = self.kinds.iter().find(|kind| kind.name == name) {
            return kind.id;
        }
        let id = KindId::unused(name, |id| self.kinds.iter().any(|kind| kind.id == id));
        self.kinds.push(EntityKind { id, ..imported_kind(name) });
        id
    }

    fn with_lasting_id(&mut self, mut object: Entity) -> Entity {
        let earlier =
            self.placed_before.get_mut(&appearance(&object, self.level, self.host)).and_then(Vec::pop);
        if let Some(earlier) = earlier {
            object.id = earlier.id;
            object.foreign = earlier.foreign.clone();
        }
        while !self.taken_ids.insert(object.id) {
            object.id = EntityId::nth(object.id.0.into(), 1);
        }
        object
    }
}

fn appearance(object: &Entity, level: &Level, host: &Host) -> Appearance {
    let position = object.position + host.infinite_origin(level).unwrap_or(Cell::ZERO).vector();
    (level.cell_size.to_pixels(position).round().to_i32(), object.sprite.own(), object.kind)
}
