//! Random LDtk projects that use every feature of its rules but Perlin noise, with the tiles that LDtk would save.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use serde_json::{Value, json};

use super::reference::Layer;
use crate::{Folder, list};

const GRID: i32 = 5;
const COLUMNS: i32 = 4;

/// Tiles with even ids are opaque.
pub fn write_sheets(folder: &Folder) {
    for (name, blue) in [("a.png", 40), ("b.png", 200)] {
        let pixel = |x: u32, y: u32| {
            image::Rgba([
                12 * x as u8,
                12 * y as u8,
                blue,
                if x / 5 % 2 == 1 && (x + y).is_multiple_of(3) { 0 } else { 255 },
            ])
        };
        image::RgbaImage::from_fn(20, 20, pixel).save(folder.path(name)).unwrap();
    }
}

struct Random(Pcg32, i32);

impl Random {
    fn pick<T: Clone>(&mut self, from: &[T]) -> T {
        from.choose(&mut self.0).unwrap().clone()
    }

    fn uid(&mut self) -> i32 {
        self.1 += 1;
        self.1
    }

    fn rule(&mut self, version: &str) -> Value {
        let (size, is_stamp) = (self.pick(&[1, 3, 3, 5, 9]), self.0.random_ratio(1, 3));
        let mut pattern = vec![0; size * size];
        for index in [0, self.0.random_range(0..size * size), size * size / 2] {
            pattern[index] = self.pick(&[0, 1, 1, 2, 3, 7, 1_000_001, 1000, 2000]) * self.pick(&[1, 1, -1]);
        }
        pattern[0] = if pattern[0] == 0 && size > 1 { -3 } else { pattern[0] };
        let stamps = [vec![0, 1, 4, 5], vec![6, 10, 14], vec![3, 1], vec![9]];
        let choices: Vec<_> = (0..self.pick(&[0, 1, 1, 2, 3]))
            .map(|_| if is_stamp { self.pick(&stamps) } else { vec![self.0.random_range(0..16)] })
            .collect();
        let [[x_min, x_max], [y_min, y_max]] =
            [0; 2].map(|_| self.pick(&[[0, 0], [0, 0], [0, 0], [0, 0], [-2, 3], [1, 2]]));
        let mut rule = json!({
            "uid": self.uid(), "active": self.0.random_ratio(9, 10), "size": size, "pattern": pattern, "tileRectsIds": choices,
            "alpha": self.pick(&[1.0, 1.0, 1.0, 0.6]), "chance": self.pick(&[1.0, 1.0, 0.55, 0.07]), "breakOnMatch": self.0.random_ratio(1, 3),
            "flipX": self.0.random::<bool>(), "flipY": self.0.random_ratio(1, 3), "xModulo": self.pick(&[1, 1, 2, 3]), "yModulo": self.pick(&[1, 1, 2]),
            "xOffset": self.pick(&[0, 1]), "yOffset": self.pick(&[0, 1]), "checker": self.pick(&["None", "None", "Horizontal", "Vertical"]),
            "tileXOffset": self.pick(&[0, 0, 0, 0, -7]), "tileYOffset": self.pick(&[0, 0, 0, 0, GRID]), "tileRandomXMin": x_min, "tileRandomXMax": x_max,
            "tileRandomYMin": y_min, "tileRandomYMax": y_max, "tileMode": if is_stamp { "Stamp" } else { "Single" },
            "pivotX": self.pick(&[0.0, 0.5, 1.0]), "pivotY": self.pick(&[0.0, 0.5, 1.0]), "outOfBoundsValue": self.pick(&[None, Some(0), Some(1), Some(3)]),
        });
        if version < "1.5" {
            rule["tileIds"] =
                json!(choices.iter().take(if is_stamp { 1 } else { 9 }).flatten().collect::<Vec<_>>());
        }
        rule
    }

    fn groups(&mut self, version: &str) -> Vec<Value> {
        let group = |_| {
            json!({
                "uid": self.uid(), "name": "rock", "active": self.0.random_ratio(7, 8), "isOptional": self.0.random_ratio(1, 4),
                "requiredBiomeValues": self.pick(&[&[][..], &[], &["ice"], &["ice", "moss"]]), "biomeRequirementMode": self.pick(&[0, 1]),
                "rules": (0..4).map(|_| self.rule(version)).collect::<Vec<_>>(),
            })
        };
        (0..3).map(group).collect()
    }

    fn level(&mut self, name: &str, defs: &Value) -> Value {
        let (width, height) = (self.pick(&[7, 23, 67]), self.pick(&[3, 12]));
        let instance = |def: &Value| {
            let shift = if def["type"] == "Tiles" { 0 } else { -2 };
            let (columns, tileset) = (width + i32::from(shift != 0), self.pick(&[1, 1, 1, 2]));
            // A value that is rare leaves blocks without it.
            let values: Vec<_> = (0..columns * height)
                .map(|_| if self.0.random_ratio(1, 150) { 3 } else { self.pick(&[0, 1, 1, 2, 7]) })
                .collect();
            let tile = |index: i32| json!({"px": [index % width * GRID, index / width * GRID], "src": [GRID, 0], "f": index % 4, "t": 1, "d": [index], "a": 1.0});
            let groups = list(&def["autoRuleGroups"])
                .iter()
                .filter(|_| self.0.random())
                .map(|group| &group["uid"])
                .collect::<Vec<_>>();
            json!({
                "__identifier": def["identifier"], "layerDefUid": def["uid"], "__cWid": columns, "__cHei": height, "seed": self.0.random_range(0..9_999_999),
                "pxOffsetX": shift, "pxOffsetY": 0, "__pxTotalOffsetX": shift, "__pxTotalOffsetY": 0, "__opacity": 1, "visible": true, "optionalRules": groups,
                "__tilesetDefUid": tileset, "__tilesetRelPath": if tileset == 1 { "a.png" } else { "b.png" },
                "intGridCsv": if def["type"] == "IntGrid" { values } else { Vec::new() },
                "gridTiles": if shift == 0 { [2, 9, 9, 11].map(tile).to_vec() } else { Vec::new() },
            })
        };
        let layers: Vec<_> = list(defs).iter().map(instance).collect();
        let biome = json!({"__identifier": "biome", "__type": "Array<LocalEnum.Biome>", "defUid": 6, "__value": self.pick(&[&[][..], &["ice"], &["moss", "ice"]])});
        json!({"identifier": name, "uid": self.uid(), "pxWid": width * GRID, "pxHei": height * GRID, "fieldInstances": [biome], "layerInstances": layers})
    }
}

/// With `swaps`, some layers have the second sheet in place of the first.
pub fn project(seed: u64, version: &str, swaps: bool) -> Value {
    let mut random = Random(Pcg32::seed_from_u64(seed), 10);
    let sheet = |uid: i32, file: &str| {
        json!({
            "identifier": &file[..1], "uid": uid, "relPath": file, "pxWid": 20, "pxHei": 20, "tileGridSize": GRID, "spacing": 0, "padding": 0,
            "__cWid": COLUMNS, "cachedPixelData": {"opaqueTiles": "10".repeat(8)},
        })
    };
    let values = [(1, 1), (2, 1), (3, 0), (7, 0)].map(
        |(value, group)| json!({"value": value, "identifier": null, "color": "#336699", "groupUid": group}),
    );
    let layer = |uid: i32, name: &str, kind: &str, groups: Vec<Value>| {
        json!({
            "uid": uid, "identifier": name, "type": kind, "__type": kind, "gridSize": GRID, "tilesetDefUid": 1, "autoSourceLayerDefUid": 5, "biomeFieldUid": 6,
            "autoTilesKilledByOtherLayerUid": (kind == "AutoLayer").then_some(3), "autoRuleGroups": groups, "intGridValues": values,
            "intGridValuesGroups": [{"uid": 1, "identifier": "stone"}],
        })
    };
    let layers = json!([
        layer(3, "Props", "Tiles", Vec::new()),
        layer(4, "Moss", "AutoLayer", random.groups(version)),
        layer(5, "Walls", "IntGrid", random.groups(version))
    ]);
    let mut project = json!({
        "jsonVersion": version, "worldLayout": "LinearHorizontal", "levels": [random.level("One", &layers), random.level("Two", &layers)], "nextUid": random.uid(),
        "defs": {
            "layers": layers, "tilesets": [sheet(1, "a.png"), sheet(2, "b.png")],
            "enums": [{"identifier": "Biome", "uid": 7, "values": [{"id": "ice"}, {"id": "moss"}]}],
            "levelFields": [{"identifier": "biome", "uid": 6, "__type": "Array<LocalEnum.Biome>"}],
        },
    });
    for (level, layer) in [0, 1].into_iter().flat_map(|level| (0..3).map(move |layer| (level, layer))) {
        let instance = &mut project["levels"][level]["layerInstances"][layer];
        if !swaps {
            (instance["__tilesetDefUid"], instance["__tilesetRelPath"]) = (json!(1), json!("a.png"));
        }
        let own = &project["levels"][level];
        let tiles = Layer::of(&project, own, &own["layerInstances"][layer]).run();
        project["levels"][level]["layerInstances"][layer]["autoLayerTiles"] = tiles.into();
    }
    project
}
