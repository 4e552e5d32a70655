//! Files, tiles, multi-line text, classes and limits keep their types in every format.

use serde_json::{Value, json};

use crate::scripts::tiled_folder;
use crate::{Folder, list};

/// Gives a new entity a field of each type, and the kind a limited one.
const DEFINE: &str = r#"
    let level = project.levels[0];
    let stats = project.add_class("Stats");
    stats.define_field("hp", 3);
    stats.define_field("cry", "art/cry.ogg", "file");
    let kind = project.add_kind("Boss");
    kind.define_field("life", 5);
    kind.limit_field("life", 1, 9);
    kind.define_field("stats", (), "Stats");
    let boss = level.add_entity("Boss", 0, 0);
    boss["life"] = 20;
    boss["stats"] = #{ hp: 7 };
    for name in ["file", "multiline", "tile"] { boss.add_field(name, name); }
    boss["file"] = "art/theme.ogg";
    boss["multiline"] = "one line";
    boss["tile"] = project.tilesets[0].tile(1);
"#;

/// Only a field that is still a file makes a path plain.
const SHOW: &str = r#"
    let boss = project.levels[0].entities.find(|entity| entity.kind == "Boss");
    let limits = project.kind("Boss").field_limits("life");
    print(`${boss["life"]} ${limits.min} ${limits.max} ${boss["stats"].hp} ${boss["stats.cry"]} ${boss["tile"].id}`);
    boss["file"] = `./${boss["file"]}`;
    print(boss["file"]);
"#;
const SHOWN: &str = "9 1 9 7 art/cry.ogg 1|art/theme.ogg";

fn named<'a>(items: &'a Value, key: &str, name: &str) -> &'a Value {
    list(items).iter().find(|item| item[key] == name).unwrap_or_else(|| panic!("{items} has no {name}"))
}

fn project_with_boss() -> Folder {
    let folder = tiled_folder();
    folder.ok("convert plain.tmx -o game.warren");
    folder.script("game.warren", DEFINE);
    folder.make_folder("out");
    folder
}

#[test]
fn every_type_is_saved_in_place_and_follows_a_folder_that_is_moved() {
    for (file, has_tiled_project) in
        [("a.warren", false), ("plain.tmx", false), ("plain.tmx", true), ("a.ldtk", false)]
    {
        let folder = tiled_folder();
        folder.ok(&format!("convert plain.tmx -o {file}"));
        if has_tiled_project {
            folder.write("a.tiled-project", r#"{"folders": ["."]}"#);
        }
        folder.script(file, DEFINE);
        let elsewhere = Folder::new();
        for path in folder.entries("") {
            std::fs::copy(&path, elsewhere.path(path.file_name().unwrap().to_str().unwrap())).unwrap();
        }
        assert_eq!(elsewhere.script(file, SHOW), SHOWN, "{file}");
        elsewhere.ok(&format!("convert {file} -o b.warren"));
        assert!(elsewhere.text("b.warren").contains(r#"{"multiline": "one line"}"#), "{file}");
    }
}

#[test]
fn a_new_class_becomes_one_of_the_tiled_project_and_objects_state_what_differs() {
    let folder = tiled_folder();
    folder.write("a.tiled-project", r#"{"folders": ["."]}"#);
    folder.script("plain.tmx", DEFINE);
    let project = folder.json("a.tiled-project");
    let stats = named(&project["propertyTypes"], "name", "Stats");
    assert_eq!(stats["useAs"], json!(["property"]));
    assert_eq!(stats["members"][0], json!({"name": "cry", "type": "file", "value": "art/cry.ogg"}));
    let map = folder.text("plain.tmx");
    assert!(
        map.contains(r#"<property name="stats" type="class" propertytype="Stats">"#) && !map.contains("cry"),
        "{map}"
    );
}

#[test]
fn a_tiled_export_has_tileds_own_types() {
    let folder = project_with_boss();
    folder.ok("convert game.warren -o out/a.tmj");
    let map = folder.json("out/a.tmj");
    let properties =
        &list(&map["layers"]).iter().find_map(|layer| list(&layer["objects"]).first()).unwrap()["properties"];
    let typed = |name: &str| ["type", "value"].map(|key| named(properties, "name", name)[key].clone());
    assert_eq!(typed("file"), [json!("file"), json!("../art/theme.ogg")]);
    assert_eq!(typed("stats"), [json!("class"), json!({"cry": "../art/cry.ogg", "hp": 7})]);
    assert_eq!(typed("tile"), [json!("string"), json!("1,0,1,1,sheet")]);
}

#[test]
fn an_ldtk_export_has_ldtks_own_types_which_are_read_as_they_were() {
    let folder = project_with_boss();
    folder.ok("convert game.warren -o out/a.ldtk");
    let project = folder.json("out/a.ldtk");
    let defs = &named(&project["defs"]["entities"], "identifier", "Boss")["fieldDefs"];
    let def = |name: &str| named(defs, "identifier", name);
    assert_eq!(["file", "multiline", "tile"].map(|name| &def(name)["type"]), ["F_Path", "F_Text", "F_Tile"]);
    assert_eq!(def("tile")["tilesetUid"], project["defs"]["tilesets"][0]["uid"]);
    assert_eq!(["min", "max"].map(|key| def("life")[key].as_f64().unwrap()), [1.0, 9.0]);

    folder.ok("convert out/a.ldtk -o back.warren");
    let back = folder.text("back.warren");
    for text in
        [r#"{"path": "art/theme.ogg"}"#, r#"{"multiline": "one line"}"#, r#""at": [1, 0]"#, r#""max": 9"#]
    {
        assert!(back.contains(text), "{text}");
    }
}

#[test]
fn a_godot_scene_has_paths_and_dictionaries() {
    let folder = project_with_boss();
    folder.ok("convert game.warren -o out/a.tscn");
    let scene = folder.text("out/a.tscn");
    for line in [
        r#"metadata/file = "../art/theme.ogg""#,
        r#"metadata/stats = {"cry": "../art/cry.ogg", "hp": 7}"#,
        r#"metadata/tile = {"tileset": "sheet", "coords": Vector2i(1, 0), "size": Vector2i(1, 1)}"#,
    ] {
        assert!(scene.contains(line), "{line}");
    }
}

#[test]
fn a_change_to_a_class_reaches_every_field_of_it() {
    let script = r#"
        let level = project.levels[0];
        level.add_field("own", "Stats");
        let stats = project.kind("Stats");
        stats.rename_field("hp", "health");
        stats.define_field("health", 4);
        stats.remove_field("cry");
        stats.define_field("armed", true);
        stats.name = "Numbers";
        project.kind("Boss").rename_field("stats", "numbers");
        print(level["own"]);
        print(level.entities[0]["numbers"]);
    "#;
    let folder = project_with_boss();
    assert_eq!(
        folder.script("game.warren", script),
        r#"#{"armed": true, "health": 4}|#{"armed": true, "health": 7}"#
    );
    assert!(!folder.text("game.warren").contains("Stats\"}"));
    folder.script_fails(
        "game.warren",
        r#"project.kind("Numbers").define_field("boss", (), "Boss")"#,
        &["own class"],
    );
    folder.script_fails("game.warren", r#"project.kind("Boss").limit_field("life", 5, 2)"#, &["least value"]);
}
