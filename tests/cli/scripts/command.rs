//! What the command saves, writes and prints.

use super::{OBJECTS, PLAIN, tiled_folder, warren_folder};
use crate::Folder;

#[test]
fn a_project_of_warren_is_saved_too() {
    let folder = warren_folder();
    folder.script("game.warren", r#"level.entities[0].name = "first"; level["music"] = "drums";"#);
    assert_eq!(
        folder.script("game.warren", r#"print(level.entities[0].name); print(level["music"])"#),
        "first|drums"
    );
}

#[test]
fn a_script_that_fails_saves_and_exports_nothing() {
    let folder = tiled_folder();
    let text = "level.layers[0].set_tile(0, 0, ());\nlevel.export_to(\"out/a.png\");\n  throw \"stop\";";
    folder.script_fails("plain.tmx", text, &["error: s.rhai: line 3, column 3: stop"]);
    assert_eq!(folder.text("plain.tmx"), PLAIN);
    assert!(!folder.path("out").exists());
}

#[test]
fn a_script_that_changes_nothing_writes_nothing() {
    let folder = warren_folder();
    // A save would lay the file out again.
    folder.edit_json("game.warren", |_| {});
    let minified = folder.text("game.warren");
    folder.script("game.warren", "level.side_view = true; level.side_view = false;");
    assert_eq!(folder.text("game.warren"), minified);
}

#[test]
fn a_text_terrain_can_be_read_and_says_why_it_is_not_saved() {
    let folder = Folder::new();
    folder.write("room.txt", "###\n#.#\n###\n");
    assert_eq!(folder.script("room.txt", r#"print(level.layer("terrain").terrain(1, 1))"#), "room");
    folder.script_fails("room.txt", "level.resize(2, 2)", &["room.txt", ".warren"]);
}

#[test]
fn level_picks_the_one_level_that_a_script_sees() {
    let folder = tiled_folder();
    assert_eq!(folder.script("game.world", "print(project.levels)"), "[plain, objects]");
    assert_eq!(
        folder.script("game.world --level objects", "print([project.levels, level])"),
        "[[objects], objects]"
    );
    folder.script_fails("game.world", "level.name", &["line 1", "--level"]);
    folder.script_fails(
        "game.world --level cellar",
        "",
        &["game.world", "no level \"cellar\"", "plain, objects"],
    );
}

#[test]
fn timings_and_warnings_go_to_standard_error() {
    let folder = Folder::new();
    folder.write("map.tmx", include_str!("../../fixtures/cases/missing-tileset.tmx"));
    folder.write("s.rhai", "print(level.width)");
    let run = folder.run("script map.tmx s.rhai --timings");
    assert_eq!((run.status, run.out.as_str()), (0, "4\n"));
    for start in ["warning: map.tmx: ", "read ", "script "] {
        assert!(run.errors.lines().any(|line| line.starts_with(start)), "{start}: {}", run.errors);
    }
}

#[test]
fn a_script_may_be_in_utf_16_and_one_that_is_no_text_is_named() {
    let folder = tiled_folder();
    folder.write(
        "s.rhai",
        "\u{feff}print(\"é\");\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    assert_eq!(folder.ok("script plain.tmx s.rhai"), "é\n");
    folder.refused("script plain.tmx sheet.png", &["sheet.png", "not UTF-8"]);
    folder.refused("script plain.tmx none.rhai", &["none.rhai"]);
    folder.script_fails("plain.tmx", &" ".repeat(2 << 20), &["s.rhai", "1 MiB"]);
}

#[test]
fn an_export_replaces_none_of_the_projects_files_and_then_nothing_is_saved() {
    let folder = tiled_folder();
    for (opened, export) in
        [("plain.tmx", "plain.tmx"), ("plain.tmx", "sheet.png"), ("game.world", "objects.tmx")]
    {
        let text = format!(
            "let first = project.levels[0]; first.layers[0].set_tile(0, 0, ()); first.export_to({export:?});"
        );
        folder.script_fails(opened, &text, &[export, "would be lost"]);
    }
    assert_eq!([folder.text("plain.tmx"), folder.text("objects.tmx")], [PLAIN, OBJECTS]);
}

#[cfg(unix)]
#[test]
fn an_export_does_not_leave_the_folder_through_a_link() {
    let folder = tiled_folder();
    let outside = Folder::new();
    std::os::unix::fs::symlink(outside.path(""), folder.path("link")).unwrap();
    std::os::unix::fs::symlink(outside.path(""), folder.path("plain")).unwrap();
    folder.script_fails("plain.tmx", r#"level.export_to("link/a.png")"#, &["line 1", "folder"]);
    folder.script_fails("plain.tmx", r#"project.export_to("{level}/deep/a.png")"#, &["folder"]);
    assert!(outside.entries("").is_empty());
}

#[test]
fn exports_start_from_the_projects_folder_and_those_on_save_run() {
    let folder = Folder::new();
    folder.make_folder("game");
    folder.ok("generate --set rooms=3 -o game/game.warren");
    folder.script(
        "game/game.warren",
        r#"project.export_to("a/{level}.txt"); level.remember_export("b.txt", true);"#,
    );
    assert_eq!(folder.text("game/a/Level_1.txt"), folder.text("game/b.txt"));
}
