//! Brings up to date what a tileset says about single tiles: class, properties, animation and collision shapes.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::anchor::follow_stored_anchor;
use super::properties::{by_name, new_node, patch_node, take_list};
use super::text::{Item, List, OpenNode};
use crate::error::Result;
use crate::formats::tiled::node::{Node, Take, node};
use crate::formats::tiled::numbering::Numbering;
use crate::grid::Cell;

/// Descriptions of a tileset's tiles as it was opened and as it is now, by their column and row.
pub struct TileEntries {
    pub before: BTreeMap<Cell, Node>,
    pub after: BTreeMap<Cell, Node>,
    pub old_numbering: Numbering,
    pub numbering: Numbering,
}

/// Returns how many of the file's tiles were dropped because they have no id any more.
pub fn save_tiles(tileset: &mut OpenNode, entries: TileEntries) -> Result<usize> {
    let TileEntries { mut before, mut after, old_numbering, numbering } = entries;
    if before == after && old_numbering == numbering {
        return Ok(0);
    }
    let dialect = tileset.whole.dialect;
    let stored = tileset.items(List::Tiles)?;
    let is_by_id = tileset.has_object("tiles") || tileset.has_object("tileproperties");
    if is_by_id || (stored.is_empty() && dialect.has_properties_by_name()) {
        patch_by_id(tileset, before, after)?;
        return Ok(0);
    }
    let mut written = Vec::new();
    let mut lost_count = 0;
    for text in stored {
        let mut tile = text.open()?;
        let old_id = tile.integer("id") as u32;
        let Some(place) = old_numbering.tile(old_id) else {
            written.push((old_id, text.unchanged()));
            continue;
        };
        let Some(id) = numbering.id(place) else {
            lost_count += 1;
            continue;
        };
        let old = before.remove(&place.at());
        let new = after.remove(&place.at());
        let is_cleared = old.is_some() && new.is_none();
        let bare = |id: u32| node(json!({"id": id}));
        patch_tile(&mut tile, old.unwrap_or_else(|| bare(old_id)), new.unwrap_or_else(|| bare(id)))?;
        // A cleared tile can still have what Warren does not show, such as its old terrain.
        if !is_cleared || tile.member_count() > 1 {
            written.push((id, tile.finish()));
        }
    }
    for (at, mut tile) in after {
        if before.get(&at) != Some(&tile) {
            let id = tile.get("id").and_then(Value::as_u64).unwrap_or(0) as u32;
            let shapes = tile.shift_remove("objectgroup");
            let item = new_node(dialect, "tile", tile, |text| save_shapes(text, None, shapes))?;
            written.insert(written.iter().take_while(|&&(other, _)| other < id).count(), (id, item));
        }
    }
    tileset.set_items(List::Tiles, written.into_iter().map(|(_, item)| item).collect())?;
    Ok(lost_count)
}

fn patch_tile(tile: &mut OpenNode, mut before: Node, mut after: Node) -> Result<()> {
    let old_shapes = before.shift_remove("objectgroup");
    let shapes = after.shift_remove("objectgroup");
    patch_node(tile, "tile", before, after)?;
    save_shapes(tile, old_shapes, shapes)
}

/// A shape that stays keeps its text. The others are paired in order, as one that was moved or resized must be.
fn save_shapes(tile: &mut OpenNode, before: Option<Value>, after: Option<Value>) -> Result<()> {
    if before == after {
        return Ok(());
    }
    let old_shapes = shapes_in(before);
    let shapes = shapes_in(after);
    let Some(group) = tile.items(List::ShapeLayer)?.pop() else {
        let head = json!({
            "type": "objectgroup", "draworder": "index", "id": 2, "name": "", "opacity": 1, "visible": true,
            "x": 0, "y": 0, "objects": [],
        });
        let fill = |group: &mut OpenNode| group.set_items(List::Objects, shape_items(group, &[], shapes)?);
        let item = new_node(tile.whole.dialect, "objectgroup", node(head), fill)?;
        return tile.set_items(List::ShapeLayer, vec![item]);
    };
    let mut group = group.open()?;
    let items = shape_items(&group, &old_shapes, shapes)?;
    let is_needed = !items.is_empty() || !group.items(List::Properties)?.is_empty();
    group.set_items(List::Objects, items)?;
    tile.set_items(List::ShapeLayer, is_needed.then(|| group.finish()).into_iter().collect())
}

/// The descriptions of a tile's shapes, without the ids that the writer counted.
fn shapes_in(group: Option<Value>) -> Vec<Node> {
    let mut shapes = take_list(&mut node(group.unwrap_or_default()), "objects");
    for shape in &mut shapes {
        shape.discard(&["id"]);
    }
    shapes
}

fn shape_items<'a>(group: &OpenNode<'a>, before: &[Node], after: Vec<Node>) -> Result<Vec<Item<'a>>> {
    let stored = group.items(List::Objects)?;
    let mut next_id = 1;
    for text in &stored {
        next_id = next_id.max(text.open()?.id("id").unwrap_or(0).saturating_add(1));
    }
    let mut unused: Vec<_> = before.iter().zip(&stored).collect();
    let mut kept = Vec::new();
    for shape in &after {
        kept.push(unused.iter().position(|(old, _)| *old == shape).map(|position| unused.remove(position).1));
    }
    let mut unused = unused.into_iter();
    let mut items: Vec<_> = stored.iter().skip(before.len()).map(|text| text.unchanged()).collect();
    for (mut shape, kept) in after.into_iter().zip(kept) {
        if let Some(text) = kept {
            items.push(text.unchanged());
        } else if let Some((old, text)) = unused.next() {
            let mut object = text.open()?;
            let mut old = old.clone();
            follow_stored_anchor(&object, &mut old, &mut shape);
            patch_node(&mut object, "object", old, shape)?;
            items.push(object.finish());
        } else {
            shape.insert("id".into(), next_id.into());
            next_id += 1;
            items.push(new_node(group.whole.dialect, "object", shape, |_| Ok(()))?);
        }
    }
    Ok(items)
}

fn patch_by_id(
    tileset: &mut OpenNode,
    before: BTreeMap<Cell, Node>,
    after: BTreeMap<Cell, Node>,
) -> Result<()> {
    let before = by_id(before);
    let mut after = by_id(after);
    // The marks of old terrain lie among the tiles and are in neither description, so no tile may go as a whole.
    if let (Some(_), Some(Value::Object(old_tiles))) = (tileset.text("terrains"), before.get("tiles")) {
        let tiles = after.entry("tiles").or_insert(json!({}));
        for id in old_tiles.keys() {
            if tiles.get(id).is_none() {
                tiles[id] = json!({});
            }
        }
    }
    tileset.patch("", &before, &after)
}

/// Tiles as JSON has them before Tiled 1.2: in an object by id, with their properties apart.
fn by_id(tiles: BTreeMap<Cell, Node>) -> Node {
    let mut members = Node::new();
    for mut tile in tiles.into_values() {
        let id = tile.shift_remove("id").unwrap_or_default().to_string();
        let mut properties = by_name(&take_list(&mut tile, "properties"));
        let parts = [
            ("tileproperties", properties.shift_remove("properties")),
            ("tilepropertytypes", properties.shift_remove("propertytypes")),
            ("tiles", (!tile.is_empty()).then(|| tile.into())),
        ];
        for (key, part) in parts {
            if let Some(part) = part {
                members.entry(key).or_insert(json!({}))[&id] = part;
            }
        }
    }
    members
}
