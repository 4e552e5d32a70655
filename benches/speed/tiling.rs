use std::path::Path;
use std::process::Command;

use warren::{Layout, Map, Rules};

use crate::{by_turns, milliseconds, report};

const PEERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers");

pub fn terrain(side: usize) -> String {
    let output =
        Command::new("python3").arg(format!("{PEERS}/terrain.py")).arg(side.to_string()).output().unwrap();
    String::from_utf8(output.stdout).unwrap()
}

pub fn number_after(label: &str, text: &[u8]) -> f64 {
    let text = String::from_utf8_lossy(text);
    let line = text
        .lines()
        .find_map(|line| line.strip_prefix(label))
        .unwrap_or_else(|| panic!("no \"{label}\" in {text}"));
    line.trim_end_matches(" ms").parse().unwrap()
}

/// The `tile` stage of a new process, with its cold caches, threads to start and memory to fetch.
pub fn cold_tile(input: &Path, rules: &[&str]) -> f64 {
    let mut command = Command::new(env!("CARGO_BIN_EXE_warren"));
    command
        .args(["convert", "--timings"])
        .args(rules)
        .arg(input)
        .arg("-o")
        .arg(input.with_extension("out.txt"));
    number_after("tile ", &command.output().unwrap().stderr)
}

pub fn beside_godot() {
    let folder = tempfile::tempdir().unwrap();
    let (path, text) = (folder.path().join("terrain.txt"), terrain(1024));
    std::fs::write(&path, &text).unwrap();
    let (layout, classic, keep) =
        (Layout::from_text(&text).unwrap(), Rules::load("classic").unwrap(), Rules::load("keep").unwrap());
    let mut godot = || {
        let output = Command::new("godot3-server")
            .arg("-s")
            .arg(format!("{PEERS}/godot_autotile.gd"))
            .arg(&path)
            // It leaves its logs where it is run.
            .current_dir(folder.path())
            .output();
        number_after("autotile_ms ", &output.unwrap().stdout)
    };
    let warm = |rules: &Rules| crate::median((0..5).map(|_| milliseconds(|| layout.tile(rules))).collect());
    let [godot, cold, warm, keep] = by_turns(
        9,
        [&mut godot, &mut || cold_tile(&path, &["--rules", "classic"]), &mut || warm(&classic), &mut || {
            warm(&keep)
        }],
    );
    println!(
        "1024×1024: Godot {godot:.0} ms; classic {cold:.1} ms in a new process, {warm:.1} ms again; keep {keep:.1} ms"
    );
    report("times as fast as Godot, in a new process", godot / cold, "50", godot / cold >= 50.0);
    report("times as fast as Godot, tiling again", godot / warm, "50", godot / warm >= 50.0);
}

pub fn scaling() {
    let classic = Rules::load("classic").unwrap();
    let [small, large] = [1024, 3238].map(|side| Layout::from_text(&terrain(side)).unwrap());
    let [small, large] = by_turns(
        15,
        [&mut || milliseconds(|| small.tile(&classic)), &mut || milliseconds(|| large.tile(&classic))],
    );
    println!("1024×1024 {small:.1} ms; 3238×3238 {large:.1} ms");
    report("ten times the cells, times the time", large / small, "at most 12", large / small <= 12.0);
}

fn classic_map(text: &str) -> Map {
    Layout::from_text(text).unwrap().tile(&Rules::load("classic").unwrap()).unwrap()
}

/// It runs first, before other benchmarks leave freed memory about for it to reuse unseen.
pub fn memory() {
    let resident = || {
        let status =
            std::fs::read_to_string("/proc/self/status").unwrap().replace(" kB", "").replace([' ', '\t'], "");
        1024.0 * number_after("VmRSS:", status.as_bytes())
    };
    let text = terrain(4096);
    let before = resident();
    let map = classic_map(&text);
    let per_cell = (resident() - before) / f64::from(map.width() * map.height());
    report("4096×4096, bytes a cell", per_cell, "under 24", per_cell < 24.0);
}

pub fn one_cell_edit() {
    let [mut small, mut large] = [64, 4096].map(|side| classic_map(&terrain(side)));
    let edit = |map: &mut Map| {
        // The same place in a room, in the middle chunk of either level.
        let corner = map.width() / 128 * 64;
        let flip = |terrain| milliseconds(|| map.set_terrain(corner + 24, corner + 24, terrain).unwrap());
        [None, Some("room")].map(flip).iter().sum::<f64>() * 1e3 / 2.0
    };
    let [small, large] = by_turns(2001, [&mut || edit(&mut small), &mut || edit(&mut large)]);
    println!("a one-cell edit: {small:.1} µs at 64×64, {large:.1} µs at 4096×4096");
    report("times the cost", large / small, "at most 2", large / small <= 2.0);
}
