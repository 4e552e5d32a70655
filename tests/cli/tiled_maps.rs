use std::path::Path;

use serde_json::json;

use crate::{EXAMPLE, Folder, assert_alike, corpus, int, list};

fn write_sheet(folder: &Folder, name: &str) {
    folder.write(name, []);
    image::RgbaImage::from_fn(16, 16, |x, y| image::Rgba([16 * x as u8, 16 * y as u8, 99, 255]))
        .save(folder.path(name))
        .unwrap();
}

/// With an old tileset, which has neither a tile count nor an image size.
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
    let folder = Folder::new();
    write_sheet(&folder, "art/s.png");
    let chunks = [(-1, -1, 1), (-17, 5, 2), (150, 150, 3)]
        .map(|(x, y, gid)| format!(r#"<chunk x="{x}" y="{y}" width="1" height="1">{gid}</chunk>"#));
    folder.write("a.tmx", map(r#"infinite="1""#, &layer("far", &chunks.concat())));
    folder.ok("convert a.tmx -o a.warren");
    folder.ok("convert a.warren -o b.tmj");
    let written = folder.json("b.tmj");
    let tiles = list(&written["layers"][0]["chunks"]).iter().flat_map(|chunk| {
        let filled = list(&chunk["data"]).iter().zip(0..).filter(|it| *it.0 != 0);
        filled.map(|(gid, index)| (int(&chunk["x"]) + index % 16, int(&chunk["y"]) + index / 16, int(gid)))
    });
    assert_eq!(tiles.collect::<Vec<_>>(), [(-1, -1, 1), (-17, 5, 2), (150, 150, 3)]);
}

#[test]
fn names_stay_text_in_every_format_and_never_become_a_path() {
    let (folder, names) = (Folder::new(), ["objects/doors", "a<b&\"c\"", "=1+1", "../../up"]);
    write_sheet(&folder, "던전 지도/Été 2/art/s.png");
    let layers = names.map(|name| {
        layer(&name.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;"), "1,2,3,4")
    });
    folder.write("던전 지도/Été 2/a.tmx", map("", &layers.concat()).replace("name=\"s\"", "name=\"../s\""));
    std::fs::create_dir_all(folder.path("x/out")).unwrap();
    for extension in ["warren", "tmx", "tmj", "ldtk", "tscn", "csv", "png"] {
        folder.ok(&format!("convert 던전~지도/Été~2/a.tmx -o x/out/a.{extension}"));
    }
    for extension in ["warren", "tmx", "tmj", "ldtk"] {
        let opened = warren::Map::open(folder.path(&format!("x/out/a.{extension}"))).unwrap();
        assert_eq!(opened.layers().collect::<Vec<_>>(), names, "{extension}");
    }
    assert!(
        names
            .iter()
            .all(|name| folder.text("x/out/a.tscn").contains(&format!("metadata/name = {}", json!(name))))
    );
    let entries = |name: &str| {
        std::fs::read_dir(folder.path(name)).unwrap().map(|it| it.unwrap().path()).collect::<Vec<_>>()
    };
    assert!(
        entries("").len() == 2 && entries("x").len() == 1 && entries("x/out").iter().all(|it| it.is_file())
    );
}

#[test]
fn a_stamp_at_the_edge_is_clipped_in_every_export() {
    let folder = Folder::new();
    folder.write("a.txt", ".#######\n########\n########\n########\n########\n########\n########\n#######.\n");
    folder.ok("convert a.txt --rules classic -o a.warren");
    let place: Vec<_> = (0..9)
        .map(|index| json!({"layer": "floor", "at": [index % 3 - 1, index / 3 - 1], "slot": "floor"}))
        .collect();
    folder.edit_json("a.warren", |project| {
        project["rules"]["lists"] =
            json!([{"name": "stamp", "rules": [{"name": "stamp", "mask": 16, "match": 16, "place": place}]}])
    });
    ["tmj", "ldtk", "tscn", "png"]
        .iter()
        .for_each(|extension| _ = folder.ok(&format!("convert a.warren -o a.{extension}")));
    let (map, project) = (folder.json("a.tmj"), folder.json("a.ldtk"));
    let floor = list(&map["layers"][1]["data"]);
    assert_eq!(
        (floor.len(), floor.iter().filter(|gid| **gid != 0).count(), folder.image("a.png").dimensions()),
        (64, 8, (128, 128))
    );
    let layers = list(&project["levels"][0]["layerInstances"]).iter();
    let pixels: Vec<_> = layers
        .flat_map(|it| list(&it["autoLayerTiles"]).iter().chain(list(&it["gridTiles"])))
        .flat_map(|tile| list(&tile["px"]))
        .collect();
    assert!(pixels.len() == 16 && pixels.iter().all(|it| (0..128).contains(&int(it))));
    let scene = folder.text("a.tscn");
    let data = scene
        .split("name=\"floor\"")
        .nth(1)
        .unwrap()
        .split("PackedByteArray(\"")
        .nth(1)
        .unwrap()
        .split('"')
        .next()
        .unwrap();
    assert_eq!(data.len(), (2 + 8 * 12_usize).div_ceil(3) * 4);
}

#[test]
fn an_export_carries_collision_which_holds_when_it_comes_back() {
    let folder = Folder::new();
    folder.write("a.txt", EXAMPLE);
    folder.ok("convert a.txt -o a.tmx");
    folder.ok("convert a.tmx -o b.tmj");
    let [first, back] = ["a.txt", "b.tmj"].map(|name| warren::Map::open(folder.path(name)).unwrap());
    assert_eq!(first.solid_cells(), back.solid_cells());
    let written = folder.json("b.tmj");
    let hidden: Vec<_> = list(&written["layers"]).iter().filter(|layer| layer["visible"] == false).collect();
    assert_eq!((hidden.len(), &hidden[0]["name"]), (1, &json!("collision")));
    assert_eq!(list(&hidden[0]["data"]).iter().map(|gid| *gid != 0).collect::<Vec<_>>(), first.solid_cells());
}

#[test]
fn a_wang_set_becomes_terrain_that_tiles() {
    let folder = Folder::new();
    write_sheet(&folder, "art/s.png");
    let set = r##"<wangsets><wangset name="ground" type="corner" tile="-1">
        <wangcolor name="sand" color="#ffff00" tile="-1" probability="1"/><wangcolor name="water" color="#0000ff" tile="-1" probability="1"/>
        <wangtile tileid="0" wangid="0,1,0,1,0,1,0,1"/><wangtile tileid="1" wangid="0,1,0,2,0,1,0,1"/><wangtile tileid="3" wangid="0,1,0,1,0,1,0,2"/>
        </wangset></wangsets></tileset>"##;
    folder.write(
        "a.tmx",
        map("", &layer("l", "0,0,0,0"))
            .replace("</tileset>", set)
            .replace("width=\"2\" height=\"2\" tile", "width=\"4\" height=\"4\" tile")
            .replace(
                "<layer name=\"l\" width=\"2\" height=\"2\">",
                "<layer name=\"l\" width=\"4\" height=\"1\">",
            ),
    );
    let mut opened = warren::Map::open(folder.path("a.tmx")).unwrap();
    opened.set_terrain(1, 1, Some("water")).unwrap();
    let tile = |x, y| opened.tile("ground (auto)", x, y).map(|tile| tile.row * 2 + tile.column);
    assert_eq!([tile(0, 0), tile(1, 1), tile(3, 3)], [Some(1), Some(3), None]);
    opened.save(folder.path("b.tmx")).unwrap();
    assert_eq!(
        tiled::Loader::new().load_tmx_map(folder.path("b.tmx")).unwrap().tilesets()[0].wang_sets[0]
            .wang_tiles
            .len(),
        3
    );
}

#[test]
fn instances_of_a_template_keep_only_what_differs_in_tmx_and_everything_in_json() {
    let folder = Folder::new();
    write_sheet(&folder, "art/s.png");
    folder.write(
        "t/s.tsx",
        r#"<tileset name="own" tilewidth="8" tileheight="8"><image source="..\art\s.png"/></tileset>"#,
    );
    let properties =
        |hp: i32| format!(r#"<properties><property name="hp" type="int" value="{hp}"/></properties>"#);
    folder.write("t/orc.tx", format!(r#"<template><tileset firstgid="1" source="s.tsx"/><object type="orc" gid="3" width="8" height="8">{}</object></template>"#, properties(5)));
    let objects = format!(
        r#"<objectgroup name="o"><object id="4" template="t/orc.tx" x="0" y="8"/><object id="9" template="t/orc.tx" x="8" y="16">{}</object></objectgroup>"#,
        properties(7)
    );
    folder.write("a.tmx", map("", &objects));
    std::fs::create_dir(folder.path("out")).unwrap();
    ["a.warren", "out/a.tmx", "out/a.tmj"]
        .iter()
        .zip(["a.tmx", "a.warren", "out/a.tmx"])
        .for_each(|(to, from)| _ = folder.ok(&format!("convert {from} -o {to}")));
    assert_eq!(
        ["template=", "name=\"hp\"", " gid="].map(|it| folder.text("out/a.tmx").matches(it).count()),
        [2, 1, 0]
    );
    let read = tiled::Loader::new().load_tmx_map(folder.path("out/a.tmx")).unwrap();
    let objects = read.layers().next().unwrap().as_object_layer().unwrap().objects();
    let seen: Vec<_> =
        objects.map(|it| (it.id(), it.get_tile().unwrap().id(), it.properties["hp"].clone())).collect();
    assert_eq!(seen, [(4, 2, tiled::PropertyValue::IntValue(5)), (9, 2, tiled::PropertyValue::IntValue(7))]);
    let object = &folder.json("out/a.tmj")["layers"][0]["objects"][0];
    assert!(
        object["template"].is_null()
            && object["gid"].is_u64()
            && object["type"] == "orc"
            && object["properties"][0]["value"] == 5
    );
    folder.write("t/orc.tx", r#"<template><object template="orc.tx"/></template>"#);
    folder.refused("convert a.tmx -o a.warren", &["a.tmx", "object 4", "orc.tx", "template"]);
}

#[test]
fn what_cannot_be_read_is_refused_by_name_and_a_missing_image_is_not() {
    let folder = Folder::new();
    write_sheet(&folder, "art/s.png");
    let whole = map("", &layer("ground", "1,2,3,4"));
    for (text, words) in [
        (whole.replace("orthogonal", "staggered"), &["staggered"][..]),
        (whole.replace("3,4", "3,5"), &["ground", "tile 5", "(1, 1)"]),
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
fn a_project_repeats_its_exports_but_only_in_its_own_folder_unless_told() {
    let folder = Folder::new();
    std::fs::create_dir_all(folder.path("p/maps")).unwrap();
    folder.ok("generate -o p/a.warren");
    folder.refused("export p/a.warren", &["a.warren", "no export"]);
    folder.edit_json("p/a.warren", |project| {
        project["exports"] = json!([{"file": "maps/{level}.tmj"}, {"file": "a.ldtk", "on_save": true}])
    });
    assert_eq!(folder.ok("export p/a.warren").lines().count(), 2);
    assert!(folder.path("p/maps/Level_1.tmj").exists() && folder.path("p/a.ldtk").exists());
    folder.edit_json("p/a.warren", |project| project["exports"][1]["file"] = json!("../stray.txt"));
    folder.refused("export p/a.warren", &["stray.txt", "--anywhere"]);
    assert!(!folder.path("stray.txt").exists());
    folder.ok("export p/a.warren --anywhere");
    assert!(folder.path("stray.txt").exists());
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(folder.path("stray.txt"), folder.path("p/a.1.csv")).unwrap();
        folder.edit_json("p/a.warren", |project| project["exports"] = json!([{"file": "a.csv"}]));
        folder.refused("export p/a.warren", &["a.1.csv", "--anywhere"]);
    }
}

#[test]
fn what_an_instance_resets_and_the_types_of_a_class_come_back() {
    let folder = Folder::new();
    write_sheet(&folder, "art/s.png");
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
    let objects =
        list(&written["layers"][0]["objects"]).iter().map(|it| json!([it["rotation"], it["visible"]]));
    assert_eq!(objects.collect::<Vec<_>>(), [json!([0, true]), json!([90, false])]);
    let class = json!({"name": "c", "type": "class", "propertytype": "C", "value": {"tint": "#ff102030"}});
    assert_eq!(written["properties"][0], class);
}

#[test]
fn pictures_and_wang_sets_whose_names_are_alike_stay_apart() {
    let folder = Folder::new();
    let mut body = String::new();
    for (owner, first) in [("hero", 10), ("orc", 20)] {
        let image = format!("{owner}/anim/idle/0.png");
        folder.write(&image, []);
        image::RgbaImage::from_pixel(8, 8, image::Rgba([first, 0, 0, 255]))
            .save(folder.path(&image))
            .unwrap();
        body += &[
            format!(r#"<tileset firstgid="{first}" name="p" tilewidth="8" tileheight="8"><tile id="0"><image source="{image}"/></tile></tileset>"#),
            format!(r#"<tileset firstgid="{}" name="w" tilewidth="8" tileheight="8"><image source="{image}"/><wangsets>"#, first + 1),
            format!(r##"<wangset name="{owner}" type="corner"><wangcolor name="{owner}" color="#ff0000"/>"##),
            r#"<wangtile tileid="0" wangid="0,1,0,1,0,1,0,1"/></wangset></wangsets></tileset>"#.into(),
        ]
        .concat();
    }
    write_sheet(&folder, "art/s.png");
    folder.write("a.tmx", map("", &(body + &layer("l", "10,20,0,0"))));
    let mut opened = warren::Map::open(folder.path("a.tmx")).unwrap();
    for (terrain, x, y) in [("hero", 0, 1), ("hero", 1, 1), ("orc", 1, 1)] {
        opened.set_terrain(x, y, Some(terrain)).unwrap();
    }
    assert_eq!(opened.terrain(0, 1), Some("hero"));
    std::fs::create_dir(folder.path("out")).unwrap();
    opened.save(folder.path("out/a.tmx")).unwrap();
    folder.ok("convert out/a.tmx -o a.png");
    let picture = folder.image("a.png");
    assert_eq!([(0, 0), (8, 0), (0, 8), (8, 8)].map(|at| picture[at][0]), [10, 20, 10, 20]);
    opened.set_terrain(1, 1, None).unwrap();
    assert_eq!(opened.terrain(1, 1), None);
}

/// Each line of the corpus's list that is a Tiled map, as its columns.
fn corpus_maps() -> Vec<Vec<String>> {
    let table = std::fs::read_to_string(corpus("maps.tsv")).unwrap();
    table
        .lines()
        .filter(|line| line.starts_with("tiled/"))
        .map(|line| line.split('\t').map(String::from).collect())
        .collect()
}

fn has_shapes(map: &Path) -> bool {
    let read = tiled::Loader::new().load_tmx_map(map).unwrap();
    let mut layers: Vec<_> = read.layers().collect();
    while let Some(layer) = layers.pop() {
        layers.extend(layer.as_group_layer().iter().flat_map(tiled::GroupLayer::layers));
        if layer.as_object_layer().is_some_and(|it| it.objects().any(|object| object.get_tile().is_none())) {
            return true;
        }
    }
    // Tiled 1.8's rasterizer cannot read XML templates, and draws their instances as boxes.
    std::fs::read_to_string(map).unwrap().contains(" template=")
}

#[test]
#[ignore = "needs WARREN_CORPUS"]
fn every_orthogonal_map_of_the_corpus_comes_back_as_tiled_draws_it() {
    use rayon::prelude::*;
    let check = |columns: &Vec<String>| {
        let (folder, source) = (Folder::new(), corpus(&columns[0]));
        let convert = format!("convert {} -o a.warren", source.display());
        if columns[2] != "orthogonal" {
            return folder.refused(&convert, &[&columns[2]]);
        }
        folder.ok(&convert);
        // It reads no repeats from JSON, so there JSON is compared with JSON.
        let ignores_repeats = columns[4].contains("repeat") && columns[1].starts_with("tmj");
        let back = if ignores_repeats { "a.tmj" } else { "a.tmx" };
        ["a.tmx", back, "a.png"]
            .iter()
            .for_each(|output| _ = folder.ok(&format!("convert a.warren -o {output}")));
        let original = folder.rasterize(source.to_str().unwrap());
        assert_alike(&columns[0], &original, &folder.rasterize(back), 0);
        if !has_shapes(&folder.path("a.tmx")) && !columns[6].contains("not a valid reference") {
            // Qt filters stretched tiles in fixed point.
            assert_alike(
                &format!("{} as PNG", columns[0]),
                &original,
                &folder.image("a.png"),
                if columns[4].contains("tile-objects") { 8 } else { 3 },
            );
        }
    };
    assert!(corpus_maps().len() >= 56);
    corpus_maps().par_iter().for_each(check);
}
