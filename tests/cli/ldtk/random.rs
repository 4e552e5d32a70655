//! Random LDtk projects that use every feature of its rules but Perlin noise, with the tiles that LDtk would store.

use std::path::Path;

use image::{Rgba, RgbaImage};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use serde_json::{Value, json};

use super::json::list;
use super::reference::Layer;

const GRID: i32 = 5;
const COLUMNS: i32 = 4;
const SHEET_SIDE: u32 = (GRID * COLUMNS) as u32;

const FIRST_SHEET: i32 = 1;
const SECOND_SHEET: i32 = 2;
const PROPS: i32 = 3;
const MOSS: i32 = 4;
const WALLS: i32 = 5;
const BIOME_FIELD: i32 = 6;
const BIOME_ENUM: i32 = 7;
const LAST_FIXED_UID: i32 = 10;

/// Which sheets the layers of a project use.
#[derive(Clone, Copy, PartialEq)]
pub enum Sheets {
    FirstOnly,
    /// Some levels give some layers the second sheet in place of the first.
    Both,
}

/// Writes the two sheets. Tiles with even ids are opaque.
pub fn write_sheets(folder: &Path) {
    for (uid, blue) in [(FIRST_SHEET, 40), (SECOND_SHEET, 200)] {
        let sheet = RgbaImage::from_fn(SHEET_SIDE, SHEET_SIDE, |x, y| {
            let is_hole = x / GRID as u32 % 2 == 1 && (x + y).is_multiple_of(3);
            Rgba([12 * x as u8, 12 * y as u8, blue, if is_hole { 0 } else { 255 }])
        });
        sheet.save(folder.join(sheet_file(uid))).unwrap();
    }
}

fn sheet_file(uid: i32) -> &'static str {
    if uid == FIRST_SHEET { "a.png" } else { "b.png" }
}

pub fn project(seed: u64, version: &str, sheets: Sheets) -> Value {
    let mut random = Random { dice: Pcg32::seed_from_u64(seed), last_uid: LAST_FIXED_UID, version, sheets };
    let layers = json!([
        layer_def(PROPS, "Props", "Tiles", &[]),
        layer_def(MOSS, "Moss", "AutoLayer", &random.groups()),
        layer_def(WALLS, "Walls", "IntGrid", &random.groups()),
    ]);
    let mut project = json!({
        "jsonVersion": version,
        "worldLayout": "LinearHorizontal",
        "levels": [random.level("One", &layers), random.level("Two", &layers)],
        "nextUid": random.uid(),
        "defs": {
            "layers": layers,
            "tilesets": [tileset_def(FIRST_SHEET), tileset_def(SECOND_SHEET)],
            "enums": [{"identifier": "Biome", "uid": BIOME_ENUM, "values": [{"id": "ice"}, {"id": "moss"}]}],
            "levelFields": [{"identifier": "biome", "uid": BIOME_FIELD, "__type": "Array<LocalEnum.Biome>"}],
        },
    });
    for level_index in 0..2 {
        for layer_index in 0..list(&layers).len() {
            let level = &project["levels"][level_index];
            let tiles = Layer::of(&project, level, &level["layerInstances"][layer_index]).run();
            project["levels"][level_index]["layerInstances"][layer_index]["autoLayerTiles"] = tiles.into();
        }
    }
    project
}

fn tileset_def(uid: i32) -> Value {
    json!({
        "identifier": sheet_file(uid).trim_end_matches(".png"),
        "uid": uid,
        "relPath": sheet_file(uid),
        "pxWid": SHEET_SIDE,
        "pxHei": SHEET_SIDE,
        "tileGridSize": GRID,
        "spacing": 0,
        "padding": 0,
        "__cWid": COLUMNS,
        "cachedPixelData": {"opaqueTiles": "10".repeat(8)},
    })
}

fn layer_def(uid: i32, name: &str, kind: &str, groups: &[Value]) -> Value {
    let values = [(1, 1), (2, 1), (3, 0), (7, 0)].map(
        |(value, group)| json!({"value": value, "identifier": null, "color": "#336699", "groupUid": group}),
    );
    json!({
        "uid": uid,
        "identifier": name,
        "type": kind,
        "__type": kind,
        "gridSize": GRID,
        "tilesetDefUid": FIRST_SHEET,
        "autoSourceLayerDefUid": WALLS,
        "biomeFieldUid": BIOME_FIELD,
        "autoTilesKilledByOtherLayerUid": (kind == "AutoLayer").then_some(PROPS),
        "autoRuleGroups": groups,
        "intGridValues": values,
        "intGridValuesGroups": [{"uid": 1, "identifier": "stone"}],
    })
}

fn hand_placed_tile(cell_index: i32, width: i32) -> Value {
    let pixel = [cell_index % width * GRID, cell_index / width * GRID];
    json!({"px": pixel, "src": [GRID, 0], "f": cell_index % 4, "t": 1, "d": [cell_index], "a": 1.0})
}

struct Random<'a> {
    dice: Pcg32,
    last_uid: i32,
    version: &'a str,
    sheets: Sheets,
}

impl Random<'_> {
    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options.choose(&mut self.dice).unwrap().clone()
    }

    fn uid(&mut self) -> i32 {
        self.last_uid += 1;
        self.last_uid
    }

    fn pattern(&mut self, size: usize) -> Vec<i32> {
        let mut pattern = vec![0; size * size];
        for index in [0, self.dice.random_range(0..size * size), size * size / 2] {
            pattern[index] = self.pick(&[0, 1, 1, 2, 3, 7, 1_000_001, 1000, 2000]) * self.pick(&[1, 1, -1]);
        }
        // With a corner that matters, the export cannot make the pattern smaller.
        if pattern[0] == 0 && size > 1 {
            pattern[0] = -3;
        }
        pattern
    }

    fn rule(&mut self) -> Value {
        let size = self.pick(&[1, 3, 3, 5, 9]);
        let is_stamp = self.dice.random_ratio(1, 3);
        let pattern = self.pattern(size);
        let stamps = [vec![0, 1, 4, 5], vec![6, 10, 14], vec![3, 1], vec![9]];
        let mut choices = Vec::new();
        for _ in 0..self.pick(&[0, 1, 1, 2, 3]) {
            choices.push(if is_stamp { self.pick(&stamps) } else { vec![self.dice.random_range(0..16)] });
        }
        let jitters = [[0, 0], [0, 0], [0, 0], [0, 0], [-2, 3], [1, 2]];
        let [x_min, x_max] = self.pick(&jitters);
        let [y_min, y_max] = self.pick(&jitters);
        let mut rule = json!({
            "uid": self.uid(),
            "active": self.dice.random_ratio(9, 10),
            "size": size,
            "pattern": pattern,
            "tileRectsIds": choices,
            "alpha": self.pick(&[1.0, 1.0, 1.0, 0.6]),
            "chance": self.pick(&[1.0, 1.0, 0.55, 0.07]),
            "breakOnMatch": self.dice.random_ratio(1, 3),
            "flipX": self.dice.random::<bool>(),
            "flipY": self.dice.random_ratio(1, 3),
            "xModulo": self.pick(&[1, 1, 2, 3]),
            "yModulo": self.pick(&[1, 1, 2]),
            "xOffset": self.pick(&[0, 1]),
            "yOffset": self.pick(&[0, 1]),
            "checker": self.pick(&["None", "None", "Horizontal", "Vertical"]),
            "tileXOffset": self.pick(&[0, 0, 0, 0, -7]),
            "tileYOffset": self.pick(&[0, 0, 0, 0, GRID]),
            "tileRandomXMin": x_min,
            "tileRandomXMax": x_max,
            "tileRandomYMin": y_min,
            "tileRandomYMax": y_max,
            "tileMode": if is_stamp { "Stamp" } else { "Single" },
            "pivotX": self.pick(&[0.0, 0.5, 1.0]),
            "pivotY": self.pick(&[0.0, 0.5, 1.0]),
            "outOfBoundsValue": self.pick(&[None, Some(0), Some(1), Some(3)]),
        });
        // Before version 1.5, a rule had one stamp or several single tiles, in one flat list.
        if self.version < "1.5" {
            if is_stamp {
                choices.truncate(1);
            }
            rule["tileIds"] = choices.concat().into();
        }
        rule
    }

    fn groups(&mut self) -> Vec<Value> {
        vec![self.group(), self.group(), self.group()]
    }

    fn group(&mut self) -> Value {
        json!({
            "uid": self.uid(),
            "name": "rock",
            "active": self.dice.random_ratio(7, 8),
            "isOptional": self.dice.random_ratio(1, 4),
            "requiredBiomeValues": self.pick(&[&[][..], &[], &["ice"], &["ice", "moss"]]),
            "biomeRequirementMode": self.pick(&[0, 1]),
            "rules": [self.rule(), self.rule(), self.rule(), self.rule()],
        })
    }

    fn level(&mut self, name: &str, layer_defs: &Value) -> Value {
        let width = self.pick(&[7, 23, 67]);
        let height = self.pick(&[3, 12]);
        let mut layers = Vec::new();
        for def in list(layer_defs) {
            layers.push(self.layer_instance(def, width, height));
        }
        let biome = json!({
            "__identifier": "biome",
            "__type": "Array<LocalEnum.Biome>",
            "defUid": BIOME_FIELD,
            "__value": self.pick(&[&[][..], &["ice"], &["moss", "ice"]]),
        });
        json!({
            "identifier": name,
            "uid": self.uid(),
            "pxWid": width * GRID,
            "pxHei": height * GRID,
            "fieldInstances": [biome],
            "layerInstances": layers,
        })
    }

    /// `width` and `height` are the level's. A layer with rules is shifted left, and so has a column more.
    fn layer_instance(&mut self, def: &Value, width: i32, height: i32) -> Value {
        let has_rules = def["type"] != "Tiles";
        let shift = if has_rules { -2 } else { 0 };
        let columns = width + i32::from(has_rules);
        let picked_sheet = self.pick(&[FIRST_SHEET, FIRST_SHEET, FIRST_SHEET, SECOND_SHEET]);
        let sheet = if self.sheets == Sheets::Both { picked_sheet } else { FIRST_SHEET };
        let mut values = Vec::new();
        for _ in 0..columns * height {
            // A rare value leaves some blocks of cells without it.
            values.push(if self.dice.random_ratio(1, 150) { 3 } else { self.pick(&[0, 1, 1, 2, 7]) });
        }
        let mut optional_groups = Vec::new();
        for group in list(&def["autoRuleGroups"]) {
            if self.dice.random() {
                optional_groups.push(&group["uid"]);
            }
        }
        let tiles = [2, 9, 9, 11].map(|cell_index| hand_placed_tile(cell_index, width));
        json!({
            "__identifier": def["identifier"],
            "layerDefUid": def["uid"],
            "__cWid": columns,
            "__cHei": height,
            "seed": self.dice.random_range(0..9_999_999),
            "pxOffsetX": shift,
            "pxOffsetY": 0,
            "__pxTotalOffsetX": shift,
            "__pxTotalOffsetY": 0,
            "__opacity": 1,
            "visible": true,
            "optionalRules": optional_groups,
            "__tilesetDefUid": sheet,
            "__tilesetRelPath": sheet_file(sheet),
            "intGridCsv": if def["type"] == "IntGrid" { values } else { Vec::new() },
            "gridTiles": if has_rules { Vec::new() } else { tiles.to_vec() },
        })
    }
}
