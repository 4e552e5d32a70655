//! The speed of the generators that follow a room graph or an example.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use warren::{Layout, Preset, Rules};

use crate::measure::{Target, medians, milliseconds, report};

const EXAMPLE: &str = "tests/fixtures/classic/terrain.txt";
const PEERS_FOLDER: &str = "target/wave-peers";
const SEEDS: u64 = 100;

/// The longest time that any of some seeds takes.
fn longest(preset: &Preset, seeds: u64) -> f64 {
    (1..=seeds).map(|seed| milliseconds(|| preset.generate(seed).unwrap())).fold(0.0, f64::max)
}

fn following(dot: &str) -> Preset {
    Preset::load("graph").unwrap().with_graph(dot).unwrap()
}

/// 25×20 rooms with the links of a maze, and 100 more. Some are diagonal, so the graph does not fit a grid.
fn large_graph() -> String {
    let scattered = |room: usize| room.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40;
    let mut links = Vec::new();
    let mut spare = Vec::new();
    for room in 1..500 {
        let is_first_in_row = room % 25 == 0;
        let steps_back = match (is_first_in_row, room < 25) {
            (true, _) => vec![25],
            (_, true) => vec![1],
            _ => vec![1, 25, 26],
        };
        let chosen = steps_back[scattered(room) % steps_back.len()];
        links.push([room - chosen, room]);
        spare.extend(steps_back.iter().filter(|&&step| step != chosen).map(|step| [room - step, room]));
    }
    spare.sort_by_key(|&[from, to]| scattered(from * 500 + to));
    let mut dot = "graph {".to_owned();
    for [from, to] in links.iter().chain(&spare[..100]) {
        write!(dot, " {from} -- {to};").unwrap();
    }
    dot + "}"
}

pub fn graphs() {
    let large = longest(&following(&large_graph()), 10);
    println!("a graph of 500 rooms and 100 loops, the slowest of 10 seeds: {large:.0} ms");
    report("  in units of 2 s", large / 2000.0, Target::Under(1.0));
    let Some(corpus) = std::env::var_os("WARREN_CORPUS") else {
        println!("set WARREN_CORPUS to time the corpus's room graphs too");
        return;
    };
    let files = std::fs::read_dir(PathBuf::from(corpus).join("vglc/graphs")).unwrap();
    let presets = files.map(|file| following(&std::fs::read_to_string(file.unwrap().path()).unwrap()));
    let slowest = presets.map(|preset| longest(&preset, SEEDS)).fold(0.0, f64::max);
    println!("the corpus's room graphs, the slowest of {SEEDS} seeds of each: {slowest:.1} ms");
    report("  in units of 100 ms", slowest / 100.0, Target::Under(1.0));
}

/// A measure that runs a peer with the next seed each time. The peer times itself.
fn peer_timer(peer: &'static str, side: u32) -> impl FnMut() -> f64 {
    let mut seed = 0;
    move || {
        seed += 1;
        let mut command = Command::new(Path::new(PEERS_FOLDER).join("release/wave-peers"));
        let output = command.args([peer, EXAMPLE, &side.to_string(), &seed.to_string()]).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap().trim().parse().unwrap()
    }
}

pub fn examples() {
    let mut build = Command::new(env!("CARGO"));
    build.args(["build", "--release", "--locked", "--manifest-path", "benches/peers/wave/Cargo.toml"]);
    assert!(build.args(["--target-dir", PEERS_FOLDER]).status().unwrap().success());
    let example = Layout::from_text(&std::fs::read_to_string(EXAMPLE).unwrap()).unwrap();
    let example = example.tile(&Rules::load("classic").unwrap()).unwrap();
    for (side, rounds) in [(128, 9), (512, 1)] {
        let preset = Preset::load("rooms").unwrap().with_example(&example).unwrap();
        let preset = preset.with("width", side).unwrap().with("height", side).unwrap();
        let mut seed = 0;
        let mut own_timer = || {
            seed += 1;
            milliseconds(|| preset.generate(seed).unwrap())
        };
        let [own, wfc, ghx] = medians(
            rounds,
            [&mut own_timer, &mut peer_timer("wfc", side), &mut peer_timer("ghx_proc_gen", side)],
        );
        println!(
            "{side}×{side} from an example: Warren {own:.0} ms; wfc {wfc:.0} ms; ghx_proc_gen {ghx:.0} ms"
        );
        report("  times as fast as the faster peer", wfc.min(ghx) / own, Target::AtLeast(3.0));
        let failures = (1..=SEEDS).filter(|&seed| preset.generate(seed).is_err()).count();
        report(&format!("  failed seeds of {SEEDS}"), failures as f64, Target::AtMost(0.0));
    }
}
