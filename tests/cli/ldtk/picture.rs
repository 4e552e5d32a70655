//! Drawing an LDtk level as a loader would, sharing nothing with Warren.

use std::path::Path;

use image::{RgbaImage, imageops};
use serde_json::Value;

use super::json::find;
use crate::{int, list};

const OFFSET_KEYS: [&str; 2] = ["__pxTotalOffsetX", "__pxTotalOffsetY"];

/// The tiles of a level, on a canvas of `size` whose top-left is `corner`. `folder` has the images of `tilesets`.
pub fn draw(level: &Value, folder: &Path, corner: [i32; 2], size: (u32, u32), tilesets: &Value) -> RgbaImage {
    let (width, height) = size;
    let mut canvas = RgbaImage::new(width, height);
    for layer in list(&level["layerInstances"]).iter().rev().filter(|layer| layer["visible"] == true) {
        let Some(file) = layer["__tilesetRelPath"].as_str() else { continue };
        let sheet = image::open(folder.join(file)).unwrap().into_rgba8();
        let tileset = find(tilesets, "uid", &layer["__tilesetDefUid"]);
        let side = int(&tileset["tileGridSize"]) as u32;
        for tile in list(&layer["autoLayerTiles"]).iter().chain(list(&layer["gridTiles"])) {
            let pixels = tile_pixels(tile, &sheet, side, layer["__opacity"].as_f64().unwrap());
            let [x, y] =
                [0, 1].map(|axis| int(&tile["px"][axis]) + int(&layer[OFFSET_KEYS[axis]]) - corner[axis]);
            imageops::overlay(&mut canvas, &pixels, x.into(), y.into());
        }
    }
    canvas
}

fn tile_pixels(tile: &Value, sheet: &RgbaImage, side: u32, layer_opacity: f64) -> RgbaImage {
    let [x, y] = [0, 1].map(|axis| int(&tile["src"][axis]) as u32);
    let mut pixels = imageops::crop_imm(sheet, x, y, side, side).to_image();
    let flips = int(&tile["f"]);
    if flips & 1 != 0 {
        imageops::flip_horizontal_in_place(&mut pixels);
    }
    if flips & 2 != 0 {
        imageops::flip_vertical_in_place(&mut pixels);
    }
    let opacity = tile["a"].as_f64().unwrap() * layer_opacity;
    for pixel in pixels.pixels_mut() {
        pixel[3] = (f64::from(pixel[3]) * opacity).round() as u8;
    }
    pixels
}
