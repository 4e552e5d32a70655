//! Which tilesets an exported map lists, and the ids of their tiles.

use std::collections::HashSet;

use indexmap::IndexMap;

use super::foreign::foreign_number;
use crate::formats::shared::has_exportable_tiles;
use crate::formats::tiled::gid;
use crate::grid::PixelSize;
use crate::id::TilesetId;
use crate::project::Level;
use crate::scene::{Content, Flat};
use crate::tileset::{ImageSource, Images, Sheet, Sheets, Tile, Tileset};

/// One of the map's tilesets.
pub struct NumberedTileset<'a> {
    pub tileset: &'a Tileset,
    pub first_gid: u32,
    /// Its one sheet, or each picture of a collection.
    pub sheets: &'a [Sheet],
}

pub struct TileIds<'a> {
    tilesets: IndexMap<TilesetId, NumberedTileset<'a>>,
    sheets: &'a Sheets,
    next_gid: u32,
}

impl<'a> TileIds<'a> {
    pub fn of(level: &Level, flat: &Flat, sheets: &'a Sheets) -> Self {
        let used = tiles_to_write(flat);
        let used_tilesets: HashSet<_> = used.iter().map(|tile| tile.tileset).collect();
        let mut tilesets = IndexMap::new();
        for sheet in sheets.iter().filter(|sheet| is_listed(sheet)) {
            let tileset = sheet.tileset.as_ref();
            // A map that came from Tiled goes back without Warren's own art, unless it has come to use it.
            let is_warrens_art =
                level.foreign.is_some() && tileset.is_builtin() && !tileset.foreign.is_some();
            if !is_warrens_art || used_tilesets.contains(&tileset.id) {
                let numbered =
                    NumberedTileset { tileset, first_gid: 0, sheets: sheets.of_tileset(tileset.id) };
                tilesets.insert(tileset.id, numbered);
            }
        }

        let mut id_counts: Vec<_> = tilesets.values().map(id_count).collect();
        for tile in used {
            if let (Some(index), Some(id)) = (tilesets.get_index_of(&tile.tileset), local_id(tile, sheets)) {
                id_counts[index] = id_counts[index].max(id + 1);
            }
        }
        let mut next_gid = 1_u32;
        for (numbered, id_count) in tilesets.values_mut().zip(id_counts) {
            numbered.first_gid = next_gid;
            next_gid = next_gid.saturating_add(id_count);
        }
        Self { tilesets, sheets, next_gid }
    }

    pub fn tilesets(&self) -> impl Iterator<Item = &NumberedTileset<'a>> {
        self.tilesets.values()
    }

    /// The first global id that is free.
    pub fn next_gid(&self) -> u32 {
        self.next_gid
    }

    /// A tile's id within its tileset.
    pub fn local_id(&self, tile: Tile) -> Option<u32> {
        local_id(tile, self.sheets).filter(|_| self.tilesets.contains_key(&tile.tileset))
    }

    pub fn gid(&self, tile: Tile) -> Option<u32> {
        let id = self.tilesets.get(&tile.tileset)?.first_gid.checked_add(self.local_id(tile)?)?;
        (gid::without_flips(id) == id).then(|| gid::with_flips(id, tile.flips))
    }
}

/// Whether an exported map keeps a tile that cannot be drawn, as one that came from Tiled does.
pub fn keeps_placeholder(tile: Tile, sheets: &Sheets) -> bool {
    let Some(first) = sheets.first_of(tile.tileset) else { return false };
    let is_image_layer = !first.tileset.is_paintable();
    let is_from_tiled = first.tileset.foreign.is_some() || is_file_missing(first);
    is_image_layer || (is_from_tiled && local_id(tile, sheets).is_some())
}

/// The tiles that are drawn, and those of hidden entities.
fn tiles_to_write(flat: &Flat) -> Vec<Tile> {
    let mut tiles = flat.tiles();
    for plane in &flat.planes {
        if let Content::Objects(objects) = &plane.content {
            tiles.extend(objects.iter().filter_map(|object| object.entity.as_ref()?.sprite.own()));
        }
    }
    tiles
}

/// A tileset stays in the map while its image or its file is missing.
fn is_listed(sheet: &Sheet) -> bool {
    let has_path = matches!(sheet.source(), ImageSource::File(_) | ImageSource::Missing(_));
    has_exportable_tiles(sheet) || (has_path && sheet.tileset.is_paintable() && sheet.problem.is_some())
}

fn is_file_missing(sheet: &Sheet) -> bool {
    matches!(sheet.source(), ImageSource::Missing(_))
}

fn local_id(tile: Tile, sheets: &Sheets) -> Option<u32> {
    let first = sheets.first_of(tile.tileset).filter(|sheet| is_listed(sheet))?;
    if is_file_missing(first) {
        return Some(tile.picture_number());
    }
    // Only a tileset from Tiled has ids past its last tile, since no other loader takes them.
    if sheets.locate(tile).is_none() && !first.tileset.foreign.is_some() {
        return None;
    }
    if matches!(first.tileset.images, Images::Collection(_)) {
        return Some(tile.picture_number());
    }
    let column = u32::from(tile.column);
    match columns_of(first) {
        Some(columns) => (column < columns).then(|| u32::from(tile.row) * columns + column),
        None => (tile.row == 0).then_some(column),
    }
}

/// The columns of a sheet. If its image cannot be read, they are known only if Tiled's file stated them.
pub fn columns_of(sheet: &Sheet) -> Option<u32> {
    if sheet.problem.is_none() {
        return Some(sheet.size_in_tiles().width as u32);
    }
    let foreign = &sheet.tileset.foreign;
    let from_image_width = || {
        let width = foreign_number(foreign, "imagewidth")?.min(u16::MAX.into());
        Some(sheet.layout()?.tiles_in(PixelSize::splat(width as i32)).width as u32)
    };
    let columns = foreign_number(foreign, "columns").or_else(from_image_width)?;
    (1..=u32::from(Tile::MAX_INDEX) + 1).contains(&columns).then_some(columns)
}

/// How many ids a tileset takes up, even if the map uses none of them.
fn id_count(numbered: &NumberedTileset) -> u32 {
    let id_after_last = |sheet: &Sheet| match sheet.id.picture {
        Some(number) => number + 1,
        None if sheet.problem.is_some() => foreign_number(&sheet.tileset.foreign, "tilecount").unwrap_or(1),
        None => sheet.size_in_tiles().area() as u32,
    };
    numbered.sheets.iter().map(id_after_last).max().unwrap_or(0)
}
