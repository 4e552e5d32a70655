//! The inputs that several benchmarks share, and the timings that programs print.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use warren::{Layout, Map, Rules};

pub const WARREN: &str = env!("CARGO_BIN_EXE_warren");
/// The folder of the scripts for other programs.
pub const PEERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers");

/// One of the programs that `scripts/install-judges` installs, which `scripts/bench` does first.
pub fn judge(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("target/judges/run").join(name)
}

/// Square text terrain of rooms and hallways.
pub fn terrain(side: usize) -> String {
    let output =
        Command::new("python3").arg(format!("{PEERS}/terrain.py")).arg(side.to_string()).output().unwrap();
    String::from_utf8(output.stdout).unwrap()
}

pub fn classic_map(terrain: &str) -> Map {
    Layout::from_text(terrain).unwrap().tile(&Rules::load("classic").unwrap()).unwrap()
}

pub fn read_json(path: &Path) -> Value {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

/// The number that follows `label` at the start of a line of a program's output.
pub fn number_after(label: &str, output: &[u8]) -> f64 {
    let text = String::from_utf8_lossy(output);
    let Some(rest) = text.lines().find_map(|line| line.strip_prefix(label)) else {
        panic!("no \"{label}\" in {text}");
    };
    rest.split_whitespace().next().unwrap().parse().unwrap()
}

/// The milliseconds that tiling takes in a new process, which has cold caches, threads to start and memory to fetch.
pub fn cold_tiling(input: &Path, options: &[&str]) -> f64 {
    let mut command = Command::new(WARREN);
    command.args(["convert", "--timings"]).args(options).arg(input);
    command.arg("-o").arg(input.with_extension("out.txt"));
    number_after("tile ", &command.output().unwrap().stderr)
}
