//! Brings the Wang sets and terrain types from before Tiled 1.5 into today's form, as Tiled does on reading them.

use serde_json::{Value, json};

use super::node::{Node, children_mut, items, node};
use super::schema::wang_id_list;

/// Terrain types had no colours, so they take these in turn.
const COLOURS: [&str; 8] =
    ["#ff0000", "#00ff00", "#0000ff", "#ff7700", "#00e9ff", "#ff00d8", "#ffff00", "#a000ff"];
/// The side of a Wang id for each of a tile's four terrains: top-left, top-right, bottom-left and bottom-right.
const TERRAIN_SIDES: [usize; 4] = [7, 1, 5, 3];

/// `tileset` still has its tiles. A tileset in today's form stays as it is.
pub fn upgrade_terrain(tileset: &mut Node) {
    for set in children_mut(tileset, "wangsets") {
        upgrade_wang_set(set);
    }
    if let Some(set) = take_terrain_types(tileset) {
        let mut sets = vec![Value::from(set)];
        sets.extend_from_slice(items(tileset, "wangsets"));
        tileset.insert("wangsets".into(), sets.into());
    }
}

fn take_list(owner: &mut Node, key: &str) -> Vec<Value> {
    match owner.shift_remove(key) {
        Some(Value::Array(items)) => items,
        _ => Vec::new(),
    }
}

/// Edges and corners had a list of colours each, and now share one.
fn upgrade_wang_set(set: &mut Node) {
    let edge_colours = take_list(set, "edgecolors");
    let corner_colours = take_list(set, "cornercolors");
    let kind = match (edge_colours.is_empty(), corner_colours.is_empty()) {
        (false, true) => "edge",
        (true, false) => "corner",
        _ => "mixed",
    };
    set.entry("type").or_insert(kind.into());
    let first_corner_colour = edge_colours.len() as u64;
    let mut tiles = take_list(set, "wangtiles");
    if !edge_colours.is_empty() || !corner_colours.is_empty() {
        set.insert("colors".into(), [edge_colours, corner_colours].concat().into());
    }
    // A flipped tile was listed once more, with the colours that it has when flipped.
    tiles.retain(|tile| ["hflip", "vflip", "dflip"].iter().all(|flip| tile[flip] != true && tile[flip] != 1));
    for tile in tiles.iter_mut().filter_map(Value::as_object_mut) {
        let Some(mut sides) = tile.get("wangid").and_then(sides_of) else { continue };
        for corner in sides.iter_mut().skip(1).step_by(2).filter(|colour| **colour != 0) {
            *corner = corner.saturating_add(first_corner_colour);
        }
        tile.retain(|key, _| !key.ends_with("flip"));
        tile.insert("wangid".into(), sides.as_slice().into());
    }
    if !tiles.is_empty() {
        set.insert("wangtiles".into(), tiles.into());
    }
}

/// XML had one hexadecimal number, with the top edge in its last digit.
fn sides_of(wang_id: &Value) -> Option<[u64; 8]> {
    match wang_id.as_str() {
        Some(text) if !text.contains(',') => {
            let digits = u64::from_str_radix(text.trim_start_matches("0x"), 16).ok()?;
            Some(std::array::from_fn(|side| digits >> (4 * side) & 0xf))
        }
        _ => serde_json::from_value(wang_id_list(wang_id)?).ok(),
    }
}

/// Takes the terrain types and the tiles' marks, and returns them as a corner set.
fn take_terrain_types(tileset: &mut Node) -> Option<Node> {
    let mut colours = take_list(tileset, "terrains");
    if colours.is_empty() {
        return None;
    }
    for (terrain, colour) in colours.iter_mut().filter_map(Value::as_object_mut).zip(COLOURS.iter().cycle()) {
        terrain.shift_remove("distances");
        terrain.insert("color".into(), (*colour).into());
        terrain.insert("probability".into(), 1.into());
    }
    let mut marked = Vec::new();
    for (id, tile) in numbered_tiles(tileset) {
        let Some(terrains) = tile.shift_remove("terrain") else { continue };
        let mut sides = [0; 8];
        for (side, terrain) in TERRAIN_SIDES.into_iter().zip(terrain_indices(&terrains)) {
            sides[side] = terrain.filter(|&index| index < colours.len()).map_or(0, |index| index + 1);
        }
        marked.push(json!({"tileid": id, "wangid": sides}));
    }
    Some(node(
        json!({"name": "Terrains", "type": "corner", "tile": -1, "colors": colours, "wangtiles": marked}),
    ))
}

/// Before Tiled 1.2, JSON has the tiles in an object by id.
fn numbered_tiles(tileset: &mut Node) -> Vec<(u64, &mut Node)> {
    match tileset.get_mut("tiles") {
        Some(Value::Array(tiles)) => {
            tiles.iter_mut().filter_map(|tile| Some((tile["id"].as_u64()?, tile.as_object_mut()?))).collect()
        }
        Some(Value::Object(tiles)) => tiles
            .iter_mut()
            .filter_map(|(id, tile)| Some((id.parse().ok()?, tile.as_object_mut()?)))
            .collect(),
        _ => Vec::new(),
    }
}

/// A corner with no terrain is empty in XML, and -1 in JSON.
fn terrain_indices(terrains: &Value) -> Vec<Option<usize>> {
    match terrains {
        Value::String(text) => text.split(',').map(|index| index.trim().parse().ok()).collect(),
        Value::Array(indices) => indices.iter().map(|index| Some(index.as_u64()? as usize)).collect(),
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn upgraded(tileset: Value) -> Value {
        let mut tileset = node(tileset);
        upgrade_terrain(&mut tileset);
        let once = tileset.clone();
        upgrade_terrain(&mut tileset);
        assert_eq!(tileset, once);
        tileset.into()
    }

    #[test]
    fn edge_and_corner_colours_are_numbered_as_one_list() {
        let tiles =
            json!([{"tileid": 0, "wangid": "0x20101012"}, {"tileid": 0, "wangid": "0x1", "hflip": true}]);
        let set = json!({"edgecolors": ["a", "b"], "cornercolors": ["c", "d"], "wangtiles": tiles});
        let expected = json!({
            "type": "mixed",
            "colors": ["a", "b", "c", "d"],
            "wangtiles": [{"tileid": 0, "wangid": [2, 3, 0, 3, 0, 3, 0, 4]}],
        });
        assert_eq!(upgraded(json!({"wangsets": [set]}))["wangsets"][0], expected);
    }

    #[test]
    fn terrain_types_become_a_corner_set() {
        for tiles in [json!([{"id": 5, "terrain": "0,1,,1"}]), json!({"5": {"terrain": [0, 1, -1, 1]}})] {
            let tileset =
                upgraded(json!({"terrains": [{"name": "sand"}, {"name": "water"}], "tiles": tiles}));
            assert_eq!(tileset["wangsets"][0]["colors"][1]["name"], "water");
            assert_eq!(
                tileset["wangsets"][0]["wangtiles"],
                json!([{"tileid": 5, "wangid": [0, 2, 0, 2, 0, 0, 0, 1]}])
            );
            assert!(!tileset.to_string().contains("\"terrain"));
        }
    }
}
