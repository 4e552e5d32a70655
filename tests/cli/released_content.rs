//! What a game finds in an export, for the formats whose bytes have changed on purpose since a release.

use std::fmt::Write;
use std::ops::Range;
use std::path::Path;

use serde_json::{Value, json};

use crate::godot::decoder::{Cell, Section, nodes, read_sections, tile_layer};
use crate::list;

/// The pictures that have changed on purpose, with the columns and rows where they have.
const CHANGED_PIXELS: [(&str, Range<u32>, Range<u32>); 2] = [
    // A tile that its collection lacks has a placeholder.
    ("collection.png", 50..66, 32..48),
    // A tint is translucent.
    ("everything.png", 115..140, 1..16),
];

/// The part of an exported file that must be as a release wrote it.
pub fn content_of(file: &Path) -> Vec<u8> {
    let text = || std::fs::read_to_string(file).unwrap();
    match file.extension().unwrap().to_str().unwrap() {
        // The same pixels can be compressed to other bytes.
        "png" => unchanged_pixels(file),
        "tmx" => with_released_paths(&text()).into(),
        // Releases wrote the same JSON on one line.
        "tmj" => serde_json::from_str::<Value>(&with_released_paths(&text())).unwrap().to_string().into(),
        "ldtk" => ldtk_content(&serde_json::from_str(&text()).unwrap()).into(),
        "tscn" => scene_content(file).into(),
        _ => text().into(),
    }
}

fn unchanged_pixels(file: &Path) -> Vec<u8> {
    let mut picture = image::open(file).unwrap().into_rgba8();
    if let Some((_, columns, rows)) = CHANGED_PIXELS.iter().find(|(name, _, _)| file.ends_with(name)) {
        for (x, y, pixel) in picture.enumerate_pixels_mut() {
            if columns.contains(&x) && rows.contains(&y) {
                pixel.0 = [0; 4];
            }
        }
    }
    picture.into_raw()
}

/// Releases left the one file property of the fixtures counting from its project's folder.
fn with_released_paths(map: &str) -> String {
    map.replace("\"../v2/a.ogg\"", "\"a.ogg\"")
}

fn values(owner: &Value, keys: &[&str]) -> Value {
    keys.iter().map(|&key| owner.get(key).unwrap_or_else(|| panic!("there is no {key}")).clone()).collect()
}

/// The levels' sizes, terrain, tiles, entities and fields. Ids, identifiers and what LDtk derives are left out.
fn ldtk_content(project: &Value) -> String {
    let mut lines = Vec::new();
    let mut tile_count = 0;
    for level in list(&project["levels"]) {
        lines.push(json!([values(level, &["pxWid", "pxHei", "bgRelPath"]), field_values(level)]));
        for layer in list(&level["layerInstances"]) {
            lines.push(values(layer, &["__type", "__cWid", "__cHei", "__gridSize", "__opacity", "visible"]));
            lines.push(values(
                layer,
                &["__pxTotalOffsetX", "__pxTotalOffsetY", "__tilesetRelPath", "intGridCsv"],
            ));
            for tile in list(&layer["autoLayerTiles"]).iter().chain(list(&layer["gridTiles"])) {
                lines.push(values(tile, &["px", "src", "f", "a"]));
                tile_count += 1;
            }
            let mut entities: Vec<_> = list(&layer["entityInstances"]).iter().map(entity_content).collect();
            entities.sort_by_key(Value::to_string);
            lines.extend(entities);
        }
    }
    assert!(tile_count > 0);
    // Releases wrote a whole number as 1.0, and LDtk writes 1.
    Value::from(lines).to_string().replace(".0,", ",").replace(".0]", "]")
}

fn entity_content(entity: &Value) -> Value {
    let corner = [(0, "width"), (1, "height")].map(|(axis, side)| {
        let number = |value: &Value| value.as_f64().unwrap();
        number(&entity["px"][axis]) - number(&entity["__pivot"][axis]) * number(&entity[side])
    });
    json!([values(entity, &["__identifier", "width", "height"]), corner, field_values(entity)])
}

/// References have other ids now. Points are kept within the level, and one fixture's `speed` above its minimum.
fn field_values(owner: &Value) -> Vec<Value> {
    let mut found = Vec::new();
    for field in list(&owner["fieldInstances"]) {
        let type_name = field["__type"].as_str().unwrap();
        let is_clamped =
            type_name.contains("Point") || (type_name == "Int" && field["__identifier"] == "speed");
        if !is_clamped && !type_name.contains("EntityRef") {
            found.push(values(field, &["__type", "__value"]));
        }
    }
    found
}

/// Every node but for how it sorts its tiles, and what each cell shows.
fn scene_content(file: &Path) -> String {
    let scene = read_sections(file);
    let mut content = String::new();
    let mut cell_count = 0;
    for node in nodes(&scene) {
        let mut properties = node.clone();
        properties.remove("y_sort_enabled");
        // Releases gave no file for a reference into another level.
        properties.remove("metadata/next_file");
        properties.remove("next_file");
        if properties.remove("tile_map_data").is_some() {
            for cell in tile_layer(&scene, node, file.parent().unwrap()).cells {
                writeln!(content, "{}", cell_content(&cell)).unwrap();
                cell_count += 1;
            }
        }
        writeln!(content, "{properties:?}").unwrap();
    }
    assert!(cell_count > 0 || content.contains("Sprite2D"));
    content
}

/// A cell is flipped by its own flags, or is an alternative that is flipped and placed already.
fn cell_content(cell: &Cell) -> String {
    let flags = [(cell.flip_x, "flip_h"), (cell.flip_y, "flip_v"), (cell.transpose, "transpose")];
    let flips = flags.map(|(flag, property)| flag || cell.properties.contains_key(property));
    let mut properties: Section = cell.properties.clone();
    if flips.contains(&true) {
        properties.retain(|key, _| key.starts_with("custom_data") || key == "texture_region_size");
    }
    format!("{:?} {} {:?} {flips:?} {properties:?}", cell.at, cell.texture, cell.tile)
}
