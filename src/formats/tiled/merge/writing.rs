//! Writes a merged map. Each part keeps the text that it has in our file or, if it is new, in theirs.

use std::collections::{BTreeMap, HashMap};

use serde_json::Value;

use super::schema::TiledSchema;
use super::tree::{CELLS, ENCODING};
use crate::error::{Result, ensure, error};
use crate::formats::merge::{CELL_NOTE, ID_NOTE, Levels, OWNER, is_same, items};
use crate::formats::tiled::gid::{flips_on, without_flips};
use crate::formats::tiled::node::{Node, Take};
use crate::formats::tiled::numbering::{GlobalIds, UNKNOWN_TILESET};
use crate::formats::tiled::save::{
    Frame, Item, List, MapTileIds, NodeText, OpenNode, TileLayerSaver, chunk_size, patch_node,
};
use crate::formats::tiled::write::xml::layer_tag;
use crate::grid::{Cell, Rect, Size};
use crate::tileset::{Paint, Tile};

/// A part as a file has it.
#[derive(Clone, Copy)]
pub struct Stored<'a> {
    pub text: NodeText<'a>,
    pub tree: &'a Value,
    /// The size of its map.
    size: Size,
}

/// The tilesets, layers and objects of one file, by their identities.
pub type Parts<'a> = HashMap<&'a str, Stored<'a>>;

/// `map` is the tree that `root` was read as.
pub fn parts_of<'a>(root: NodeText<'a>, map: &'a Value, schema: &TiledSchema) -> Result<Parts<'a>> {
    let size = schema.size(map);
    let mut parts = Parts::new();
    let mut add = |texts: Vec<NodeText<'a>>, trees: Vec<&'a Value>| {
        ensure!(texts.len() == trees.len(), "its parts are not plain to see in its text");
        let stored: Vec<_> =
            texts.into_iter().zip(trees).map(|(text, tree)| Stored { text, tree, size }).collect();
        parts.extend(stored.iter().map(|part| (part.tree[ID_NOTE].as_str().unwrap_or_default(), *part)));
        Ok(stored)
    };
    let opened = root.open()?;
    add(opened.items(List::Tilesets)?, items(&map["tilesets"]).iter().collect())?;
    let mut pending = add(opened.items(List::Layers)?, members_of(map, &Value::Null))?;
    while let Some(Stored { text, tree, .. }) = pending.pop() {
        if tree["type"] == "group" {
            pending.extend(add(text.open()?.items(List::Layers)?, members_of(map, &tree[ID_NOTE]))?);
        } else if tree["type"] == "objectgroup" {
            add(text.open()?.items(List::Objects)?, items(&tree["objects"]).iter().collect())?;
        }
    }
    Ok(parts)
}

fn members_of<'a>(map: &'a Value, group: &Value) -> Vec<&'a Value> {
    items(&map["layers"]).iter().filter(|layer| layer[OWNER] == *group).collect()
}

/// A part's own members, without its lists of other parts.
fn head(part: &Value) -> Node {
    let mut head = part.as_object().cloned().unwrap_or_default();
    head.discard(&[ID_NOTE, CELL_NOTE, OWNER, CELLS, ENCODING, "layers", "tilesets", "objects"]);
    head
}

pub struct MapWriter<'a> {
    pub schema: &'a TiledSchema,
    pub merged: &'a Value,
    pub ours: Parts<'a>,
    pub theirs: Parts<'a>,
    /// The base's parts, for one that is put back.
    pub removed: Parts<'a>,
}

impl<'a> MapWriter<'a> {
    /// The text of the map, in place of `root`, which was read as `stored`.
    pub fn write(&self, root: NodeText<'a>, stored: &Value) -> Result<Item<'a>> {
        let mut map = root.open()?;
        let chunk_size = if stored["infinite"] == true {
            let model = items(&stored["layers"]).iter().find(|layer| !layer[CELLS].is_null());
            Some(chunk_size(
                &map,
                model.map(|layer| self.source_of(layer)).transpose()?.map(|layer| layer.text),
            )?)
        } else {
            None
        };
        patch_node(&mut map, "map", head(stored), head(self.merged))?;
        map.set_items(List::Tilesets, self.plain_parts("tileset", &self.merged["tilesets"])?)?;
        map.set_items(List::Layers, self.layers(&Value::Null, chunk_size)?)?;
        Ok(map.finish())
    }

    /// Their text counts where the part is just as they have it, or where they have changed how it is encoded.
    fn source_of(&self, part: &Value) -> Result<Stored<'a>> {
        let id = part[ID_NOTE].as_str().unwrap_or_default();
        let is_right = |stored: &&Stored| {
            is_same(self.schema, "", stored.tree, part) && stored.tree[ENCODING] == part[ENCODING]
        };
        let has_encoding = |stored: &&Stored| stored.tree[ENCODING] == part[ENCODING];
        let candidates =
            || [&self.ours, &self.theirs, &self.removed].into_iter().filter_map(|parts| parts.get(id));
        let found = candidates().take(2).find(is_right).or_else(|| candidates().find(has_encoding));
        found.or_else(|| candidates().next()).copied().ok_or_else(|| error!("no side has the {id}"))
    }

    fn plain_parts(&self, tag: &str, parts: &Value) -> Result<Vec<Item<'a>>> {
        let mut written = Vec::new();
        for part in items(parts) {
            let stored = self.source_of(part)?;
            let (before, after) = (head(stored.tree), head(part));
            if before == after {
                written.push(stored.text.unchanged());
                continue;
            }
            let mut text = stored.text.open()?;
            patch_node(&mut text, tag, before, after)?;
            written.push(text.finish());
        }
        Ok(written)
    }

    fn layers(&self, group: &Value, chunk_size: Option<Size>) -> Result<Vec<Item<'a>>> {
        let mut written = Vec::new();
        for layer in members_of(self.merged, group) {
            let stored = self.source_of(layer)?;
            let mut text = stored.text.open()?;
            let after = head(layer);
            let tag = layer_tag(&after).to_owned();
            patch_node(&mut text, &tag, head(stored.tree), after)?;
            if layer["type"] == "group" {
                text.set_items(List::Layers, self.layers(&layer[ID_NOTE], chunk_size)?)?;
            } else if layer["type"] == "objectgroup" {
                text.set_items(List::Objects, self.plain_parts("object", &layer["objects"])?)?;
            } else if !layer[CELLS].is_null() {
                self.write_cells(&mut text, stored, layer, chunk_size)?;
            }
            written.push(text.finish());
        }
        Ok(written)
    }

    /// The saver is given tiles of no tileset, whose picture numbers are their ids.
    fn write_cells(
        &self,
        text: &mut OpenNode,
        stored: Stored,
        layer: &Value,
        chunk_size: Option<Size>,
    ) -> Result<()> {
        let size = self.schema.size(self.merged);
        let is_resized = size != stored.size;
        if !is_resized && stored.tree[CELLS] == layer[CELLS] {
            return Ok(());
        }
        let [old, new] = [stored.tree, layer].map(|layer| self.schema.table.get(&layer[CELLS]));
        let filled = [old.area, new.area].into_iter().filter(|area| !area.is_empty()).reduce(Rect::union);
        let area = filled.filter(|_| chunk_size.is_some()).unwrap_or(size.rect());
        let lattice = self.schema.empty_level(self.merged).lattice;
        let paint = |gid: u32| {
            let tile = Tile::of_picture(UNKNOWN_TILESET, without_flips(gid));
            Paint::from(tile.flipped(flips_on(lattice, gid)))
        };
        let before = old.grid(if is_resized { stored.size.rect() } else { area }, paint);
        let after = new.grid(area, paint);
        let frame = Frame {
            old_origin: area.min,
            origin: area.min,
            chunk_size,
            resized_from: is_resized.then_some(Cell::ZERO),
        };
        let (no_ids, no_tilesets) = (GlobalIds::default(), BTreeMap::new());
        TileLayerSaver::new(frame, &MapTileIds::new(&no_ids, &no_tilesets), Some(&before), &after)
            .save(text, None)
    }
}
