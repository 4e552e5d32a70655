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
