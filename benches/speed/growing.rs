//! How the time and memory of a conversion grow with the file, for each thing that a file can have more of.

use std::fmt::Write;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::tiling::{number_after, terrain};
use crate::{by_turns, milliseconds, report};

/// Returns the peak memory, in MB.
fn convert(input: &Path, output: &Path) -> f64 {
    let mut command = Command::new("time");
    command.args(["-f", "peak %M", env!("CARGO_BIN_EXE_warren"), "convert"]).arg(input).arg("-o").arg(output);
    let done = command.output().unwrap();
    assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
    number_after("peak ", &done.stderr) / 1e3
}

/// `write` makes a file of one or ten times the usual size.
fn compare(what: &str, [from, to]: [&str; 2], write: impl Fn(usize, &Path)) {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str, extension: &str| folder.path().join(name).with_extension(extension);
    let (small, large, output) = (path("small", from), path("large", from), path("out", to));
    write(1, &small);
    write(10, &large);
    let time = |input: &Path| milliseconds(|| convert(input, &output));
    let [less, more] = [&small, &large].map(|input| convert(input, &output));
    let [short, long] = by_turns(3, [&mut || time(&small), &mut || time(&large)]);
    println!(
        "{what}, .{from} to .{to}: {short:.0} ms and {less:.0} MB; tenfold, {long:.0} ms and {more:.0} MB"
    );
    report("  times the time", long / short, "at most 15", long / short <= 15.0);
    report("  times the memory", more / less, "at most 12", more / less <= 12.0);
}

fn dungeon(side: usize, path: &Path) {
    let text = path.with_extension("source.txt");
    std::fs::write(&text, terrain(side)).unwrap();
    convert(&text, path);
}

fn map_of(count: usize, part: impl Fn(usize) -> String, [before, after]: [&str; 2], path: &Path) {
    let mut text =
        String::from(r#"<map orientation="orthogonal" width="64" height="64" tilewidth="8" tileheight="8">"#);
    write!(text, "{before}{}{after}</map>", (1..=count).map(part).collect::<String>()).unwrap();
    std::fs::write(path, text).unwrap();
}

/// A collection, and an object that shows each.
fn pictures(count: usize, path: &Path) {
    image::RgbaImage::new(8, 8).save(path.with_file_name("p.png")).unwrap();
    let tiles: Vec<_> =
        (0..count).map(|id| format!(r#"<tile id="{id}"><image source="p.png"/></tile>"#)).collect();
    let before = format!(
        r#"<tileset firstgid="1" tilewidth="8" tileheight="8">{}</tileset><objectgroup>"#,
        tiles.concat()
    );
    map_of(count, |id| format!(r#"<object id="{id}" gid="{id}"/>"#), [&before, "</objectgroup>"], path);
}

fn levels(count: usize, path: &Path) {
    let native = path.with_extension("source.warren");
    dungeon(64, &native);
    let mut project: Value = serde_json::from_slice(&std::fs::read(&native).unwrap()).unwrap();
    let copy = |number: usize| {
        let mut level = project["levels"][0].clone();
        (level["id"], level["name"]) = (format!("level{number}").into(), format!("Level {number}").into());
        level
    };
    project["levels"] = (0..count).map(copy).collect();
    std::fs::write(&native, project.to_string()).unwrap();
    convert(&native, path);
}

pub fn run() {
    for format in ["txt", "warren", "tmx", "tmj", "ldtk"] {
        let side = |times: usize| (65_536.0 * times as f64).sqrt() as usize;
        compare("256×256 cells", [format; 2], |times, path| dungeon(side(times), path));
    }
    for to in ["tmx", "ldtk", "tscn"] {
        let object =
            |id| format!(r#"<object id="{id}" type="k{}" x="{}" y="{}"/>"#, id % 9, id % 500, id / 500);
        let group = ["<objectgroup>", "</objectgroup>"];
        compare("5,000 objects", ["tmx", to], |times, path| map_of(5000 * times, object, group, path));
    }
    let cells = vec!["0"; 64 * 64].join(",");
    let layer = |id| {
        format!(r#"<layer name="{id}" width="64" height="64"><data encoding="csv">{cells}</data></layer>"#)
    };
    compare("100 layers", ["tmx"; 2], |times, path| map_of(100 * times, layer, [""; 2], path));
    compare("500 pictures", ["tmx"; 2], |times, path| pictures(500 * times, path));
    for format in ["warren", "ldtk"] {
        compare("20 levels", [format; 2], |times, path| levels(20 * times, path));
    }
}
