//! A companion that is damaged or stale loses nothing.

use serde_json::{Value, json};

use super::support::Folder;
use crate::grid::Cell;
use crate::project::LevelEdit;

#[test]
fn a_damaged_companion_is_named_and_never_written() {
    let folder = Folder::new();
    let mut session = folder.open("map.tmx");
    session.generate_dungeon("classic", 1);
    session.save();
    let sound = folder.text("map.tmx.warren");
    let damaged = [
        (format!("<<<<<<< HEAD\n{sound}"), "not valid JSON"),
        (sound.replacen("\"version\": 1", "\"version\": 9", 1), "from a newer Warren"),
        (sound.replacen("\"#####", "\"~####", 1), "is no terrain's symbol"),
        (String::new(), "the file is empty"),
    ];
    for ((text, cause), x) in damaged.into_iter().zip(0..) {
        folder.write("map.tmx.warren", &text);
        let mut session = folder.open("map.tmx");
        let [warning] = &session.warnings[..] else { panic!("{:?}", session.warnings) };
        assert!(warning.contains("map.tmx.warren") && warning.contains(cause), "{warning}");
        assert!(session.layer("floor").has_content());

        let layer = session.layer("floor").id;
        let paint = session.ground_tile(0).into();
        session.edit_level(LevelEdit::PaintTiles { layer, cells: vec![Cell::new(x, 0)], paint });
        assert_eq!(session.save(), ["map.tmx"]);
        session.edit_level(LevelEdit::SetTileSeed(4));
        let Err(problem) = session.source.save(&session.project) else { panic!("it was saved") };
        assert!(problem.to_string().contains("would lose what the file holds"), "{problem}");
        assert_eq!(folder.text("map.tmx.warren"), text);
    }
}

#[test]
fn a_map_whose_rules_are_gone_keeps_its_tiles() {
    let folder = Folder::new();
    let mut session = folder.open("all.world");
    session.generate_dungeon("classic", 1);
    session.save();
    std::fs::remove_file(folder.path("all.world.warren")).unwrap();
    let opened = folder.open("map.tmx");
    assert!(opened.warnings[0].contains("all.world.warren, which is missing"), "{:?}", opened.warnings);
    assert!(opened.layer("floor").has_content());
}

/// The places of all numbers and texts within a value.
fn leaves(value: &Value, pointer: &str, found: &mut Vec<String>) {
    match value {
        Value::Object(members) => {
            for (key, member) in members {
                leaves(member, &format!("{pointer}/{key}"), found);
            }
        }
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate().take(2) {
                leaves(item, &format!("{pointer}/{index}"), found);
            }
        }
        _ => found.push(pointer.into()),
    }
}

#[test]
fn no_value_in_a_levels_entry_keeps_the_map_from_opening() {
    let folder = Folder::new();
    for entry in std::fs::read_dir("tests/fixtures/companion").unwrap().map(Result::unwrap) {
        std::fs::copy(entry.path(), folder.path(entry.file_name().to_str().unwrap())).unwrap();
    }
    let sound: Value = serde_json::from_str(&folder.text("map.tmx.warren")).unwrap();
    let mut pointers = Vec::new();
    leaves(&sound["levels"], "/levels", &mut pointers);
    assert!(pointers.len() > 30);
    for pointer in pointers {
        for value in [json!(i32::MAX), json!(i32::MIN), json!(0), json!("@-9 x")] {
            let mut damaged = sound.clone();
            *damaged.pointer_mut(&pointer).unwrap() = value;
            folder.write("map.tmx.warren", &damaged.to_string());
            folder.open("map.tmx").project.validate().unwrap();
        }
    }
}
