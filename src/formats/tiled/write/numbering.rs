//! The ids that an exported map gives its tiles, layers and objects. What came from Tiled keeps its id.

use std::collections::{HashMap, HashSet};

use super::foreign::foreign_number;
use super::node_writer::Numbering;
use super::tile_ids::TileIds;
use crate::id::EntityId;
use crate::project::Level;
use crate::scene::{Content, Flat, Object};
use crate::tileset::{Sheets, Tile};

/// An imported entity with a smaller id than this, or than the map's next one, has the id that Tiled gave it. Greater
/// ids are Warren's own, such as those of copies.
const IMPORTED_ID_LIMIT: u32 = 1 << 24;

pub struct MapIds<'a> {
    pub tiles: TileIds<'a>,
    pub layers: LayerIds,
    pub objects: ObjectIds,
}

impl<'a> MapIds<'a> {
    pub fn of(level: &Level, flat: &Flat, sheets: &'a Sheets) -> Self {
        Self {
            tiles: TileIds::of(level, flat, sheets),
            layers: LayerIds::of(level, flat),
            objects: ObjectIds::of(level, flat),
        }
    }
}

impl Numbering for MapIds<'_> {
    fn gid(&self, tile: Tile) -> Option<u32> {
        self.tiles.gid(tile)
    }

    fn local_id(&self, tile: Tile) -> Option<u32> {
        self.tiles.local_id(tile)
    }

    fn object_id(&self, entity: EntityId) -> Option<u32> {
        self.objects.by_entity.get(&entity).copied()
    }
}

/// Hands out ids, and none twice. A new id is above all that the map has or once had.
struct Counter {
    next: u32,
    kept: HashSet<u32>,
}

impl Counter {
    fn new(stated_next: Option<u32>, imported: impl Iterator<Item = u32>) -> Self {
        let after_last = imported.max().unwrap_or(0) + 1;
        Self { next: after_last.max(stated_next.unwrap_or(1)), kept: HashSet::new() }
    }

    /// The imported id, unless there is none or it has been taken.
    fn take(&mut self, imported: Option<u32>) -> u32 {
        if let Some(id) = imported
            && self.kept.insert(id)
        {
            return id;
        }
        self.next += 1;
        self.next - 1
    }
}

pub struct LayerIds {
    by_plane: Vec<u32>,
    /// The first id that is free.
    pub next: u32,
}

impl LayerIds {
    fn of(level: &Level, flat: &Flat) -> Self {
        let imported = flat.planes.iter().map(|plane| foreign_number(&plane.layer.foreign, "id"));
        let mut counter =
            Counter::new(foreign_number(&level.foreign, "nextlayerid"), imported.clone().flatten());
        let by_plane = imported.map(|id| counter.take(id)).collect();
        Self { by_plane, next: counter.next }
    }

    pub fn of_plane(&self, index: usize) -> u32 {
        self.by_plane[index]
    }
}

pub struct ObjectIds {
    by_plane: Vec<Vec<u32>>,
    by_entity: HashMap<EntityId, u32>,
    /// The first id that is free.
    pub next: u32,
}

impl ObjectIds {
    fn of(level: &Level, flat: &Flat) -> Self {
        let stated_next = foreign_number(&level.foreign, "nextobjectid");
        let limit = IMPORTED_ID_LIMIT.max(stated_next.unwrap_or(0));
        let all_objects = flat.planes.iter().flat_map(|plane| objects_of(&plane.content));
        let mut counter =
            Counter::new(stated_next, all_objects.filter_map(|object| imported_id(object, limit)));
        let mut by_plane = Vec::new();
        let mut by_entity = HashMap::new();
        for plane in &flat.planes {
            let mut ids = Vec::new();
            for object in objects_of(&plane.content) {
                let id = counter.take(imported_id(object, limit));
                ids.push(id);
                if let Some(entity) = &object.entity {
                    by_entity.insert(entity.id, id);
                }
            }
            by_plane.push(ids);
        }
        Self { by_plane, by_entity, next: counter.next }
    }

    /// The ids of the objects of the plane at this index, in their order.
    pub fn of_plane(&self, index: usize) -> &[u32] {
        &self.by_plane[index]
    }
}

fn objects_of(content: &Content) -> &[Object] {
    match content {
        Content::Objects(objects) => objects,
        _ => &[],
    }
}

fn imported_id(object: &Object, limit: u32) -> Option<u32> {
    let entity = object.entity.as_ref()?;
    let EntityId(id) = entity.id;
    (entity.foreign.is_some() && (1..limit).contains(&id)).then_some(id)
}
