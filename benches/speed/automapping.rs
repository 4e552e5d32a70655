//! The speed of Automapping a large map, beside Tiled's own.

use std::fmt::Write;
use std::path::Path;
use std::process::Command;

use image::{Rgba, RgbaImage};

use crate::measure::{Target, medians, report};
use crate::support::{WARREN, judge, number_after, terrain};

const SIDE: usize = 1024;
const ROCK: usize = 1;
const GROUND: usize = 2;
/// The cells of a rule that it tests besides its middle, as columns and rows: its four sides, and one corner.
const TESTED: [[usize; 2]; 5] = [[1, 0], [2, 1], [1, 2], [0, 1], [0, 0]];

fn map(width: usize, layers: &[(&str, Vec<usize>)]) -> String {
    let size = format!(r#"width="{width}" height="{}""#, layers[0].1.len() / width);
    let mut text = format!(
        r#"<map version="1.10" orientation="orthogonal" {size} tilewidth="16" tileheight="16"><tileset firstgid="1" source="art.tsx"/>"#
    );
    for (name, gids) in layers {
        let gids: Vec<_> = gids.iter().map(usize::to_string).collect();
        write!(text, r#"<layer name="{name}" {size}><data encoding="csv">{}</data></layer>"#, gids.join(","))
            .unwrap();
    }
    text + "</map>"
}

/// 64 rules side by side, one for each way in which rock and ground can lie on a cell and five of its neighbours.
fn rule_map() -> String {
    let width = 4 * 64;
    let mut input = vec![0; 3 * width];
    let mut output = input.clone();
    for rule in 0..64 {
        for (bit, [x, y]) in TESTED.into_iter().chain([[1, 1]]).enumerate() {
            input[y * width + 4 * rule + x] = if rule >> bit & 1 == 1 { GROUND } else { ROCK };
        }
        output[width + 4 * rule + 1] = 3 + rule;
    }
    map(width, &[("input_ground", input), ("output_walls", output)])
}

fn write_game(folder: &Path) {
    RgbaImage::from_pixel(256, 256, Rgba([9; 4])).save(folder.join("art.png")).unwrap();
    let tileset = r#"<tileset name="art" tilewidth="16" tileheight="16" tilecount="256" columns="16"><image source="art.png" width="256" height="256"/></tileset>"#;
    let ground = terrain(SIDE)
        .lines()
        .flat_map(str::chars)
        .map(|symbol| if symbol == '#' { ROCK } else { GROUND })
        .collect();
    let files = [
        ("art.tsx", tileset.into()),
        ("map.tmx", map(SIDE, &[("ground", ground)])),
        ("rules.tmx", rule_map()),
        ("rules.txt", "rules.tmx".into()),
    ];
    for (name, text) in files {
        std::fs::write(folder.join(name), text).unwrap();
    }
}

pub fn beside_tiled() {
    let temporary = tempfile::tempdir().unwrap();
    let folder = temporary.path();
    write_game(folder);
    let run = |command: &mut Command| command.current_dir(folder).output().unwrap();
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/judges/tiled_automap.py");
    let mut time_tiled = || {
        let output = run(Command::new("python3").arg(script).arg(judge("tiled")).args([
            "map.tmx",
            "rules.txt",
            "theirs.tmx",
        ]));
        number_after("automap ", &output.stdout)
    };
    let mut time_warren = || {
        number_after(
            "automap ",
            &run(Command::new(WARREN).args(["automap", "map.tmx", "-o", "ours.tmx", "--timings"])).stderr,
        )
    };
    let [tiled, warren] = medians(5, [&mut time_tiled, &mut time_warren]);
    let changes = run(Command::new(WARREN).args(["diff", "theirs.tmx", "ours.tmx"])).stdout;
    assert!(!String::from_utf8_lossy(&changes).contains("walls"), "the two have placed different tiles");
    println!("64 Automapping rules on 1024×1024 cells: Tiled {tiled:.0} ms, Warren {warren:.1} ms");
    report("times as fast as Tiled", tiled / warren, Target::AtLeast(10.0));
}
