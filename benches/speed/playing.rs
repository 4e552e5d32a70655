//! The time that Play takes to start, and that a tick takes with many entities.

use std::path::Path;
use std::process::Command;

use warren::{Preset, Rules};

use crate::measure::{FRAME, Target, medians, report};
use crate::support::{WARREN, number_after};

const TICKS: u32 = 600;

/// Text terrain of a hall with a pillar every sixth cell, and an entity on one cell in four. One entity in ten
/// is a monster.
fn hall(entities: usize) -> String {
    let side = 2 * entities.isqrt() + 2;
    let start = ((side / 2) | 1, 1);
    let mut placed = 0;
    let mut text = String::new();
    for y in 0..side {
        for x in 0..side {
            let symbol = if (x, y) == start {
                '@'
            } else if x % 6 == 3 && y % 6 == 3 {
                '#'
            } else if x % 2 == 0 && y % 2 == 0 && placed < entities {
                placed += 1;
                if placed % 10 == 0 { 'm' } else { 'o' }
            } else {
                '.'
            };
            text.push(symbol);
        }
        text.push('\n');
    }
    text
}

/// Plays a file with no input, and gives the milliseconds that are printed after `label`.
fn timing(label: &str, file: &Path) -> f64 {
    let mut command = Command::new(WARREN);
    command.args(["play", "--timings", "--input", &format!("none:{TICKS}")]).arg(file);
    number_after(label, &command.output().unwrap().stderr)
}

fn tick_time(file: &Path) -> f64 {
    timing("play ", file) / f64::from(TICKS)
}

pub fn run() {
    let folder = tempfile::tempdir().unwrap();
    let small_hall = folder.path().join("1000.txt");
    let large_hall = folder.path().join("10000.txt");
    let dungeon = folder.path().join("usual.warren");
    std::fs::write(&small_hall, hall(1000)).unwrap();
    std::fs::write(&large_hall, hall(10_000)).unwrap();
    let layout = Preset::load("rooms").unwrap().generate(1).unwrap();
    layout.tile(&Rules::load("keep").unwrap()).unwrap().save(&dungeon).unwrap();

    let [start, few, many] = medians(
        7,
        [&mut || timing("start ", &dungeon), &mut || tick_time(&small_hall), &mut || tick_time(&large_hall)],
    );
    println!(
        "Play starts in {start:.2} ms; a tick takes {few:.3} ms with 1,000 entities and {many:.3} ms with 10,000"
    );
    report("Starting Play, in frames", start / FRAME, Target::Under(1.0));
    report("A tick with 10,000 entities, in frames", many / FRAME, Target::Under(0.25));
    report("Ten times the entities", many / few, Target::AtMost(12.0));
}
