//! LDtk as a loader sees it, straight from the JSON and sharing nothing with Warren: its rules, and its picture.

use std::path::Path;

use image::{RgbaImage, imageops};
use serde_json::{Value, json};

use crate::{int, list};

fn with_uid<'a>(defs: &'a Value, uid: &Value) -> &'a Value {
    list(defs).iter().find(|def| def["uid"] == *uid).unwrap_or(&Value::Null)
}

fn roll(seed: i32, [x, y]: [i32; 2], range: i32) -> i32 {
    let a = (f64::from(seed) + 374_761_393.0 * f64::from(x) + 668_265_263.0 * f64::from(y)) as i64 as i32;
    let c = (1_274_126_177.0 * f64::from(a ^ (a >> 13))) as i64 as i32;
    (c ^ (c >> 16)) % range
}

pub struct Layer<'a> {
    version: &'a str,
    level: &'a Value,
    instance: &'a Value,
    def: &'a Value,
    source: &'a Value,
    source_def: &'a Value,
    sheet: &'a Value,
}

impl<'a> Layer<'a> {
    pub fn of(project: &'a Value, level: &'a Value, instance: &'a Value) -> Self {
        let def = with_uid(&project["defs"]["layers"], &instance["layerDefUid"]);
        let source_uid = if def["type"] == "IntGrid" { &def["uid"] } else { &def["autoSourceLayerDefUid"] };
        Self {
            version: project["jsonVersion"].as_str().unwrap(),
            level,
            instance,
            def,
            source: list(&level["layerInstances"])
                .iter()
                .find(|it| it["layerDefUid"] == *source_uid)
                .unwrap_or(&Value::Null),
            source_def: with_uid(&project["defs"]["layers"], source_uid),
            sheet: with_uid(&project["defs"]["tilesets"], &instance["__tilesetDefUid"]),
        }
    }

    fn runs(&self, group: &Value) -> bool {
        let biome =
            list(&self.level["fieldInstances"]).iter().find(|it| it["defUid"] == self.def["biomeFieldUid"]);
        let required = list(&group["requiredBiomeValues"]);
        match biome {
            Some(biome) if group["active"] == true && !required.is_empty() => {
                let count = required.iter().filter(|it| list(&biome["__value"]).contains(it)).count();
                count >= if group["biomeRequirementMode"] == 0 { 1 } else { required.len() }
            }
            _ if group["isOptional"] == true => list(&self.instance["optionalRules"]).contains(&group["uid"]),
            _ => group["active"] == true,
        }
    }

    fn value(&self, x: i32, y: i32) -> Option<i32> {
        let (width, height) = (int(&self.source["__cWid"]), int(&self.source["__cHei"]));
        ((0..width).contains(&x) && (0..height).contains(&y))
            .then(|| int(&self.source["intGridCsv"][(x + y * width) as usize]))
    }

    fn is(&self, value: i32, entry: i32) -> bool {
        match entry {
            1_000_001 => value != 0,
            1000.. => list(&self.source_def["intGridValues"])
                .iter()
                .any(|it| it["value"] == value && it["groupUid"] == entry / 1000 - 1),
            _ => value == entry,
        }
    }

    fn passes_gates(&self, rule: &Value, [x, y]: [i32; 2]) -> bool {
        let [across, down, left, top] =
            ["xModulo", "yModulo", "xOffset", "yOffset"].map(|key| int(&rule[key]));
        let on_x = if rule["checker"] == "Horizontal" { x + y / down % 2 } else { x - left } % across == 0;
        let on_y = if rule["checker"] == "Vertical" { y + x / across % 2 } else { y - top } % down == 0;
        let killer = list(&self.level["layerInstances"])
            .iter()
            .find(|it| it["layerDefUid"] == self.def["autoTilesKilledByOtherLayerUid"]);
        let is_killed = killer.filter(|it| x < int(&it["__cWid"])).is_some_and(|it| {
            list(&it["gridTiles"]).iter().any(|tile| tile["d"][0] == x + y * int(&it["__cWid"]))
        });
        let reach = int(&rule["size"]) / 2;
        let is_present = |entry: i32| {
            let mut cells = [-reach, reach]
                .into_iter()
                .flat_map(|dx| [-reach, reach].map(|dy| ((x + dx) / 10 * 10, (y + dy) / 10 * 10)));
            cells.any(|(left, top)| {
                (0..100)
                    .filter_map(|index| self.value(left + index % 10, top + index / 10))
                    .any(|it| self.is(it, entry))
            })
        };
        on_x && on_y
            && !is_killed
            && f64::from(roll(int(&self.instance["seed"]) + int(&rule["uid"]), [x, y], 100))
                < 100.0 * rule["chance"].as_f64().unwrap()
            && (self.version < "1.5"
                || list(&rule["pattern"])
                    .iter()
                    .map(int)
                    .filter(|it| (1..1_000_001).contains(it))
                    .all(is_present))
    }

    fn matches(&self, rule: &Value, [x, y]: [i32; 2], sign: [i32; 2]) -> bool {
        let size = int(&rule["size"]);
        list(&rule["pattern"]).iter().map(int).zip(0..).filter(|it| it.0 != 0).all(|(entry, index)| {
            let value =
                self.value(x + sign[0] * (index % size - size / 2), y + sign[1] * (index / size - size / 2));
            value
                .or(rule["outOfBoundsValue"].as_i64().map(|it| it as i32))
                .is_some_and(|value| self.is(value, entry.abs()) == (entry > 0))
        })
    }

    fn emit(&self, rule: &Value, cell: [i32; 2], flip: i32, choices: &[Value]) -> Vec<Value> {
        let (seed, grid, columns) = (
            int(&self.instance["seed"]) + int(&rule["uid"]),
            int(&self.def["gridSize"]),
            int(&self.sheet["__cWid"]),
        );
        let salt = if self.version < "1.3.4" { 0 } else { flip };
        let ids: Vec<_> =
            list(&choices[roll(seed + salt, cell, choices.len() as i32) as usize]).iter().map(int).collect();
        let place = |id: i32, axis: usize| [id % columns, id / columns][axis];
        let pixel = |id: i32, axis: usize| {
            let (name, all) = (["X", "Y"][axis], || ids.iter().map(|&id| place(id, axis)));
            let (first, last, pivot) =
                (all().min().unwrap(), all().max().unwrap(), rule[format!("pivot{name}")].as_f64().unwrap());
            let stamp =
                (f64::from(place(id, axis) - first) - pivot * f64::from(last - first)) * f64::from(grid);
            let [least, most] = ["Min", "Max"].map(|end| int(&rule[format!("tileRandom{name}{end}")]));
            let shift = int(&rule[format!("tile{name}Offset")])
                + least
                + roll(seed + [salt, 1][axis], cell, most - least + 1);
            cell[axis] * grid
                + (1 - 2 * (flip >> axis & 1))
                    * (shift + if rule["tileMode"] == "Stamp" { stamp as i32 } else { 0 })
        };
        let index = cell[0] + cell[1] * int(&self.instance["__cWid"]);
        let src = |id: i32| {
            [0, 1].map(|axis| {
                int(&self.sheet["padding"])
                    + place(id, axis) * (int(&self.sheet["tileGridSize"]) + int(&self.sheet["spacing"]))
            })
        };
        let tile = |&id: &i32| json!({"px": [pixel(id, 0), pixel(id, 1)], "src": src(id), "f": flip, "t": id, "d": [rule["uid"], index], "a": rule["alpha"].as_f64()});
        ids.iter().map(tile).collect()
    }

    /// Its `autoLayerTiles`, with every Perlin gate open.
    pub fn run(&self) -> Vec<Value> {
        let groups = list(&self.def["autoRuleGroups"]).iter().filter(|group| self.runs(group));
        let rules: Vec<_> =
            groups.flat_map(|group| list(&group["rules"])).filter(|rule| rule["active"] == true).collect();
        let (width, mut placed) = (int(&self.instance["__cWid"]), vec![Vec::new(); rules.len()]);
        for cell in (0..width * int(&self.instance["__cHei"])).map(|index| [index % width, index / width]) {
            for (rule, placed) in rules.iter().zip(&mut placed) {
                let choices = match (rule["tileIds"].as_array(), rule["tileMode"] == "Stamp") {
                    (None, _) => list(&rule["tileRectsIds"]).to_vec(),
                    (Some(ids), true) => ids.first().map(|_| json!(ids)).into_iter().collect(),
                    (Some(ids), false) => ids.iter().map(|id| json!([id])).collect(),
                };
                let flips = (0..4).filter(|flip| {
                    (flip & 1 == 0 || rule["flipX"] == true) && (flip & 2 == 0 || rule["flipY"] == true)
                });
                let flips = flips.filter(|flip| {
                    !choices.is_empty()
                        && self.matches(rule, cell, [1 - 2 * (flip & 1), 1 - (flip & 2)])
                        && self.passes_gates(rule, cell)
                });
                let flips: Vec<_> = flips
                    .take(if rule["breakOnMatch"] == true || self.version < "1.3" { 1 } else { 4 })
                    .collect();
                let tiles: Vec<_> =
                    flips.iter().flat_map(|&flip| self.emit(rule, cell, flip, &choices)).collect();
                let strays = [
                    "tileXOffset",
                    "tileYOffset",
                    "tileRandomXMin",
                    "tileRandomXMax",
                    "tileRandomYMin",
                    "tileRandomYMax",
                ];
                let is_opaque = |tile: &Value| {
                    self.sheet["cachedPixelData"]["opaqueTiles"].as_str().unwrap().as_bytes()
                        [int(&tile["t"]) as usize]
                        == b'1'
                };
                let covers = rule["alpha"] == 1.0
                    && strays.iter().all(|key| int(&rule[*key]) == 0)
                    && tiles.iter().any(is_opaque);
                placed.extend(tiles);
                if covers || !flips.is_empty() && rule["breakOnMatch"] == true {
                    break;
                }
            }
        }
        placed.into_iter().rev().flatten().collect()
    }
}

/// The tiles of a level, on a canvas of `size` whose top-left is `corner`.
pub fn draw(level: &Value, folder: &Path, corner: [i32; 2], size: (u32, u32), tilesets: &Value) -> RgbaImage {
    let mut canvas = RgbaImage::new(size.0, size.1);
    for layer in list(&level["layerInstances"]).iter().rev().filter(|it| it["visible"] == true) {
        let Some(file) = layer["__tilesetRelPath"].as_str() else { continue };
        let (sheet, side) = (
            image::open(folder.join(file)).unwrap().into_rgba8(),
            int(&with_uid(tilesets, &layer["__tilesetDefUid"])["tileGridSize"]) as u32,
        );
        for tile in list(&layer["autoLayerTiles"]).iter().chain(list(&layer["gridTiles"])) {
            let mut pixels = imageops::crop_imm(
                &sheet,
                int(&tile["src"][0]) as u32,
                int(&tile["src"][1]) as u32,
                side,
                side,
            )
            .to_image();
            let (flip, opacity) =
                (int(&tile["f"]), tile["a"].as_f64().unwrap() * layer["__opacity"].as_f64().unwrap());
            (flip & 1 != 0).then(|| imageops::flip_horizontal_in_place(&mut pixels));
            (flip & 2 != 0).then(|| imageops::flip_vertical_in_place(&mut pixels));
            pixels.pixels_mut().for_each(|pixel| pixel[3] = (f64::from(pixel[3]) * opacity).round() as u8);
            let [x, y] = [0, 1].map(|axis| {
                int(&tile["px"][axis]) + int(&layer[["__pxTotalOffsetX", "__pxTotalOffsetY"][axis]])
                    - corner[axis]
            });
            imageops::overlay(&mut canvas, &pixels, x.into(), y.into());
        }
    }
    canvas
}
