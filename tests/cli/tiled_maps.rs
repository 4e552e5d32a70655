//! Tiled's maps, read and written again: chunks, names, Wang sets, templates, collections and bad files.

use image::{Rgba, RgbaImage};
use serde_json::json;
use tiled::PropertyValue;

use crate::{EXAMPLE, Folder, int, list};

/// A folder with `art/s.png`, a sheet of 2×2 tiles.
fn folder_with_sheet() -> Folder {
    let folder = Folder::new();
    folder.write_image("art/s.png", &sheet());
    folder
}

fn sheet() -> RgbaImage {
    RgbaImage::from_fn(16, 16, |x, y| Rgba([16 * x as u8, 16 * y as u8, 99, 255]))
}

/// A map of 2×2 cells. Its tileset is an old one, which states neither a tile count nor an image size.
fn map(attributes: &str, body: &str) -> String {
    format!(
        r#"<map version="1.0" orientation="orthogonal" width="2" height="2" tilewidth="8" tileheight="8" {attributes}>
        <tileset firstgid="1" name="s" tilewidth="8" tileheight="8"><image source="art/s.png"/></tileset>{body}</map>"#
    )
}

fn layer(name: &str, data: &str) -> String {
    format!(r#"<layer name="{name}" width="2" height="2"><data encoding="csv">{data}</data></layer>"#)
}

#[test]
fn an_infinite_map_keeps_its_tiles_where_they_were() {
    let folder = folder_with_sheet();
    let tiles = [(-1, -1, 1), (-17, 5, 2), (150, 150, 3)];
    let chunks =
        tiles.map(|(x, y, gid)| format!(r#"<chunk x="{x}" y="{y}" width="1" height="1">{gid}</chunk>"#));
    folder.write("a.tmx", map(r#"infinite="1""#, &layer("far", &chunks.concat())));
    folder.ok("convert a.tmx -o a.warren");
    folder.ok("convert a.warren -o b.tmj");
    let mut written = Vec::new();
    for chunk in list(&folder.json("b.tmj")["layers"][0]["chunks"]) {
        for (gid, index) in list(&chunk["data"]).iter().zip(0..) {
            if *gid != 0 {
                written.push((int(&chunk["x"]) + index % 16, int(&chunk["y"]) + index / 16, int(gid)));
            }
        }
    }
    assert_eq!(written, tiles);
}

fn xml_escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;")
}

#[test]
fn names_stay_text_in_every_format_and_never_become_a_path() {
    let folder = Folder::new();
    let names = ["objects/doors", "a<b&\"c\"", "=1+1", "../../up"];
    let layers = names.map(|name| layer(&xml_escaped(name), "1,2,3,4"));
    folder.write_image("던전 지도/Été 2/art/s.png", &sheet());
    folder.write("던전 지도/Été 2/a.tmx", map("", &layers.concat()).replace("name=\"s\"", "name=\"../s\""));
    folder.make_folder("x/out");
    for extension in ["warren", "tmx", "tmj", "ldtk", "tscn", "csv", "png"] {
        folder.ok(&format!("convert 던전~지도/Été~2/a.tmx -o x/out/a.{extension}"));
    }
    for extension in ["warren", "tmx", "tmj", "ldtk"] {
        let opened = warren::Map::open(folder.path(&format!("x/out/a.{extension}"))).unwrap();
        let expected = if extension == "ldtk" { ["objects_doors", "a_b_c_", "_1_1", "_up"] } else { names };
        assert_eq!(opened.layers().collect::<Vec<_>>(), expected, "{extension}");
    }
    let scene = folder.text("x/out/a.tscn");
    for name in names {
        assert!(scene.contains(&format!("metadata/name = {}", json!(name))), "{name}");
    }
    assert_eq!(folder.entries("").len(), 2);
    assert_eq!(folder.entries("x").len(), 1);
    assert!(folder.entries("x/out").iter().all(|entry| entry.is_file()));
}

#[test]
fn a_stamp_at_the_edge_is_clipped_in_every_export() {
    // A stamp of 3×3 is on each of two corners, where four of its tiles are inside the level.
    const TILES_INSIDE: usize = 8;
    let folder = Folder::new();
    folder.write("a.txt", ".#######\n########\n########\n########\n########\n########\n########\n#######.\n");
    folder.ok("convert a.txt --rules classic -o a.warren");
    let place: Vec<_> = (0..9)
        .map(|index| json!({"layer": "floor", "at": [index % 3 - 1, index / 3 - 1], "slot": "floor"}))
        .collect();
    let rule = json!({"name": "stamp", "mask": 16, "match": 16, "place": place});
    folder.edit_json("a.warren", |project| {
        project["rules"]["lists"] = json!([{"name": "stamp", "rules": [rule]}])
    });
    for extension in ["tmj", "ldtk", "tscn", "png"] {
        folder.ok(&format!("convert a.warren -o a.{extension}"));
    }
    assert_eq!(folder.image("a.png").dimensions(), (128, 128));

    let map = folder.json("a.tmj");
    let floor = list(&map["layers"][1]["data"]);
    assert_eq!(floor.len(), 64);
    assert_eq!(floor.iter().filter(|gid| **gid != 0).count(), TILES_INSIDE);

    let mut coordinates = Vec::new();
    for layer in list(&folder.json("a.ldtk")["levels"][0]["layerInstances"]) {
        for tile in list(&layer["autoLayerTiles"]).iter().chain(list(&layer["gridTiles"])) {
            coordinates.extend(list(&tile["px"]).iter().map(int));
        }
    }
    assert_eq!(coordinates.len(), 2 * TILES_INSIDE);
    assert!(coordinates.iter().all(|coordinate| (0..128).contains(coordinate)));

    let scene = folder.text("a.tscn");
    let (_, floor_node) = scene.split_once("name=\"floor\"").unwrap();
    let (_, from_data) = floor_node.split_once("PackedByteArray(\"").unwrap();
    let (base64, _) = from_data.split_once('"').unwrap();
    let byte_count = 2 + 12 * TILES_INSIDE;
    assert_eq!(base64.len(), byte_count.div_ceil(3) * 4);
}

#[test]
fn an_export_carries_collision_which_holds_when_it_comes_back() {
    let folder = Folder::new();
    folder.write("a.txt", EXAMPLE);
    folder.ok("convert a.txt -o a.tmx");
    folder.ok("convert a.tmx -o b.tmj");
    let solid_cells = warren::Map::open(folder.path("a.txt")).unwrap().solid_cells();
    assert_eq!(warren::Map::open(folder.path("b.tmj")).unwrap().solid_cells(), solid_cells);
    let written = folder.json("b.tmj");
    let hidden: Vec<_> = list(&written["layers"]).iter().filter(|layer| layer["visible"] == false).collect();
    assert_eq!(hidden.len(), 1);
    assert_eq!(hidden[0]["name"], "collision");
    assert_eq!(list(&hidden[0]["data"]).iter().map(|gid| *gid != 0).collect::<Vec<_>>(), solid_cells);
}

#[test]
fn a_wang_set_becomes_terrain_that_tiles() {
    let folder = folder_with_sheet();
    let text = r##"<map version="1.0" orientation="orthogonal" width="4" height="4" tilewidth="8" tileheight="8">
        <tileset firstgid="1" name="s" tilewidth="8" tileheight="8"><image source="art/s.png"/>
          <wangsets><wangset name="ground" type="corner" tile="-1">
            <wangcolor name="sand" color="#ffff00" tile="-1" probability="1"/>
            <wangcolor name="water" color="#0000ff" tile="-1" probability="1"/>
            <wangtile tileid="0" wangid="0,1,0,1,0,1,0,1"/>
            <wangtile tileid="1" wangid="0,1,0,2,0,1,0,1"/>
            <wangtile tileid="3" wangid="0,1,0,1,0,1,0,2"/>
          </wangset></wangsets>
        </tileset>
        <layer name="l" width="4" height="1"><data encoding="csv">0,0,0,0</data></layer></map>"##;
    folder.write("a.tmx", text);
    let mut opened = warren::Map::open(folder.path("a.tmx")).unwrap();
    opened.set_terrain(1, 1, Some("water")).unwrap();
    let tile_id = |x, y| opened.tile("ground (auto)", x, y).map(|tile| tile.row * 2 + tile.column);
    assert_eq!([tile_id(0, 0), tile_id(1, 1), tile_id(3, 3)], [Some(1), Some(3), None]);
    opened.save(folder.path("b.tmx")).unwrap();
    let written = tiled::Loader::new().load_tmx_map(folder.path("b.tmx")).unwrap();
    assert_eq!(written.tilesets()[0].wang_sets[0].wang_tiles.len(), 3);
}

#[test]
fn instances_of_a_template_keep_only_what_differs_in_tmx_and_everything_in_json() {
    let folder = folder_with_sheet();
    let tileset =
        r#"<tileset name="own" tilewidth="8" tileheight="8"><image source="..\art\s.png"/></tileset>"#;
    let template = r#"<template><tileset firstgid="1" source="s.tsx"/>
        <object type="orc" gid="3" width="8" height="8">
          <properties><property name="hp" type="int" value="5"/></properties>
        </object></template>"#;
    let objects = r#"<objectgroup name="o">
        <object id="4" template="t/orc.tx" x="0" y="8"/>
        <object id="9" template="t/orc.tx" x="8" y="16">
          <properties><property name="hp" type="int" value="7"/></properties>
        </object></objectgroup>"#;
    folder.write("t/s.tsx", tileset);
    folder.write("t/orc.tx", template);
    folder.write("a.tmx", map("", objects));
    folder.make_folder("out");
    folder.ok("convert a.tmx -o a.warren");
    folder.ok("convert a.warren -o out/a.tmx");
    folder.ok("convert out/a.tmx -o out/a.tmj");

    let xml = folder.text("out/a.tmx");
    assert_eq!(xml.matches("template=").count(), 2);
    assert_eq!(xml.matches("name=\"hp\"").count(), 1);
    assert_eq!(xml.matches(" gid=").count(), 0);
    let read = tiled::Loader::new().load_tmx_map(folder.path("out/a.tmx")).unwrap();
    let objects = read.layers().next().unwrap().as_object_layer().unwrap().objects();
    let seen: Vec<_> = objects
        .map(|object| (object.id(), object.get_tile().unwrap().id(), object.properties["hp"].clone()))
        .collect();
    assert_eq!(seen, [(4, 2, PropertyValue::IntValue(5)), (9, 2, PropertyValue::IntValue(7))]);

    let object = &folder.json("out/a.tmj")["layers"][0]["objects"][0];
    assert!(object["template"].is_null());
    assert!(object["gid"].is_u64());
    assert_eq!(object["type"], "orc");
    assert_eq!(object["properties"][0]["value"], 5);

    folder.write("t/orc.tx", r#"<template><object template="orc.tx"/></template>"#);
    folder.refused("convert a.tmx -o a.warren", &["a.tmx", "object 4", "orc.tx", "template"]);
}

#[test]
fn what_cannot_be_read_is_refused_by_name_and_a_missing_image_is_not() {
    let folder = folder_with_sheet();
    let whole = map("", &layer("ground", "1,2,3,4"));
    for (text, words) in [
        (whole.replace("orthogonal", "oblique"), &["oblique"][..]),
        (whole.replace("3,4", "3"), &["ground", "does not fill"]),
        (whole.replacen("width=\"2\"", "width=\"2000000\"", 1), &["limit"]),
        (whole[..whole.len() - 9].into(), &["not valid XML"]),
    ] {
        folder.write("a.tmx", text);
        folder.refused("convert a.tmx -o a.warren", &[&["a.tmx"], words].concat());
    }
    folder.write("a.tmx", whole.replace("s.png\"", "gone.png\" width=\"16\" height=\"16\""));
    assert!(folder.run("convert a.tmx -o a.warren").errors.contains("gone.png"));
    assert!(folder.text("a.warren").contains("0,1 1,1"));
}

#[test]
fn what_an_instance_resets_and_the_types_of_a_class_come_back() {
    let folder = folder_with_sheet();
    folder.write("t.tx", r#"<template><object width="8" height="8" rotation="90" visible="0"/></template>"#);
    let body = r##"<properties><property name="c" type="class" propertytype="C"><properties>
          <property name="tint" type="color" value="#ff102030"/></properties></property></properties>
        <objectgroup><object id="1" template="t.tx" x="0" y="0" rotation="0" visible="1"/>
          <object id="2" template="t.tx" x="0" y="8"/></objectgroup>"##;
    folder.write("a.tmx", map("", body));
    folder.ok("convert a.tmx -o b.tmx");
    assert_eq!(folder.text("b.tmx").matches(r#"<property name="tint" type="color""#).count(), 1);
    folder.ok("convert b.tmx -o b.tmj");
    let written = folder.json("b.tmj");
    let objects = list(&written["layers"][0]["objects"]);
    let looks: Vec<_> = objects.iter().map(|object| json!([object["rotation"], object["visible"]])).collect();
    assert_eq!(looks, [json!([0, true]), json!([90, false])]);
    let class = json!({"name": "c", "type": "class", "propertytype": "C", "value": {"tint": "#ff102030"}});
    assert_eq!(written["properties"][0], class);
}

/// Writes an image of one colour, whose file name is the same for every owner. Returns a collection and a sheet
/// with a Wang set, both of that image, whose names are also the same for every owner.
fn tilesets_of(folder: &Folder, owner: &str, first_gid: u8) -> String {
    let image = format!("{owner}/anim/idle/0.png");
    folder.write_image(&image, &RgbaImage::from_pixel(8, 8, Rgba([first_gid, 0, 0, 255])));
    let sheet_gid = first_gid + 1;
    format!(
        r##"<tileset firstgid="{first_gid}" name="p" tilewidth="8" tileheight="8">
          <tile id="0"><image source="{image}"/></tile>
        </tileset>
        <tileset firstgid="{sheet_gid}" name="w" tilewidth="8" tileheight="8"><image source="{image}"/>
          <wangsets><wangset name="{owner}" type="corner">
            <wangcolor name="{owner}" color="#ff0000"/><wangtile tileid="0" wangid="0,1,0,1,0,1,0,1"/>
          </wangset></wangsets>
        </tileset>"##
    )
}

#[test]
fn pictures_and_wang_sets_whose_names_are_alike_stay_apart() {
    let folder = folder_with_sheet();
    let body = [tilesets_of(&folder, "hero", 10), tilesets_of(&folder, "orc", 20), layer("l", "10,20,0,0")];
    folder.write("a.tmx", map("", &body.concat()));
    let mut opened = warren::Map::open(folder.path("a.tmx")).unwrap();
    for (terrain, x, y) in [("hero", 0, 1), ("hero", 1, 1), ("orc", 1, 1)] {
        opened.set_terrain(x, y, Some(terrain)).unwrap();
    }
    assert_eq!(opened.terrain(0, 1), Some("hero"));
    folder.make_folder("out");
    opened.save(folder.path("out/a.tmx")).unwrap();
    folder.ok("convert out/a.tmx -o a.png");
    let picture = folder.image("a.png");
    assert_eq!([(0, 0), (8, 0), (0, 8), (8, 8)].map(|at| picture[at][0]), [10, 20, 10, 20]);
    opened.set_terrain(1, 1, None).unwrap();
    assert_eq!(opened.terrain(1, 1), None);
}

#[test]
fn a_collection_is_one_tileset_whose_pictures_keep_their_ids_crops_and_colour_keys() {
    let folder = folder_with_sheet();
    folder.write_image("art/red.png", &RgbaImage::from_pixel(8, 8, Rgba([200, 0, 0, 255])));
    folder.write_image("art/green.png", &RgbaImage::from_pixel(8, 8, Rgba([0, 200, 0, 255])));
    let collection = r#"<tileset firstgid="10" name="props" tilewidth="8" tileheight="8">
        <tile id="0" type="crate"><image source="art/red.png" trans="ff00ff"/></tile>
        <tile id="3"><image source="art/green.png" trans="ff00ff"/></tile>
        <tile id="20000" x="8" y="8" width="8" height="8"><image source="art/s.png"/></tile></tileset>"#;
    folder.write("a.tmx", map("", &[collection, &layer("l", "10,13,20010,0")].concat()));
    folder.ok("convert a.tmx -o a.warren");
    let project = folder.json("a.warren");
    assert_eq!(list(&project["tilesets"]).iter().filter(|tileset| tileset["name"] == "props").count(), 1);

    folder.make_folder("out");
    folder.ok("convert a.warren -o out/a.tmj");
    let written = folder.json("out/a.tmj");
    let tiles = list(&written["tilesets"][1]["tiles"]);
    assert_eq!(tiles.iter().map(|tile| int(&tile["id"])).collect::<Vec<_>>(), [0, 3, 20_000]);
    assert_eq!(tiles[0]["type"], "crate");
    folder.ok("convert out/a.tmj -o a.png");
    let picture = folder.image("a.png");
    let expected = [Rgba([200, 0, 0, 255]), Rgba([0, 200, 0, 255]), sheet()[(8, 8)]];
    assert_eq!([(0, 0), (8, 0), (0, 8)].map(|at| picture[at]), expected);
}

#[test]
fn a_hidden_object_and_an_offset_with_a_fraction_come_back_through_a_project() {
    let folder = folder_with_sheet();
    let body = r#"<objectgroup name="o" offsetx="-2.5" offsety="3">
        <object id="1" gid="1" x="0" y="8" visible="0"/></objectgroup>"#;
    folder.write("a.tmx", map("", body));
    folder.ok("convert a.tmx -o a.warren");
    folder.ok("convert a.warren -o b.tmj");
    let layer = &folder.json("b.tmj")["layers"][0];
    assert_eq!(layer["offsetx"], -2.5);
    assert_eq!(layer["offsety"], 3);
    assert_eq!(layer["objects"][0]["gid"], 1);
    assert_eq!(layer["objects"][0]["visible"], false);
    folder.ok("convert a.warren -o b.png");
    assert!(folder.image("b.png").pixels().all(|pixel| pixel[3] == 0));
}
