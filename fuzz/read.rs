//! Feeds one of Warren's readers, exports whatever it accepts, and saves an edit of it in place.
//!
//! `WARREN_FUZZ` picks the reader: `rules`, `preset`, `dot`, `replay`, `aseprite` or the extension of a level.
//! `merge.EXT` merges the input with `ours.EXT`, and `automap.txt` and `automap.tmx` run it as rules. The images that the
//! seeds name lie in `WARREN_FUZZ_FOLDER`.
#![no_main]

use std::path::{Path, PathBuf};

use warren::{Error, Layout, Map, Preset, Rules};

/// Larger levels only slow the search down.
const MAX_CELLS: i32 = 4096;
const OUTPUT_EXTENSIONS: [&str; 7] = ["warren", "tmx", "tmj", "ldtk", "tscn", "csv", "txt"];
#[cfg(fuzzing)]
const SAVED_IN_PLACE: [&str; 3] = ["tmx", "tmj", "ldtk"];

libfuzzer_sys::fuzz_target!(|data: &[u8]| read_and_export(data));

fn read_and_export(data: &[u8]) {
    let reader = variable("WARREN_FUZZ");
    #[cfg(fuzzing)]
    if reader == "aseprite" {
        drop(warren::scan_aseprite(data));
        return;
    }
    let folder = PathBuf::from(variable("WARREN_FUZZ_FOLDER"));
    let input = folder.join(format!("input.{reader}"));
    std::fs::write(&input, data).expect("the folder can be written");
    #[cfg(fuzzing)]
    if reader == "replay" {
        // An error is a good answer to a bad file. Only a panic is a finding.
        drop(warren::replay(&input));
        return;
    }
    #[cfg(fuzzing)]
    if let Some((job, extension)) = reader.split_once('.') {
        let [base, ours] = ["base", "ours"].map(|stem| folder.join(format!("{stem}.{extension}")));
        match job {
            "merge" => drop(warren::merge([&base, &ours, &input])),
            _ => drop(warren::automap(&folder.join("plain.tmx"), &input)),
        }
        return;
    }
    let Ok(map) = read(&reader, &input) else { return };
    if map.width() * map.height() > MAX_CELLS {
        return;
    }
    let extension = OUTPUT_EXTENSIONS[data.len() % OUTPUT_EXTENSIONS.len()];
    let output = folder.join(format!("output-{reader}.{extension}"));
    let is_saved = map.save(&output).is_ok();
    if is_saved && extension == "warren" {
        Map::open(output).expect("what was saved opens");
    }
    #[cfg(fuzzing)]
    if SAVED_IN_PLACE.contains(&reader.as_str()) && warren::edit_and_save(&input).is_ok() {
        Map::open(&input).expect("what was saved in place opens");
        // The next input must not meet this one's companion.
        drop(std::fs::remove_file(input.with_added_extension("warren")));
    }
}

fn variable(name: &str) -> String {
    std::env::var(name).expect(name)
}

fn read(reader: &str, path: &Path) -> Result<Map, Error> {
    match reader {
        "rules" => Layout::from_text("#..#\n@.,>\n#..#")?.tile(&Rules::load(path)?),
        "preset" => {
            let preset = Preset::load(path)?.with("floors", 1)?;
            // Only some generators have this setting.
            let small = preset.clone().with("rooms", 4).unwrap_or(preset);
            small.generate(1)?.tile(&Rules::load("classic")?)
        }
        "dot" => {
            let text = std::fs::read_to_string(path).unwrap_or_default();
            Preset::load("graph")?.with_graph(&text)?.generate(1)?.tile(&Rules::load("classic")?)
        }
        _ => Map::open(path),
    }
}
