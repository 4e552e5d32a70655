//! Wang sets as Tiled's nodes, both ways. The sets as they were read stay in a tileset's foreign data, where a key
//! finds what Warren does not edit: icons, classes and properties.

use serde_json::{Value, json};

use super::node::{Node, items, node, number};
use crate::foreign::Foreign;
use crate::formats::shared::{colour_text, members_of, parse_colour};
use crate::grid::Cell;
use crate::tileset::{Flips, Tile, Tileset, WangColour, WangId, WangKind, WangSet, WangTile, flips_made_by};

/// What Tiled writes for a set or a colour that has no tile as its icon.
pub const NO_TILE: i64 = -1;
const GREY: [u8; 4] = [128; 4];
const TRANSFORMATIONS: [(&str, Flips); 3] =
    [("hflip", Flips::HORIZONTAL), ("vflip", Flips::VERTICAL), ("rotate", Flips::CLOCKWISE)];

/// The set at index `key` of a tileset's, with no flips allowed. `tile_of` finds a tile by its id.
pub fn read_set(
    stated: &Node,
    key: u32,
    tileset: &Tileset,
    tile_of: &dyn Fn(u32) -> Option<Tile>,
) -> WangSet {
    let read_tile = |stated: &Value| {
        let number = u32::try_from(stated["tileid"].as_u64()?).ok()?;
        let at = tile_of(number)?.at();
        let id = serde_json::from_value(stated["wangid"].clone()).ok()?;
        Some(WangTile { at, number, id, probability: stated_probability(tileset, at) })
    };
    WangSet {
        key,
        name: text_of(stated.get("name")).into(),
        stated_kind: WangKind::named(text_of(stated.get("type"))),
        colours: items(stated, "colors")
            .iter()
            .zip(0..)
            .map(|(colour, key)| read_colour(colour, key))
            .collect(),
        tiles: items(stated, "wangtiles").iter().filter_map(read_tile).collect(),
        allowed_flips: Vec::new(),
        prefers_unflipped: false,
    }
}

fn text_of(value: Option<&Value>) -> &str {
    value.and_then(Value::as_str).unwrap_or_default()
}

fn probability_of(value: Option<&Value>) -> f64 {
    value.and_then(Value::as_f64).unwrap_or(1.0)
}

pub fn read_colour(stated: &Value, key: u32) -> WangColour {
    let [colour @ .., _alpha] = parse_colour(text_of(stated.get("color"))).unwrap_or(GREY);
    let probability = probability_of(stated.get("probability"));
    WangColour { key, name: text_of(stated.get("name")).into(), colour, probability }
}

/// The probability that Tiled's file gave a tile.
pub fn stated_probability(tileset: &Tileset, at: Cell) -> f64 {
    let members = tileset.tiles.get(&at).and_then(|info| members_of(&info.foreign));
    probability_of(members.and_then(|members| members.get("probability")))
}

/// The flips that a tileset's node allows, and whether it prefers unflipped tiles.
pub fn stated_flips(tileset: &Node) -> (Vec<Flips>, bool) {
    let stated = tileset.get("transformations").unwrap_or(&Value::Null);
    let allowed = TRANSFORMATIONS.into_iter().filter(|&(key, _)| stated[key] == true);
    let steps: Vec<_> = allowed.map(|(_, step)| step).collect();
    (flips_made_by(&steps), stated["preferuntransformed"] == true)
}

/// Tiled has no such member while nothing is allowed or preferred.
pub fn transformations_of(set: &WangSet) -> Option<Node> {
    let mut written = Node::new();
    for (key, step) in TRANSFORMATIONS {
        written.insert(key.into(), set.allowed_flips.contains(&step).into());
    }
    written.insert("preferuntransformed".into(), set.prefers_unflipped.into());
    written.values().any(|value| *value == true).then_some(written)
}

/// A set without its colours and tiles.
pub fn set_head(set: &WangSet) -> Node {
    node(json!({"name": set.name, "type": set.stated_kind.map(WangKind::name), "tile": NO_TILE}))
}

pub fn colour_node(colour: &WangColour) -> Node {
    let probability = number(colour.probability);
    node(
        json!({"name": colour.name, "color": colour_text(&colour.colour), "tile": NO_TILE, "probability": probability}),
    )
}

pub fn tile_node(tile_id: u32, wang_id: WangId) -> Node {
    node(json!({"tileid": tile_id, "wangid": wang_id}))
}

/// Adds a set that allows the flips that the tileset's others do, or that its file does. Returns its key.
pub fn add_wang_set(tileset: &mut Tileset, name: &str, kind: WangKind) -> u32 {
    let (allowed, prefers_unflipped) = match tileset.wang_sets.first() {
        Some(other) => (other.allowed_flips.clone(), other.prefers_unflipped),
        None => members_of(&tileset.foreign).map(stated_flips).unwrap_or_default(),
    };
    let key = tileset.push_wang_set(name, kind);
    tileset.set_wang_flips(&allowed, prefers_unflipped);
    key
}

/// Removes a set, and what its file said of it. The other sets keep their indices there.
pub fn remove_wang_set(tileset: &mut Tileset, key: u32) {
    tileset.change_wang_sets(|sets| sets.retain(|set| set.key != key));
    let Some(mut members) = members_of(&tileset.foreign).cloned() else { return };
    if let Some(stated) = members.get_mut("wangsets").and_then(|sets| sets.get_mut(key as usize)) {
        *stated = Value::Null;
        tileset.foreign = Foreign::new(members);
    }
}

/// A tile with these marks, and with the probability that it has in other sets or in its file.
pub fn marked_tile(tileset: &Tileset, at: Cell, number: u32, id: WangId) -> WangTile {
    let probability = tileset.wang_probability(at).unwrap_or_else(|| stated_probability(tileset, at));
    WangTile { at, number, id, probability }
}
