//! Commands on other editors' projects: converting a file to itself, checking, and a save that is killed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde_json::{Value, json};

use crate::{Folder, corpus, list};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");
const WAS_READ: &str = "files that were read";

/// The bytes of each file, and when they were written.
type Snapshot = BTreeMap<PathBuf, (Vec<u8>, SystemTime)>;

fn files_below(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in std::fs::read_dir(folder).unwrap().map(Result::unwrap) {
        if entry.file_type().unwrap().is_dir() {
            files.extend(files_below(&entry.path()));
        } else {
            files.push(entry.path());
        }
    }
    files
}

fn snapshot(folder: &Folder) -> Snapshot {
    let mut snapshot = Snapshot::new();
    for file in files_below(&folder.path("")).into_iter().filter(|file| file.is_file()) {
        let written = file.metadata().unwrap().modified().unwrap();
        snapshot.insert(file.clone(), (std::fs::read(file).unwrap(), written));
    }
    snapshot
}

fn copy_of(original: &Path) -> Folder {
    let folder = Folder::new();
    for file in files_below(original) {
        folder.write(file.strip_prefix(original).unwrap().to_str().unwrap(), std::fs::read(&file).unwrap());
    }
    folder
}

/// The small Tiled files, and an LDtk project.
fn cases() -> Folder {
    let folder = copy_of(&Path::new(FIXTURES).join("cases"));
    folder.write("old.ldtk", include_str!("../fixtures/foreign/old.ldtk").replace("../v1/art/", "art/"));
    folder.write("art/sheet.png", include_bytes!("../fixtures/v1/art/sheet.png"));
    folder
}

#[test]
fn converting_a_file_to_itself_writes_nothing_however_it_is_spelled() {
    let folder = cases();
    folder.ok("convert plain.tmx -o plain.json");
    assert_eq!(folder.json("plain.json")["type"], "map");
    let before = snapshot(&folder);
    for name in ["objects.tmx", "plain.json", "two-maps.world", "classes/game.tiled-project", "old.ldtk"] {
        folder.ok(&format!("convert {name} -o {name}"));
        folder.ok(&format!("convert ./{name} -o classes/../{name}"));
    }
    folder.ok("convert objects.tmx --level objects -o {level}.tmx");
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(".", folder.path("here")).unwrap();
        folder.ok("convert objects.tmx -o here/objects.tmx");
    }
    assert!(snapshot(&folder) == before);
}

#[test]
fn rules_and_retiling_are_saved_in_place() {
    let folder = cases();
    let original = folder.text("objects.tmx");
    folder.ok("convert objects.tmx --rules classic -o objects.tmx");
    let saved = folder.text("objects.tmx");
    assert!(saved.contains(r#"<polyline points="-8,4 12,4 12,-10"/>"#) && saved != original);
    folder.ok("convert objects.tmx -o a.warren");
    assert_eq!(folder.json("a.warren")["rules"]["name"], "classic");

    let original = folder.json("old.ldtk");
    folder.ok("convert old.ldtk --retile -o old.ldtk");
    let saved = folder.json("old.ldtk");
    assert_ne!(saved["levels"], original["levels"]);
    assert_eq!(saved["defs"], original["defs"]);
    assert_eq!(saved["jsonVersion"], original["jsonVersion"]);
}

#[test]
fn no_export_replaces_a_file_of_the_project() {
    let folder = cases();
    let before = snapshot(&folder);
    folder.refused("convert two-maps.world -o {level}.tmx", &["plain.tmx", WAS_READ]);
    folder.refused("convert two-maps.world --level plain -o objects.tmx", &["objects.tmx", WAS_READ]);
    folder.refused("convert two-maps.world --level plain -o two-maps.world", &["other levels"]);
    folder.refused("convert plain.tmx -o plain.tmx.warren", &["plain.tmx.warren", WAS_READ]);
    folder.refused("convert plain.tmx -o other.world", &["other.world", "extension"]);
    assert!(snapshot(&folder) == before);
}

#[test]
fn the_library_saves_in_place_again_and_again_but_not_over_another_programs_change() {
    let folder = cases();
    let path = folder.path("old.ldtk");
    let original = folder.json("old.ldtk");
    let mut map = warren::Map::open(&path).unwrap();
    for x in 0..2 {
        assert_eq!(map.terrain(x, 0), None);
        map.set_terrain(x, 0, Some("walls")).unwrap();
        map.save(&path).unwrap();
        assert_eq!(warren::Map::open(&path).unwrap().terrain(x, 0), Some("walls"));
    }
    assert_eq!(folder.json("old.ldtk")["defs"], original["defs"]);

    folder.write("old.ldtk", original.to_string());
    let refusal = map.save(&path).unwrap_err().to_string();
    assert!(refusal.contains("old.ldtk") && refusal.contains("another program"), "{refusal}");
    assert_eq!(folder.text("old.ldtk"), original.to_string());
}

/// The exit status of `check`, and the severity and the message of each problem of one kind.
fn check(folder: &Folder, file: &str, kind: &str) -> (i32, Vec<String>) {
    let run = folder.run(&format!("check {file} --json"));
    let report: Value = serde_json::from_str(&run.out).unwrap();
    let mut found = Vec::new();
    for problem in list(&report["files"][0]["problems"]).iter().filter(|problem| problem["kind"] == kind) {
        found.push(format!(
            "{}: {}",
            problem["severity"].as_str().unwrap(),
            problem["message"].as_str().unwrap()
        ));
    }
    (run.status, found)
}

#[test]
fn a_sound_project_has_no_problems() {
    let folder = cases();
    for name in ["plain.tmx", "objects.tmx", "two-maps.world", "classes/game.tiled-project"] {
        assert_eq!(folder.ok(&format!("check {name}")), format!("{name}: no problems\n"));
    }
    folder.ok("check old.ldtk");
}

#[test]
fn check_fails_on_a_damaged_map_of_a_world_and_not_on_one_with_an_unknown_grid() {
    let folder = cases();
    let plain = folder.text("plain.tmx");
    folder.write("plain.tmx", plain.replace("orthogonal", "oblique"));
    assert_eq!(check(&folder, "two-maps.world", "unreadable"), (0, Vec::new()));
    assert_eq!(check(&folder, "two-maps.world", "import").1.len(), 1);

    folder.write("plain.tmx", plain.replace("1,2,3,4,", "<<<<<<< HEAD"));
    let (status, found) = check(&folder, "two-maps.world", "unreadable");
    assert!(status == 1 && found[0].starts_with("error: plain.tmx: not valid XML"), "{found:?}");
    assert!(check(&folder, "two-maps.world", "import").1.is_empty(), "it is said once");
    assert!(check(&folder, "missing-tileset.tmx", "import").1.is_empty());
}

#[test]
fn check_names_missing_files_and_broken_references() {
    let folder = cases();
    folder.refused("check missing-tileset.tmx", &["gone.tsx"]);

    let map = folder.text("objects.tmx");
    let broken = r#""gone.lua"/><property name="target" type="object" value="99"/>"#;
    folder.write("fields.tmx", map.replace(r#"value="sheet.png"/>"#, &format!("value={broken}")));
    let expected = "warning: the file gone.lua, which fields.tmx names, is missing";
    assert_eq!(check(&folder, "fields.tmx", "missing-file"), (0, vec![expected.into()]));
    assert_eq!(check(&folder, "fields.tmx", "broken-reference").1.len(), 1);

    folder.write("objects.tmx", map.replace(r#"id="4" "#, r#"id="4" template="hero.tx" "#));
    std::fs::remove_file(folder.path("plain.tmx")).unwrap();
    std::fs::remove_file(folder.path("sheet.png")).unwrap();
    let (status, mut found) = check(&folder, "two-maps.world", "missing-file");
    found.sort();
    let expected = [
        "error: the image sheet.png is missing",
        "error: the map plain.tmx, which two-maps.world names, is missing",
        "error: the template hero.tx, which objects.tmx names, is missing",
    ];
    assert_eq!((status, found), (1, expected.map(String::from).into()));
}

#[test]
fn check_counts_a_missing_image_from_the_folder_of_the_opened_file() {
    let folder = cases();
    folder
        .write("maps/fields/main.tmx", folder.text("plain.tmx").replace("sheet.png", "../../items/gone.png"));
    folder.write(
        "maps/all.world",
        json!({"maps": [{"fileName": "fields/main.tmx", "x": 0, "y": 0}]}).to_string(),
    );
    for (file, path) in
        [("maps/all.world", "../items/gone.png"), ("maps/fields/main.tmx", "../../items/gone.png")]
    {
        let expected = format!("error: the image {path} is missing");
        assert_eq!(check(&folder, file, "missing-file"), (1, vec![expected]));
    }
}

#[test]
fn a_save_of_many_maps_that_is_killed_is_all_or_nothing_at_the_next_opening() {
    const MAP_COUNT: usize = 120;
    let names: Vec<_> = (0..MAP_COUNT).map(|number| format!("{}/{number:03}.tmx", number / 40)).collect();
    let original = include_str!("../fixtures/cases/plain.tmx").replace("sheet.png", "../sheet.png");
    let changed_count = |folder: &Folder| names.iter().filter(|name| folder.text(name) != original).count();
    let is_staging = |folder: &Folder| folder.path("0/.warren-save/5.new").exists();
    let is_renaming = |folder: &Folder| folder.text(&names[0]) != original;

    for (is_time_to_kill, expected) in
        [(&is_staging as &dyn Fn(&Folder) -> bool, 0), (&is_renaming, MAP_COUNT)]
    {
        // The kill may come too late, and is then tried again.
        let folder = (0..50).find_map(|_| {
            let folder = project_of_maps(&names, &original);
            let mut saving = folder.command("script game.tiled-project erase.rhai").spawn().unwrap();
            while !is_time_to_kill(&folder) && saving.try_wait().unwrap().is_none() {}
            saving.kill().unwrap();
            saving.wait().unwrap();
            let is_committed = folder.path("0/.warren-save/committed").exists();
            (changed_count(&folder) < MAP_COUNT && is_committed == (expected > 0)).then_some(folder)
        });
        let folder = folder.expect("no save was killed in time");
        folder.ok(&format!("check {}", names[MAP_COUNT - 1]));
        assert_eq!(changed_count(&folder), expected);
        assert_eq!(files_below(&folder.path("")).len(), MAP_COUNT + 3);
        assert!(!folder.path("0/.warren-save").exists());
    }
}

fn project_of_maps(names: &[String], map: &str) -> Folder {
    let folder = Folder::new();
    for name in names {
        folder.write(name, map);
    }
    folder.write("sheet.png", include_bytes!("../fixtures/cases/sheet.png"));
    folder.write("game.tiled-project", json!({"folders": ["."]}).to_string());
    folder
        .write("erase.rhai", r#"for level in project.levels { level.layer("ground").set_tile(0, 0, ()); }"#);
    folder
}

#[test]
#[ignore = "needs WARREN_CORPUS"]
fn the_games_and_samples_of_the_corpus_pass_their_checks_and_are_saved_unchanged() {
    let games = copy_of(&corpus("tiled"));
    let samples = copy_of(&corpus("ldtk/samples"));
    let before = [snapshot(&games), snapshot(&samples)];
    for name in
        ["tiled-examples/examples.tiled-project", "tiled-examples/sticker-knight/sticker-knight.world"]
    {
        games.ok(&format!("check {name}"));
        games.ok(&format!("convert {name} -o {name}"));
    }
    // The corpus lacks seven of this game's images.
    let name = "sourceoftales/maps/outside.world";
    games.refused(&format!("check {name}"), &["items/potion-blue.png is missing (and 6 more)"]);
    games.ok(&format!("convert {name} -o {name}"));
    let mut projects = samples.entries("");
    projects.retain(|file| file.extension().is_some_and(|extension| extension == "ldtk"));
    assert!(projects.len() > 5);
    for name in projects.iter().map(|file| file.file_name().unwrap().display()) {
        samples.ok(&format!("check {name}"));
        samples.ok(&format!("convert {name} -o {name}"));
    }
    assert!([snapshot(&games), snapshot(&samples)] == before);
}
