//! Writes a tileset's Wang sets over those of its foreign data, whose icons, classes and properties stay.

use serde_json::Value;

use super::node_writer;
use crate::formats::tiled::node::{Node, children_mut, items};
use crate::formats::tiled::numbering::Numbering;
use crate::formats::tiled::old_terrain::upgrade_terrain;
use crate::formats::tiled::wang::{
    colour_node, read_colour, read_set, set_head, stated_flips, tile_node, transformations_of,
};
use crate::tileset::{Tile, Tileset, WangSet, flip_choice_of};

/// `written` is the whole tileset. Released projects hold terrain from before Tiled 1.5 as it came.
pub fn fit_wang_sets(written: &mut Node, tileset: &Tileset, ids: &dyn node_writer::Numbering) {
    if let Some(old) = numbering_of_sets(tileset) {
        renumber_sets(written, &|id| ids.local_id(old.tile(id)?));
    }
    let sets = written_sets(items(written, "wangsets"), tileset, ids);
    put_list(written, "wangsets", sets);
    if let Some(set) = tileset.wang_sets.first() {
        put_transformations(written, set);
    }
    upgrade_terrain(written);
}

fn put_list(owner: &mut Node, key: &str, list: Vec<Value>) {
    if !list.is_empty() {
        owner.insert(key.into(), list.into());
    } else if let Some(stated) = owner.get_mut(key) {
        *stated = list.into();
    }
}

fn put_transformations(written: &mut Node, set: &WangSet) {
    let (flips, prefers_unflipped) = stated_flips(written);
    if flip_choice_of(&flips) == flip_choice_of(&set.allowed_flips)
        && prefers_unflipped == set.prefers_unflipped
    {
        return;
    }
    match transformations_of(set) {
        Some(transformations) => written.insert("transformations".into(), transformations.into()),
        None => written.shift_remove("transformations"),
    };
}

fn written_sets(stated_sets: &[Value], tileset: &Tileset, ids: &dyn node_writer::Numbering) -> Vec<Value> {
    let mut sets = Vec::new();
    for (stated, key) in stated_sets.iter().zip(0..) {
        let Some(stated) = stated.as_object() else { continue };
        // Warren could not read such a set, or it is in a released project, which only carried it.
        let Some(set) = tileset.wang_set(key) else {
            sets.push(stated.clone().into());
            continue;
        };
        let as_read = read_set(stated, key, tileset, &|_| None);
        sets.push(with_lists(with_changes(stated, &set_head(&as_read), set_head(set)), set, tileset, ids));
    }
    for set in tileset.wang_sets.iter().filter(|set| set.key as usize >= stated_sets.len()) {
        sets.push(with_lists(
            set_head(&WangSet { stated_kind: Some(set.kind()), ..set.clone() }),
            set,
            tileset,
            ids,
        ));
    }
    sets
}

/// What a file stated, with the members that differ between two descriptions of it.
fn with_changes(stated: &Node, before: &Node, after: Node) -> Node {
    let mut members = stated.clone();
    members.extend(after.into_iter().filter(|(key, value)| before.get(key) != Some(value)));
    members
}

/// Gives a set's node its colours and tiles.
fn with_lists(
    mut written: Node,
    set: &WangSet,
    tileset: &Tileset,
    ids: &dyn node_writer::Numbering,
) -> Value {
    let mut colours = Vec::new();
    for colour in &set.colours {
        let mut members = colour_node(colour);
        if let Some(stated @ Value::Object(stated_members)) =
            items(&written, "colors").get(colour.key as usize)
        {
            members = with_changes(stated_members, &colour_node(&read_colour(stated, colour.key)), members);
        }
        colours.push(members.into());
    }
    let mut tiles = Vec::new();
    for marked in &set.tiles {
        let id = ids.local_id(Tile::new(tileset.id, marked.at));
        tiles.extend(id.map(|id| Value::from(tile_node(id, marked.id))));
    }
    put_list(&mut written, "colors", colours);
    put_list(&mut written, "wangtiles", tiles);
    written.into()
}

/// How the sets count a sheet's tiles, which is not as the export does if the image has been widened since.
fn numbering_of_sets(tileset: &Tileset) -> Option<Numbering> {
    tileset.layout()?;
    let below_first_row = tileset.wang_sets.iter().flat_map(|set| &set.tiles).find(|tile| tile.at.y > 0)?;
    let columns =
        below_first_row.number.checked_sub(below_first_row.at.x as u32)? / below_first_row.at.y as u32;
    (columns > 0).then_some(Numbering { tileset: tileset.id, columns })
}

fn renumber_sets(tileset: &mut Node, new_id: &dyn Fn(u32) -> Option<u32>) {
    let renumber = |owner: &mut Node, key: &str| {
        let old = owner.get(key).and_then(Value::as_u64).and_then(|id| u32::try_from(id).ok());
        if let Some(id) = old.and_then(new_id) {
            owner.insert(key.into(), id.into());
        }
    };
    for set in children_mut(tileset, "wangsets") {
        renumber(set, "tile");
        for colour in children_mut(set, "colors") {
            renumber(colour, "tile");
        }
        for tile in children_mut(set, "wangtiles") {
            renumber(tile, "tileid");
        }
    }
}
