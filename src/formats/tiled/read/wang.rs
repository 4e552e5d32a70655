//! Reads a tileset's Wang sets. They stay in its foreign data too, which is what an export writes.

use serde_json::Value;

use crate::formats::shared::{members_of, parse_colour};
use crate::formats::tiled::node::{Node, items};
use crate::tileset::{Flips, Tile, Tileset, WangColour, WangSet, WangTile};

const GREY: [u8; 4] = [128; 4];

/// `node` is the tileset's, with its old terrain upgraded, and `tile_of` finds a tile by its id. A set that cannot be
/// used is left out with a warning.
pub fn read_wang_sets(
    node: &Node,
    tileset: &Tileset,
    tile_of: impl Fn(u32) -> Option<Tile>,
    warnings: &mut Vec<String>,
) -> Vec<WangSet> {
    let transformations = node.get("transformations").unwrap_or(&Value::Null);
    let mut sets = Vec::new();
    for stated in items(node, "wangsets").iter().filter_map(Value::as_object) {
        let marked = items(stated, "wangtiles").iter();
        let set = WangSet {
            name: text_of(stated.get("name")).into(),
            colours: items(stated, "colors").iter().map(read_colour).collect(),
            tiles: marked.filter_map(|tile| read_tile(tile, tileset, &tile_of)).collect(),
            allowed_flips: allowed_flips(transformations),
            prefers_unflipped: transformations["preferuntransformed"] == true,
        };
        match set.validate() {
            Ok(()) => sets.push(set),
            Err(problem) => warnings.push(format!("{problem}; it is kept, but cannot be painted with")),
        }
    }
    sets
}

fn text_of(value: Option<&Value>) -> &str {
    value.and_then(Value::as_str).unwrap_or_default()
}

fn probability_of(value: Option<&Value>) -> f64 {
    value.and_then(Value::as_f64).unwrap_or(1.0)
}

fn read_colour(stated: &Value) -> WangColour {
    let [colour @ .., _alpha] = parse_colour(text_of(stated.get("color"))).unwrap_or(GREY);
    let probability = probability_of(stated.get("probability"));
    WangColour { name: text_of(stated.get("name")).into(), colour, probability }
}

fn read_tile(stated: &Value, tileset: &Tileset, tile_of: impl Fn(u32) -> Option<Tile>) -> Option<WangTile> {
    let number = u32::try_from(stated["tileid"].as_u64()?).ok()?;
    let at = tile_of(number)?.at();
    let members = tileset.tiles.get(&at).and_then(|info| members_of(&info.foreign));
    let probability = probability_of(members.and_then(|members| members.get("probability")));
    Some(WangTile { at, number, id: serde_json::from_value(stated["wangid"].clone()).ok()?, probability })
}

/// Every symmetry that the allowed mirrors and turns make, one after another.
fn allowed_flips(transformations: &Value) -> Vec<Flips> {
    let steps = [("hflip", Flips::HORIZONTAL), ("vflip", Flips::VERTICAL), ("rotate", Flips::CLOCKWISE)];
    let mut all = vec![Flips::NONE];
    let mut next = 0;
    while let Some(&known) = all.get(next) {
        for (key, step) in steps {
            if transformations[key] == true && !all.contains(&known.then(step)) {
                all.push(known.then(step));
            }
        }
        next += 1;
    }
    all.split_off(1)
}
