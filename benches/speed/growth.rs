//! How the time and memory of a conversion grow with the file: with its cells, objects, layers, pictures and levels.

use std::path::Path;

use image::RgbaImage;

use crate::cost::Cost;
use crate::measure::{Target, report};
use crate::support::{WARREN, read_json, terrain};

pub fn run() {
    for format in ["txt", "warren", "tmx", "tmj", "ldtk"] {
        compare("256×256 cells", format, format, |scale, path| {
            write_dungeon((256 * 256 * scale).isqrt(), path)
        });
    }
    for format in ["tmx", "ldtk", "tscn"] {
        compare("5,000 objects", "tmx", format, |scale, path| write_objects(5000 * scale, path));
    }
    compare("100 layers", "tmx", "tmx", |scale, path| write_layers(100 * scale, path));
    compare("500 pictures", "tmx", "tmx", |scale, path| write_pictures(500 * scale, path));
    for format in ["warren", "ldtk"] {
        compare("20 levels", format, format, |scale, path| write_levels(20 * scale, path));
    }
}

/// Converts between two extensions. `write` makes the input, at a scale of 1 and of 10.
fn compare(what: &str, from: &str, to: &str, write: impl Fn(usize, &Path)) {
    let folder = tempfile::tempdir().unwrap();
    let small = folder.path().join("small").with_extension(from);
    let large = folder.path().join("large").with_extension(from);
    let output = folder.path().join("out").with_extension(to);
    write(1, &small);
    write(10, &large);
    let [small, large] = Cost::medians(3, [&|| convert(&small, &output), &|| convert(&large, &output)]);
    println!("{what}, .{from} to .{to}: {small}; tenfold, {large}");
    report("  times the time", large.milliseconds / small.milliseconds, Target::AtMost(15.0));
    report("  times the memory", large.megabytes / small.megabytes, Target::AtMost(12.0));
}

fn convert(input: &Path, output: &Path) -> Cost {
    let arguments = ["convert", input.to_str().unwrap(), "-o", output.to_str().unwrap()];
    Cost::of(WARREN.as_ref(), &arguments, input.parent().unwrap())
}

fn write_dungeon(side: usize, path: &Path) {
    let source = path.with_extension("source.txt");
    std::fs::write(&source, terrain(side)).unwrap();
    convert(&source, path);
}

/// A `.tmx` map of 64×64 cells.
fn write_map(contents: &str, path: &Path) {
    let text = format!(
        r#"<map orientation="orthogonal" width="64" height="64" tilewidth="8" tileheight="8">{contents}</map>"#
    );
    std::fs::write(path, text).unwrap();
}

/// Joins the XML elements that are made for the numbers from 1 to `count`.
fn elements(count: usize, element: impl Fn(usize) -> String) -> String {
    (1..=count).map(element).collect()
}

fn write_objects(count: usize, path: &Path) {
    let objects = elements(count, |id| {
        format!(r#"<object id="{id}" type="k{}" x="{}" y="{}"/>"#, id % 9, id % 500, id / 500)
    });
    write_map(&format!("<objectgroup>{objects}</objectgroup>"), path);
}

fn write_layers(count: usize, path: &Path) {
    let cells = vec!["0"; 64 * 64].join(",");
    let layers = elements(count, |name| {
        format!(r#"<layer name="{name}" width="64" height="64"><data encoding="csv">{cells}</data></layer>"#)
    });
    write_map(&layers, path);
}

/// A collection of pictures, and an object that shows each.
fn write_pictures(count: usize, path: &Path) {
    RgbaImage::new(8, 8).save(path.with_file_name("p.png")).unwrap();
    let tiles = elements(count, |gid| format!(r#"<tile id="{}"><image source="p.png"/></tile>"#, gid - 1));
    let objects = elements(count, |gid| format!(r#"<object id="{gid}" gid="{gid}"/>"#));
    let tileset = format!(r#"<tileset firstgid="1" tilewidth="8" tileheight="8">{tiles}</tileset>"#);
    write_map(&format!("{tileset}<objectgroup>{objects}</objectgroup>"), path);
}

pub fn write_levels(count: usize, path: &Path) {
    let source = path.with_extension("source.warren");
    write_dungeon(64, &source);
    let mut project = read_json(&source);
    let mut levels = vec![project["levels"][0].clone(); count];
    for (number, level) in levels.iter_mut().enumerate() {
        level["id"] = format!("level{number}").into();
        level["name"] = format!("Level {number}").into();
    }
    project["levels"] = levels.into();
    std::fs::write(&source, project.to_string()).unwrap();
    convert(&source, path);
}
