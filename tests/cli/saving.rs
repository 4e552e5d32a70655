//! Saving projects: files of every released version, and a save that is cut short.

use std::fmt::Write;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::Folder;
use crate::released_content::content_of;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");
/// Each line is a fixture, a format, and the digest of what the last release of its version exported.
/// Exports that are named after the ids of a collection's pictures are not listed, since those ids are gone.
const RELEASED_EXPORTS: &str = "released-exports.tsv";

/// A folder with a copy of one fixture and of the image that fixtures use.
fn folder_with(fixture: &str) -> Folder {
    let folder = Folder::new();
    for name in [fixture, "v1/art/sheet.png"] {
        folder.write(name, std::fs::read(Path::new(FIXTURES).join(name)).unwrap());
    }
    folder
}

/// Exports all levels into a new subfolder, and returns a digest of the names and contents of the files there.
fn export_digest(program: &str, folder: &Folder, project: &str, format: &str, subfolder: &str) -> String {
    folder.make_folder(subfolder);
    let stem = if format == "ldtk" { "all" } else { "{level}" };
    let mut command = Command::new(program);
    command.args(["convert", project, "-o", &format!("{subfolder}/{stem}.{format}")]);
    let output = command.current_dir(folder.path("")).output().unwrap();
    assert!(output.status.success(), "{project}: {}", String::from_utf8_lossy(&output.stderr));

    let mut files = folder.entries(subfolder);
    // A tile set counts by what the cells of the scenes show.
    files.retain(|file| file.extension().unwrap() != "tres");
    files.sort();
    let mut contents = Vec::new();
    for file in files {
        contents.extend(file.file_name().unwrap().to_str().unwrap().bytes());
        contents.extend(content_of(&file));
    }
    format!("{:016x}", fnv_1a(&contents))
}

fn fnv_1a(bytes: &[u8]) -> u64 {
    bytes
        .iter()
        .fold(0xcbf2_9ce4_8422_2325, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

fn released_exports() -> Vec<[String; 3]> {
    let table = std::fs::read_to_string(Path::new(FIXTURES).join(RELEASED_EXPORTS)).unwrap();
    let columns = |line: &str| line.split('\t').map(String::from).collect::<Vec<_>>().try_into().unwrap();
    table.lines().map(columns).collect()
}

/// Rewrites each digest in the table with what `program` exports.
fn record_exports(program: &str) {
    let mut table = String::new();
    for [fixture, format, _] in released_exports() {
        let digest = export_digest(program, &folder_with(&fixture), &fixture, &format, "out");
        writeln!(table, "{fixture}\t{format}\t{digest}").unwrap();
    }
    std::fs::write(Path::new(FIXTURES).join(RELEASED_EXPORTS), table).unwrap();
}

/// `WARREN_RECORD_EXPORTS_OF` names a released program, and makes this record its exports first.
#[test]
fn old_projects_export_as_they_did_before_and_after_they_are_saved_again() {
    if let Ok(program) = std::env::var("WARREN_RECORD_EXPORTS_OF") {
        record_exports(&program);
    }
    let program = env!("CARGO_BIN_EXE_warren");
    let mut changed = Vec::new();
    for [fixture, format, released] in released_exports() {
        let folder = folder_with(&fixture);
        folder.ok(&format!("convert {fixture} -o v1/saved.warren"));
        assert_eq!(folder.json("v1/saved.warren")["version"], 6);
        let before = export_digest(program, &folder, &fixture, &format, "before");
        let after = export_digest(program, &folder, "v1/saved.warren", &format, "after");
        if before != released || after != released {
            changed.push(format!("{fixture} as {format}"));
        }
    }
    assert_eq!(changed, [""; 0]);
}

#[test]
fn a_version_3_project_opens_whole_and_saves_with_only_its_version_changed() {
    for name in ["everything", "collection", "from-tiled", "from-ldtk"] {
        let fixture = format!("v3/{name}.warren");
        let folder = folder_with(&fixture);
        folder.ok(&format!("convert {fixture} -o v3/b.warren"));
        let expected = folder.text(&fixture).replacen(r#""version": 3"#, r#""version": 6"#, 1);
        assert_eq!(folder.text("v3/b.warren"), expected);
    }
}

#[test]
fn a_version_2_project_opens_whole_and_saves_with_only_its_version_and_missing_kinds_changed() {
    let folder = Folder::new();
    folder.write_everything("a.warren");
    folder.ok("convert v2/a.warren -o v2/b.warren");
    let last_kind = r#""speed": 1.5}}"#;
    let expected = folder
        .text("v2/a.warren")
        .replace(r#""version": 2"#, r#""version": 6"#)
        .replace(last_kind, &format!("{last_kind},\n    {{\"name\": \"ball\"}}"));
    assert_eq!(folder.text("v2/b.warren"), expected);
}

#[test]
fn the_levels_of_a_version_1_project_are_laid_side_by_side() {
    let folder = Folder::new();
    folder.write("a.warren", include_str!("../fixtures/v1/everything.warren"));
    folder.edit_json("a.warren", |project| {
        let mut second = project["levels"][0].clone();
        second["name"] = json!("second");
        project["levels"].as_array_mut().unwrap().push(second);
    });
    folder.ok("convert a.warren -o b.warren");
    let levels = &folder.json("b.warren")["levels"];
    assert_eq!(levels[1]["position"], json!([(levels[0]["size"][0].as_i64().unwrap() + 4) * 16, 0]));
    assert_ne!(levels[0]["id"], levels[1]["id"], "version 1 let levels share an id");
}

#[test]
fn a_preset_brings_the_kinds_that_its_templates_use_to_a_new_project() {
    let folder = folder_with("v3/preset.json");
    folder.ok("generate --preset v3/preset.json -o a.warren");
    let project = folder.json("a.warren");
    assert_eq!(project["templates"][0]["entities"][0]["kind"], "lamp");
    assert!(crate::list(&project["kinds"]).contains(&json!({"name": "lamp"})));
}

fn numbered_copy(level: &Value, number: u32) -> Value {
    let mut copy = level.clone();
    copy["id"] = json!(format!("{number:08x}"));
    copy["name"] = json!(format!("Level {number}"));
    copy
}

#[test]
fn a_save_that_is_killed_leaves_the_old_file_or_the_new() {
    let folder = Folder::new();
    folder.ok("generate -o many.warren");
    folder.edit_json("many.warren", |project| {
        project["levels"] = (0..600).map(|number| numbered_copy(&project["levels"][0], number)).collect();
    });
    folder.ok("convert many.warren -o new.warren");
    let mut interrupted = 0;
    for attempt in 0..4 {
        let out = format!("{attempt}/a.warren");
        folder.write(&out, "old");
        let mut saving = folder.command(&format!("convert many.warren -o {out}")).spawn().unwrap();
        let has_begun = || folder.entries(&attempt.to_string()).len() > 1 || folder.bytes(&out) != b"old";
        while !has_begun() && saving.try_wait().unwrap().is_none() {}
        saving.kill().unwrap();
        if !saving.wait().unwrap().success() {
            interrupted += 1;
        }
        assert!(folder.bytes(&out) == b"old" || folder.bytes(&out) == folder.bytes("new.warren"));
    }
    assert!(interrupted > 0);
}
