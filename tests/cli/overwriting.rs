//! No command writes over a file that its project was read from or depends on, however the path is spelled.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use image::{Rgba, RgbaImage};
use serde_json::json;

use crate::Folder;

const IS_IMAGE: &str = "image of one of the tilesets";
const WAS_READ: &str = "files that were read";

const MAP: &str = r#"<map orientation="orthogonal" width="2" height="1" tilewidth="8" tileheight="8">
    <tileset firstgid="1" source="s.tsx"/>
    <layer name="l" width="2" height="1"><data encoding="csv">1,2</data></layer>
    <objectgroup name="o"><object id="1" template="start.tx" x="0" y="0"/></objectgroup></map>"#;

/// A folder `p` with a map, its tileset, its template and its sheet, and a `link` to that folder.
fn folder_with_map() -> Folder {
    let folder = Folder::new();
    folder.write("p/a.tmx", MAP);
    folder.write(
        "p/s.tsx",
        r#"<tileset name="s" tilewidth="8" tileheight="8"><image source="SHEET.png"/></tileset>"#,
    );
    folder.write("p/start.tx", r#"<template><object type="start" width="8" height="8"/></template>"#);
    folder.write_image("p/SHEET.png", &RgbaImage::from_fn(32, 32, |x, y| Rgba([x as u8, y as u8, 9, 255])));
    link(&folder, "link", "p");
    folder
}

fn link(folder: &Folder, name: &str, target: &str) {
    std::os::unix::fs::symlink(folder.path(target), folder.path(name)).unwrap();
}

/// The bytes of every file below a folder. Links are not followed.
fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in std::fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let file_type = entry.file_type().unwrap();
        if file_type.is_dir() {
            files.extend(contents(&entry.path()));
        } else if file_type.is_file() {
            files.insert(entry.path(), std::fs::read(entry.path()).unwrap());
        }
    }
    files
}

/// The command must be refused, and must leave no file changed or added.
#[track_caller]
fn assert_guarded(folder: &Folder, arguments: &str, words: &[&str]) {
    let before = contents(&folder.path(""));
    folder.refused(arguments, words);
    let is_untouched = contents(&folder.path("")) == before;
    assert!(is_untouched, "{arguments} wrote a file");
}

#[test]
fn a_sheet_is_safe_under_every_spelling_of_its_path() {
    let folder = folder_with_map();
    folder.make_folder("p/inner");
    link(&folder, "alias.png", "p/SHEET.png");
    link(&folder, "deep", "p/inner");
    for output in ["p/SHEET.png", "link/SHEET.png", "alias.png", "p/inner/../SHEET.png", "deep/../SHEET.png"]
    {
        for input in ["p/a.tmx", "link/a.tmx"] {
            assert_guarded(&folder, &format!("convert {input} -o {output}"), &[output, IS_IMAGE]);
        }
    }
    assert_guarded(&folder, "convert p/a.tmx -o link/{level}/../SHEET.png", &[IS_IMAGE]);
}

#[test]
fn a_sheet_that_is_itself_a_link_or_is_missing_is_safe() {
    let folder = folder_with_map();
    std::fs::rename(folder.path("p/SHEET.png"), folder.path("real.png")).unwrap();
    link(&folder, "p/SHEET.png", "real.png");
    assert_guarded(&folder, "convert p/a.tmx -o real.png", &["real.png", IS_IMAGE]);

    folder.ok("convert p/a.tmx -o p/a.warren");
    folder.edit_json("p/a.warren", |project| {
        let mut unused = project["tilesets"][0].clone();
        unused["id"] = json!("unused");
        unused["image"] = json!({"file": "missing.png"});
        project["tilesets"].as_array_mut().unwrap().push(unused);
    });
    assert_guarded(&folder, "convert p/a.warren -o link/missing.png", &["missing.png", IS_IMAGE]);
}

#[test]
fn the_input_and_what_it_includes_are_safe_from_other_formats() {
    let folder = folder_with_map();
    for (alias, target) in
        [("map.png", "p/a.tmx"), ("tileset.tmx", "p/s.tsx"), ("template.tmx", "p/start.tx")]
    {
        link(&folder, alias, target);
        assert_guarded(&folder, &format!("convert p/a.tmx -o {alias}"), &[alias, WAS_READ]);
    }
}

#[test]
fn a_file_that_comes_along_with_an_export_is_checked_too() {
    let folder = folder_with_map();
    link(&folder, "a.1.csv", "p/SHEET.png");
    assert_guarded(&folder, "convert p/a.tmx -o a.csv", &["a.1.csv", IS_IMAGE]);
    link(&folder, "warren-collision-8x8.png", "p/s.tsx");
    assert_guarded(&folder, "convert p/a.tmx -o a.tscn", &["warren-collision-8x8.png", WAS_READ]);
}

#[test]
fn a_whole_project_may_be_written_back_over_its_file_but_not_a_part_of_it() {
    let folder = folder_with_map();
    folder.ok("convert p/a.tmx -o link/a.tmj");
    folder.ok("convert p/a.tmx -o link/picture.png");
    folder.ok("convert p/a.tmx -o link/picture.png");
    folder.ok("convert p/a.tmx -o p/a.tmx");
    folder.ok("convert p/a.tmx -o p/a.tmx");
    folder.ok("convert p/a.tmx -o p/a.warren");
    folder.edit_json("p/a.warren", |project| {
        let mut second = project["levels"][0].clone();
        second["name"] = json!("b");
        second["id"] = json!("b");
        project["levels"].as_array_mut().unwrap().push(second);
    });
    folder.ok("convert p/a.warren --retile -o link/a.warren");
    assert_guarded(&folder, "convert p/a.warren --level b -o link/a.warren", &["other levels"]);
    assert_guarded(&folder, "convert p/a.warren -o p/{level}.warren", &["other levels"]);
}

#[test]
fn an_export_whose_files_another_program_saved_again_converts_in_its_own_folder() {
    let folder = folder_with_map();
    folder.ok("convert p/a.tmx -o b.tmx");
    folder.ok("generate -o c.tmx");
    // Neither reader minds a newline at the end, and the bytes are no longer those that Warren would write.
    for file in folder.entries("") {
        if file.extension().is_some_and(|extension| extension == "tx" || extension == "png") {
            let bytes = [std::fs::read(&file).unwrap(), b"\n".into()].concat();
            std::fs::write(file, bytes).unwrap();
        }
    }
    let before = contents(&folder.path(""));
    folder.ok("convert b.tmx -o again.tmx");
    folder.ok("convert again.tmx -o again.tmj");
    folder.ok("convert c.tmx -o again.tscn");
    let after = contents(&folder.path(""));
    for (file, bytes) in &before {
        assert_eq!(after[file], *bytes, "{}", file.display());
    }
}

#[test]
fn remembered_exports_are_guarded_even_with_anywhere() {
    let folder = folder_with_map();
    folder.ok("convert p/a.tmx -o p/a.warren");
    link(&folder, "p/here", "p");
    link(&folder, "p/own.txt", "p/a.warren");
    let remember =
        |file: &str| folder.edit_json("p/a.warren", |project| project["exports"] = json!([{"file": file}]));
    remember("here/SHEET.png");
    assert_guarded(&folder, "export p/a.warren", &[IS_IMAGE]);
    assert_guarded(&folder, "export p/a.warren --anywhere", &[IS_IMAGE]);
    remember("own.txt");
    assert_guarded(&folder, "export p/a.warren", &["own.txt", "--anywhere"]);
    assert_guarded(&folder, "export p/a.warren --anywhere", &["own.txt", WAS_READ]);
}

#[test]
fn making_and_using_rules_spares_the_sheet_the_example_and_the_rule_file() {
    let folder = folder_with_map();
    let from_sheet = "rules from-sheet p/SHEET.png --layout edge-4x4 --tile-size 8 -o";
    link(&folder, "sheet.json", "p/SHEET.png");
    assert_guarded(&folder, &format!("{from_sheet} sheet.json"), &["sheet.json", IS_IMAGE]);
    folder.ok(&format!("{from_sheet} edges.json"));
    link(&folder, "edges.txt", "edges.json");
    assert_guarded(&folder, "generate --rules edges.json -o link/SHEET.png", &[IS_IMAGE]);
    assert_guarded(&folder, "generate --rules edges.json -o edges.txt", &[WAS_READ]);
    assert_guarded(&folder, "convert p/a.tmx --rules edges.json -o edges.txt", &[WAS_READ]);

    folder.write("terrain.txt", ".#");
    folder.ok("convert p/a.tmx -o p/a.tmj");
    std::fs::rename(folder.path("p/a.tmj"), folder.path("p/a.json")).unwrap();
    link(&folder, "terrain.json", "terrain.txt");
    link(&folder, "tileset.json", "p/s.tsx");
    for (example, output, cause) in [
        ("p/a.json", "link/a.json", WAS_READ),
        ("p/a.tmx", "terrain.json", WAS_READ),
        ("p/a.tmx", "tileset.json", WAS_READ),
        ("p/a.tmx", "sheet.json", IS_IMAGE),
    ] {
        assert_guarded(
            &folder,
            &format!("rules learn {example} --terrain terrain.txt -o {output}"),
            &[output, cause],
        );
    }
}

#[test]
fn playing_spares_the_level_and_its_sounds() {
    let folder = folder_with_map();
    folder.ok("convert p/a.tmx -o p/a.warren");
    folder.ok("play p/a.warren --input none:1 --audio p/own.wav");
    folder.edit_json("p/a.warren", |project| project["sounds"] = json!({"music": "own.wav"}));
    assert_guarded(&folder, "play p/a.warren --input none:1 --audio link/own.wav", &["own.wav", "sounds"]);
    link(&folder, "run.replay", "p/a.warren");
    assert_guarded(&folder, "play p/a.warren --input none:1 --record run.replay", &["run.replay", WAS_READ]);
}

#[test]
fn the_library_has_the_same_guard() {
    let folder = folder_with_map();
    link(&folder, "tileset.tmx", "p/s.tsx");
    let before = contents(&folder.path(""));
    let map = warren::Map::open(folder.path("p/a.tmx")).unwrap();
    for (output, cause) in [("link/SHEET.png", IS_IMAGE), ("tileset.tmx", WAS_READ)] {
        let error = map.save(folder.path(output)).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
    assert_eq!(contents(&folder.path("")), before);
    map.save(folder.path("p/a.tmx")).unwrap();
}
