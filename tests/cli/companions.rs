//! A dungeon that is generated in a Tiled map, saved in place, and drawn by Tiled.

use crate::Folder;

fn map_with_a_dungeon(rules: &str) -> Folder {
    let folder = Folder::new();
    folder.write("map.tmx", include_str!("../fixtures/cases/plain.tmx"));
    folder.write("sheet.png", include_bytes!("../fixtures/cases/sheet.png"));
    folder.write("dig.rhai", format!(r#"project.use_rules("{rules}"); level.generate("keys", 7);"#));
    folder.ok("script map.tmx dig.rhai");
    folder
}

#[test]
fn tiled_draws_a_generated_dungeon_as_warren_does() {
    for rules in ["classic", "cave", "keep"] {
        let folder = map_with_a_dungeon(rules);
        assert!(folder.text("map.tmx.warren").contains("\"recipe\""));
        folder.ok("convert map.tmx -o warren.png");
        folder.assert_tiled_draws("map.tmx", "warren.png", 2);
    }
}

#[test]
fn a_dungeon_that_tiled_has_saved_again_is_the_same_project() {
    let folder = map_with_a_dungeon("keep");
    folder.ok("convert map.tmx -o before.png");
    folder.ok("convert map.tmx -o before.txt");
    let status = std::process::Command::new("tiled")
        .args(["--export-map", "tmx", "map.tmx", "again.tmx"])
        .env("QT_QPA_PLATFORM", "offscreen")
        .env("XDG_CONFIG_HOME", folder.path("settings"))
        .current_dir(folder.path(""))
        .status();
    assert!(status.expect("Tiled is needed; scripts/test installs it").success());
    folder.write("map.tmx", folder.bytes("again.tmx"));

    folder.ok("convert map.tmx -o after.png");
    folder.ok("convert map.tmx -o after.txt");
    assert!(folder.image("after.png") == folder.image("before.png"));
    assert_eq!(folder.text("after.txt"), folder.text("before.txt"));
    folder.ok("convert map.tmx -o whole.warren");
    let layers = folder.json("whole.warren")["levels"][0]["layers"].clone();
    let is_painted =
        |layer: &&serde_json::Value| layer["painted"].as_object().is_some_and(|rows| !rows.is_empty());
    let painted: Vec<_> = layers
        .as_array()
        .unwrap()
        .iter()
        .filter(is_painted)
        .map(|layer| &layer["settings"]["name"])
        .collect();
    assert_eq!(painted, ["ground"]);
}

#[test]
fn a_world_that_was_cut_looks_as_it_did_whole_in_each_format_that_holds_it() {
    let folder = Folder::new();
    folder.write("cut.rhai", "project.levels[0].cut(20, 20);");
    folder.ok("generate -o whole.warren");
    folder.ok("convert whole.warren -o whole.png");
    folder.ok("convert whole.warren -o cut.warren");
    folder.ok("script cut.warren cut.rhai");
    folder.ok("convert cut.warren -o cut.ldtk");
    for (file, level) in [("cut.warren", "Level~1~southeast"), ("cut.ldtk", "Level_1_southeast")] {
        folder.ok(&format!("convert {file} --level {level} -o part.png"));
        let part = folder.image("part.png");
        let expected =
            image::imageops::crop_imm(&folder.image("whole.png"), 320, 320, part.width(), part.height())
                .to_image();
        assert!(part == expected, "{file}");
    }
    folder.ok("convert whole.warren -o map.tmx");
    folder.ok("convert map.tmx --seamless -o map.tmx");
    folder.write("ask.rhai", "print(project.seamless);");
    assert_eq!(folder.ok("script map.tmx ask.rhai"), "true\n");
}
