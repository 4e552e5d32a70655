//! 350 rules of sizes up to 7×7, on five terrains and five layers, beside `classic` on the same ground.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use serde_json::{Value, json};
use warren::{Layout, Map, Rules};

use crate::tiling::{cold_tile, terrain};
use crate::{by_turns, report};

const SIDE: usize = 1024;
const SYMBOLS: [u8; 6] = *b"#.,345";
const NAMES: [&str; 6] = ["@nothing", "room", "hallway", "water", "grass", "lava"];
const LAYERS: [&str; 5] = ["cliff", "floor", "shadow", "wall", "trim"];

pub fn run() {
    let folder = tempfile::tempdir().unwrap();
    let [classic, many] = ["classic.warren", "many.warren"].map(|name| folder.path().join(name));
    let text = terrain(SIDE);
    Layout::from_text(&text).unwrap().tile(&Rules::load("classic").unwrap()).unwrap().save(&classic).unwrap();
    let mut project: Value = serde_json::from_slice(&std::fs::read(&classic).unwrap()).unwrap();
    let patch = |x: usize, y: usize| b".3.45."[(x / 5 * 7 + y / 4 * 3 + x / 16) % 6];
    let row = |(y, line): (usize, &str)| {
        line.bytes().enumerate().map(|(x, cell)| if cell == b'.' { patch(x, y) } else { cell }).collect()
    };
    let rows: Vec<Vec<u8>> = text.lines().enumerate().map(row).collect();
    let mut random = Pcg32::seed_from_u64(1);
    let mut list = |layer: &str| json!({"name": layer, "rules": (0..70).map(|index| rule(layer, index, &rows, &mut random)).collect::<Vec<_>>()});
    project["rules"]["lists"] = LAYERS.map(&mut list).into();
    project["rules"]["terrains"] = NAMES[1..]
        .iter()
        .map(|name| json!({"name": name, "color": "#808080", "walkable": *name != "lava"}))
        .collect();
    project["levels"][0]["terrains"][0]["generated"] =
        rows.iter().map(|row| String::from_utf8_lossy(row)).collect();
    project["levels"][0]["layers"]
        .as_array_mut()
        .unwrap()
        .push(json!({"id": "trim", "settings": {"name": "trim"}}));
    std::fs::write(&many, project.to_string()).unwrap();

    let map = Map::open(&many).unwrap();
    let cells = (0..map.height()).flat_map(|y| (0..map.width()).map(move |x| (x, y)));
    let tiles: usize =
        cells.map(|(x, y)| LAYERS.iter().filter(|layer| map.tile(layer, x, y).is_some()).count()).sum();
    let [classic, many] = by_turns(9, [&mut || cold_tile(&classic, &[]), &mut || cold_tile(&many, &[])]);
    println!("classic {classic:.1} ms; 350 rules {many:.1} ms, placing {tiles} tiles");
    report("350 rules, times classic", many / classic, "at most 10", many / classic <= 10.0);
}

/// Copied from a place on the map, so that it does fire. Large patterns come first, as designers order them.
fn rule(layer: &str, index: usize, rows: &[Vec<u8>], random: &mut Pcg32) -> Value {
    let reach: isize = [3, 2, 2, 1, 1, 1, 0][index / 10];
    let (x, y) = (random.random_range(8..SIDE - 8), random.random_range(8..SIDE - 8));
    let mut test = |nth| {
        let [dx, dy] = [0; 2]
            .map(|_| if nth == 0 { 0 } else { random.random_range(-reach as i32..=reach as i32) as isize });
        let own = SYMBOLS
            .iter()
            .position(|&symbol| symbol == rows[y.wrapping_add_signed(dy)][x.wrapping_add_signed(dx)])
            .unwrap();
        let other = NAMES[(own + random.random_range(1..6)) % 6];
        match random.random_range(0..4) {
            0 if nth > 0 => json!({"at": [dx, dy], "not": [other]}),
            1 => json!({"at": [dx, dy], "is": [NAMES[own], other]}),
            _ => json!({"at": [dx, dy], "is": [NAMES[own]]}),
        }
    };
    let when: Vec<_> = (0..=4 * reach).map(&mut test).collect();
    json!({
        "name": index.to_string(), "when": when, "mirror_x": index % 4 == 1, "chance": if index.is_multiple_of(5) { 0.3 } else { 1.0 },
        "place": [{"layer": layer, "pick": [["floor", 4], ["floor_v1", 1]]}],
    })
}
