//! Gives the three sides of a map one numbering of their tiles, whatever tilesets each has added or removed.

use std::collections::HashMap;
use std::path::Path;

use indexmap::IndexMap;
use serde_json::Value;

use super::tree::{CELLS, Cells, Table, objects, objects_mut};
use crate::error::{Result, ensure};
use crate::formats::merge::{ID_NOTE, Merger, Sides, items, items_mut, text_in};
use crate::formats::shared::{SourceFile, resolve};
use crate::formats::tiled::gid::{FLIP_MASK, without_flips};
use crate::formats::tiled::read::parse;

/// The tilesets of one map, each with its first id, from the lowest.
struct Numbering(Vec<(u32, String)>);

impl Numbering {
    fn of(map: &Value) -> Self {
        let entry = |tileset: &Value| (first_gid(tileset), text_in(tileset, ID_NOTE).unwrap_or_default());
        let mut entries: Vec<_> = items(&map["tilesets"]).iter().map(entry).collect();
        entries.sort_by_key(|(first, _)| *first);
        Self(entries)
    }

    /// The index of the entry that an id belongs to.
    fn owner(&self, gid: u32) -> Option<usize> {
        self.0.partition_point(|(first, _)| *first <= without_flips(gid)).checked_sub(1)
    }

    /// For each entry, the first of its own ids after those that the map uses.
    fn used_counts(&self, map: &Value, table: &Table) -> Vec<u32> {
        let mut counts = vec![0; self.0.len()];
        let mut note = |gid: u32| {
            if let Some(owner) = self.owner(gid) {
                counts[owner] = counts[owner].max(without_flips(gid) - self.0[owner].0 + 1);
            }
        };
        for layer in items(&map["layers"]) {
            for (_, gid) in table.get(&layer[CELLS]).filled() {
                note(gid);
            }
        }
        for gid in objects(map).filter_map(|object| object["gid"].as_u64()) {
            note(gid as u32);
        }
        counts
    }
}

fn first_gid(tileset: &Value) -> u32 {
    tileset["firstgid"].as_u64().map_or(1, |first| without_flips(first as u32).max(1))
}

/// The first id after a tileset's own, as far as its file can be read. `folder` is the map's.
fn stated_count(tileset: &Value, folder: &Path) -> Option<u32> {
    let external =
        |source: &str| parse(&SourceFile::read(&resolve(source, folder).ok()?).ok()?).ok().map(Value::Object);
    let own = match tileset["source"].as_str() {
        Some(source) => &external(source)?,
        None => tileset,
    };
    let after_tiles =
        items(&own["tiles"]).iter().filter_map(|tile| tile["id"].as_u64()).max().map(|id| id + 1);
    own["tilecount"].as_u64().max(after_tiles).map(|count| without_flips(count as u32))
}

/// Renumbers the tiles of all three maps. A tileset keeps its first id unless another needs the room.
pub fn share_numbering(maps: &mut Sides<Value>, table: &Table, folder: &Path) -> Result<()> {
    let numberings = maps.as_ref().map(Numbering::of);
    let mut counts = HashMap::<&str, u32>::new();
    for (map, numbering) in maps.as_ref().zip(numberings.as_ref()).all() {
        for (index, used) in numbering.used_counts(map, table).into_iter().enumerate() {
            let (first, id) = &numbering.0[index];
            let room = numbering.0.get(index + 1).map(|(next, _)| next - first);
            let tileset = items(&map["tilesets"]).iter().find(|tileset| tileset[ID_NOTE] == **id);
            let stated = room.or_else(|| stated_count(tileset?, folder));
            let count = counts.entry(id).or_default();
            *count = used.max(stated.unwrap_or(1)).max(*count);
        }
    }
    let lists = numberings.as_ref().map(|numbering| &numbering.0);
    let leading = if lists.ours == lists.base { [lists.theirs, lists.ours, lists.base] } else { lists.all() };
    let mut firsts = IndexMap::<&str, u32>::new();
    let mut next_free = 1;
    for (rank, list) in leading.into_iter().enumerate() {
        for (own_first, id) in list {
            if !firsts.contains_key(id.as_str()) {
                let first = if rank == 0 { next_free.max(*own_first) } else { next_free };
                firsts.insert(id, first);
                next_free = first + counts[id.as_str()];
                ensure!(next_free & FLIP_MASK == 0, "its tilesets have more tiles than a map can number");
            }
        }
    }
    for (map, numbering) in maps.as_mut().zip(numberings.as_ref()).all() {
        if numbering.0.iter().any(|(first, id)| firsts[id.as_str()] != *first) {
            renumber(map, numbering, &firsts, table)?;
        }
    }
    Ok(())
}

fn renumber(map: &mut Value, old: &Numbering, firsts: &IndexMap<&str, u32>, table: &Table) -> Result<()> {
    let new_firsts: Vec<_> = old.0.iter().map(|(_, id)| firsts[id.as_str()]).collect();
    let renumbered = |gid: u32| old.owner(gid).map_or(gid, |owner| gid - old.0[owner].0 + new_firsts[owner]);
    for layer in items_mut(map, "layers") {
        if let Some(index) = layer.get_mut(CELLS) {
            *index = table.add(Cells::from_filled(
                table.get(index).filled().map(|(cell, gid)| (cell, renumbered(gid))),
            )?);
        }
    }
    for object in objects_mut(map) {
        if let Some(gid) = object["gid"].as_u64() {
            object["gid"] = renumbered(gid as u32).into();
        }
    }
    for tileset in items_mut(map, "tilesets") {
        tileset["firstgid"] = firsts[tileset[ID_NOTE].as_str().unwrap_or_default()].into();
    }
    Ok(())
}

/// Puts back the tilesets that one side removed and the merged map uses, and the list in the order of the first ids.
pub fn keep_used_tilesets(merged: &mut Value, maps: Sides<&Value>, table: &Table, merger: &mut Merger) {
    let mut all = IndexMap::new();
    for tileset in std::iter::once(&*merged).chain(maps.all()).flat_map(|map| items(&map["tilesets"])) {
        all.entry(first_gid(tileset)).or_insert_with(|| tileset.clone());
    }
    all.sort_keys();
    let numbering = Numbering(all.keys().map(|&first| (first, String::new())).collect());
    let listed: Vec<_> = items(&merged["tilesets"]).iter().map(first_gid).collect();
    let mut kept = Vec::new();
    for ((first, tileset), used) in all.into_iter().zip(numbering.used_counts(merged, table)) {
        if !listed.contains(&first) && used > 0 {
            merger.note_kept(&format!("the {}", text_in(&tileset, ID_NOTE).unwrap_or_default()));
        }
        if listed.contains(&first) || used > 0 {
            kept.push(tileset);
        }
    }
    if !kept.is_empty() {
        merged["tilesets"] = kept.into();
    }
}
