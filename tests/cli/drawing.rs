//! Warren's picture of a Tiled map is Tiled 1.12's, apart from the outlines that Tiled gives objects with no tile.

use std::path::{Path, PathBuf};

use image::{ImageFormat, RgbaImage, imageops};
use rayon::prelude::*;
use serde_json::Value;

use crate::{Folder, are_alike, assert_alike, corpus};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");
/// Qt blends and filters in fixed point.
const TOLERANCE: u8 = 3;
/// The rasterizer has no picture for Tiled's built-in tiles, and does not adjust a map to a wider sheet.
/// The rule map is only a seed for the fuzzer.
const CASES_WITHOUT_PICTURE: [&str; 3] = ["automap-rules", "automap-tiles", "widened-sheet"];

/// Copies a folder to `name` in `folder`, and returns the files' paths from `folder`.
fn copy_in(folder: &Folder, source: &Path, name: &str) -> Vec<String> {
    let mut files = Vec::new();
    for entry in std::fs::read_dir(source).unwrap() {
        let path = entry.unwrap().path();
        let copy = format!("{name}/{}", path.file_name().unwrap().to_str().unwrap());
        if path.is_dir() {
            files.extend(copy_in(folder, &path, &copy));
        } else {
            folder.write(&copy, std::fs::read(path).unwrap());
            files.push(copy);
        }
    }
    files
}

fn folder_with_fixtures(name: &str) -> (Folder, Vec<String>) {
    let folder = Folder::new();
    let mut maps = copy_in(&folder, &Path::new(FIXTURES).join(name), name);
    maps.retain(|file| Path::new(file).extension().is_some_and(|extension| extension == "tmx"));
    (folder, maps)
}

fn picture_of(folder: &Folder, map: &Path) -> RgbaImage {
    folder.ok(&format!("convert {} -o ours.png", map.to_str().unwrap().replace(' ', "~")));
    folder.image("ours.png")
}

/// Whether an object of a map shows a tile, which may be its template's.
fn has_tile(has_gid: bool, template: Option<&str>, map: &Path) -> bool {
    let text = template.and_then(|template| std::fs::read_to_string(map.with_file_name(template)).ok());
    has_gid || text.is_some_and(|text| text.contains("gid=") || text.contains("\"gid\""))
}

fn remove_json_shapes(layer: &mut Value, map: &Path) {
    if let Some(Value::Array(objects)) = layer.get_mut("objects") {
        objects.retain(|object| has_tile(object.get("gid").is_some(), object["template"].as_str(), map));
    }
    for member in layer.get_mut("layers").and_then(Value::as_array_mut).into_iter().flatten() {
        remove_json_shapes(member, map);
    }
}

/// Writes a copy of a map beside it, without the objects that have no tile.
fn without_shapes(map: &Path) -> PathBuf {
    let mut text = std::fs::read_to_string(map).unwrap();
    if let Ok(mut json) = serde_json::from_str::<Value>(&text) {
        remove_json_shapes(&mut json, map);
        text = json.to_string();
    } else {
        let original = text.clone();
        let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
        let document = roxmltree::Document::parse_with_options(&original, options).unwrap();
        for object in document.descendants().rev().filter(|element| element.has_tag_name("object")) {
            if !has_tile(object.has_attribute("gid"), object.attribute("template"), map) {
                text.replace_range(object.range(), "");
            }
        }
    }
    let copy = map.with_file_name(format!("no-shapes-{}", map.file_name().unwrap().to_str().unwrap()));
    std::fs::write(&copy, text).unwrap();
    copy
}

/// `picture` is one of `tests/fixtures/drawing`.
fn assert_draws(folder: &Folder, map: &str, picture: &str) {
    let expected = image::open(format!("{FIXTURES}/drawing/{picture}.png")).unwrap().into_rgba8();
    assert_alike(map, &expected, &picture_of(folder, Path::new(map)), TOLERANCE);
    if std::env::var_os("WARREN_TMXRASTERIZER").is_some() {
        let now = folder.rasterize(without_shapes(&folder.path(map)).to_str().unwrap());
        assert_alike(&format!("the stored picture of {map}"), &now, &expected, TOLERANCE);
    }
}

fn stem(map: &str) -> &str {
    Path::new(map).file_stem().unwrap().to_str().unwrap()
}

#[test]
fn each_setting_is_drawn_as_in_tiled_also_from_a_project() {
    let (folder, maps) = folder_with_fixtures("drawing");
    assert!(maps.len() >= 16);
    for map in maps {
        assert_draws(&folder, &map, stem(&map));
        let direct = folder.image("ours.png");
        folder.ok(&format!("convert {map} -o a.warren"));
        assert_alike(&map, &direct, &picture_of(&folder, Path::new("a.warren")), 0);
    }
}

#[test]
fn every_case_is_drawn_as_in_tiled() {
    let (folder, maps) = folder_with_fixtures("cases");
    assert!(maps.len() >= 14);
    for map in maps.iter().filter(|map| !CASES_WITHOUT_PICTURE.contains(&stem(map))) {
        assert_draws(&folder, map, &format!("cases/{}", stem(map)));
    }
}

#[test]
fn the_five_automapping_tiles_have_icons_of_their_own() {
    let (folder, _) = folder_with_fixtures("cases");
    let picture = picture_of(&folder, Path::new("cases/automap-tiles.tmx"));
    let icons = image::open(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/automap.png")).unwrap().into_rgba8();
    for (id, [x, y]) in (0..).zip([[0, 0], [16, 0], [32, 0], [48, 0], [16, 16]]) {
        let icon = imageops::crop_imm(&icons, id * 16, 0, 16, 16).to_image();
        assert_alike(
            &format!("tile {id}"),
            &icon,
            &imageops::crop_imm(&picture, x, y, 16, 16).to_image(),
            TOLERANCE,
        );
    }
}

/// How Warren's picture of a map differs from Tiled's, if it does.
fn difference(map: &Path) -> Option<String> {
    const FILTERED_TOLERANCE: u8 = 8;
    let folder = Folder::new();
    let run = folder.run(&format!("convert {} -o ours.png", map.display()));
    if run.status != 0 {
        return Some(run.errors);
    }
    // The rasterizer does not adjust a map to a sheet that has changed its width.
    if run.errors.contains("each tile keeps its picture") {
        return None;
    }
    let theirs = folder.rasterize(without_shapes(map).to_str().unwrap());
    // Warren leaves room for a shifted image layer as Tiled 1.8 does, which may be more than 1.12 leaves.
    let ours =
        imageops::crop_imm(&folder.image("ours.png"), 0, 0, theirs.width(), theirs.height()).to_image();
    if theirs.dimensions() != ours.dimensions() {
        return Some(format!("{}: {:?}, not {:?}", map.display(), ours.dimensions(), theirs.dimensions()));
    }
    let pairs = theirs.pixels().zip(ours.pixels());
    let wrong =
        pairs.filter(|&(&their, &our)| their != our && !are_alike(their, our, FILTERED_TOLERANCE)).count();
    (wrong > 0).then(|| format!("{}: {wrong} pixels differ", map.display()))
}

#[test]
#[ignore = "needs WARREN_CORPUS, and Tiled 1.12 as WARREN_TMXRASTERIZER"]
fn every_map_of_the_corpus_is_drawn_as_in_tiled() {
    if std::env::var_os("WARREN_TMXRASTERIZER").is_none() {
        eprintln!("skipped: only Tiled 1.12 is a guide, and WARREN_TMXRASTERIZER does not name it");
        return;
    }
    let folder = Folder::new();
    let mut maps = Vec::new();
    for file in copy_in(&folder, &corpus("tiled"), "tiled") {
        replace_unreadable_images(&folder, &file);
        let is_map_name = [".tmx", ".tmj", ".json"].iter().any(|extension| file.ends_with(extension));
        if is_map_name && is_map(&folder.text(&file)) {
            maps.push(folder.path(&file));
        }
    }
    assert!(maps.len() >= 56);
    let differences: Vec<_> = maps.par_iter().filter_map(|map| difference(map)).collect();
    assert!(differences.is_empty(), "of {} maps:\n{}", maps.len(), differences.join("\n"));
}

#[test]
#[ignore = "needs WARREN_CORPUS, and Tiled 1.12 as WARREN_TMXRASTERIZER"]
fn edited_objects_and_templates_are_saved_so_that_tiled_draws_what_was_edited() {
    const SCRIPT: &str = r#"
        let game = level.layer("game").entities;
        let hero = game[0];
        hero.rotation = 30;
        hero.flip_x();
        let block = game[1];
        block.width = 200;
        block.flip_y();
        block.update_template();
        game[3].detach();
        level.layer("castle").entities[0].lower_to_bottom();
        let door = level.layer("castledeco").entities[2];
        level.place_stamp(door.make_template("door"), 10, 2);
        level.export_to("edited.png");"#;
    let folder = Folder::new();
    copy_in(&folder, &corpus("tiled/tiled-examples/sticker-knight/map"), "map");
    let map = folder.path("map/sandbox.tmx");
    folder.script("map/sandbox.tmx", SCRIPT);
    assert!(!folder.path("map/sandbox.tmx.warren").exists());
    assert_alike("the saved map", &folder.image("map/edited.png"), &picture_of(&folder, &map), TOLERANCE);
    if std::env::var_os("WARREN_TMXRASTERIZER").is_some() {
        assert_eq!(difference(&map), None);
    }
}

/// Warren makes no picture without an image that the map uses, and reads no SVG. So both programs get a stand-in.
fn replace_unreadable_images(folder: &Folder, file: &str) {
    let text = String::from_utf8_lossy(&folder.bytes(file)).into_owned();
    let Ok(document) = roxmltree::Document::parse(&text) else { return };
    for image in document.descendants().filter(|element| element.has_tag_name("image")) {
        let Some(source) = image.attribute("source") else { continue };
        let path = folder.path(file).with_file_name(source);
        let is_svg = path.extension().is_some_and(|extension| extension == "svg");
        let is_in_corpus =
            source.matches("../").count() < file.matches('/').count() && path.starts_with(folder.path(""));
        if is_in_corpus && (is_svg || !path.exists()) {
            let [width, height] = ["width", "height"]
                .map(|side| image.attribute(side).map_or(32, |text| text.parse().unwrap()));
            let stand_in = RgbaImage::from_fn(width, height, |x, y| [x as u8, y as u8, 200, 255].into());
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            stand_in.save_with_format(path, ImageFormat::Png).unwrap();
        }
    }
}

fn is_map(text: &str) -> bool {
    match serde_json::from_str::<Value>(text) {
        Ok(json) => json["orientation"].is_string(),
        Err(_) => text.lines().any(|line| line.contains("<map ") && line.contains("orientation=")),
    }
}
