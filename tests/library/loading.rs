//! Loading through a game's own reader. No path here is on the disk, unless a test compares the two.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::{Arc, Mutex};

use regex_lite::{Captures, Regex};
use serde_json::{Value, json};
use warren::{Files, Layout, Map, Preset, Rules};

use crate::{Contents, FIXTURES, contents_of, corpus_folders, fixture, fixtures, levels_of, projects_in};

/// A digest of each image, unless it could not be read.
fn pixels_of(map: &Map) -> Vec<Option<u64>> {
    let digest = |pixels: &[u8]| BuildHasherDefault::<DefaultHasher>::default().hash_one(pixels);
    map.images().iter().map(|image| image.rgba().ok().map(digest)).collect()
}

/// All that the library says of a project.
fn description(map: &Map) -> String {
    let mut parts = vec![format!("{:?}", (map.levels(), map.kinds(), map.tilesets(), map.terrains()))];
    for level in levels_of(map) {
        let layers = level.all_layers();
        let sprites: Vec<_> = layers.iter().map(|layer| level.sprites(&layer.name).unwrap()).collect();
        parts.push(format!("{:?}", (layers, sprites, level.objects(), level.solid_cells())));
    }
    // A game's reader knows a file by another path than the disk does.
    let text = Regex::new(r#"File\("[^"]*/"#).unwrap().replace_all(&parts.concat(), "File(").into_owned();
    // Two files with the same bytes are one image in memory, so their indices differ too.
    let pixels = pixels_of(map);
    let digest = |found: &Captures<'_>| format!("{:?}", pixels[found[1].parse::<usize>().unwrap()]);
    Regex::new(r"image: (?:Some\()?(\d+)").unwrap().replace_all(&text, digest).into_owned()
}

/// Returns how many projects were the same, and the errors of those that open only from the disk.
fn compare_with_disk(folder: &Path) -> (usize, Vec<String>) {
    let contents = contents_of(folder);
    let files = Files::from_bytes(contents.clone());
    let mut same_count = 0;
    let mut refusals = Vec::new();
    for path in projects_in(&contents) {
        match (Map::open(folder.join(path)), Map::open_in(&files, path)) {
            (Ok(on_disk), Ok(in_memory)) => {
                assert!(description(&in_memory) == description(&on_disk), "{path} differs");
                assert!(!in_memory.warnings().concat().contains("<files>"), "{:?}", in_memory.warnings());
                same_count += 1;
            }
            (Ok(_), Err(problem)) => refusals.push(problem.to_string()),
            (Err(problem), opened) => assert!(opened.is_err(), "only the disk gives: {problem}"),
        }
    }
    (same_count, refusals)
}

#[test]
fn every_fixture_is_the_same_in_memory_as_on_the_disk() {
    let (same_count, refusals) = compare_with_disk(Path::new(FIXTURES));
    assert!(same_count > 60, "{same_count}");
    for refusal in refusals {
        assert!(refusal.contains("there is no such file, and "), "{refusal}");
    }
}

#[test]
#[ignore = "needs WARREN_CORPUS"]
fn every_real_project_is_the_same_in_memory_as_on_the_disk() {
    for folder in corpus_folders() {
        let (same_count, refusals) = compare_with_disk(&folder);
        println!("{same_count} are the same. Refused: {refusals:#?}");
        assert!(same_count > 5 * refusals.len().max(1));
    }
}

/// A reader with no listing, and the paths that it has been asked for.
fn recording(contents: Contents) -> (Files, Arc<Mutex<Vec<String>>>) {
    let asked = Arc::new(Mutex::new(Vec::new()));
    let record = asked.clone();
    let files = Files::new(move |path| {
        record.lock().unwrap().push(path.to_owned());
        contents.get(path).cloned().ok_or(ErrorKind::NotFound.into())
    });
    (files, asked)
}

fn fixtures_without(name: &str) -> Files {
    let mut contents = contents_of(FIXTURES);
    contents.remove(name).unwrap();
    Files::from_bytes(contents)
}

fn refusal(files: &Files, path: &str) -> String {
    Map::open_in(files, path).unwrap_err().to_string()
}

#[test]
fn the_reader_is_asked_once_for_each_file_and_never_after_the_opening() {
    let (files, asked) = recording(contents_of(FIXTURES));
    let map = Map::open_in(&files, "./cases/../team/village.tmx").unwrap();
    let mut paths = std::mem::take(&mut *asked.lock().unwrap());
    paths.sort();
    let team = ["props.tsx", "sheet.tsx", "torch.tx", "village.tmx", "village.tmx.warren"];
    assert_eq!(paths[..2], ["cases/large.png", "cases/sheet.png"]);
    assert_eq!(paths[2..], team.map(|name| format!("team/{name}")));
    assert!(map.images().iter().all(|image| image.rgba().is_ok()));
    assert!(asked.lock().unwrap().is_empty());
}

#[test]
fn a_path_may_lead_out_of_the_readers_folder_or_start_at_the_root() {
    let contents = contents_of(FIXTURES);
    for (map, sheet) in
        [("plain.tmx", "sheet.png"), ("../up/plain.tmx", "../up/sheet.png"), ("/a/plain.tmx", "/a/sheet.png")]
    {
        let files = Files::from_bytes([
            (map, contents["cases/plain.tmx"].clone()),
            (sheet, contents["cases/sheet.png"].clone()),
        ]);
        let image = Map::open_in(&files, map).unwrap().images()[0].clone();
        assert_eq!((image.file(), image.size()), (Some(Path::new(sheet)), [64, 32]));
    }
}

#[test]
fn a_file_that_is_only_on_the_disk_is_not_found() {
    let nothing = Files::new(|_| Err(ErrorKind::NotFound.into()));
    for path in [
        "tests/fixtures/cases/plain.tmx",
        "tests/fixtures/v3/fields.warren",
        "tests/fixtures/classic/terrain.txt",
    ] {
        assert!(Map::open(path).is_ok());
        assert_eq!(refusal(&nothing, path), format!("{path}: there is no such file"));
    }
    let rules = "tests/fixtures/v3/rules.json";
    assert!(Rules::load(rules).is_ok());
    assert_eq!(Rules::load_in(&nothing, rules).unwrap_err().file(), Some(Path::new(rules)));
    assert!(Rules::load_in(&nothing, "classic").is_ok());
}

#[test]
fn a_missing_tileset_template_or_map_is_an_error_that_names_it() {
    let cases = [
        ("team/village.tmx", "team/sheet.tsx"),
        ("team/village.tmx", "team/torch.tx"),
        ("cases/two-maps.world", "cases/objects.tmx"),
    ];
    for (path, missing) in cases {
        let expected = format!("{missing}: there is no such file, and {path} needs it");
        assert_eq!(refusal(&fixtures_without(missing), path), expected);
    }
}

#[test]
fn a_damaged_map_of_a_world_is_an_error_that_names_it() {
    let mut contents = contents_of(FIXTURES);
    contents.get_mut("cases/objects.tmx").unwrap().truncate(200);
    let message = refusal(&Files::from_bytes(contents), "cases/two-maps.world");
    assert!(message.starts_with("cases/objects.tmx: "), "{message}");
}

#[test]
fn a_missing_or_damaged_image_is_an_error_only_for_its_pixels() {
    let mut damaged = contents_of(FIXTURES);
    damaged.insert("cases/sheet.png".into(), b"no picture".into());
    let cases = [
        (fixtures_without("cases/sheet.png"), "there is no such file"),
        (Files::from_bytes(damaged), "not a readable PNG"),
    ];
    for (files, cause) in cases {
        let map = Map::open_in(&files, "cases/plain.tmx").unwrap();
        let problem = map.images()[0].rgba().unwrap_err().to_string();
        assert!(problem.starts_with("cases/sheet.png: ") && problem.contains(cause), "{problem}");
        assert_eq!(map.images()[0].file(), Some(Path::new("cases/sheet.png")));
        let sources = |map: &Map| {
            map.sprites("ground")
                .unwrap()
                .iter()
                .map(|sprite| (sprite.picture.source, sprite.target))
                .collect::<Vec<_>>()
        };
        assert_eq!(sources(&map), sources(&fixture("cases/plain.tmx")));
    }
}

#[test]
fn the_readers_own_error_is_passed_on() {
    let files = Files::new(|_| Err(io::Error::other("the archive is damaged")));
    assert_eq!(refusal(&files, "levels/a.ldtk"), "levels/a.ldtk: the archive is damaged");
}

#[test]
fn a_reader_that_panics_leaves_the_disk_to_be_read() {
    let files = Files::new(|_| panic!("the game's own bug"));
    assert!(std::panic::catch_unwind(|| Map::open_in(&files, "a.tmx")).is_err());
    assert!(Map::open(format!("{FIXTURES}/cases/plain.tmx")).is_ok());
}

#[test]
fn ldtk_levels_may_have_files_of_their_own() {
    let mut contents = contents_of(FIXTURES);
    let mut project: Value = serde_json::from_slice(&contents["foreign/game.ldtk"]).unwrap();
    project["externalLevels"] = true.into();
    let levels = if project["worlds"][0].is_object() {
        &mut project["worlds"][0]["levels"]
    } else {
        &mut project["levels"]
    };
    for (index, level) in levels.as_array_mut().unwrap().iter_mut().enumerate() {
        contents.insert(format!("foreign/game/{index}.ldtkl"), level.to_string().into());
        level["layerInstances"] = Value::Null;
        level["externalRelPath"] = format!("game/{index}.ldtkl").into();
    }
    contents.insert("foreign/game.ldtk".into(), project.to_string().into());
    let map = Map::open_in(&Files::from_bytes(contents.clone()), "foreign/game.ldtk").unwrap();
    assert_eq!(description(&map), description(&fixture("foreign/game.ldtk")));

    contents.remove("foreign/game/0.ldtkl");
    let message = refusal(&Files::from_bytes(contents), "foreign/game.ldtk");
    assert!(message.ends_with("its file foreign/game/0.ldtkl is missing"), "{message}");
}

#[test]
fn a_worlds_patterns_and_a_projects_folders_need_a_listing() {
    let mut contents = contents_of(FIXTURES);
    let pattern = json!({"regexp": r"room-(\d+)-(\d+)\.tmx", "multiplierX": 64, "multiplierY": 48});
    contents.insert("cases/rooms.world".into(), json!({"patterns": [pattern]}).to_string().into());
    for name in ["cases/room-0-0.tmx", "cases/room-1-0.tmx", "cases/room-5-2.tmx", "cases/old/room-9-9.tmx"] {
        contents.insert(name.into(), contents["cases/plain.tmx"].clone());
    }
    let (files, _) = recording(contents.clone());
    for path in ["cases/rooms.world", "cases/classes/game.tiled-project"] {
        let message = refusal(&files, path);
        assert!(message.starts_with(path) && message.ends_with("Files::with_listing"), "{message}");
    }
    let files = files.with_listing(contents.into_keys());
    let world = Map::open_in(&files, "cases/rooms.world").unwrap();
    let positions: Vec<_> = world.levels().iter().map(|level| level.position).collect();
    assert_eq!(positions, [[0, 0], [64, 0], [320, 96]]);
    assert_eq!(world.neighbours(), [1]);
    let door = Map::open_in(&files, "cases/classes/door.tmx").unwrap().objects().remove(0);
    assert_eq!(door.fields["strength"].as_integer(), Some(30));
}

#[test]
fn a_companion_brings_its_terrain_and_rules() {
    let with_companion = fixture("companion/map.tmx").level_named("map").unwrap();
    assert_eq!(with_companion.terrain(7, 5), Some("hallway"));
    let alone = Map::open_in(&fixtures_without("companion/map.tmx.warren"), "companion/map.tmx").unwrap();
    assert_eq!(alone.terrain(7, 5), None);
}

#[test]
fn an_aseprite_file_is_decoded() {
    let mut contents = contents_of(FIXTURES);
    let map = String::from_utf8(contents["cases/plain.tmx"].clone()).unwrap();
    contents.insert("foreign/a.tmx".into(), map.replace("sheet.png", "layers.aseprite").into());
    let image = Map::open_in(&Files::from_bytes(contents), "foreign/a.tmx").unwrap().images()[0].clone();
    assert_eq!(image.file(), Some(Path::new("foreign/layers.aseprite")));
    assert!(image.rgba().unwrap().iter().any(|&channel| channel != 0));
}

#[test]
fn rule_files_and_presets_generate_as_they_do_from_the_disk() {
    let [preset, rules] = ["v3/preset.json", "v3/rules.json"];
    let generate = |preset: Preset, rules: Rules| preset.generate(3).unwrap().tile(&rules).unwrap();
    let in_memory =
        generate(Preset::load_in(&fixtures(), preset).unwrap(), Rules::load_in(&fixtures(), rules).unwrap());
    let on_disk = generate(
        Preset::load(format!("{FIXTURES}/{preset}")).unwrap(),
        Rules::load(format!("{FIXTURES}/{rules}")).unwrap(),
    );
    assert_eq!(pixels_of(&in_memory), pixels_of(&on_disk));
    assert!(in_memory.images().iter().any(|image| image.file() == Some(Path::new("v1/art/sheet.png"))));
    for layer in on_disk.layers() {
        assert_eq!(in_memory.sprites(layer), on_disk.sprites(layer));
    }
}

#[test]
fn a_map_that_was_tiled_by_a_games_rules_saves_with_its_images() {
    let rules = Rules::load_in(&fixtures(), "v3/rules.json").unwrap();
    let map = Layout::from_text("....\n....").unwrap().tile(&rules).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.warren");
    map.save(&path).unwrap();
    assert_eq!(pixels_of(&Map::open(&path).unwrap()), pixels_of(&map));

    let problem = fixture("cases/plain.tmx").save(folder.path().join("b.tmx")).unwrap_err();
    assert!(problem.to_string().ends_with("so it cannot be saved"), "{problem}");
}
