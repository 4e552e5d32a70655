//! Brings a map's list of tilesets up to date: the entries that its tiles need, and the tilesets that it embeds.

use std::collections::BTreeSet;

use serde_json::json;

use super::describer::Describer;
use super::differences::{changed_entities, painted_tiles};
use super::global_ids::MapTileIds;
use super::instances::inherited_tile;
use super::output::Output;
use super::text::{Item, List, NodeText, OpenNode};
use super::tilesets::TilesetSaver;
use crate::error::Result;
use crate::formats::shared::reference;
use crate::formats::tiled::node::node;
use crate::formats::tiled::numbering::{GlobalIds, TilesetEntry, TilesetPlace};
use crate::formats::tiled::source::Source;
use crate::id::TilesetId;
use crate::project::{Entity, Level};
use crate::tileset::Tile;

/// How a map refers to the tileset that is built into Tiled.
const AUTOMAP_SOURCE: &str = ":/automap-tiles.tsx";

/// The tiles that a level's map needs ids for. With `opened`, only those that may be new to it.
pub fn tiles_of(level: &Level, opened: Option<&Level>, source: &Source) -> BTreeSet<Tile> {
    let mut tiles = painted_tiles(level, opened);
    let entities =
        opened.map_or_else(|| level.entities().collect(), |opened| changed_entities(level, opened));
    tiles.extend(entities.into_iter().filter_map(|entity| stated_tile(entity, source)).map(Tile::unflipped));
    tiles
}

/// An instance that has its template's tile needs no id from the map.
fn stated_tile(entity: &Entity, source: &Source) -> Option<Tile> {
    entity.sprite.own().filter(|&tile| Some(tile) != inherited_tile(entity, source))
}

impl<'a> TilesetSaver<'a> {
    /// The ids of a map that has gained the `placed` tiles. `added` are the tilesets that earlier saves added to it,
    /// and gets those that this one adds.
    pub fn number_map(
        &self,
        old: &'a GlobalIds,
        level: &Level,
        placed: &BTreeSet<Tile>,
        added: &mut Vec<TilesetId>,
        output: &mut Output,
    ) -> Result<MapTileIds<'a>> {
        let mut ids = MapTileIds::new(old, self.ids);
        if ids.suffice(placed, self.source) {
            return Ok(ids);
        }
        let used = tiles_of(level, None, self.source);
        ids.make_room(&used, self.source);
        for tile in placed {
            if !ids.lists(tile.tileset) && !added.contains(&tile.tileset) {
                added.push(tile.tileset);
            }
        }
        for &tileset in added.iter() {
            let is_needed = placed.iter().any(|tile| tile.tileset == tileset) && !ids.lists(tileset);
            if is_needed && self.ids.contains_key(&tileset) {
                ids.add(tileset, self.place_for(tileset, output)?, &used)?;
            }
        }
        for &tile in &used {
            if self.ids.get(&tile.tileset).is_some_and(|ids| ids.numbering.id(tile).is_none()) {
                let name = self.project.tileset(tile.tileset).map_or("", |tileset| &tileset.name);
                output.report.note(format!(
                    "some tiles of \"{}\" lie beyond the last column of tileset \"{name}\", and are saved as one placeholder",
                    level.name
                ));
            }
        }
        Ok(ids)
    }

    pub fn save_list(
        &self,
        map: &mut OpenNode,
        ids: &MapTileIds,
        after: &Describer,
        output: &mut Output,
    ) -> Result<()> {
        let is_reached = |entry: &TilesetEntry| self.embedded_and_reached(entry).is_some();
        if ids.new == *ids.old && !ids.new.entries.iter().any(is_reached) {
            return Ok(());
        }
        let stored = map.items(List::Tilesets)?;
        let dialect = map.whole.dialect;
        let mut items = Vec::new();
        for (entry, origin) in ids.new.entries.iter().zip(&ids.origins) {
            let mut head = node(json!({"firstgid": entry.first_gid}));
            if let Some(origin) = *origin
                && let Some(&text) = stored.get(origin)
            {
                items.push(self.patch_entry(text, &ids.old.entries[origin], entry, after, output)?);
                continue;
            }
            let source = match &entry.place {
                TilesetPlace::File(path) | TilesetPlace::Missing(path) => reference(path, after.folder)?,
                TilesetPlace::BuiltIn => AUTOMAP_SOURCE.into(),
                TilesetPlace::Embedded => {
                    if let Some(numbering) = entry.numbering {
                        items.push(self.embed(numbering.tileset, head, dialect, after.folder, output)?);
                    }
                    continue;
                }
            };
            head.insert("source".into(), source.into());
            items.push(Item::new(dialect.write("tileset", &head)));
        }
        map.set_items(List::Tilesets, items)
    }

    /// The entry's tileset, if the map embeds it and its text may have to change.
    pub fn embedded_and_reached(&self, entry: &TilesetEntry) -> Option<TilesetId> {
        Some(entry.numbering?.tileset).filter(|&id| entry.place == TilesetPlace::Embedded && self.reaches(id))
    }

    fn patch_entry<'t>(
        &self,
        text: NodeText<'t>,
        old: &TilesetEntry,
        entry: &TilesetEntry,
        after: &Describer,
        output: &mut Output,
    ) -> Result<Item<'t>> {
        let mut tileset = text.open()?;
        tileset.patch(
            "tileset",
            &node(json!({"firstgid": old.first_gid})),
            &node(json!({"firstgid": entry.first_gid})),
        )?;
        if let Some(id) = self.embedded_and_reached(entry) {
            self.patch(&mut tileset, id, after.folder, output)?;
        }
        Ok(tileset.finish())
    }
}
