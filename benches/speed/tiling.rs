//! The speed of tiling a whole level and of a one-cell edit, and the memory that a tiled level takes.

use std::path::Path;
use std::process::Command;

use warren::{Layout, Map, Rules};

use crate::measure::{Target, medians, milliseconds, report};
use crate::support::{PEERS, classic_map, cold_tiling, judge, number_after, terrain};

fn godot_tiling(terrain_file: &Path) -> f64 {
    let mut command = Command::new("godot3-server");
    command.arg("-s").arg(format!("{PEERS}/godot_autotile.gd")).arg(terrain_file);
    // Godot leaves its logs in the folder that it is run in.
    command.current_dir(terrain_file.parent().unwrap());
    number_after("autotile_ms ", &command.output().unwrap().stdout)
}

fn tiling(layout: &Layout, rules: &Rules) -> f64 {
    milliseconds(|| layout.tile(rules))
}

fn warm_tiling(layout: &Layout, rules: &Rules) -> f64 {
    let [median] = medians(5, [&mut || tiling(layout, rules)]);
    median
}

pub fn beside_godot() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("terrain.txt");
    let text = terrain(1024);
    std::fs::write(&path, &text).unwrap();
    let layout = Layout::from_text(&text).unwrap();
    let classic_rules = Rules::load("classic").unwrap();
    let keep_rules = Rules::load("keep").unwrap();
    let [godot, classic, keep, classic_again, keep_again] = medians(
        15,
        [
            &mut || godot_tiling(&path),
            &mut || cold_tiling(&path, &["--rules", "classic"]),
            &mut || cold_tiling(&path, &["--rules", "keep"]),
            &mut || warm_tiling(&layout, &classic_rules),
            &mut || warm_tiling(&layout, &keep_rules),
        ],
    );
    println!("1024×1024: Godot 3 {godot:.0} ms");
    println!("classic: {classic:.1} ms in a new process, {classic_again:.1} ms again");
    report("  times as fast as Godot 3, in a new process", godot / classic, Target::AtLeast(100.0));
    println!("keep: {keep:.1} ms in a new process, {keep_again:.1} ms again");
    report("  times as fast as Godot 3, in a new process", godot / keep, Target::AtLeast(25.0));
}

/// Godot 4 takes so long that it is timed once.
pub fn beside_terrain_solver() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("terrain.txt");
    std::fs::write(&path, terrain(1024)).unwrap();
    let mut command = Command::new(judge("godot"));
    command.args(["--headless", "-s", &format!("{PEERS}/godot_terrain.gd"), "--"]).arg(&path);
    let godot = number_after("terrain_ms ", &command.current_dir(folder.path()).output().unwrap().stdout);
    let [keep] = medians(15, [&mut || cold_tiling(&path, &["--rules", "keep"])]);
    println!(
        "1024×1024: Godot 4 {godot:.0} ms; keep {keep:.1} ms in a new process, {:.0} times as fast",
        godot / keep
    );
}

pub fn scaling() {
    let classic = Rules::load("classic").unwrap();
    let small_layout = Layout::from_text(&terrain(1024)).unwrap();
    let large_layout = Layout::from_text(&terrain(3238)).unwrap();
    let [small, large] =
        medians(15, [&mut || tiling(&small_layout, &classic), &mut || tiling(&large_layout, &classic)]);
    println!("1024×1024 {small:.1} ms; 3238×3238 {large:.1} ms");
    report("ten times the cells, times the time", large / small, Target::AtMost(12.0));
}

fn resident_bytes() -> f64 {
    1024.0 * number_after("VmRSS:", &std::fs::read("/proc/self/status").unwrap())
}

pub fn memory() {
    let text = terrain(4096);
    let before = resident_bytes();
    let map = classic_map(&text);
    let bytes_a_cell = (resident_bytes() - before) / f64::from(map.width() * map.height());
    report("4096×4096, bytes a cell", bytes_a_cell, Target::Under(24.0));
}

/// The mean of erasing one cell and painting it again.
fn microseconds_an_edit(map: &mut Map) -> f64 {
    // This is the same place in a room, in the middle chunk of a level of any size.
    let at = map.width() / 128 * 64 + 24;
    let erasing = milliseconds(|| map.set_terrain(at, at, None).unwrap());
    let painting = milliseconds(|| map.set_terrain(at, at, Some("room")).unwrap());
    (erasing + painting) * 1e3 / 2.0
}

pub fn one_cell_edit() {
    let mut small_map = classic_map(&terrain(64));
    let mut large_map = classic_map(&terrain(4096));
    let [small, large] = medians(
        2001,
        [&mut || microseconds_an_edit(&mut small_map), &mut || microseconds_an_edit(&mut large_map)],
    );
    println!("a one-cell edit: {small:.1} µs at 64×64, {large:.1} µs at 4096×4096");
    report("times the cost", large / small, Target::AtMost(2.0));
}
