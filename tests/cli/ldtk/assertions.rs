//! What the tests assert of LDtk projects.

use std::path::Path;

use serde_json::Value;

use super::json::layers;
use super::picture::draw;
use super::reference::Layer;
use crate::{Folder, assert_alike, int, list};

/// A text for each tile that tells it from any other, whichever way its numbers are written.
pub fn tile_texts(tiles: &[Value]) -> Vec<String> {
    let text = |tile: &Value| {
        let [pixel, source, flips, id, origin] = ["px", "src", "f", "t", "d"].map(|key| &tile[key]);
        format!("{pixel} {source} {flips} {id} {origin} {:.3?}", tile["a"].as_f64())
    };
    tiles.iter().map(text).collect()
}

fn hand_placed_by_cell(layer: &Value) -> Vec<String> {
    let mut tiles = list(&layer["gridTiles"]).to_vec();
    tiles.sort_by_key(|tile| int(&tile["d"][0]));
    tile_texts(&tiles)
}

/// The tiles that rules placed are compared only on those of `theirs`' layers that `compares_rule_tiles` picks.
#[track_caller]
pub fn assert_same_tiles(ours: &Value, theirs: &Value, compares_rule_tiles: impl Fn(&Value) -> bool) {
    assert_eq!(layers(ours).count(), layers(theirs).count());
    for ((level, ours), (their_level, theirs)) in layers(ours).zip(layers(theirs)) {
        let place = format!("{} {}", level["identifier"], ours["__identifier"]);
        assert_eq!(place, format!("{} {}", their_level["identifier"], theirs["__identifier"]));
        for key in ["__cWid", "__cHei", "__pxTotalOffsetX", "__pxTotalOffsetY", "intGridCsv"] {
            assert_eq!(ours[key], theirs[key], "{place} {key}");
        }
        assert_eq!(hand_placed_by_cell(ours), hand_placed_by_cell(theirs), "{place}");
        if compares_rule_tiles(theirs) {
            let [ours, theirs] = [ours, theirs].map(|layer| tile_texts(list(&layer["autoLayerTiles"])));
            assert_eq!(ours, theirs, "{place}");
        }
    }
}

/// LDtk, running the file's rules, must come to the file's tiles. Returns how many those are.
#[track_caller]
pub fn assert_rules_give_the_tiles(project: &Value) -> usize {
    let mut count = 0;
    for (level, layer) in layers(project) {
        let tiles = Layer::of(project, level, layer).run();
        assert_eq!(
            tile_texts(&tiles),
            tile_texts(list(&layer["autoLayerTiles"])),
            "{}",
            layer["__identifier"]
        );
        count += tiles.len();
    }
    count
}

/// Warren's `picture` must look as a loader draws the level. `images` is where the project's paths start from.
#[track_caller]
pub fn assert_shows(folder: &Folder, picture: &str, project: &Value, level: &Value, images: &Path) {
    let ours = folder.image(picture);
    assert_eq!(ours.dimensions(), (int(&level["pxWid"]) as u32, int(&level["pxHei"]) as u32));
    let theirs = draw(level, images, [0, 0], ours.dimensions(), &project["defs"]["tilesets"]);
    assert_alike(picture, &theirs, &ours, 4);
}
