use std::path::Path;
use std::process::Command;

use warren::Preset;

use crate::tiling::number_after;
use crate::{by_turns, report};

const FRAME: f64 = 1000.0 / 60.0;
const TICKS: u32 = 600;

/// A walled hall with a pillar every sixth cell, and an entity on one cell in four: one in ten is a monster.
fn hall(entities: usize) -> String {
    let side = 2 * entities.isqrt() + 2;
    let mut placed = 0;
    let mut symbol = |x: usize, y: usize| match (x % 2, y % 2) {
        _ if x == side => '\n',
        (1, 1) if (x, y) == ((side / 2) | 1, 1) => '@',
        (1, 1) if x % 6 == 3 && y % 6 == 3 => '#',
        (0, 0) if placed < entities => {
            placed += 1;
            if placed % 10 == 0 { 'm' } else { 'o' }
        }
        _ => '.',
    };
    (0..side).flat_map(|y| (0..=side).map(move |x| (x, y))).map(|(x, y)| symbol(x, y)).collect()
}

fn stage(name: &str, file: &Path) -> f64 {
    let mut command = Command::new(env!("CARGO_BIN_EXE_warren"));
    command.args(["play", "--timings", "--input", &format!("none:{TICKS}")]).arg(file);
    number_after(name, &command.output().unwrap().stderr)
}

pub fn run() {
    let folder = tempfile::tempdir().unwrap();
    let [few, many] = [1000, 10_000].map(|count| {
        let path = folder.path().join(format!("{count}.txt"));
        std::fs::write(&path, hall(count)).map(|()| path).unwrap()
    });
    let usual = folder.path().join("usual.warren");
    let layout = Preset::load("rooms").unwrap().generate(1).unwrap();
    layout.tile(&warren::Rules::load("keep").unwrap()).unwrap().save(&usual).unwrap();
    let tick = |file| stage("play ", file) / f64::from(TICKS);
    let [start, few, many] =
        by_turns(7, [&mut || stage("start ", &usual), &mut || tick(&few), &mut || tick(&many)]);
    println!(
        "Play starts in {start:.2} ms; a tick takes {few:.3} ms with 1,000 entities and {many:.3} ms with 10,000"
    );
    report("Starting Play, in frames", start / FRAME, "under 1", start < FRAME);
    report("A tick with 10,000 entities, in frames", many / FRAME, "under 0.25", many < FRAME / 4.0);
    report("Ten times the entities", many / few, "at most 12", many <= 12.0 * few);
}
