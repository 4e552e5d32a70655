//! Tiled draws what Warren exports as Warren does, and an independent reader finds all that is in it.

use serde_json::{Value, json};
use tiled::{ObjectShape, PropertyValue};

use crate::{EXAMPLE, Folder, corpus, int, list};

// Each of these is how far a channel may differ between Tiled's picture and ours.
const EXACT: u8 = 0;
/// Where translucent tiles lie over translucent ones, Qt rounds exact halves differently on each processor.
const ROUNDING: u8 = 1;
/// Tiled rounds a tinted tile to eight bits twice.
const TINTED: u8 = 3;
/// Tiled filters a stretched tile in fixed point.
const STRETCHED: u8 = 3;

fn assert_all_draw_alike(folder: &Folder, project: &str, tolerance: u8) {
    folder.make_folder("out");
    for extension in ["tmx", "tmj", "png"] {
        folder.ok(&format!("convert {project} -o out/level.{extension}"));
    }
    // An export brings its images, so its folder can be moved.
    let elsewhere = Folder::new();
    std::fs::rename(folder.path("out"), elsewhere.path("moved")).unwrap();
    let layers = elsewhere.json("moved/level.tmj")["layers"].take();
    let (dual_grid, others): (Vec<_>, Vec<_>) =
        list(&layers).iter().partition(|layer| layer["name"].as_str().unwrap().starts_with("dual"));
    let margin =
        |layers: &[&Value], key: &str| layers.iter().map(|layer| -int(&layer[key])).fold(0, i32::max) as u32;
    // Tiled 1.8 has one margin for all layers, and later versions add that of an image layer to it.
    let is_new_tiled = std::env::var_os("WARREN_TMXRASTERIZER").is_some();
    let ours_has = |key| if is_new_tiled { 0 } else { margin(&others, key) };
    let corner = ["offsetx", "offsety"].map(|key| margin(&dual_grid, key).saturating_sub(ours_has(key)));
    for map in ["moved/level.tmx", "moved/level.tmj"] {
        if dual_grid.is_empty() {
            elsewhere.assert_tiled_draws(map, "moved/level.png", tolerance);
        } else {
            elsewhere.assert_tiled_draws_from(corner, map, "moved/level.png", tolerance);
        }
    }
    tiled::Loader::new().load_tmx_map(elsewhere.path("moved/level.tmx")).unwrap();
}

#[test]
fn tiled_draws_each_look_as_our_png() {
    let folder = Folder::new();
    for (rules, preset) in [("classic", "rooms"), ("keep", "rooms"), ("keep", "keys"), ("cave", "caves")] {
        folder.ok(&format!("generate --rules {rules} --preset {preset} -o a.warren"));
        assert_all_draw_alike(&folder, "a.warren", EXACT);
    }
}

#[test]
fn tiled_draws_hidden_and_faded_layers_as_our_png() {
    let folder = Folder::new();
    folder.ok("generate -o a.warren");
    folder.edit_json("a.warren", |project| {
        let layers = project["levels"][0]["layers"].as_array_mut().unwrap();
        for (layer, opacity) in layers.iter_mut().zip([0.93, 0.5, 0.07, 0.61].iter().cycle()) {
            layer["settings"]["opacity"] = json!(opacity);
        }
        layers[1]["hidden"] = json!(true);
    });
    assert_all_draw_alike(&folder, "a.warren", ROUNDING);
}

#[test]
fn tiled_draws_flips_offsets_stacks_and_oversize_tiles_as_our_png() {
    let folder = Folder::new();
    folder.write("던전 지도/Été 2/a.warren", include_str!("../fixtures/v1/everything.warren"));
    folder.write("던전 지도/Été 2/art/sheet.png", include_bytes!("../fixtures/v1/art/sheet.png"));
    assert_all_draw_alike(&folder, "던전~지도/Été~2/a.warren", ROUNDING);
}

#[test]
#[ignore = "needs WARREN_CORPUS"]
fn tiled_draws_a_real_sheet_with_margin_and_spacing_as_our_png() {
    let folder = Folder::new();
    folder.write("a.txt", EXAMPLE);
    folder.ok("convert a.txt --rules classic -o a.warren");
    folder.edit_json("a.warren", |project| {
        let image = json!({"file": corpus("tiled/tiled-examples/tmw_desert_spacing.png")});
        let id = project["tilesets"][0]["id"].clone();
        project["tilesets"][0] = json!({
            "id": id, "name": "desert", "image": image, "tile_size": [32, 32], "margin": 1, "spacing": 1,
        });
        project["levels"][0]["cell_size"] = json!([32, 32]);
    });
    assert_all_draw_alike(&folder, "a.warren", EXACT);
}

#[test]
fn a_map_keeps_layer_and_tile_names_and_csv_has_the_same_ids() {
    let folder = Folder::new();
    folder.write("a.txt", EXAMPLE);
    folder.ok("convert a.txt --rules classic -o a.tmj");
    folder.ok("convert a.txt --rules classic -o a.csv");
    let map = folder.json("a.tmj");
    let layers = list(&map["layers"]);
    let names: Vec<_> = layers.iter().map(|layer| &layer["name"]).collect();
    assert_eq!(names, ["cliff", "floor", "object", "shadow", "wall", "collision"]);

    let wall_gids = &layers[4]["data"];
    let second_of_second_row = 30 + 1;
    let id = wall_gids[second_of_second_row].as_u64().unwrap() - 1;
    let tile = list(&map["tilesets"][0]["tiles"]).iter().find(|tile| tile["id"] == id).unwrap();
    assert_eq!(tile["type"], "wall_top_left");

    let csv_as_json = format!("[{}]", folder.text("a.4.csv").trim().replace('\n', ","));
    assert_eq!(serde_json::from_str::<Value>(&csv_as_json).unwrap(), *wall_gids);
    assert!(folder.text("a.csv").lines().nth(5).unwrap().starts_with("0,0,1,1,1,1,1,1,1,2,2"));
}

#[test]
fn names_stay_text_in_both_map_formats() {
    let folder = Folder::new();
    let names = ["objects/doors", "a<b&\"c\"\n'", "=1+1", "던전"];
    folder.ok("generate --rules classic -o a.warren");
    folder.edit_json("a.warren", |project| {
        project["tilesets"][0]["name"] = json!("../escape");
        for (index, name) in names.iter().enumerate() {
            project["levels"][0]["layers"][index]["settings"]["name"] = json!(name);
        }
    });
    folder.make_folder("out");
    folder.ok("convert a.warren -o out/a.tmx");
    folder.ok("convert a.warren -o out/a.tmj");
    let map = tiled::Loader::new().load_tmx_map(folder.path("out/a.tmx")).unwrap();
    assert_eq!(map.layers().take(4).map(|layer| layer.name.clone()).collect::<Vec<_>>(), names);
    assert_eq!(folder.json("out/a.tmj")["layers"][1]["name"], names[1]);
    assert_eq!(folder.entries("").len(), 2, "nothing was written outside out/");
}

#[test]
fn tiled_draws_groups_tints_image_layers_and_stretched_sprites_as_our_png() {
    let folder = Folder::new();
    folder.write_everything("a.warren");
    assert_all_draw_alike(&folder, "v2/a.warren --level Level~1", TINTED);
    assert_all_draw_alike(&folder, "v2/a.warren --level 던전/2", STRETCHED);
}

/// The first level of the project that has everything, as the `tiled` crate reads its export.
fn independently_read_map() -> tiled::Map {
    let folder = Folder::new();
    folder.write_everything("a.warren");
    folder.ok("convert v2/a.warren -o {level}.tmx");
    tiled::Loader::new().load_tmx_map(folder.path("Level_1.tmx")).unwrap()
}

#[test]
fn an_independent_reader_finds_the_fields_and_groups_of_a_map() {
    let map = independently_read_map();
    assert_eq!(map.properties["music"], PropertyValue::StringValue("a<b&\"c\"".into()));
    assert_eq!(map.properties["depth"], PropertyValue::IntValue(1));
    let group = map.layers().next().unwrap();
    assert_eq!(group.name, "ground");
    assert_eq!(group.parallax_x, 0.5);
    assert!(group.as_group_layer().unwrap().layers().len() >= 2);
}

#[test]
fn an_independent_reader_finds_the_shapes_and_fields_of_objects() {
    let map = independently_read_map();
    let objects = map.layers().filter_map(tiled::Layer::as_object_layer).flat_map(|layer| layer.objects());
    let zones: Vec<_> = objects.filter(|object| object.user_type == "zone").collect();
    assert_eq!(zones.len(), 4);
    let zone_shaped = |shape: ObjectShape| zones.iter().find(|zone| zone.shape == shape).unwrap();

    let path = zone_shaped(ObjectShape::Polyline { points: vec![(0.0, 0.0), (48.0, 16.0)] });
    assert_eq!((path.x, path.y), (32.0, 40.0));
    let expected = [
        ("friend", PropertyValue::ObjectValue(path.id())),
        ("glow", PropertyValue::ColorValue(tiled::Color { alpha: 128, red: 16, green: 32, blue: 48 })),
        ("goal", PropertyValue::StringValue("4,5".into())),
        ("mood", PropertyValue::StringValue("calm".into())),
        ("next", PropertyValue::StringValue("5,3,던전/2".into())),
        ("next_file", PropertyValue::FileValue("던전_2.tmx".into())),
        ("route", PropertyValue::StringValue(r#"["1,2","3,4"]"#.into())),
        ("speed", PropertyValue::FloatValue(1.5)),
    ];
    let trigger = zone_shaped(ObjectShape::Rect { width: 32.0, height: 48.0 });
    assert_eq!(trigger.properties, expected.map(|(name, value)| (name.into(), value)).into());
}

#[test]
fn an_independent_reader_finds_the_data_of_a_tile() {
    let map = independently_read_map();
    let tile = map.tilesets()[1].get_tile(0).unwrap();
    assert_eq!(tile.user_type.as_str(), "letter F");
    assert_eq!(tile.properties["solid"], PropertyValue::BoolValue(true));
    assert_eq!(tile.animation.as_ref().unwrap()[1].duration, 250);
    assert_eq!(tile.collision.as_ref().unwrap().object_data().len(), 3);
}
