//! A dual-grid layer is one cell larger than its level. Maps and pictures keep the level's size, and all of its tiles.

use image::{Rgba, RgbaImage};
use serde_json::{Value, json};

use crate::{Folder, assert_alike, list};

/// `a.warren` is a level of 3×2 cells that is ground all over, so each of the 4×3 tiles shows.
fn dual_grid_folder() -> Folder {
    let folder = Folder::new();
    folder.write_image(
        "sheet.png",
        &RgbaImage::from_fn(32, 32, |x, y| Rgba([x as u8 * 8, y as u8 * 8, 9, 255])),
    );
    folder.write("a.txt", "...\n...");
    folder.ok("rules from-sheet sheet.png --layout dual-grid --tile-size 8 -o rules.json");
    folder.ok("convert a.txt --rules rules.json -o a.warren");
    folder.ok("convert a.warren -o a.png");
    folder
}

fn count_tiles(map: &Value) -> usize {
    let shifted = list(&map["layers"]).iter().filter(|layer| layer["offsetx"] == -4);
    shifted
        .map(|layer| {
            list(&layer["data"]).iter().filter(|&gid| gid != 0).count() + list(&layer["objects"]).len()
        })
        .sum()
}

#[test]
fn a_map_and_a_picture_have_the_levels_size_and_every_tile() {
    let folder = dual_grid_folder();
    assert_eq!(folder.image("a.png").dimensions(), (24, 16));
    for name in ["a.tmx", "a.tmj"] {
        folder.ok(&format!("convert a.warren -o {name}"));
        folder.assert_tiled_draws_from([4, 4], name, "a.png", 0);
    }
    let map = folder.json("a.tmj");
    assert_eq!([&map["width"], &map["height"]], [3, 2]);
    assert_eq!(count_tiles(&map), 4 * 3);

    folder.ok("convert a.warren -o a.csv");
    assert_eq!(
        folder
            .text("a.1.csv")
            .split([',', '\n'])
            .filter(|gid| gid.parse().is_ok_and(|gid: u32| gid != 0))
            .count(),
        4 * 3
    );
}

#[test]
fn a_map_that_is_saved_in_place_keeps_its_size_and_its_rules() {
    let folder = dual_grid_folder();
    let blank = json!({"orientation": "orthogonal", "width": 3, "height": 2, "tilewidth": 8, "tileheight": 8, "layers": []});
    folder.write("map.tmj", blank.to_string());
    folder.ok("convert map.tmj --rules rules.json -o map.tmj");
    let paint = |terrain: &str| {
        let script = format!(
            r#"let layer = project.levels[0].layers.find(|layer| layer.kind == "terrain");
               for x in 0..3 {{ for y in 0..2 {{ layer.set_terrain(x, y, {terrain}); }} }}"#
        );
        folder.script("map.tmj", &script);
        folder.json("map.tmj")
    };
    let map = paint("\"room\"");
    assert_eq!([&map["width"], &map["height"]], [3, 2]);
    assert_eq!(count_tiles(&map), 4 * 3);
    folder.assert_tiled_draws_from([4, 4], "map.tmj", "a.png", 0);
    folder.ok("convert map.tmj -o reopened.png");
    assert_alike("reopened", &folder.image("reopened.png"), &folder.image("a.png"), 0);

    assert_eq!(count_tiles(&paint("()")), 0, "the border has not become hand work");
}
