//! The list of tilesets that a map has once it is saved, and the global tile ids that follow from it.

use std::collections::BTreeSet;

use super::tileset_ids::{AllTilesetIds, TilesetIds};
use crate::error::{Result, ensure};
use crate::formats::tiled::gid;
use crate::formats::tiled::numbering::{GlobalIds, TilesetEntry, TilesetPlace, UNKNOWN_TILESET};
use crate::formats::tiled::source::Source;
use crate::id::TilesetId;
use crate::tileset::Tile;

/// The bit that turns a hexagon. No `Tile` has it, so it stays with its cell until that is painted.
const HEXAGONAL_BIT: u32 = 1 << 28;

/// A map's global ids as it was opened, and as it is saved.
pub struct MapTileIds<'a> {
    pub old: &'a GlobalIds,
    pub new: GlobalIds,
    /// For each of the new entries, its position among the old ones, unless it was added.
    pub origins: Vec<Option<usize>>,
    /// Whether a tile that stays can have another id now.
    pub is_renumbered: bool,
    tilesets: &'a AllTilesetIds,
}

impl<'a> MapTileIds<'a> {
    /// The old entries, less those of tilesets that were removed.
    pub fn new(old: &'a GlobalIds, tilesets: &'a AllTilesetIds) -> Self {
        let mut ids =
            Self { old, new: GlobalIds::default(), origins: Vec::new(), is_renumbered: false, tilesets };
        for (position, entry) in old.entries.iter().enumerate() {
            let numbering = ids.ids_of(entry).map(|ids| ids.numbering);
            if numbering.is_some() || entry.numbering.is_none() {
                ids.is_renumbered |= numbering != entry.numbering;
                ids.new.entries.push(TilesetEntry { numbering, ..entry.clone() });
                ids.origins.push(Some(position));
            }
        }
        ids
    }

    fn ids_of(&self, entry: &TilesetEntry) -> Option<TilesetIds> {
        self.tilesets.get(&entry.numbering?.tileset).copied()
    }

    fn entry_of(&self, tileset: TilesetId) -> Option<&TilesetEntry> {
        self.new
            .entries
            .iter()
            .find(|entry| entry.numbering.is_some_and(|numbering| numbering.tileset == tileset))
    }

    pub fn lists(&self, tileset: TilesetId) -> bool {
        self.entry_of(tileset).is_some()
    }

    /// Whether the entries will do as they are, for a map that has gained these tiles.
    pub fn suffice(&self, placed: &BTreeSet<Tile>, source: &Source) -> bool {
        let has_grown = self.new.entries.iter().any(|entry| self.grown_count(entry, source).is_some());
        !self.is_renumbered && !has_grown && placed.iter().all(|&tile| self.new.gid(tile).is_some())
    }

    /// How many ids an entry's tileset has, if an edit has given it more.
    fn grown_count(&self, entry: &TilesetEntry, source: &Source) -> Option<u32> {
        let ids = self.ids_of(entry)?;
        let old_count = source.tilesets.get(&ids.numbering.tileset).map_or(0, |old| old.id_count);
        (ids.id_count > old_count).then_some(ids.id_count)
    }

    /// The first id after those of an entry's tileset that the map uses.
    fn used_count(&self, entry: &TilesetEntry, used: &BTreeSet<Tile>) -> u32 {
        let Some(ids) = self.ids_of(entry) else { return 0 };
        let own = used.iter().filter(|tile| tile.tileset == ids.numbering.tileset);
        own.map(|&tile| ids.id(tile) + 1).max().unwrap_or(0)
    }

    /// Moves an entry up wherever the one before has grown into it. `used` has all of the map's tiles.
    pub fn make_room(&mut self, used: &BTreeSet<Tile>, source: &Source) {
        let mut order: Vec<_> = (0..self.new.entries.len()).collect();
        order.sort_by_key(|&position| self.new.entries[position].first_gid);
        let mut shift = 0;
        let mut first_free = 0_u32;
        for position in order {
            let entry = &self.new.entries[position];
            let used_count = self.used_count(entry, used);
            let grown_count = self.grown_count(entry, source).unwrap_or(0);
            let old_first = entry.first_gid;
            let first = old_first.saturating_add(shift).max(first_free);
            shift = first - old_first;
            let next_first =
                self.new.entries.iter().map(|other| other.first_gid).filter(|&other| other > old_first).min();
            // A tileset that needs any more room gets enough for all of its tiles, as it would in Tiled.
            let overflows = next_first.is_some_and(|next| used_count.max(grown_count) > next - old_first);
            let whole_count = self.ids_of(entry).map_or(0, |ids| ids.id_count).max(used_count);
            first_free = first.saturating_add(if overflows { whole_count } else { 0 });
            self.is_renumbered |= shift > 0;
            self.new.entries[position].first_gid = first;
        }
    }

    /// Lists a tileset after all the others, and after any id that the map uses.
    pub fn add(&mut self, tileset: TilesetId, place: TilesetPlace, used: &BTreeSet<Tile>) -> Result<()> {
        let Some(ids) = self.tilesets.get(&tileset) else { return Ok(()) };
        let unknown = used.iter().filter(|tile| tile.tileset == UNKNOWN_TILESET);
        let mut first_gid = unknown.map(|tile| tile.picture_number()).max().unwrap_or(0) + 1;
        for entry in &self.new.entries {
            let count = self.ids_of(entry).map_or(0, |ids| ids.id_count).max(self.used_count(entry, used));
            first_gid = first_gid.max(entry.first_gid.saturating_add(count.max(1)));
        }
        let entry = TilesetEntry { first_gid, place, numbering: Some(ids.numbering) };
        let end = first_gid.saturating_add(ids.id_count.max(self.used_count(&entry, used)));
        ensure!(end <= HEXAGONAL_BIT, "its tilesets have more tiles than Tiled's limit of {HEXAGONAL_BIT}");
        self.new.entries.push(entry);
        self.origins.push(None);
        Ok(())
    }

    /// The id to write for a tile. It is 0 for one of a tileset that no file can list.
    pub fn gid(&self, tile: Tile) -> u32 {
        if let Some(gid) = self.new.gid(tile) {
            return gid;
        }
        let listed = self
            .entry_of(tile.tileset)
            .and_then(|entry| Some(entry.first_gid + self.ids_of(entry)?.id(tile)));
        let unknown = (tile.tileset == UNKNOWN_TILESET).then(|| tile.picture_number());
        listed.or(unknown).map_or(0, |id| gid::with_flips(id, tile.flips))
    }

    /// What the id of a cell or an object that has kept its tile becomes.
    pub fn kept(&self, stored: u32) -> u32 {
        if !self.is_renumbered {
            return stored;
        }
        self.old.tile(stored).map_or(stored, |tile| self.gid(tile) | (stored & HEXAGONAL_BIT))
    }
}
