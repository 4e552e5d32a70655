//! How a map numbers its tiles: from a global tile id to a [`Tile`], and back.

use std::path::PathBuf;

use super::gid;
use crate::grid::Cell;
use crate::id::TilesetId;
use crate::tileset::Tile;

/// The tileset of the ids that no tileset of a map can hold. The picture number of such a tile is its global id.
pub const UNKNOWN_TILESET: TilesetId = TilesetId(0xffff_fffe);

/// How one tileset numbers its tiles: from 0, row by row. Ids past its last tile go on in the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Numbering {
    pub tileset: TilesetId,
    /// The columns that the file's ids count with. An image that has since been widened has more.
    pub columns: u32,
}

impl Numbering {
    /// A tileset whose ids are picture numbers: a collection, or one whose file is missing.
    pub fn by_picture(tileset: TilesetId) -> Self {
        Self { tileset, columns: u32::from(Tile::MAX_INDEX) + 1 }
    }

    /// There is no tile for an id whose row lies beyond any sheet.
    pub fn tile(self, id: u32) -> Option<Tile> {
        let row = i32::try_from(id / self.columns).ok()?;
        let at = Cell::new((id % self.columns) as i32, row);
        Tile::is_place(at).then(|| Tile::new(self.tileset, at))
    }

    /// There is no id for a tile of another tileset, or for one in a column that the file does not know of.
    pub fn id(self, tile: Tile) -> Option<u32> {
        let column = u32::from(tile.column);
        let is_numbered = tile.tileset == self.tileset && column < self.columns;
        is_numbered.then(|| u32::from(tile.row) * self.columns + column)
    }
}

/// Where a tileset is written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TilesetPlace {
    /// Within the map. Maps that embed the very same tileset share one in the project.
    Embedded,
    File(PathBuf),
    /// A file that is not there.
    Missing(PathBuf),
    /// Within Tiled itself, as `:/automap-tiles.tsx` is.
    BuiltIn,
}

/// One item of a map's list of tilesets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TilesetEntry {
    pub first_gid: u32,
    pub place: TilesetPlace,
    /// A collection with no pictures has none, since the project has no tileset for it.
    pub numbering: Option<Numbering>,
}

/// The tilesets that one map or template lists, in the file's order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GlobalIds {
    pub entries: Vec<TilesetEntry>,
}

impl GlobalIds {
    /// The tile that a global id means, with its flips. Every id but 0 means one.
    pub fn tile(&self, gid: u32) -> Option<Tile> {
        let id = gid::without_flips(gid);
        if id == 0 {
            return None;
        }
        let listed = self.owner_of(id).and_then(|entry| entry.numbering?.tile(id - entry.first_gid));
        let tile = listed.unwrap_or_else(|| Tile::of_picture(UNKNOWN_TILESET, id));
        Some(tile.flipped(gid::flips_of(gid)))
    }

    /// The global id that reads back as this tile, if there is one.
    pub fn gid(&self, tile: Tile) -> Option<u32> {
        let listed =
            self.entries.iter().filter_map(|entry| entry.first_gid.checked_add(entry.numbering?.id(tile)?));
        let unknown = (tile.tileset == UNKNOWN_TILESET).then(|| tile.picture_number());
        let id = listed.chain(unknown).find(|&id| self.tile(id) == Some(tile.unflipped()))?;
        Some(gid::with_flips(id, tile.flips))
    }

    /// The entry with the highest first id that is not above `id`. Of two alike, it is the later one.
    fn owner_of(&self, id: u32) -> Option<&TilesetEntry> {
        self.entries.iter().filter(|entry| entry.first_gid <= id).max_by_key(|entry| entry.first_gid)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(first_gid: u32, tileset: u32, columns: u32) -> TilesetEntry {
        let numbering = Some(Numbering { tileset: TilesetId(tileset), columns });
        TilesetEntry { first_gid, place: TilesetPlace::Embedded, numbering }
    }

    #[test]
    fn every_global_id_reads_as_a_tile_that_gives_it_back() {
        let empty = TilesetEntry { numbering: None, ..entry(30, 0, 1) };
        let ids = GlobalIds { entries: vec![entry(40, 2, 1), entry(5, 1, 4), empty] };
        for id in (1..100).chain([16_423, 16_424, 0x0fff_ffff]) {
            for gid in [id, id | 0xa000_0000] {
                assert_eq!(ids.gid(ids.tile(gid).unwrap()), Some(gid));
            }
        }
        assert_eq!(ids.tile(11), Some(Tile::new(TilesetId(1), Cell::new(2, 1))));
        assert_eq!(ids.tile(4), Some(Tile::of_picture(UNKNOWN_TILESET, 4)));
        assert_eq!(ids.tile(0x8000_0000), None);
    }

    #[test]
    fn a_tile_whose_id_would_mean_another_has_none() {
        let ids = GlobalIds { entries: vec![entry(1, 1, 4), entry(9, 2, 4)] };
        assert_eq!(ids.gid(Tile::new(TilesetId(1), Cell::new(3, 1))), Some(8));
        assert_eq!(ids.gid(Tile::new(TilesetId(1), Cell::new(0, 2))), None);
        assert_eq!(ids.gid(Tile::new(TilesetId(1), Cell::new(4, 0))), None);
    }
}
