//! The speed of the same rules on the same terrain, on each kind of grid.

use serde_json::{Value, json};
use warren::{Layout, Rules};

use crate::measure::{Target, medians, milliseconds, report};
use crate::support::{read_json, terrain};

fn rules_on(name: &str, grid: Value) -> Rules {
    let mut look = read_json(format!("{}/presets/rules/{name}.json", env!("CARGO_MANIFEST_DIR")).as_ref());
    look["version"] = 3.into();
    look["grid"] = grid;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("rules.json");
    std::fs::write(&path, look.to_string()).unwrap();
    Rules::load(path).unwrap()
}

pub fn run() {
    let layout = Layout::from_text(&terrain(1024)).unwrap();
    let hexagons = |axis| json!({"hexagonal": {"axis": axis, "index": "odd", "side": 8}});
    let grids = [
        ("isometric", json!("isometric")),
        ("staggered", json!({"staggered": {"axis": "y", "index": "odd"}})),
        ("pointy hexagonal", hexagons("y")),
        ("flat hexagonal", hexagons("x")),
    ];
    for name in ["classic", "keep"] {
        let on_squares = rules_on(name, json!("orthogonal"));
        for (grid_name, grid) in grids.clone() {
            let on_grid = rules_on(name, grid);
            let [squares, other] = medians(
                15,
                [&mut || milliseconds(|| layout.tile(&on_squares)), &mut || {
                    milliseconds(|| layout.tile(&on_grid))
                }],
            );
            println!("{name} at 1024×1024: orthogonal {squares:.1} ms; {grid_name} {other:.1} ms");
            report("  share of the orthogonal speed", squares / other, Target::AtLeast(0.5));
        }
    }
}
