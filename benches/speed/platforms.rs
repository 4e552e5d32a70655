//! The time to decide whether a side view can be won, and that of a tick with many scripts.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::measure::{FRAME, Target, medians, milliseconds, report};
use crate::support::{WARREN, number_after};

const WIDTH: usize = 200;
const HEIGHT: usize = 14;
const TICKS: u32 = 600;
const SCRIPTED: usize = 1000;
const DRIFTER: &str = "fn on_begin() { this.way = 1.0; this.home = x(); }
fn on_tick() {
    if (x() - this.home) * this.way > 2.0 { this.way = -this.way; }
    move_by(this.way * 0.05, 0);
}";

/// Pits, pillars and ledges that bring nearly all of the level within reach. A shut level has a wall before its exit.
fn level(is_shut: bool) -> String {
    let mut text = String::new();
    for y in 0..HEIGHT {
        let height = HEIGHT - 1 - y;
        for x in 0..WIDTH {
            text.push(match (x, height) {
                (1, 1) => '@',
                (198, 1) => '>',
                (196, _) if is_shut => '#',
                (_, 0) if x % 25 < 21 => '#',
                (_, 1..=3) if x % 25 == 10 => '#',
                (_, 4) if (3..7).contains(&(x % 25)) => '#',
                (_, 8) if (9..15).contains(&(x % 25)) => '=',
                _ => '.',
            });
        }
        text.push('\n');
    }
    text
}

/// The time of the whole process, in seconds.
fn check(file: &Path, words: &str) -> f64 {
    let mut command = Command::new(WARREN);
    command.args(["check", "--side-view", "--player", "jump=4.5", "--player", "speed=10"]).arg(file);
    milliseconds(|| assert!(String::from_utf8_lossy(&command.output().unwrap().stdout).contains(words)))
        / 1000.0
}

pub fn proof() {
    let folder = tempfile::tempdir().unwrap();
    let [open, shut] = ["open.txt", "shut.txt"].map(|name| folder.path().join(name));
    std::fs::write(&open, level(false)).unwrap();
    std::fs::write(&shut, level(true)).unwrap();
    let [won, lost] =
        medians(7, [&mut || check(&open, "no problems"), &mut || check(&shut, "cannot be reached")]);
    report("Proving that 200×14 cells can be won, in seconds", won, Target::Under(1.0));
    report("Finding that they cannot, in seconds", lost, Target::Under(1.0));
}

pub fn scripts() {
    let folder = tempfile::tempdir().unwrap();
    let [text, file] = ["hall.txt", "hall.warren"].map(|name| folder.path().join(name));
    std::fs::write(&text, format!("@\n{}", format!("{}\n", "o.".repeat(40)).repeat(SCRIPTED / 40))).unwrap();
    assert!(Command::new(WARREN).arg("convert").arg(&text).arg("-o").arg(&file).status().unwrap().success());
    let mut project: Value = serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
    let ball =
        project["kinds"].as_array_mut().unwrap().iter_mut().find(|kind| kind["name"] == "ball").unwrap();
    ball["components"] = json!(["Sprite", "Script"]);
    ball["script"] = json!(DRIFTER);
    std::fs::write(&file, project.to_string()).unwrap();

    let [tick] = medians(
        7,
        [&mut || {
            let mut command = Command::new(WARREN);
            let output = command
                .args(["play", "--timings", "--input", &format!("none:{TICKS}")])
                .arg(&file)
                .output()
                .unwrap();
            assert!(!String::from_utf8_lossy(&output.stderr).contains("stopped"));
            number_after("play ", &output.stderr) / f64::from(TICKS)
        }],
    );
    report(
        &format!("A tick with 1,000 scripted entities takes {tick:.2} ms; in frames"),
        tick / FRAME,
        Target::Under(0.25),
    );
}
