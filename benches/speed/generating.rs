use warren::{Preset, Rules};

use crate::{by_turns, milliseconds, report};

const QUARTER_FRAME: f64 = 1000.0 / 60.0 / 4.0;

pub fn run() {
    let rules = Rules::load("keep").unwrap();
    for name in ["rooms", "bsp", "caves", "keys"] {
        let timer = |preset: Preset| {
            let (mut seeds, rules) = (1.., &rules);
            move || milliseconds(|| preset.generate(seeds.next().unwrap()).unwrap().tile(rules).unwrap())
        };
        let preset = Preset::load(name).unwrap();
        let [default] = by_turns(301, [&mut timer(preset.clone())]);
        let [mut hundred, mut thousand] =
            [100, 1000].map(|rooms| timer(preset.clone().with("rooms", rooms).unwrap()));
        let [hundred, thousand] = by_turns(15, [&mut hundred, &mut thousand]);
        println!("{name}: default {default:.2} ms; 100 rooms {hundred:.1} ms; 1,000 rooms {thousand:.1} ms");
        report(
            "  default, in quarters of a frame",
            default / QUARTER_FRAME,
            "under 1",
            default < QUARTER_FRAME,
        );
        report(
            "  ten times the rooms, times the time",
            thousand / hundred,
            "at most 15",
            thousand / hundred <= 15.0,
        );
    }
}
