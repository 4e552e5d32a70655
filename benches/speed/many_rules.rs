//! 350 rules of sizes up to 7×7, on five terrains and five layers, beside `classic` on the same ground.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use serde_json::{Value, json};
use warren::Map;

use crate::measure::{Target, medians, report};
use crate::support::{classic_map, cold_tiling, read_json, terrain};

const SIDE: usize = 1024;
/// The symbol of each terrain in a project's rows, and its name in rules.
const SYMBOLS: [u8; 6] = *b"#.,345";
const NAMES: [&str; 6] = ["@nothing", "room", "hallway", "water", "grass", "lava"];
const LAYERS: [&str; 5] = ["cliff", "floor", "shadow", "wall", "trim"];
/// The reach of each ten rules of a list. Large patterns come first, as designers order them.
const REACHES: [i32; 7] = [3, 2, 2, 1, 1, 1, 0];

pub fn run() {
    let folder = tempfile::tempdir().unwrap();
    let classic_file = folder.path().join("classic.warren");
    let many_file = folder.path().join("many.warren");
    let text = terrain(SIDE);
    classic_map(&text).save(&classic_file).unwrap();
    let mut project = read_json(&classic_file);
    give_many_rules(&mut project, &with_patches(&text));
    std::fs::write(&many_file, project.to_string()).unwrap();

    let tiles = count_tiles(&Map::open(&many_file).unwrap());
    let [classic, many] =
        medians(9, [&mut || cold_tiling(&classic_file, &[]), &mut || cold_tiling(&many_file, &[])]);
    println!("classic {classic:.1} ms; 350 rules {many:.1} ms, placing {tiles} tiles");
    report("350 rules, times classic", many / classic, Target::AtMost(10.0));
}

/// The rows of some text terrain, with patches of three more terrains in its rooms.
fn with_patches(text: &str) -> Vec<Vec<u8>> {
    let mut rows: Vec<Vec<u8>> = text.lines().map(Vec::from).collect();
    for (y, row) in rows.iter_mut().enumerate() {
        for (x, symbol) in row.iter_mut().enumerate() {
            if *symbol == b'.' {
                *symbol = b".3.45."[(x / 5 * 7 + y / 4 * 3 + x / 16) % 6];
            }
        }
    }
    rows
}

fn give_many_rules(project: &mut Value, rows: &[Vec<u8>]) {
    let mut maker = RuleMaker { rows, random: Pcg32::seed_from_u64(1) };
    let mut lists = Vec::new();
    for layer in LAYERS {
        lists.push(maker.list(layer));
    }
    let terrain = |&name: &&str| json!({"name": name, "color": "#808080", "walkable": name != "lava"});
    project["rules"]["lists"] = lists.into();
    project["rules"]["terrains"] = NAMES[1..].iter().map(terrain).collect();
    let level = &mut project["levels"][0];
    level["terrains"][0]["generated"] = rows.iter().map(|row| String::from_utf8_lossy(row)).collect();
    level["layers"].as_array_mut().unwrap().push(json!({"id": "trim", "settings": {"name": "trim"}}));
}

fn count_tiles(map: &Map) -> usize {
    let mut count = 0;
    for y in 0..map.height() {
        for x in 0..map.width() {
            count += LAYERS.iter().filter(|layer| map.tile(layer, x, y).is_some()).count();
        }
    }
    count
}

/// Copies each pattern from a place on the map, so that its rule does fire.
struct RuleMaker<'a> {
    rows: &'a [Vec<u8>],
    random: Pcg32,
}

impl RuleMaker<'_> {
    fn list(&mut self, layer: &str) -> Value {
        let mut rules = Vec::new();
        for index in 0..10 * REACHES.len() {
            rules.push(self.rule(layer, index));
        }
        json!({"name": layer, "rules": rules})
    }

    fn rule(&mut self, layer: &str, index: usize) -> Value {
        let reach = REACHES[index / 10];
        let x = self.random.random_range(8..SIDE - 8);
        let y = self.random.random_range(8..SIDE - 8);
        let mut tests = Vec::new();
        for nth in 0..=4 * reach {
            // The first test is on the anchor, and is never negated.
            let is_first = nth == 0;
            let [dx, dy] = if is_first { [0, 0] } else { self.offset(reach) };
            let own = self.terrain_at(x.wrapping_add_signed(dx), y.wrapping_add_signed(dy));
            let other = (own + self.random.random_range(1..NAMES.len())) % NAMES.len();
            tests.push(match self.random.random_range(0..4) {
                0 if !is_first => json!({"at": [dx, dy], "not": [NAMES[other]]}),
                1 => json!({"at": [dx, dy], "is": [NAMES[own], NAMES[other]]}),
                _ => json!({"at": [dx, dy], "is": [NAMES[own]]}),
            });
        }
        json!({
            "name": index.to_string(),
            "when": tests,
            "mirror_x": index % 4 == 1,
            "chance": if index.is_multiple_of(5) { 0.3 } else { 1.0 },
            "place": [{"layer": layer, "pick": [["floor", 4], ["floor_v1", 1]]}],
        })
    }

    fn offset(&mut self, reach: i32) -> [isize; 2] {
        let dx = self.random.random_range(-reach..=reach);
        let dy = self.random.random_range(-reach..=reach);
        [dx as isize, dy as isize]
    }

    /// An index into [`NAMES`].
    fn terrain_at(&self, x: usize, y: usize) -> usize {
        SYMBOLS.iter().position(|&symbol| symbol == self.rows[y][x]).unwrap()
    }
}
