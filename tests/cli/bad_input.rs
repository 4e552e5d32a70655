//! Bad files, settings and usage give a clear error and the right exit status, and never a panic.

use serde_json::{Value, json};

use crate::{EXAMPLE, Folder, list};

#[test]
fn bad_files_are_named_with_the_cause_and_the_output_is_left_alone() {
    let folder = Folder::new();
    folder.ok("generate -o good.warren");
    let good = folder.text("good.warren");
    folder.write("out.tmj", "precious");
    let wide = ".".repeat(9000);
    let cases: [(&str, &[u8], &str); 9] = [
        ("typo.txt", b"...\n..x", "line 2, column 3"),
        ("empty.txt", b"", "empty"),
        ("binary.txt", b"\x89PNG", "UTF-8"),
        ("wide.txt", wide.as_bytes(), "limit of 8191"),
        ("empty.warren", b"", "empty"),
        ("cut.warren", &good.as_bytes()[..good.len() / 2], "line"),
        ("other.warren", b"{\"format\": \"warren-rules\"}", "warren-rules"),
        ("newer.warren", b"{\"format\": \"warren-project\", \"version\": 99, \"new\": 1}", "version 99"),
        ("level.docx", b"", "extension"),
    ];
    for (name, content, cause) in cases {
        folder.write(name, content);
        folder.refused(&format!("convert {name} -o out.tmj"), &[name, cause]);
    }
    folder.refused("convert absent.txt -o out.tmj", &["absent.txt"]);
    folder.refused("convert good.warren --rules clasic -o out.tmj", &["clasic", "classic"]);
    folder.refused("convert good.warren -o nowhere/out.tmj", &["nowhere/out.tmj"]);
    assert_eq!(folder.text("out.tmj"), "precious");
}

#[test]
fn no_extreme_number_in_a_file_causes_a_panic() {
    let folder = Folder::new();
    folder.write_everything("a.warren");
    for (name, output, text) in [
        ("a.warren", "png", include_str!("../fixtures/v2/everything.warren")),
        ("a.warren", "ldtk", include_str!("../fixtures/v2/from-ldtk.warren")),
        ("a.ldtk", "tscn", include_str!("../fixtures/foreign/old.ldtk")),
        ("a.tmj", "tmx", include_str!("../fixtures/foreign/everything.tmj")),
    ] {
        let original: Value = serde_json::from_str(text).unwrap();
        let pointers = pointers_to_numbers(&original, "");
        assert!(pointers.len() > 60);
        for pointer in &pointers {
            for extreme in [0, i32::MAX, i32::MIN] {
                let mut changed = original.clone();
                *changed.pointer_mut(pointer).unwrap() = json!(extreme);
                folder.write(&format!("v2/{name}"), changed.to_string());
                let run = folder.run(&format!("convert v2/{name} -o {{level}}.{output}"));
                let names_a_file = run.errors.contains(name) || run.errors.contains(output);
                let is_clear_refusal = run.status == 1 && names_a_file;
                assert!(run.status == 0 || is_clear_refusal, "{name} {pointer} = {extreme}: {}", run.errors);
            }
        }
    }
}

/// The JSON pointer of each number in `value`, which is at `pointer`. Only the start of a long list is searched.
fn pointers_to_numbers(value: &Value, pointer: &str) -> Vec<String> {
    let mut found = Vec::new();
    if value.is_number() {
        found.push(pointer.into());
    }
    for (index, item) in list(value).iter().enumerate().take(20) {
        found.extend(pointers_to_numbers(item, &format!("{pointer}/{index}")));
    }
    for (key, member) in value.as_object().into_iter().flatten() {
        found.extend(pointers_to_numbers(member, &format!("{pointer}/{key}")));
    }
    found
}

#[test]
fn bad_settings_are_named() {
    let folder = Folder::new();
    folder.refused("generate --set rooms=0 -o a.txt", &["`rooms`"]);
    folder.refused("generate --set rooms=many -o a.txt", &["`rooms`", "many"]);
    folder.refused("generate --set romos=3 -o a.txt", &["romos", "rooms"]);
    folder.refused("generate --set width=5 -o a.txt", &["`width`"]);
    folder.refused("generate --set rooms=500 --set width=30 --set height=30 -o a.txt", &["`rooms`"]);
    assert!(!folder.path("a.txt").exists());
}

#[test]
fn bad_usage_exits_with_two() {
    let folder = Folder::new();
    for arguments in [
        "generate",
        "generate --count 2 -o a.txt",
        "generate --set rooms -o a.txt",
        "play a.txt --input jump:3",
        "play a.txt",
    ] {
        assert_eq!(folder.run(arguments).status, 2, "{arguments}");
    }
}

#[test]
fn play_needs_a_start_and_the_editor_a_display() {
    let folder = Folder::new();
    folder.write("a.txt", EXAMPLE);
    folder.refused("play a.txt --input none:1", &["a.txt", "start"]);
    if cfg!(target_os = "linux") {
        let cause = if cfg!(feature = "editor") { "no display" } else { "no editor" };
        folder.refused("a.txt", &[cause, "warren --help"]);
    }
}

#[test]
fn a_missing_image_fails_pictures_but_not_the_project() {
    let folder = Folder::new();
    folder.write("a.warren", include_str!("../fixtures/v1/everything.warren"));
    folder.refused("convert a.warren -o a.png", &["sheet.png"]);
    folder.ok("convert a.warren -o b.warren");
    // All that the later versions add to it is the level's place in the world.
    folder.edit_json("a.warren", |project| {
        project["version"] = json!(6);
        project["levels"][0]["position"] = json!([0, 0]);
    });
    assert_eq!(folder.json("a.warren"), folder.json("b.warren"));
}

#[test]
fn rule_files_are_not_misread_and_art_is_not_overwritten() {
    let folder = Folder::new();
    let keep = include_str!("../../presets/rules/keep.json");
    folder.write("a.txt", EXAMPLE);
    folder.write("renamed.json", keep.replace("\"hallway\"", "\"corridor\""));
    folder.ok("convert a.txt --rules renamed.json -o renamed.warren");
    assert_eq!(folder.json("renamed.warren")["rules"]["terrains"][1]["name"], "corridor");
    folder.write("typo.json", keep.replacen("\"layer\": \"wall\"", "\"layer\": \"Wall\"", 1));
    folder.refused("convert a.txt --rules typo.json -o a.png", &["typo.json", "Wall"]);

    folder.write_image("sheet.png", &image::RgbaImage::from_pixel(32, 32, [9, 9, 9, 255].into()));
    folder.refused(
        "rules from-sheet sheet.png --layout edge-4x4 --tile-size 8 -o sheet.png",
        &["sheet.png", ".json"],
    );
    folder.ok("rules from-sheet sheet.png --layout edge-4x4 --tile-size 8 -o edges.json");
    folder.refused("convert a.txt --rules edges.json -o sheet.png", &["sheet.png", "tilesets"]);
}

#[test]
fn what_fuzzing_found_converts() {
    let folder = Folder::new();
    let stray_corners = r#"{"orientation": "orthogonal", "width": 1, "height": 1, "tilewidth": 8, "tileheight": 8,
        "layers": [{"type": "group", "name": "g", "polyline": [{"x": 1}]}]}"#;
    folder.write("a.tmj", stray_corners);
    folder.ok("convert a.tmj -o b.tmx");
    assert!(folder.text("b.tmx").contains(r#"name="g""#));
}
