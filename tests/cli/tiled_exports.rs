//! What an export of a Tiled map keeps: ids, order, origins, paths, and tilesets that cannot be drawn.

use serde_json::{Value, json};

use crate::{Folder, assert_alike, int, list};

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/cases");
const SHEET: &str = r#"<image source="sheet.png" width="64" height="32"/>"#;

/// A folder with the cases in `maps`, and an empty `out`.
fn folder_with_cases() -> Folder {
    let folder = Folder::new();
    for subfolder in [".", "classes"] {
        for entry in std::fs::read_dir(format!("{CASES}/{subfolder}")).unwrap() {
            let path = entry.unwrap().path();
            if path.is_file() {
                let name = path.file_name().unwrap().to_str().unwrap();
                folder.write(&format!("maps/{subfolder}/{name}"), std::fs::read(&path).unwrap());
            }
        }
    }
    folder.make_folder("out");
    folder
}

/// A map of 2×1 cells with this content.
fn map(body: &str) -> String {
    format!(
        r#"<map version="1.10" orientation="orthogonal" width="2" height="1" tilewidth="16" tileheight="16">{body}</map>"#
    )
}

fn layer(attributes: &str, data: &str) -> String {
    format!(r#"<layer {attributes} width="2" height="1"><data encoding="csv">{data}</data></layer>"#)
}

fn tileset(attributes: &str, body: &str) -> String {
    format!(
        r#"<tileset {attributes} tilewidth="16" tileheight="16" tilecount="8" columns="4">{body}</tileset>"#
    )
}

/// The JSON export of a map in `maps`. It must be the same by way of a project in a third folder, and of a `.tmx`.
#[track_caller]
fn exported(folder: &Folder, name: &str) -> Value {
    folder.make_folder("projects/deep");
    folder.ok(&format!("convert maps/{name} -o out/direct.tmj"));
    folder.ok(&format!("convert maps/{name} -o projects/deep/a.warren"));
    folder.ok("convert projects/deep/a.warren -o out/by-project.tmj");
    assert_eq!(folder.text("out/direct.tmj"), folder.text("out/by-project.tmj"));
    assert!(!folder.text("projects/deep/a.warren").contains(folder.path("").to_str().unwrap()));

    folder.ok(&format!("convert maps/{name} -o out/a.tmx"));
    folder.ok("convert out/a.tmx -o out/by-xml.tmj");
    assert_eq!(folder.json("out/direct.tmj"), folder.json("out/by-xml.tmj"));
    folder.json("out/direct.tmj")
}

fn export_of(body: &str) -> Value {
    let folder = folder_with_cases();
    folder.write("maps/a.tmx", map(body));
    exported(&folder, "a.tmx")
}

fn members(items: &Value, key: &str) -> Value {
    list(items).iter().map(|item| item[key].clone()).collect()
}

#[test]
fn objects_keep_their_order_ids_origins_and_alignment() {
    let map = exported(&folder_with_cases(), "objects.tmx");
    assert_eq!(members(&map["layers"], "id"), json!([7, 9]));
    assert_eq!([&map["nextlayerid"], &map["nextobjectid"]], [12, 40]);
    assert_eq!(map["tilesets"][0]["objectalignment"], "center");
    assert_eq!(map["layers"][1]["draworder"], "topdown");

    let objects = &map["layers"][1]["objects"];
    assert_eq!(members(objects, "id"), json!([31, 4, 17, 9]));
    assert_eq!(members(objects, "x"), json!([20, 8, 40, 0]));
    assert_eq!(members(objects, "y"), json!([24, 8, 24, 0]));
    assert_eq!(objects[0]["polyline"], json!([{"x": -8, "y": 4}, {"x": 12, "y": 4}, {"x": 12, "y": -10}]));
    assert_eq!(objects[2]["properties"], json!([{"name": "gold", "type": "int", "value": 5}]));
    assert_eq!(
        objects[3]["properties"],
        json!([{"name": "picture", "type": "file", "value": "../maps/sheet.png"}])
    );
}

#[test]
fn turned_objects_stay_on_their_anchors_with_every_alignment() {
    let names =
        ["topleft", "top", "topright", "left", "center", "right", "bottomleft", "bottom", "bottomright"];
    let mut tilesets = Vec::new();
    let mut objects =
        vec![r#"<object id="1" x="5" y="7" rotation="30"><polygon points="3,-2 9,4 -6,8"/></object>"#.into()];
    for (name, gid) in names.iter().zip((1..).step_by(8)) {
        tilesets.push(tileset(&format!(r#"firstgid="{gid}" name="{name}" objectalignment="{name}""#), SHEET));
        objects.push(format!(
            r#"<object id="1{gid}" gid="{gid}" x="5" y="7" width="20" height="12" rotation="30"/>"#
        ));
    }
    let map = export_of(&format!("{}<objectgroup>{}</objectgroup>", tilesets.concat(), objects.concat()));
    let objects = &map["layers"][0]["objects"];
    assert_eq!(members(objects, "x"), json!(vec![5; 10]));
    assert_eq!(members(objects, "y"), json!(vec![7; 10]));
    assert_eq!(objects[0]["polygon"][0], json!({"x": 3, "y": -2}));
}

#[test]
fn an_object_keeps_the_flips_that_it_came_with() {
    let object = r#"<objectgroup><object id="1" gid="536870913" x="5" y="7"/></objectgroup>"#;
    let map = export_of(&[&tileset(r#"firstgid="1" name="s""#, SHEET), object].concat());
    let object = &map["layers"][0]["objects"][0];
    assert_eq!([&object["gid"], &object["x"], &object["y"], &object["rotation"]], [0x2000_0001, 5, 7, 0]);
}

#[test]
fn a_line_keeps_its_origin_when_it_is_moved_or_one_of_its_points_is() {
    let folder = folder_with_cases();
    folder.ok("convert maps/objects.tmx -o a.warren");
    folder.edit_json("a.warren", |project| {
        let route = &mut project["levels"][0]["layers"][1]["entities"][0];
        route["at"][0] = json!(route["at"][0].as_f64().unwrap() + 1.0);
        route["shape"]["path"][0][1] = json!(0.0);
    });
    folder.ok("convert a.warren -o a.tmj");
    let route = &folder.json("a.tmj")["layers"][1]["objects"][0];
    assert_eq!([&route["x"], &route["y"]], [36, 24]);
    assert_eq!(route["polyline"], json!([{"x": -8, "y": -10}, {"x": 12, "y": 4}, {"x": 12, "y": -10}]));
}

#[test]
fn an_id_is_never_used_twice_and_a_new_one_is_above_all_that_the_map_has_had() {
    let folder = folder_with_cases();
    let objects = r#"<objectgroup id="3" name="c"><object id="5" x="0" y="0"/><object id="5" x="1" y="0"/></objectgroup>"#;
    let layers = [layer(r#"id="3" name="a""#, "0,0"), layer(r#"name="b""#, "0,0"), objects.into()];
    // The first counter is ahead of the ids, and the second is behind them.
    folder
        .write("maps/a.tmx", map(&layers.concat()).replacen(' ', r#" nextlayerid="9" nextobjectid="2" "#, 1));
    let map = exported(&folder, "a.tmx");
    assert_eq!(members(&map["layers"], "id"), json!([3, 9, 10]));
    assert_eq!(members(&map["layers"][2]["objects"], "id"), json!([5, 6]));
    assert_eq!([&map["nextlayerid"], &map["nextobjectid"]], [11, 7]);
}

#[test]
fn the_settings_of_the_editor_and_of_drawing_stay() {
    let folder = folder_with_cases();
    let body = [
        r#"<editorsettings><export target="a.lua" format="lua"/></editorsettings>"#.into(),
        tileset(r#"firstgid="1" name="s" tilerendersize="grid" fillmode="preserve-aspect-fit""#, SHEET),
        layer(r##"name="twin" mode="screen" tintcolor="#80102030""##, "1,2"),
        r#"<objectgroup name="twin"><object id="1" gid="1" x="0" y="0" opacity="0.25"/></objectgroup>"#
            .into(),
    ];
    let settings = r#" renderorder="left-up" parallaxoriginx="8" parallaxoriginy="-2.5" "#;
    folder.write("maps/a.tmx", map(&body.concat()).replacen(' ', settings, 1));
    let map = exported(&folder, "a.tmx");
    assert_eq!(map["editorsettings"], json!({"export": {"target": "a.lua", "format": "lua"}}));
    assert_eq!(map["renderorder"], "left-up");
    assert_eq!([&map["parallaxoriginx"], &map["parallaxoriginy"]], [8.0, -2.5]);
    assert_eq!(map["tilesets"][0]["tilerendersize"], "grid");
    assert_eq!(map["tilesets"][0]["fillmode"], "preserve-aspect-fit");
    assert_eq!(members(&map["layers"], "name"), json!(["twin", "twin"]));
    assert_eq!([&map["layers"][0]["mode"], &map["layers"][0]["tintcolor"]], ["screen", "#80102030"]);
    assert_eq!(map["layers"][1]["objects"][0]["opacity"], 0.25);
}

/// Properties that name `a.ogg` in their own file's folder: plainly, in a class and in a list.
const FILE_PROPERTIES: &str = r#"<properties>
    <property name="class" type="class" propertytype="C"><properties>
      <property name="song" type="file" value="a.ogg"/></properties></property>
    <property name="list" type="list"><item type="file" value="a.ogg"/><item value="a.ogg"/></property>
    <property name="plain" type="file" value="a.ogg"/>
    <property name="unset" type="file" value=""/>
    <property name="url" type="file" value="res://a.ogg"/></properties>"#;

#[track_caller]
fn assert_paths(owner: &Value, path: &str) {
    let value_of =
        |name| &list(&owner["properties"]).iter().find(|property| property["name"] == name).unwrap()["value"];
    assert_eq!(value_of("class")["song"], path);
    assert_eq!(members(value_of("list"), "value"), json!([path, "a.ogg"]));
    assert_eq!([value_of("plain"), value_of("unset"), value_of("url")], [path, "", "res://a.ogg"]);
}

#[test]
fn file_properties_lead_to_the_same_files_from_the_folder_of_an_export() {
    let folder = folder_with_cases();
    let shape =
        format!(r#"<objectgroup><object id="1" x="0" y="0">{FILE_PROPERTIES}</object></objectgroup>"#);
    let image = SHEET.replace("sheet", "../sheet");
    let tiles = format!(r#"{FILE_PROPERTIES}{image}<tile id="0">{FILE_PROPERTIES}{shape}</tile>"#);
    folder.write("maps/sets/s.tsx", tileset(r#"name="s""#, &tiles));
    folder.write("maps/templates/t.tx", format!("<template><object>{FILE_PROPERTIES}</object></template>"));
    let body = format!(
        r#"{FILE_PROPERTIES}<tileset firstgid="1" source="sets/s.tsx"/><objectgroup name="o">{FILE_PROPERTIES}
        <object id="1" x="0" y="0">{FILE_PROPERTIES}</object>
        <object id="2" template="templates/t.tx" x="0" y="0"/>
        <object id="3" gid="1" x="0" y="0"/></objectgroup>"#
    );
    folder.write("maps/a.tmx", map(&body));
    let map = exported(&folder, "a.tmx");
    let layer = &map["layers"][0];
    for owner in [&map, layer, &layer["objects"][0]] {
        assert_paths(owner, "../maps/a.ogg");
    }
    let tile = &map["tilesets"][0]["tiles"][0];
    for owner in [&map["tilesets"][0], tile, &tile["objectgroup"]["objects"][0]] {
        assert_paths(owner, "../maps/sets/a.ogg");
    }
    assert_paths(&layer["objects"][1], "../maps/templates/a.ogg");
    let inherited_from_tile = json!({"name": "plain", "type": "file", "value": "../maps/sets/a.ogg"});
    assert!(list(&layer["objects"][2]["properties"]).contains(&inherited_from_tile));
}

#[test]
fn tilesets_that_cannot_be_drawn_stay_with_their_ids() {
    let folder = folder_with_cases();
    let gone =
        r#"<image source="gone.png" trans="ff00ff" width="64" height="32"/><tile id="6" type="chest"/>"#;
    let body = [
        tileset(r#"firstgid="1" name="used""#, gone),
        tileset(r#"firstgid="9" name="unused""#, gone),
        r#"<tileset firstgid="17" name="pictures" tilewidth="16" tileheight="16">
          <tile id="3"><image source="lost.png" width="16" height="16"/></tile></tileset>
        <tileset firstgid="21" source="sets/gone.tsx"/>"#
            .into(),
        layer(r#"name="a""#, "7,20"),
        layer(r#"name="b""#, "2147483748,21"),
    ];
    folder.write("maps/a.tmx", map(&body.concat()));
    let map = exported(&folder, "a.tmx");
    assert_eq!(members(&map["layers"], "data"), json!([[7, 20], [2_147_483_748_u32, 21]]));
    assert_eq!(members(&map["tilesets"], "firstgid"), json!([1, 9, 17, 21]));
    for sheet in &list(&map["tilesets"])[..2] {
        assert_eq!([&sheet["image"], &sheet["transparentcolor"]], ["../maps/gone.png", "#ff00ff"]);
        assert_eq!([&sheet["columns"], &sheet["tilecount"], &sheet["imagewidth"]], [4, 8, 64]);
        assert_eq!(sheet["tiles"], json!([{"id": 6, "type": "chest"}]));
    }
    assert_eq!(map["tilesets"][2]["tiles"][0]["image"], "../maps/lost.png");
    assert_eq!(map["tilesets"][3], json!({"firstgid": 21, "source": "../maps/sets/gone.tsx"}));
    assert!(folder.run("convert maps/a.tmx -o out/a.tmx").errors.contains("placeholders for 4 tile(s)"));
}

#[test]
fn a_tile_beyond_its_sheet_keeps_its_id_and_never_becomes_one_of_the_next_tileset() {
    let tilesets = [tileset(r#"firstgid="1" name="a""#, SHEET), tileset(r#"firstgid="50" name="b""#, SHEET)];
    let map = export_of(&[tilesets.concat(), layer(r#"name="l""#, "23,50")].concat());
    assert_eq!(members(&map["tilesets"], "firstgid"), json!([1, 24]));
    assert_eq!(map["layers"][0]["data"], json!([23, 24]));
}

#[test]
fn objects_and_tiles_have_the_defaults_of_their_class() {
    let folder = folder_with_cases();
    let with_tile =
        folder.text("maps/classes/door.tmx").replace("</tileset>", r#"<tile id="1" type="Door"/></tileset>"#);
    folder.write("maps/classes/door.tmx", with_tile);
    let map = exported(&folder, "classes/door.tmx");
    let expected = json!([
        {"name": "locked", "type": "bool", "value": true},
        {"name": "strength", "type": "int", "value": 30},
    ]);
    assert_eq!(map["layers"][1]["objects"][0]["properties"], expected);
    assert_eq!(map["tilesets"][0]["tiles"][0]["properties"], expected);
}

#[test]
fn a_json_map_has_one_row_of_a_grid_on_each_line() {
    let folder = folder_with_cases();
    folder.ok("convert maps/plain.tmx -o out/a.json");
    let text = folder.text("out/a.json");
    let rows: Vec<_> =
        text.lines().map(str::trim).skip_while(|line| *line != r#""data":["#).skip(1).take(4).collect();
    assert_eq!(rows, ["1,2,3,4,", "4,5,6,7,", "7,8,1,2", "]"]);
    assert_alike("a.json", &folder.rasterize("out/a.json"), &folder.rasterize("maps/plain.tmx"), 0);

    let chunk = r#"<chunk x="-16" y="0" width="1" height="1">3</chunk>"#;
    let body = [tileset(r#"firstgid="1" name="s""#, SHEET), layer(r#"name="l""#, chunk)].concat();
    folder.write("maps/a.tmx", map(&body).replacen(' ', r#" infinite="1" "#, 1));
    folder.ok("convert maps/a.tmx -o out/b.json");
    let is_row = |line: &&str| {
        line.trim().split_terminator(',').filter(|gid| gid.parse::<u32>().is_ok()).count() == 16
    };
    assert_eq!(folder.text("out/b.json").lines().filter(is_row).count(), 16);
}

#[test]
fn terrain_from_before_tiled_1_5_is_exported_as_a_corner_set() {
    for name in ["old-terrain.tmx", "old-wang.tmx"] {
        let map = exported(&folder_with_cases(), name);
        let set = &map["tilesets"][0]["wangsets"][0];
        assert_eq!(set["type"], "corner", "{name}");
        assert_eq!(list(&set["colors"]).len(), 2, "{name}");
        assert_eq!(set["wangtiles"][0]["wangid"], json!([0, 1, 0, 1, 0, 1, 0, 1]), "{name}");
        assert_eq!(list(&map["layers"]).len(), 1, "{name}");
    }
}

#[test]
fn tiles_and_their_terrain_keep_their_pictures_on_a_sheet_that_was_widened() {
    let body = r##"<image source="wide.png" width="64" height="32"/>
        <wangsets><wangset name="w" type="corner" tile="4"><wangcolor name="c" color="#ff0000" tile="5"/>
        <wangtile tileid="5" wangid="0,1,0,1,0,1,0,1"/></wangset></wangsets>"##;
    let map = export_of(&[tileset(r#"firstgid="1" name="s""#, body), layer(r#"name="l""#, "4,6")].concat());
    assert_eq!(map["tilesets"][0]["columns"], 6);
    assert_eq!(map["layers"][0]["data"], json!([4, 8]));
    let set = &map["tilesets"][0]["wangsets"][0];
    assert_eq!([&set["tile"], &set["colors"][0]["tile"], &set["wangtiles"][0]["tileid"]].map(int), [6, 7, 7]);
}

#[test]
fn tiled_draws_the_export_of_each_case_like_the_original() {
    // The rasterizer cuts a widened sheet anew, where Tiled's editor keeps each tile's picture. Tiled 1.8 reads no
    // image that is embedded in a sheet.
    let unjudged = ["widened-sheet.tmx", "embedded-image.tmx"];
    let is_judged = |name: &String| {
        std::path::Path::new(name).extension() == Some("tmx".as_ref()) && !unjudged.contains(&name.as_str())
    };
    let folder = folder_with_cases();
    let names =
        folder.entries("maps").into_iter().map(|path| path.file_name().unwrap().to_str().unwrap().to_owned());
    let names: Vec<_> = names.filter(is_judged).chain(["classes/door.tmx".into()]).collect();
    assert!(names.len() >= 12);
    for name in names {
        let original = folder.rasterize(&format!("maps/{name}"));
        // Tiled draws no placeholders in a JSON map, even in one that it wrote itself.
        let lacks_tileset = ["missing-tileset.tmx", "automap-tiles.tmx"].contains(&name.as_str());
        for export in ["out/a.tmx", "out/a.tmj"] {
            folder.ok(&format!("convert maps/{name} -o {export}"));
            let drawn = folder.rasterize(export);
            if !(lacks_tileset && export == "out/a.tmj") {
                assert_alike(&format!("{name} as {export}"), &drawn, &original, 0);
            }
        }
    }
}
