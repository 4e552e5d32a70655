//! The ids that a written map gives its tiles and its objects.

use std::collections::HashMap;

use indexmap::IndexMap;

use crate::formats::shared::has_exportable_tiles;
use crate::formats::tiled::gid;
use crate::id::{EntityId, TilesetId};
use crate::scene::{Content, Flat, Object};
use crate::tileset::{Sheet, Sheets, Tile, Tileset};

/// One of the map's tilesets.
pub struct NumberedTileset<'a> {
    pub tileset: &'a Tileset,
    pub first_gid: u32,
    /// Its one sheet, or each readable picture of a collection.
    pub sheets: Vec<&'a Sheet>,
}

pub struct TileIds<'a> {
    sheets: &'a Sheets,
    tilesets: IndexMap<TilesetId, NumberedTileset<'a>>,
    next_gid: u32,
}

impl<'a> TileIds<'a> {
    /// Numbers the tiles of each tileset that is wanted and has any.
    pub fn new(sheets: &'a Sheets, is_wanted: impl Fn(&Tileset) -> bool) -> Self {
        let mut tilesets = IndexMap::new();
        for sheet in sheets.iter().filter(|sheet| has_exportable_tiles(sheet) && is_wanted(&sheet.tileset)) {
            let blank = NumberedTileset { tileset: &sheet.tileset, first_gid: 0, sheets: Vec::new() };
            tilesets.entry(sheet.id.tileset).or_insert(blank).sheets.push(sheet);
        }
        let mut next_gid = 1_u32;
        for numbered in tilesets.values_mut() {
            numbered.first_gid = next_gid;
            let id_count = numbered.sheets.iter().map(|sheet| id_after_last(sheet)).max();
            next_gid = next_gid.saturating_add(id_count.unwrap_or(0));
        }
        Self { sheets, tilesets, next_gid }
    }

    pub fn tilesets(&self) -> impl Iterator<Item = &NumberedTileset<'a>> {
        self.tilesets.values()
    }

    /// The first global id that is free.
    pub fn next_gid(&self) -> u32 {
        self.next_gid
    }

    /// The sheet of a tile, if the map has that tile.
    pub fn sheet_of(&self, tile: Tile) -> Option<&'a Sheet> {
        let (sheet, _) = self.sheets.locate(tile)?;
        (self.tilesets.contains_key(&tile.tileset) && has_exportable_tiles(sheet)).then_some(sheet)
    }

    /// A tile's id within its tileset.
    pub fn local_id(&self, tile: Tile) -> Option<u32> {
        let sheet = self.sheet_of(tile)?;
        let on_sheet = u32::from(tile.row) * sheet.size_in_tiles().width as u32 + u32::from(tile.column);
        Some(sheet.id.picture.unwrap_or(on_sheet))
    }

    pub fn gid(&self, tile: Tile) -> Option<u32> {
        let first_gid = self.tilesets.get(&tile.tileset)?.first_gid;
        Some(gid::with_flips(first_gid.checked_add(self.local_id(tile)?)?, tile.flips))
    }
}

fn id_after_last(sheet: &Sheet) -> u32 {
    sheet.id.picture.map_or(sheet.size_in_tiles().area() as u32, |number| number + 1)
}

/// An imported entity with a smaller id than this has the id that Tiled gave it. Greater ids are Warren's own,
/// such as those of copies.
const IMPORTED_ID_LIMIT: u32 = 1 << 24;

/// An object keeps the id that it was imported with. The others are numbered in the order of the planes.
pub struct ObjectIds {
    by_plane: Vec<Vec<u32>>,
    by_entity: HashMap<EntityId, u32>,
    next: u32,
}

impl ObjectIds {
    pub fn of(flat: &Flat) -> Self {
        let all_objects = flat.planes.iter().flat_map(|plane| objects_of(&plane.content));
        let mut next = all_objects.filter_map(imported_id).max().unwrap_or(0) + 1;
        let mut by_plane = Vec::new();
        let mut by_entity = HashMap::new();
        for plane in &flat.planes {
            let mut ids = Vec::new();
            for object in objects_of(&plane.content) {
                let id = imported_id(object).unwrap_or(next);
                if id == next {
                    next += 1;
                }
                ids.push(id);
                if let Some(entity) = &object.entity {
                    by_entity.insert(entity.id, id);
                }
            }
            by_plane.push(ids);
        }
        Self { by_plane, by_entity, next }
    }

    /// The ids of the objects of the plane at this index, in their order.
    pub fn of_plane(&self, index: usize) -> &[u32] {
        &self.by_plane[index]
    }

    pub fn of_entity(&self, entity: EntityId) -> Option<u32> {
        self.by_entity.get(&entity).copied()
    }

    /// The first id that is free.
    pub fn next(&self) -> u32 {
        self.next
    }
}

fn objects_of(content: &Content) -> &[Object] {
    match content {
        Content::Objects(objects) => objects,
        _ => &[],
    }
}

fn imported_id(object: &Object) -> Option<u32> {
    let entity = object.entity.as_ref()?;
    let EntityId(id) = entity.id;
    (entity.foreign.is_some() && (1..IMPORTED_ID_LIMIT).contains(&id)).then_some(id)
}
