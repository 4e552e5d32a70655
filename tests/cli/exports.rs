use serde_json::{Value, json};

use crate::{EXAMPLE, Folder, corpus};

/// Where translucent tiles lie over translucent ones, Qt settles exact halves by the processor it runs on.
const ROUNDING: u8 = 1;
const EXACT: u8 = 0;
/// Tiled rounds a tinted tile to eight bits twice, and filters a stretched one in fixed point.
const TINTED: u8 = 3;
const STRETCHED: u8 = 3;

fn assert_all_draw_alike(folder: &Folder, project: &str, steps: u8) {
    std::fs::create_dir_all(folder.path("out")).unwrap();
    for extension in ["tmx", "tmj", "png"] {
        folder.ok(&format!("convert {project} -o out/level.{extension}"));
    }
    // An export brings its images, so its folder can be moved.
    let elsewhere = Folder::new();
    std::fs::rename(folder.path("out"), elsewhere.path("moved")).unwrap();
    elsewhere.assert_tiled_draws("moved/level.tmx", "moved/level.png", steps);
    elsewhere.assert_tiled_draws("moved/level.tmj", "moved/level.png", steps);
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
        layers
            .iter_mut()
            .zip([0.93, 0.5, 0.07, 0.61].iter().cycle())
            .for_each(|(layer, opacity)| layer["settings"]["opacity"] = json!(opacity));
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
        project["tilesets"][0] = json!({"id": id, "name": "desert", "image": image, "tile_size": [32, 32], "margin": 1, "spacing": 1});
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
    let layers = map["layers"].as_array().unwrap();
    assert_eq!(
        layers.iter().map(|layer| &layer["name"]).collect::<Vec<_>>(),
        ["cliff", "floor", "object", "shadow", "wall", "collision"]
    );
    let id = layers[4]["data"][30 + 1].as_u64().unwrap() - 1;
    let named = map["tilesets"][0]["tiles"].as_array().unwrap().iter().find(|tile| tile["id"] == id).unwrap();
    assert_eq!(named["type"], "wall_top_left");
    let numbers = |name| {
        serde_json::from_str::<Value>(&format!("[{}]", folder.text(name).trim().replace('\n', ","))).unwrap()
    };
    assert_eq!(numbers("a.4.csv"), layers[4]["data"]);
    assert!(folder.text("a.csv").lines().nth(5).unwrap().starts_with("0,0,1,1,1,1,1,1,1,2,2"));
}

#[test]
fn names_stay_text_in_both_map_formats() {
    let folder = Folder::new();
    let names = ["objects/doors", "a<b&\"c\"\n'", "=1+1", "던전"];
    folder.ok("generate --rules classic -o a.warren");
    folder.edit_json("a.warren", |project| {
        project["tilesets"][0]["name"] = json!("../escape");
        names.iter().enumerate().for_each(|(index, name)| {
            project["levels"][0]["layers"][index]["settings"]["name"] = json!(name)
        });
    });
    folder.write("out/.keep", "");
    folder.ok("convert a.warren -o out/a.tmx");
    folder.ok("convert a.warren -o out/a.tmj");
    let map = tiled::Loader::new().load_tmx_map(folder.path("out/a.tmx")).unwrap();
    assert_eq!(map.layers().take(4).map(|layer| layer.name.clone()).collect::<Vec<_>>(), names);
    assert_eq!(folder.json("out/a.tmj")["layers"][1]["name"], names[1]);
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 2, "nothing was written outside out/");
}

#[test]
fn tiled_draws_groups_tints_image_layers_and_stretched_sprites_as_our_png() {
    let folder = Folder::new();
    folder.write_everything("a.warren");
    assert_all_draw_alike(&folder, "v2/a.warren --level Level~1", TINTED);
    assert_all_draw_alike(&folder, "v2/a.warren --level 던전/2", STRETCHED);
}

#[test]
fn an_independent_reader_finds_fields_shapes_and_tile_data_in_a_map() {
    use tiled::{ObjectShape, PropertyValue as Is};
    let folder = Folder::new();
    folder.write_everything("a.warren");
    folder.ok("convert v2/a.warren -o {level}.tmx");
    let map = tiled::Loader::new().load_tmx_map(folder.path("Level_1.tmx")).unwrap();
    assert_eq!(
        [&map.properties["music"], &map.properties["depth"]],
        [&Is::StringValue("a<b&\"c\"".into()), &Is::IntValue(1)]
    );
    let group = map.layers().next().unwrap();
    assert_eq!(
        (group.name.as_str(), group.parallax_x, group.as_group_layer().unwrap().layers().len() >= 2),
        ("ground", 0.5, true)
    );
    let objects = map.layers().filter_map(tiled::Layer::as_object_layer).flat_map(|layer| layer.objects());
    let zones: Vec<_> = objects.filter(|object| object.user_type == "zone").collect();
    let zone = |shape: &ObjectShape| zones.iter().find(|zone| zone.shape == *shape).unwrap();
    let path = zone(&ObjectShape::Polyline { points: vec![(0.0, 0.0), (48.0, 16.0)] });
    assert_eq!((path.x, path.y, zones.len()), (32.0, 40.0, 4));
    let expected = [
        ("friend", Is::ObjectValue(path.id())),
        ("glow", Is::ColorValue(tiled::Color { alpha: 128, red: 16, green: 32, blue: 48 })),
        ("goal", Is::StringValue("4,5".into())),
        ("mood", Is::StringValue("calm".into())),
        ("next", Is::StringValue("5,3,던전/2".into())),
        ("route", Is::StringValue(r#"["1,2","3,4"]"#.into())),
        ("speed", Is::FloatValue(1.5)),
    ];
    assert_eq!(
        zone(&ObjectShape::Rect { width: 32.0, height: 48.0 }).properties,
        expected.map(|(name, value)| (name.into(), value)).into()
    );
    let tile = map.tilesets()[1].get_tile(0).unwrap();
    assert_eq!((tile.user_type.as_str(), &tile.properties["solid"]), ("letter F", &Is::BoolValue(true)));
    assert_eq!(
        (tile.animation.as_ref().unwrap()[1].duration, tile.collision.as_ref().unwrap().object_data().len()),
        (250, 3)
    );
}
