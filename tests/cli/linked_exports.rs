//! Exports that lead to other files: the designer's own images and tilesets, and the files of other levels.

use serde_json::json;

use crate::scripts::tiled_folder;
use crate::{Folder, list};

fn names_in(folder: &Folder, name: &str) -> Vec<String> {
    let mut names: Vec<_> = folder
        .entries(name)
        .iter()
        .map(|path| path.file_name().unwrap().to_str().unwrap().to_owned())
        .collect();
    names.sort();
    names
}

/// `team/village.tmx` has two external tilesets, an image layer and an instance of a template.
fn team_folder() -> Folder {
    let folder = Folder::new();
    for name in ["team", "cases"] {
        let fixtures =
            std::fs::read_dir(format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        for file in fixtures.map(|entry| entry.unwrap().path()).filter(|path| path.is_file()) {
            folder.write(
                &format!("{name}/{}", file.file_name().unwrap().display()),
                std::fs::read(&file).unwrap(),
            );
        }
    }
    folder.make_folder("out");
    folder
}

#[test]
fn a_map_refers_to_the_teams_own_tilesets_also_by_way_of_a_project() {
    let folder = team_folder();
    folder.ok("convert team/village.tmx -o game.warren");
    // A `.tmj` has its templates filled in, which Tiled 1.8's rasterizer needs.
    folder.ok("convert team/village.tmx -o copied.tmj");
    for input in ["team/village.tmx", "game.warren"] {
        folder.ok(&format!("convert {input} --link-files -o out/a.tmx"));
        assert_eq!(names_in(&folder, "out"), ["a.tmx"]);
        assert!(folder.text("out/a.tmx").contains(r#"source="../team/props.tsx""#));
        assert!(folder.rasterize("out/a.tmx") == folder.rasterize("copied.tmj"));
    }
}

#[test]
fn a_tileset_that_was_cut_anew_does_not_refer_to_its_old_file() {
    let folder = team_folder();
    folder.ok("convert team/village.tmx -o game.warren");
    folder.edit_json("game.warren", |project| project["tilesets"][0]["tile_size"] = json!([8, 8]));
    folder.ok("convert game.warren --link-files -o out/a.tmx");
    assert_eq!(names_in(&folder, "out"), ["a.tmx", "sheet.tsx"]);
}

#[test]
fn no_format_copies_an_image_and_nobodys_tileset_is_replaced() {
    let folder = tiled_folder();
    folder.write("out/sheet.tsx", "mine");
    for extension in ["tmx", "tmx", "tmj", "ldtk", "tscn", "png"] {
        folder.ok(&format!("convert plain.tmx --link-files -o out/a.{extension}"));
    }
    let names = names_in(&folder, "out");
    assert!(!names.iter().any(|name| name.starts_with("sheet") && name.contains("png")), "{names:?}");
    assert_eq!(
        names.iter().filter(|name| name.contains(".tsx")).collect::<Vec<_>>(),
        ["sheet-2.tsx", "sheet.tsx"]
    );
    assert_eq!(folder.text("out/sheet.tsx"), "mine");
    assert_eq!(folder.json("out/a.ldtk")["defs"]["tilesets"][0]["relPath"], "../sheet.png");
    for map in ["out/a.tmx", "out/a.tmj"] {
        folder.assert_tiled_draws(map, "out/a.png", 0);
    }
    tiled::Loader::new().load_tmx_map(folder.path("out/a.tmx")).unwrap();
}

/// The `next_file` of the one object that has it.
fn next_file(folder: &Folder, map: &str) -> Option<String> {
    let map = folder.json(map);
    let objects = list(&map["layers"]).iter().flat_map(|layer| list(&layer["objects"]));
    let property = objects
        .flat_map(|object| list(&object["properties"]))
        .find(|property| property["name"] == "next_file")?;
    assert_eq!(property["type"], "file");
    property["value"].as_str().map(String::from)
}

#[test]
fn a_reference_into_another_level_leads_to_that_levels_file() {
    let folder = Folder::new();
    folder.write_everything("a.warren");
    folder.ok("convert v2/a.warren -o maps/{level}/map.tmj");
    let file = next_file(&folder, "maps/Level_1/map.tmj").unwrap();
    assert_eq!(file, "../던전_2/map.tmj");
    assert!(folder.path("maps/Level_1").join(file).is_file());

    let alone = |name: &str| {
        folder.ok(&format!("convert v2/a.warren --level Level~1 -o {name}"));
        next_file(&folder, name)
    };
    assert_eq!(alone("game-Level_1.tmj").unwrap(), "game-던전_2.tmj");
    assert_eq!(alone("first.tmj"), None);
    folder.script("v2/a.warren", r#"project.levels[1].remember_export("second.tmj", false)"#);
    assert_eq!(alone("first.tmj").unwrap(), "v2/second.tmj");

    folder.write("godot/project.godot", "");
    folder.make_folder("godot/levels");
    folder.ok("convert v2/a.warren -o godot/levels/{level}.tscn");
    assert!(
        folder
            .text("godot/levels/Level_1.tscn")
            .contains(r#"metadata/next_file = "res://levels/던전_2.tscn""#)
    );
}
