//! LDtk's rules, run straight from the JSON and sharing nothing with Warren.

use serde_json::{Value, json};

use super::json::{find, int, list};

/// In a pattern, this stands for any value but the empty one.
const ANYTHING: i32 = 1_000_001;
/// In a pattern, the value group with uid k is this times k + 1.
const GROUP_STEP: i32 = 1000;
/// From version 1.5, LDtk notes which values occur in each square block of cells with this side.
const BLOCK: i32 = 10;
const MIRROR_X: i32 = 1;
const MIRROR_Y: i32 = 2;

type Cell = [i32; 2];

/// LDtk's random number below `range`, with the rounding that JavaScript gives it.
fn roll(seed: i32, [x, y]: Cell, range: i32) -> i32 {
    let sum = (f64::from(seed) + 374_761_393.0 * f64::from(x) + 668_265_263.0 * f64::from(y)) as i64 as i32;
    let product = (1_274_126_177.0 * f64::from(sum ^ (sum >> 13))) as i64 as i32;
    (product ^ (product >> 16)) % range
}

/// -1 if `flips` mirrors an axis, and otherwise 1.
fn sign(flips: i32, axis: usize) -> i32 {
    if flips & [MIRROR_X, MIRROR_Y][axis] == 0 { 1 } else { -1 }
}

/// The tile ids of each stamp or single tile that a rule can pick.
fn choices_of(rule: &Value) -> Vec<Vec<i32>> {
    let ids_in = |ids: &Value| list(ids).iter().map(int).collect::<Vec<_>>();
    if !rule["tileIds"].is_array() {
        return list(&rule["tileRectsIds"]).iter().map(ids_in).collect();
    }
    let ids = ids_in(&rule["tileIds"]);
    if rule["tileMode"] == "Stamp" && !ids.is_empty() {
        vec![ids]
    } else {
        ids.into_iter().map(|id| vec![id]).collect()
    }
}

/// One layer of one level.
pub struct Layer<'a> {
    version: &'a str,
    level: &'a Value,
    instance: &'a Value,
    def: &'a Value,
    /// The `IntGrid` that the rules read, and its definition.
    source: &'a Value,
    source_def: &'a Value,
    sheet: &'a Value,
}

impl<'a> Layer<'a> {
    pub fn of(project: &'a Value, level: &'a Value, instance: &'a Value) -> Self {
        let defs = &project["defs"];
        let def = find(&defs["layers"], "uid", &instance["layerDefUid"]);
        let source_uid = if def["type"] == "IntGrid" { &def["uid"] } else { &def["autoSourceLayerDefUid"] };
        Self {
            version: project["jsonVersion"].as_str().unwrap(),
            level,
            instance,
            def,
            source: find(&level["layerInstances"], "layerDefUid", source_uid),
            source_def: find(&defs["layers"], "uid", source_uid),
            sheet: find(&defs["tilesets"], "uid", &instance["__tilesetDefUid"]),
        }
    }

    /// The layer's `autoLayerTiles`, with every Perlin gate open.
    pub fn run(&self) -> Vec<Value> {
        let groups = list(&self.def["autoRuleGroups"]).iter().filter(|group| self.runs(group));
        let rules: Vec<_> =
            groups.flat_map(|group| list(&group["rules"])).filter(|rule| rule["active"] == true).collect();
        let mut tiles_by_rule = vec![Vec::new(); rules.len()];
        for y in 0..int(&self.instance["__cHei"]) {
            for x in 0..int(&self.instance["__cWid"]) {
                for (rule, placed) in rules.iter().zip(&mut tiles_by_rule) {
                    let firings = self.firings(rule, [x, y]);
                    let tiles: Vec<_> =
                        firings.iter().flat_map(|&flips| self.emit(rule, [x, y], flips)).collect();
                    let stops = !firings.is_empty() && rule["breakOnMatch"] == true;
                    let is_covered = self.covers_cell(rule, &tiles);
                    placed.extend(tiles);
                    if stops || is_covered {
                        break;
                    }
                }
            }
        }
        tiles_by_rule.into_iter().rev().flatten().collect()
    }

    fn runs(&self, group: &Value) -> bool {
        let biome = find(&self.level["fieldInstances"], "defUid", &self.def["biomeFieldUid"]);
        let required = list(&group["requiredBiomeValues"]);
        let is_active = group["active"] == true;
        if !biome.is_null() && is_active && !required.is_empty() {
            let present = required.iter().filter(|wanted| list(&biome["__value"]).contains(wanted)).count();
            let needed = if group["biomeRequirementMode"] == 0 { 1 } else { required.len() };
            present >= needed
        } else if group["isOptional"] == true {
            list(&self.instance["optionalRules"]).contains(&group["uid"])
        } else {
            is_active
        }
    }

    /// The flips with which a rule fires on a cell.
    fn firings(&self, rule: &Value, cell: Cell) -> Vec<i32> {
        if choices_of(rule).is_empty() {
            return Vec::new();
        }
        let is_tried = |flips: i32| {
            (flips & MIRROR_X == 0 || rule["flipX"] == true)
                && (flips & MIRROR_Y == 0 || rule["flipY"] == true)
        };
        let fires_once = rule["breakOnMatch"] == true || self.version < "1.3";
        (0..4)
            .filter(|&flips| {
                is_tried(flips) && self.matches(rule, cell, flips) && self.passes_gates(rule, cell)
            })
            .take(if fires_once { 1 } else { 4 })
            .collect()
    }

    fn value(&self, [x, y]: Cell) -> Option<i32> {
        let width = int(&self.source["__cWid"]);
        let is_inside = (0..width).contains(&x) && (0..int(&self.source["__cHei"])).contains(&y);
        is_inside.then(|| int(&self.source["intGridCsv"][(x + y * width) as usize]))
    }

    /// Whether a value is what a positive entry of a pattern asks for.
    fn is(&self, value: i32, entry: i32) -> bool {
        match entry {
            ANYTHING => value != 0,
            GROUP_STEP.. => list(&self.source_def["intGridValues"])
                .iter()
                .any(|def| def["value"] == value && def["groupUid"] == entry / GROUP_STEP - 1),
            _ => value == entry,
        }
    }

    fn matches(&self, rule: &Value, [x, y]: Cell, flips: i32) -> bool {
        let size = int(&rule["size"]);
        let outside = rule["outOfBoundsValue"].as_i64().map(|value| value as i32);
        let entries = list(&rule["pattern"]).iter().map(int).zip(0..);
        entries.filter(|&(entry, _)| entry != 0).all(|(entry, index)| {
            let across = sign(flips, 0) * (index % size - size / 2);
            let down = sign(flips, 1) * (index / size - size / 2);
            let value = self.value([x + across, y + down]).or(outside);
            value.is_some_and(|value| self.is(value, entry.abs()) == (entry > 0))
        })
    }

    fn passes_gates(&self, rule: &Value, cell: Cell) -> bool {
        let is_lucky =
            f64::from(roll(self.seed_of(rule), cell, 100)) < 100.0 * rule["chance"].as_f64().unwrap();
        is_on_lattice(rule, cell)
            && !self.is_under_blocking_tile(cell)
            && is_lucky
            && (self.version < "1.5" || self.has_values_nearby(rule, cell))
    }

    fn seed_of(&self, rule: &Value) -> i32 {
        int(&self.instance["seed"]) + int(&rule["uid"])
    }

    fn is_under_blocking_tile(&self, [x, y]: Cell) -> bool {
        let blocker =
            find(&self.level["layerInstances"], "layerDefUid", &self.def["autoTilesKilledByOtherLayerUid"]);
        let width = int(&blocker["__cWid"]);
        x < width && list(&blocker["gridTiles"]).iter().any(|tile| tile["d"][0] == x + y * width)
    }

    /// Whether each value that a rule asks for occurs in a block under a corner of its pattern.
    fn has_values_nearby(&self, rule: &Value, [x, y]: Cell) -> bool {
        let reach = int(&rule["size"]) / 2;
        let mut nearby = Vec::new();
        for [across, down] in [[-reach, -reach], [-reach, reach], [reach, -reach], [reach, reach]] {
            let [left, top] = [x + across, y + down].map(|corner| corner / BLOCK * BLOCK);
            let block = (0..BLOCK * BLOCK).map(|index| [left + index % BLOCK, top + index / BLOCK]);
            nearby.extend(block.filter_map(|cell| self.value(cell)));
        }
        let mut asked = list(&rule["pattern"]).iter().map(int).filter(|entry| (1..ANYTHING).contains(entry));
        asked.all(|entry| nearby.iter().any(|&value| self.is(value, entry)))
    }

    /// The tiles of one firing.
    fn emit(&self, rule: &Value, cell: Cell, flips: i32) -> Vec<Value> {
        let seed = self.seed_of(rule);
        let seed_with_flips = if self.version < "1.3.4" { seed } else { seed + flips };
        let choices = choices_of(rule);
        let ids = &choices[roll(seed_with_flips, cell, choices.len() as i32) as usize];
        let jitter_seeds = [seed_with_flips, seed + 1];
        let grid = int(&self.def["gridSize"]);
        let pitch = int(&self.sheet["tileGridSize"]) + int(&self.sheet["spacing"]);
        let mut tiles = Vec::new();
        for &id in ids {
            let pixel = [0, 1].map(|axis| {
                let shift =
                    shift_of(rule, axis, jitter_seeds[axis], cell) + self.shift_in_stamp(rule, ids, id, axis);
                cell[axis] * grid + sign(flips, axis) * shift
            });
            tiles.push(json!({
                "px": pixel,
                "src": self.place_on_sheet(id).map(|index| int(&self.sheet["padding"]) + index * pitch),
                "f": flips,
                "t": id,
                "d": [rule["uid"], cell[0] + cell[1] * int(&self.instance["__cWid"])],
                "a": rule["alpha"].as_f64(),
            }));
        }
        tiles
    }

    fn place_on_sheet(&self, id: i32) -> Cell {
        let columns = int(&self.sheet["__cWid"]);
        [id % columns, id / columns]
    }

    /// How far the tile `id` is from the pivot of a stamp of `ids`, in pixels.
    fn shift_in_stamp(&self, rule: &Value, ids: &[i32], id: i32, axis: usize) -> i32 {
        if rule["tileMode"] != "Stamp" {
            return 0;
        }
        let places = ids.iter().map(|&id| self.place_on_sheet(id)[axis]);
        let first = places.clone().min().unwrap();
        let last = places.max().unwrap();
        let pivot = rule[["pivotX", "pivotY"][axis]].as_f64().unwrap();
        let cells = f64::from(self.place_on_sheet(id)[axis] - first) - pivot * f64::from(last - first);
        (cells * f64::from(int(&self.def["gridSize"]))) as i32
    }

    /// Whether the tiles that a rule has placed hide all that later rules would place.
    fn covers_cell(&self, rule: &Value, tiles: &[Value]) -> bool {
        let shift_keys = [
            "tileXOffset",
            "tileYOffset",
            "tileRandomXMin",
            "tileRandomXMax",
            "tileRandomYMin",
            "tileRandomYMax",
        ];
        let is_opaque = |tile: &Value| {
            let digits = self.sheet["cachedPixelData"]["opaqueTiles"].as_str().unwrap();
            digits.as_bytes()[int(&tile["t"]) as usize] == b'1'
        };
        rule["alpha"] == 1.0
            && shift_keys.iter().all(|&key| int(&rule[key]) == 0)
            && tiles.iter().any(is_opaque)
    }
}

fn is_on_lattice(rule: &Value, [x, y]: Cell) -> bool {
    let [across, down, left, top] = ["xModulo", "yModulo", "xOffset", "yOffset"].map(|key| int(&rule[key]));
    let column = if rule["checker"] == "Horizontal" { x + y / down % 2 } else { x - left };
    let row = if rule["checker"] == "Vertical" { y + x / across % 2 } else { y - top };
    column % across == 0 && row % down == 0
}

/// A rule's fixed and random offset along one axis, in pixels.
fn shift_of(rule: &Value, axis: usize, seed: i32, cell: Cell) -> i32 {
    let name = ["X", "Y"][axis];
    let [least, most] = ["Min", "Max"].map(|end| int(&rule[format!("tileRandom{name}{end}")]));
    int(&rule[format!("tile{name}Offset")]) + least + roll(seed, cell, most - least + 1)
}
