//! Godot's files, read by a decoder that shares nothing with the writer and that also reads Godot's own.

use std::collections::BTreeMap;
use std::path::Path;

use base64::Engine;
use image::{RgbaImage, imageops};
use serde_json::json;

use crate::{EXAMPLE, Folder, assert_alike, corpus};

/// The members of its heading, and its properties, as they are written.
type Section = BTreeMap<String, String>;

fn sections(path: &Path) -> Vec<Section> {
    let mut all = Vec::<Section>::new();
    for line in std::fs::read_to_string(path).unwrap().lines() {
        if let Some(heading) = line.strip_prefix('[').and_then(|it| it.strip_suffix(']')) {
            let (mut is_quoted, mut is_escaped) = (false, false);
            let words = heading.split(|letter| {
                is_quoted ^= letter == '"' && !is_escaped;
                is_escaped = letter == '\\' && !is_escaped;
                letter == ' ' && !is_quoted
            });
            all.push(
                words
                    .map(|word| word.split_once('=').unwrap_or(("section", word)))
                    .map(|it| (it.0.into(), it.1.into()))
                    .collect(),
            );
        } else if let Some((key, value)) = line.split_once(" = ") {
            all.last_mut().unwrap().insert(key.into(), value.into());
        }
    }
    all
}

fn quoted(value: &str) -> &str {
    &value[value.find('"').unwrap() + 1..value.rfind('"').unwrap()]
}

fn numbers(section: &Section, key: &str, usual: &[f64]) -> Vec<f64> {
    let within = |value: &String| {
        value.split(['(', ')']).nth(1).unwrap().split(',').map(|it| it.trim().parse().unwrap()).collect()
    };
    section.get(key).map_or(usual.into(), within)
}

/// What `ExtResource("id")` or `SubResource("id")` means.
fn resource<'a>(all: &'a [Section], reference: &str) -> &'a Section {
    let kind = if reference.starts_with("Ext") { "ext_resource" } else { "sub_resource" };
    all.iter().find(|it| it["section"] == kind && quoted(&it["id"]) == quoted(reference)).unwrap()
}

struct Cell {
    at: [i16; 2],
    source: Section,
    texture: String,
    tile: [u16; 2],
    flags: u16,
}

/// Each is checked to be declared in the tile set. Returns them with the tile size.
fn cells(scene: &[Section], layer: &Section, folder: &Path) -> (Vec<Cell>, Vec<f64>) {
    let own = resource(scene, &layer["tile_set"]);
    let file = own
        .get("path")
        .map_or(scene.to_vec(), |path| sections(&folder.join(quoted(path).trim_start_matches("res://"))));
    let set = if own.contains_key("path") { file.last().unwrap() } else { own };
    let bytes = base64::engine::general_purpose::STANDARD.decode(quoted(&layer["tile_map_data"])).unwrap();
    assert!(bytes[..2] == [0, 0] && bytes.len() % 12 == 2);
    let cell = |record: &[u8]| {
        let [x, y, source, column, row, last] =
            std::array::from_fn(|index| u16::from_le_bytes([record[2 * index], record[2 * index + 1]]));
        let (source, key) =
            (resource(&file, &set[&format!("sources/{source}")]), format!("{column}:{row}/{}", last & 0xfff));
        assert!(source.contains_key(&key), "{key} is not declared");
        let own = source.iter().filter(|it| !it.0.contains(':') || it.0.starts_with(&format!("{key}/")));
        let own =
            own.map(|(name, value)| (name.trim_start_matches(&format!("{key}/")).into(), value.clone()));
        let texture = quoted(&resource(&file, &source["texture"])["path"]).into();
        Cell {
            at: [x as i16, y as i16],
            source: own.collect(),
            texture,
            tile: [column, row],
            flags: last >> 12,
        }
    };
    (bytes[2..].chunks(12).map(cell).collect(), numbers(set, "tile_size", &[16.0; 2]))
}

fn node<'a>(scene: &'a [Section], name: &str) -> &'a Section {
    scene.iter().find(|it| it["section"] == "node" && quoted(&it["name"]) == name).unwrap()
}

/// The visible tile layers and unturned sprites of a scene that has no groups.
fn draw(folder: &Folder, name: &str, size: (u32, u32)) -> RgbaImage {
    let (scene, mut canvas, mut images) =
        (sections(&folder.path(name)), RgbaImage::new(size.0, size.1), BTreeMap::new());
    let mut cut = |file: &str, [x, y, width, height]: [f64; 4]| {
        let sheet: &RgbaImage = images.entry(file.to_owned()).or_insert_with(|| folder.image(file));
        imageops::crop_imm(sheet, x as u32, y as u32, width as u32, height as u32).to_image()
    };
    let mut put = |mut pixels: RgbaImage, centre: [f64; 2], layer: &Section| {
        let opacity = numbers(layer, "modulate", &[1.0; 4])[3];
        pixels.pixels_mut().for_each(|pixel| pixel[3] = (f64::from(pixel[3]) * opacity).round() as u8);
        imageops::overlay(
            &mut canvas,
            &pixels,
            (centre[0] - f64::from(pixels.width()) / 2.0) as i64,
            (centre[1] - f64::from(pixels.height()) / 2.0) as i64,
        );
    };
    let position = |section: &Section| numbers(section, "position", &[0.0; 2]);
    for layer in scene.iter().filter(|it| it["section"] == "node" && !it.contains_key("visible")) {
        if layer.contains_key("tile_map_data") {
            let (cells, grid) = cells(&scene, layer, &folder.path(""));
            for Cell { at, source, texture, tile, flags } in cells {
                let [size, margin, gap, origin] =
                    ["texture_region_size", "margins", "separation", "texture_origin"]
                        .map(|key| numbers(&source, key, &[0.0; 2]));
                let corner =
                    [0, 1].map(|axis| margin[axis] + f64::from(tile[axis]) * (size[axis] + gap[axis]));
                let mut pixels = cut(&texture, [corner[0], corner[1], size[0], size[1]]);
                pixels = if flags & 4 == 0 {
                    pixels
                } else {
                    imageops::flip_horizontal(&imageops::rotate90(&pixels))
                };
                (flags & 1 != 0).then(|| imageops::flip_horizontal_in_place(&mut pixels));
                (flags & 2 != 0).then(|| imageops::flip_vertical_in_place(&mut pixels));
                put(
                    pixels,
                    [0, 1].map(|axis| {
                        (f64::from(at[axis]) + 0.5) * grid[axis] - origin[axis] + position(layer)[axis]
                    }),
                    layer,
                );
            }
        } else if layer.contains_key("region_rect") {
            let owners: Vec<_> = quoted(&layer["parent"]).split('/').map(|name| node(&scene, name)).collect();
            let pixels = cut(
                quoted(&resource(&scene, &layer["texture"])["path"]),
                numbers(layer, "region_rect", &[]).try_into().unwrap(),
            );
            put(
                pixels,
                [0, 1].map(|axis| owners.iter().chain([&layer]).map(|it| position(it)[axis]).sum()),
                owners[0],
            );
        }
    }
    canvas
}

#[test]
#[ignore = "needs WARREN_CORPUS"]
fn the_decoder_reads_godots_own_scenes() {
    let (folder, scene) = (
        corpus("godot/dynamic_tilemap_layers"),
        sections(&corpus("godot/dynamic_tilemap_layers/world.tscn")),
    );
    assert_eq!(
        ["Ground", "Secret"].map(|name| cells(&scene, node(&scene, name), &folder).0.len()),
        [268, 21]
    );
    let (folder, scene) = (corpus("godot/skeleton"), sections(&corpus("godot/skeleton/level.tscn")));
    let (all, _) = cells(&scene, node(&scene, "TileMapLayer"), &folder);
    assert_eq!((all.len(), all[0].at, all[0].tile), (565, [21, 8], [5, 2]));
    assert_eq!([0, 1].map(|axis| all.iter().map(|cell| cell.at[axis]).min()), [Some(-16), Some(-20)]);
}

#[test]
fn a_scene_looks_as_our_png_and_has_the_collision_of_play() {
    let folder = Folder::new();
    folder.write("a.txt", EXAMPLE);
    for rules in ["classic", "keep"] {
        folder.ok(&format!("convert a.txt --rules {rules} -o a.tscn"));
        folder.ok(&format!("convert a.txt --rules {rules} -o a.png"));
        let ours = folder.image("a.png");
        assert_alike(rules, &draw(&folder, "a.tscn", ours.dimensions()), &ours, 4);
    }
    let (scene, map) = (sections(&folder.path("a.tscn")), warren::Map::open(folder.path("a.txt")).unwrap());
    let (solid, _) = cells(&scene, node(&scene, "collision"), &folder.path(""));
    assert_eq!(node(&scene, "collision")["visible"], "false");
    assert!(solid.iter().all(|cell| cell.source["physics_layer_0/polygon_0/points"]
        == "PackedVector2Array(-8, -8, 8, -8, 8, 8, -8, 8)"));
    let mut indices: Vec<_> = solid
        .iter()
        .map(|cell| (i32::from(cell.at[1]) * map.width() + i32::from(cell.at[0])) as usize)
        .collect();
    indices.sort_unstable();
    assert_eq!(
        indices,
        map.solid_cells().iter().enumerate().filter(|it| *it.1).map(|it| it.0).collect::<Vec<_>>()
    );
}

#[test]
fn all_eight_orientations_look_the_same_in_every_format() {
    let folder = Folder::new();
    let letter = |x: u32, y: u32| x == 1 || y == 1 && x < 7 || y == 4 && x < 5;
    RgbaImage::from_fn(8, 8, |x, y| {
        image::Rgba(if letter(x, y) { [255, 200, 0, 255] } else { [0, 0, 90, 255] })
    })
    .save(folder.path("f.png"))
    .unwrap();
    let map = json!({
        "orientation": "orthogonal", "width": 8, "height": 1, "tilewidth": 8, "tileheight": 8,
        "tilesets": [{"firstgid": 1, "name": "f", "image": "f.png", "tilewidth": 8, "tileheight": 8}],
        "layers": [{"type": "tilelayer", "name": "f", "width": 8, "height": 1, "visible": true, "opacity": 1, "data": (0..8_u32).map(|flips| flips << 29 | 1).collect::<Vec<_>>()}],
    });
    folder.write("a.tmj", map.to_string());
    for output in ["b.png", "b.tmx", "b.tmj", "b.tscn", "b.ldtk"] {
        folder.ok(&format!("convert a.tmj -o {output}"));
    }
    ["a.tmj", "b.tmx", "b.tmj"].iter().for_each(|map| folder.assert_tiled_draws(map, "b.png", 0));
    assert_alike("Godot", &draw(&folder, "b.tscn", (64, 8)), &folder.image("b.png"), 0);
    let project = folder.json("b.ldtk");
    let drawn = crate::ldtk::reference::draw(
        &project["levels"][0],
        &folder.path(""),
        [0; 2],
        (64, 8),
        &project["defs"]["tilesets"],
    );
    assert_alike("LDtk", &drawn, &folder.image("b.png"), 0);
}

#[test]
fn levels_share_a_tile_set_and_nodes_keep_their_names_and_ids() {
    let folder = Folder::new();
    folder.ok("generate --preset keys -o a.warren");
    folder.edit_json("a.warren", |project| {
        let mut second = project["levels"][0].clone();
        (second["name"], second["id"]) = (json!("../up"), json!("0000000a"));
        second["layers"][0]["settings"]["name"] = json!("a/b\"c\n[node]");
        project["levels"].as_array_mut().unwrap().push(second);
        project["kinds"]
            .as_array_mut()
            .unwrap()
            .iter_mut()
            .filter(|kind| kind["name"] == "door")
            .for_each(|kind| kind["scene"] = json!("res://door.tscn"));
    });
    std::fs::create_dir(folder.path("out")).unwrap();
    folder.ok("convert a.warren -o out/{level}.tscn");
    let files = || {
        std::fs::read_dir(folder.path("out"))
            .unwrap()
            .map(|it| it.unwrap().file_name().into_string().unwrap())
    };
    assert_eq!(
        [".tres", ".tscn"].map(|extension| files().filter(|it| it.ends_with(extension)).count()),
        [1, 2]
    );
    let second = sections(&folder.path("out/___up.tscn"));
    assert_eq!(node(&second, "a_b_c_[node]")["metadata/name"], r#""a/b\"c\n[node]""#);
    let before = sections(&folder.path("out/Level_1.tscn"));
    let door =
        before.iter().find(|it| it.get("metadata/kind").is_some_and(|kind| kind == "\"door\"")).unwrap();
    assert_eq!(
        (quoted(&resource(&before, &door["instance"])["path"]), door["lock"].len()),
        ("res://door.tscn", 3)
    );
    let key = before.iter().find(|it| it.get("metadata/kind").is_some_and(|kind| kind == "\"key\"")).unwrap();
    assert!(key["type"] == "\"Marker2D\"" && key.contains_key("metadata/lock"));

    folder.edit_json("a.warren", |project| {
        let mut layers = project["levels"][0]["layers"].as_array_mut().unwrap().iter_mut();
        layers.find_map(|layer| layer.get_mut("entities")?.as_array_mut()).unwrap().remove(0);
    });
    folder.ok("convert a.warren -o out/{level}.tscn");
    let names = |scene: &[Section]| {
        scene
            .iter()
            .filter(|it| it["section"] == "node")
            .map(|it| ["parent", "name", "unique_id"].map(|key| it.get(key).cloned()))
            .collect::<Vec<_>>()
    };
    let (before, after) = (names(&before), names(&sections(&folder.path("out/Level_1.tscn"))));
    assert!(after.len() + 2 == before.len() && after.iter().all(|it| before.contains(it)));
}
