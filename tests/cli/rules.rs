use std::collections::BTreeMap;
use std::process::Command;

use image::{GenericImageView, RgbaImage};
use serde_json::{Value, json};

use crate::{EXAMPLE, Folder, corpus};

fn rooms_and_hallways(seed: u32) -> Vec<u8> {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers/terrain.py");
    Command::new("python3").args([script, "96", &seed.to_string()]).output().unwrap().stdout
}

/// Each tile layer's names, cell by cell.
fn names(map: &Value) -> BTreeMap<String, Vec<Option<String>>> {
    let mut by_gid = BTreeMap::new();
    for tileset in map["tilesets"].as_array().unwrap() {
        for tile in tileset["tiles"].as_array().into_iter().flatten() {
            by_gid.insert(
                tileset["firstgid"].as_u64().unwrap() + tile["id"].as_u64().unwrap(),
                tile["type"].as_str().unwrap(),
            );
        }
    }
    let name = |gid: &Value| by_gid.get(&gid.as_u64().unwrap()).map(|&name| name.to_owned());
    let layer = |layer: &Value| {
        Some((layer["name"].as_str()?.into(), layer["data"].as_array()?.iter().map(name).collect()))
    };
    map["layers"].as_array().unwrap().iter().filter_map(layer).collect()
}

#[test]
fn check_counts_gaps_and_fails_on_a_dead_rule() {
    let folder = Folder::new();
    let report: Value = serde_json::from_str(&folder.ok("rules check classic --json")).unwrap();
    assert_eq!(report["layers"][3], json!({"name": "wall", "uncovered": 1, "dead_rules": []}));
    folder.write("mine.json", include_str!("../../presets/rules/classic.json"));
    folder.edit_json("mine.json", |rules| rules["lists"][1]["rules"][0]["mask"] = json!(162 + 16 - 128));
    folder.refused("rules check mine.json", &["mine.json", "exception 0", "outside its mask"]);
}

#[test]
fn rules_learned_from_classic_tile_an_unseen_level() {
    let folder = Folder::new();
    folder.write("seen.txt", rooms_and_hallways(1));
    folder.write("unseen.txt", rooms_and_hallways(7));
    folder.ok("convert unseen.txt --rules classic -o truth.tmj");
    let truth = names(&folder.json("truth.tmj"));
    for extension in ["warren", "tmx", "tmj"] {
        folder.ok(&format!("convert seen.txt --rules classic -o example.{extension}"));
        folder.ok(&format!("rules learn example.{extension} --terrain seen.txt -o learned.json"));
        folder.ok("rules check learned.json");
        folder.ok("convert unseen.txt --rules learned.json -o guess.tmj");
        let guess = names(&folder.json("guess.tmj"));
        let plain =
            |name: &Option<String>| name.as_ref().map(|name| name.split("_v").next().unwrap().to_owned());
        for (layer, truth) in &truth {
            let pairs: Vec<_> =
                truth.iter().zip(&guess[layer]).filter(|(a, b)| a.is_some() || b.is_some()).collect();
            let right = pairs.iter().filter(|(a, b)| plain(a) == plain(b)).count();
            assert!(right * 100 >= pairs.len() * 98, "{layer}: {right} of {}", pairs.len());
        }
        let cracked =
            |names: &[Option<String>]| names.iter().flatten().filter(|name| name.contains("_v")).count();
        assert!(cracked(&truth["floor"]).abs_diff(cracked(&guess["floor"])) < 100);
        let learned = folder.json("learned.json");
        assert!(
            learned["lists"]
                .as_array()
                .unwrap()
                .iter()
                .all(|list| list["rules"].as_array().unwrap().len() <= 24)
        );
    }
    folder.write("small.txt", "...");
    folder.refused(
        "rules learn example.tmj --terrain small.txt -o learned.json",
        &["small.txt", "3×1", "96×96"],
    );
}

#[test]
#[ignore = "needs WARREN_CORPUS"]
fn every_encoding_of_a_real_map_teaches_the_same() {
    let folder = Folder::new();
    folder.write("a.txt", format!("{}\n", ".".repeat(100)).repeat(100));
    let learned =
        ["csv", "base64", "base64_gzip", "base64_zlib", "base64_zstandard", "xml"].map(|encoding| {
            let map = corpus(&format!("tiled/rs-tiled/tiled_{encoding}.tmx"));
            folder.ok(&format!("rules learn {} --terrain a.txt -o a.json", map.display()));
            folder.json("a.json")["lists"].clone()
        });
    // The last is another map.
    assert!(learned[..5].iter().all(|lists| *lists == learned[0]) && learned[5][0]["rules"][0].is_object());
}

/// Clockwise from north.
const COMPASS: [(i32, i32); 8] = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];

/// Every 3×3 neighbourhood of a walkable cell, side by side.
fn all_shapes() -> String {
    let cell = |x: i32, y: i32| {
        COMPASS
            .iter()
            .position(|&at| at == (x % 4 - 1, y - 1))
            .map_or(x % 4 == 1 && y == 1, |bit| (x / 4) >> bit & 1 == 1)
    };
    (0..3).map(|y| (0..1024).map(|x| if cell(x, y) { '.' } else { '#' }).collect::<String>() + "\n").collect()
}

fn tiled_picture(folder: &Folder, terrain: &str, sheet: &str, arguments: &str) -> RgbaImage {
    folder.write("a.txt", terrain);
    folder.ok(&format!("rules from-sheet {sheet} {arguments} -o a.json"));
    let report: Value = serde_json::from_str(&folder.ok("rules check a.json --json")).unwrap();
    assert_eq!(
        report["layers"],
        json!([{"name": "ground", "uncovered": 0, "dead_rules": []}]),
        "{arguments}"
    );
    folder.ok("convert a.txt --rules a.json -o a.png");
    folder.ok("convert a.txt --rules a.json -o a.tmx");
    folder.assert_tiled_draws("a.tmx", "a.png", 0);
    folder.image("a.png")
}

/// Whether each side and corner of each shape's tile shows terrain, against what `expected` says of it.
#[track_caller]
fn assert_joins(
    picture: &RgbaImage,
    side: u32,
    is_terrain: impl Fn(image::Rgba<u8>) -> bool,
    expected: impl Fn(u8, usize) -> Option<bool>,
) {
    for (shape, (bit, (dx, dy))) in
        (0..=255).flat_map(|shape| COMPASS.into_iter().enumerate().map(move |probe| (shape, probe)))
    {
        let along = |step: i32| [0, side / 2, side - 1][(step + 1) as usize];
        let shown =
            is_terrain(*picture.get_pixel((u32::from(shape) * 4 + 1) * side + along(dx), side + along(dy)));
        assert!(expected(shape, bit).is_none_or(|expected| shown == expected), "shape {shape}, bit {bit}");
    }
}

#[expect(clippy::unnecessary_wraps, reason = "it has the shape that `assert_joins` takes")]
fn blob(shape: u8, bit: usize) -> Option<bool> {
    let needed = if bit.is_multiple_of(2) { 1 << bit } else { 0b111_u8.rotate_left(bit as u32 - 1) };
    Some(shape & needed == needed)
}

#[test]
fn a_gamemaker_sheet_and_an_rpg_maker_block_join_up() {
    let folder = Folder::new();
    let (green, red) = (image::Rgba([0, 255, 0, 255]), image::Rgba([255, 0, 0, 255]));
    // The second of two blocks: a rim round the lower patch, and inner corners on the top-right tile.
    let is_rim = |x: u32, y: u32| {
        if y < 8 {
            [8, 15].contains(&x) && [0, 7].contains(&y)
        } else {
            [0, 15].contains(&x) || [8, 23].contains(&y)
        }
    };
    RgbaImage::from_fn(32, 24, |x, y| if x < 16 || is_rim(x - 16, y) { red } else { green })
        .save(folder.path("a2.png"))
        .unwrap();
    let picture =
        tiled_picture(&folder, &all_shapes(), "a2.png", "--layout rpgmaker-a2 --tile-size 8 --corner 2,0");
    assert_joins(&picture, 8, |pixel| pixel == green, blob);

    // The assembled sheet is in GameMaker's order: deal it into rows of twelve after a blank.
    let assembled = std::fs::read_dir(folder.path("")).unwrap().map(|file| file.unwrap().path());
    let assembled = assembled
        .filter(|path| path.to_str().unwrap().contains("a2_assembled"))
        .map(image::open)
        .next()
        .unwrap()
        .unwrap();
    let dealt = |x: u32, y: u32| {
        (y / 8 * 12 + x / 8)
            .checked_sub(1)
            .map_or(red, |slot| assembled.get_pixel(slot % 8 * 8 + x % 8, slot / 8 * 8 + y % 8))
    };
    RgbaImage::from_fn(96, 32, dealt).save(folder.path("maker.png")).unwrap();
    let picture = tiled_picture(
        &folder,
        &all_shapes(),
        "maker.png",
        "--layout blob-gamemaker --tile-size 8 --columns 12 --blank-first",
    );
    assert_joins(&picture, 8, |pixel| pixel == green, blob);
    folder.refused(
        "rules from-sheet maker.png --layout blob-7x7 --tile-size 8 -o a.json",
        &["maker.png", "7×7", "12×4"],
    );
}

#[test]
fn a_dual_grid_keeps_its_border_beyond_the_level() {
    let folder = Folder::new();
    RgbaImage::from_pixel(32, 32, [9, 9, 9, 255].into()).save(folder.path("sheet.png")).unwrap();
    let picture = tiled_picture(&folder, "..\n..", "sheet.png", "--layout dual-grid --tile-size 8");
    assert_eq!(picture.pixels().filter(|pixel| pixel[3] != 0).count(), 24 * 24);
}

#[test]
#[ignore = "needs WARREN_CORPUS"]
fn real_sheets_join_up_in_every_neighbourhood() {
    let folder = Folder::new();
    let picture = |sheet: &str, arguments: &str| {
        tiled_picture(&folder, &all_shapes(), corpus(sheet).to_str().unwrap(), arguments)
    };
    let kenney = |name: &str, layout: &str| {
        picture(
            &format!("autotile/tile_bit_tools/{name}/{name}.png"),
            &format!("--layout {layout} --tile-size 16"),
        )
    };
    let is_not_grass = |pixel: image::Rgba<u8>| pixel[0] > pixel[1];
    for picture in
        [kenney("godot3_3x3_minimal", "blob-12x4 --corner 0,4"), kenney("tilesetter_blob", "blob-tilesetter")]
    {
        assert_joins(&picture, 16, is_not_grass, blob);
    }
    assert_joins(&kenney("godot3_3x3_16_tiles", "edge-4x4"), 16, is_not_grass, |shape, bit| {
        blob(shape, bit).filter(|_| bit % 2 == 0)
    });
    assert_joins(&kenney("godot3_2x2", "corner-4x4"), 16, is_not_grass, |shape, bit| {
        blob(shape, bit).filter(|_| bit % 2 == 1)
    });
    let wang = picture("tiled/tiled-wangtiles/wangblob.png", "--layout blob-7x7 --tile-size 32");
    assert_joins(&wang, 32, |pixel| pixel[0] > pixel[2], blob);
    let dual = tiled_picture(
        &folder,
        EXAMPLE,
        corpus("autotile/dual-grid/DemoGrassTiles.png").to_str().unwrap(),
        "--layout dual-grid --tile-size 16",
    );
    for (x, y, symbol) in EXAMPLE
        .lines()
        .zip(0..)
        .flat_map(|(line, y)| line.chars().zip(0..).map(move |(symbol, x)| (x, y, symbol)))
    {
        assert_eq!(dual.get_pixel(x * 16 + 16, y * 16 + 16)[3] == 255, symbol != '#', "({x}, {y})");
    }
}
