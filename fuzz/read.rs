//! Feeds one of Warren's readers, and exports whatever it accepts. `WARREN_FUZZ` is `rules`, `preset`, `replay` or the
//! extension of a level, and the images that the seeds name lie in `WARREN_FUZZ_FOLDER`.
#![no_main]

use std::path::Path;

use warren::{Error, Layout, Map, Preset, Rules};

/// Larger levels only slow the search down.
const MOST_CELLS: i32 = 4096;

fn read(kind: &str, path: &Path) -> Result<Map, Error> {
    match kind {
        "rules" => Layout::from_text("#..#\n@.,>\n#..#")?.tile(&Rules::load(path)?),
        "preset" => Preset::load(path)?.with("rooms", 4)?.generate(1)?.tile(&Rules::load("classic")?),
        _ => Map::open(path),
    }
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [kind, folder] = ["WARREN_FUZZ", "WARREN_FUZZ_FOLDER"].map(|name| std::env::var(name).expect(name));
    let path = Path::new(&folder).join(format!("input.{kind}"));
    std::fs::write(&path, data).expect("the folder can be written");
    #[cfg(fuzzing)]
    if kind == "replay" {
        return drop(warren::replay(&path));
    }
    let Some(map) = read(&kind, &path).ok().filter(|map| map.width() * map.height() <= MOST_CELLS) else {
        return;
    };
    let format = ["warren", "tmx", "tmj", "ldtk", "tscn", "csv", "txt"][data.len() % 7];
    let output = Path::new(&folder).join(format!("output-{kind}.{format}"));
    if map.save(&output).is_ok() && format == "warren" {
        Map::open(output).expect("what was saved opens");
    }
});
