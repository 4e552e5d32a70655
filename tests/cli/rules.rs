//! `warren rules`: checking rules, learning them from a map, and making them from a sheet.

use std::collections::BTreeMap;
use std::process::Command;

use image::{GenericImageView, Rgba, RgbaImage};
use serde_json::{Value, json};

use crate::{EXAMPLE, Folder, corpus, int, list};

const GREEN: Rgba<u8> = Rgba([0, 255, 0, 255]);
const RED: Rgba<u8> = Rgba([255, 0, 0, 255]);

fn json_printed_by(folder: &Folder, arguments: &str) -> Value {
    serde_json::from_str(&folder.ok(arguments)).unwrap()
}

#[test]
fn check_counts_gaps_and_fails_on_a_dead_rule() {
    let folder = Folder::new();
    let report = json_printed_by(&folder, "rules check classic --json");
    assert_eq!(report["layers"][3], json!({"name": "wall", "uncovered": 1, "dead_rules": []}));
    folder.write("mine.json", include_str!("../../presets/rules/classic.json"));
    folder.edit_json("mine.json", |rules| rules["lists"][1]["rules"][0]["mask"] = json!(162 + 16 - 128));
    folder.refused("rules check mine.json", &["mine.json", "exception 0", "outside its mask"]);
}

/// Text terrain of 96×96 cells.
fn rooms_and_hallways(seed: u32) -> Vec<u8> {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers/terrain.py");
    Command::new("python3").args([script, "96", &seed.to_string()]).output().unwrap().stdout
}

/// The name of the tile on each cell of a layer.
type TileNames = Vec<Option<String>>;

/// The tile layers of a `.tmj` map, by name.
fn tile_names(map: &Value) -> BTreeMap<String, TileNames> {
    let mut names_by_gid = BTreeMap::new();
    for tileset in map["tilesets"].as_array().unwrap() {
        let first_gid = tileset["firstgid"].as_u64().unwrap();
        for tile in list(&tileset["tiles"]) {
            let gid = first_gid + tile["id"].as_u64().unwrap();
            names_by_gid.insert(gid, tile["type"].as_str().unwrap().to_owned());
        }
    }
    let mut layers = BTreeMap::new();
    for layer in map["layers"].as_array().unwrap() {
        let Some(gids) = layer["data"].as_array() else { continue };
        let names = gids.iter().map(|gid| names_by_gid.get(&gid.as_u64().unwrap()).cloned()).collect();
        layers.insert(layer["name"].as_str().unwrap().to_owned(), names);
    }
    layers
}

fn without_variant(name: &str) -> &str {
    name.split("_v").next().unwrap()
}

fn count_variants(names: &TileNames) -> usize {
    names.iter().flatten().filter(|name| name.contains("_v")).count()
}

/// Of the cells on which either has a tile, 98 in 100 must have the same one, whatever its variant.
#[track_caller]
fn assert_nearly_same(layer: &str, truth: &TileNames, guess: &TileNames) {
    let mut compared = 0;
    let mut right = 0;
    for (truth, guess) in truth.iter().zip(guess).filter(|(truth, guess)| truth.is_some() || guess.is_some())
    {
        compared += 1;
        if truth.as_deref().map(without_variant) == guess.as_deref().map(without_variant) {
            right += 1;
        }
    }
    assert!(right * 100 >= compared * 98, "{layer}: {right} of {compared}");
}

#[test]
fn rules_learned_from_classic_tile_an_unseen_level() {
    let folder = Folder::new();
    folder.write("seen.txt", rooms_and_hallways(1));
    folder.write("unseen.txt", rooms_and_hallways(7));
    folder.ok("convert unseen.txt --rules classic -o truth.tmj");
    let truth = tile_names(&folder.json("truth.tmj"));
    for extension in ["warren", "tmx", "tmj"] {
        folder.ok(&format!("convert seen.txt --rules classic -o example.{extension}"));
        folder.ok(&format!("rules learn example.{extension} --terrain seen.txt -o learned.json"));
        folder.ok("rules check learned.json");
        folder.ok("convert unseen.txt --rules learned.json -o guess.tmj");
        let guess = tile_names(&folder.json("guess.tmj"));
        for (layer, names) in &truth {
            assert_nearly_same(layer, names, &guess[layer]);
        }
        assert!(count_variants(&truth["floor"]).abs_diff(count_variants(&guess["floor"])) < 100);
        for rule_list in folder.json("learned.json")["lists"].as_array().unwrap() {
            assert!(rule_list["rules"].as_array().unwrap().len() <= 24);
        }
    }
    folder.write("small.txt", "...");
    folder.refused(
        "rules learn example.tmj --terrain small.txt -o learned.json",
        &["small.txt", "3×1", "96×96"],
    );
}

/// The lists that are learned from the corpus's map in one of Tiled's encodings.
fn lists_learned_from(folder: &Folder, encoding: &str) -> Value {
    let map = corpus(&format!("tiled/rs-tiled/tiled_{encoding}.tmx"));
    folder.ok(&format!("rules learn {} --terrain a.txt -o a.json", map.display()));
    folder.json("a.json")["lists"].clone()
}

#[test]
#[ignore = "needs WARREN_CORPUS"]
fn every_encoding_of_a_real_map_teaches_the_same() {
    let folder = Folder::new();
    folder.write("a.txt", format!("{}\n", ".".repeat(100)).repeat(100));
    let from_csv = lists_learned_from(&folder, "csv");
    for encoding in ["base64", "base64_gzip", "base64_zlib", "base64_zstandard"] {
        assert_eq!(lists_learned_from(&folder, encoding), from_csv, "{encoding}");
    }
    // This file holds another map.
    assert!(lists_learned_from(&folder, "xml")[0]["rules"][0].is_object());
}

/// The step to the neighbour that each bit of a shape stands for, clockwise from north.
const COMPASS: [(i32, i32); 8] = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];

/// Text terrain with every 3×3 neighbourhood of a walkable cell. Shape `n` has its centre at `(4 * n + 1, 1)`.
fn all_shapes() -> String {
    let mut rows = [['#'; 4 * 256]; 3];
    for shape in 0..256 {
        let centre_x = 4 * shape + 1;
        rows[1][centre_x as usize] = '.';
        for (bit, (dx, dy)) in COMPASS.into_iter().enumerate() {
            if shape >> bit & 1 == 1 {
                rows[(1 + dy) as usize][(centre_x + dx) as usize] = '.';
            }
        }
    }
    rows.map(|row| String::from_iter(row) + "\n").concat()
}

/// Makes rules from a sheet, expects them to have no gaps, and draws some terrain with them.
fn tiled_picture(folder: &Folder, terrain: &str, sheet: &str, arguments: &str) -> RgbaImage {
    folder.write("a.txt", terrain);
    folder.ok(&format!("rules from-sheet {sheet} {arguments} -o a.json"));
    let report = json_printed_by(folder, "rules check a.json --json");
    assert_eq!(
        report["layers"],
        json!([{"name": "ground", "uncovered": 0, "dead_rules": []}]),
        "{arguments}"
    );
    folder.ok("convert a.txt --rules a.json -o a.png");
    folder.ok("convert a.txt --rules a.json -o a.tmx");
    let margin = -int(&folder.json("a.json")["layers"][0]["offset"][0]) as u32;
    folder.assert_tiled_draws_from([margin; 2], "a.tmx", "a.png", 0);
    folder.image("a.png")
}

/// The parts of a tile that a layout makes join.
#[derive(Clone, Copy)]
enum Joins {
    Sides,
    Corners,
    SidesAndCorners,
}

impl Joins {
    fn include(self, bit: usize) -> bool {
        match self {
            Self::Sides => bit.is_multiple_of(2),
            Self::Corners => !bit.is_multiple_of(2),
            Self::SidesAndCorners => true,
        }
    }
}

/// A side joins where its neighbour is terrain. A corner joins where all three of its neighbours are.
fn should_join(shape: u8, bit: usize) -> bool {
    let needed = if bit.is_multiple_of(2) { 1 << bit } else { 0b111_u8.rotate_left(bit as u32 - 1) };
    shape & needed == needed
}

/// In a picture of [`all_shapes`], each shape's tile must show terrain at just the sides and corners that join.
#[track_caller]
fn assert_joins(picture: &RgbaImage, tile_side: u32, is_terrain: impl Fn(Rgba<u8>) -> bool, joins: Joins) {
    let pixel_towards = |step: i32| [0, tile_side / 2, tile_side - 1][(step + 1) as usize];
    for shape in 0..=u8::MAX {
        for (bit, (dx, dy)) in COMPASS.into_iter().enumerate().filter(|&(bit, _)| joins.include(bit)) {
            let x = (u32::from(shape) * 4 + 1) * tile_side + pixel_towards(dx);
            let y = tile_side + pixel_towards(dy);
            assert_eq!(
                is_terrain(*picture.get_pixel(x, y)),
                should_join(shape, bit),
                "shape {shape}, bit {bit}"
            );
        }
    }
}

/// A pixel of two RPG Maker blocks of 8-pixel tiles. The first block is all red. The second is green, with a red
/// rim round its lower patch, and red inner corners on its top-right tile.
fn rpg_maker_pixel(x: u32, y: u32) -> Rgba<u8> {
    let Some(x) = x.checked_sub(16) else { return RED };
    let is_inner_corner = [8, 15].contains(&x) && [0, 7].contains(&y);
    let is_rim = y >= 8 && ([0, 15].contains(&x) || [8, 23].contains(&y));
    if is_inner_corner || is_rim { RED } else { GREEN }
}

/// The assembled sheet that an export wrote is in GameMaker's order. This deals it into rows of twelve, after a blank.
fn gamemaker_sheet(folder: &Folder) -> RgbaImage {
    let mut paths = std::fs::read_dir(folder.path("")).unwrap().map(|file| file.unwrap().path());
    let path = paths.find(|path| path.to_str().unwrap().contains("a2_assembled")).unwrap();
    let assembled = image::open(path).unwrap();
    RgbaImage::from_fn(96, 32, |x, y| {
        let Some(index) = (y / 8 * 12 + x / 8).checked_sub(1) else { return RED };
        assembled.get_pixel(index % 8 * 8 + x % 8, index / 8 * 8 + y % 8)
    })
}

#[test]
fn a_gamemaker_sheet_and_an_rpg_maker_block_join_up() {
    let folder = Folder::new();
    RgbaImage::from_fn(32, 24, rpg_maker_pixel).save(folder.path("a2.png")).unwrap();
    let picture =
        tiled_picture(&folder, &all_shapes(), "a2.png", "--layout rpgmaker-a2 --tile-size 8 --corner 2,0");
    assert_joins(&picture, 8, |pixel| pixel == GREEN, Joins::SidesAndCorners);

    gamemaker_sheet(&folder).save(folder.path("maker.png")).unwrap();
    let arguments = "--layout blob-gamemaker --tile-size 8 --columns 12 --blank-first";
    let picture = tiled_picture(&folder, &all_shapes(), "maker.png", arguments);
    assert_joins(&picture, 8, |pixel| pixel == GREEN, Joins::SidesAndCorners);
    folder.refused(
        "rules from-sheet maker.png --layout blob-7x7 --tile-size 8 -o a.json",
        &["maker.png", "7×7", "12×4"],
    );
}

fn corpus_picture(folder: &Folder, terrain: &str, sheet: &str, arguments: &str) -> RgbaImage {
    tiled_picture(folder, terrain, corpus(sheet).to_str().unwrap(), arguments)
}

#[test]
#[ignore = "needs WARREN_CORPUS"]
fn real_sheets_join_up_in_every_neighbourhood() {
    let folder = Folder::new();
    let is_not_grass = |pixel: Rgba<u8>| pixel[0] > pixel[1];
    for (name, layout, joins) in [
        ("godot3_3x3_minimal", "blob-12x4 --corner 0,4", Joins::SidesAndCorners),
        ("tilesetter_blob", "blob-tilesetter", Joins::SidesAndCorners),
        ("godot3_3x3_16_tiles", "edge-4x4", Joins::Sides),
        ("godot3_2x2", "corner-4x4", Joins::Corners),
    ] {
        let sheet = format!("autotile/tile_bit_tools/{name}/{name}.png");
        let picture =
            corpus_picture(&folder, &all_shapes(), &sheet, &format!("--layout {layout} --tile-size 16"));
        assert_joins(&picture, 16, is_not_grass, joins);
    }

    let sheet = "tiled/tiled-wangtiles/wangblob.png";
    let wang = corpus_picture(&folder, &all_shapes(), sheet, "--layout blob-7x7 --tile-size 32");
    assert_joins(&wang, 32, |pixel| pixel[0] > pixel[2], Joins::SidesAndCorners);

    let sheet = "autotile/dual-grid/DemoGrassTiles.png";
    let dual = corpus_picture(&folder, EXAMPLE, sheet, "--layout dual-grid --tile-size 16");
    for (line, y) in EXAMPLE.lines().zip(0..) {
        for (symbol, x) in line.chars().zip(0..) {
            let is_opaque = dual.get_pixel(x * 16 + 8, y * 16 + 8)[3] == u8::MAX;
            assert_eq!(is_opaque, symbol != '#', "({x}, {y})");
        }
    }
}
