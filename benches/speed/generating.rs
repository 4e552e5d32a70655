//! The speed of generating and tiling a dungeon with each built-in preset.

use warren::{Preset, Rules};

use crate::measure::{FRAME, Target, medians, milliseconds, report};

/// A measure that generates from the next seed each time.
fn timer(preset: Preset, rules: &Rules) -> impl FnMut() -> f64 {
    let mut seed = 0;
    move || {
        seed += 1;
        milliseconds(|| preset.generate(seed).unwrap().tile(rules).unwrap())
    }
}

pub fn run() {
    let rules = Rules::load("keep").unwrap();
    for name in ["rooms", "bsp", "caves", "keys"] {
        let preset = Preset::load(name).unwrap();
        let with_rooms = |rooms: i32| timer(preset.clone().with("rooms", rooms).unwrap(), &rules);
        let [default] = medians(301, [&mut timer(preset.clone(), &rules)]);
        let [hundred, thousand] = medians(15, [&mut with_rooms(100), &mut with_rooms(1000)]);
        println!("{name}: default {default:.2} ms; 100 rooms {hundred:.1} ms; 1,000 rooms {thousand:.1} ms");
        report("  default, in quarters of a frame", default / (FRAME / 4.0), Target::Under(1.0));
        report("  ten times the rooms, times the time", thousand / hundred, Target::AtMost(15.0));
    }
}

pub fn many_rooms() {
    let rules = Rules::load("keep").unwrap();
    let with_rooms = |rooms: i32| timer(Preset::load("rooms").unwrap().with("rooms", rooms).unwrap(), &rules);
    let [fewer, more] = medians(7, [&mut with_rooms(5000), &mut with_rooms(20_000)]);
    println!("rooms: 5,000 rooms {fewer:.0} ms; 20,000 rooms {more:.0} ms");
    report("  four times the rooms, times the time", more / fewer, Target::Under(6.0));
}
