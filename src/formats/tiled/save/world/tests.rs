//! A world's file follows its levels, and changes no further.

use serde_json::json;

use super::*;
use crate::formats::tiled::test_folder::TestFolder;
use crate::grid::{Cell, Rect, Size};
use crate::project::{Edit, LevelEdit};

/// The file's text after an edit, if that changes it, and the warnings.
fn saved(folder: &TestFolder, name: &str, edit: impl Fn(&Project) -> Edit) -> (Option<String>, Vec<String>) {
    let (_, source) = folder.open(name);
    let project = source.baseline.edited(&edit(&source.baseline)).unwrap();
    let mut new_maps = NewMaps::new();
    for level in project.levels.iter().filter(|level| source.file_of(level.id).is_none()) {
        new_maps.insert(level.id, new_map_path(&source, level, &new_maps).unwrap());
    }
    let mut changes = Changes::default();
    let mut report = Report::default();
    save(&source, &project, &new_maps, &mut changes, &mut report).unwrap();
    assert!(changes.iter().all(|(path, _)| path == folder.path(name)));
    (folder.changed_text(name, &changes), report.into_lines())
}

fn in_level(index: usize, edit: LevelEdit) -> impl Fn(&Project) -> Edit {
    move |project| edit.clone().in_level(project.levels[index].id)
}

fn new_level(name: &str) -> impl Fn(&Project) -> Edit {
    move |project| {
        Edit::AddLevel(Box::new(Level {
            name: name.into(),
            ..project.blank_level(&project.levels[0], Size::new(2, 1))
        }))
    }
}

fn parsed(text: Option<String>) -> Value {
    serde_json::from_str(&text.unwrap()).unwrap()
}

#[test]
fn moving_and_resizing_change_only_the_numbers() {
    let folder = TestFolder::with_cases();
    let original = folder.text("two-maps.world");
    let text = |edit| saved(&folder, "two-maps.world", in_level(1, edit)).0;
    assert_eq!(text(LevelEdit::SetSideView(true)), None);
    assert_eq!(
        text(LevelEdit::Place(Pixel::new(-7, 0))).unwrap(),
        original.replace("\"x\": 64", "\"x\": -7")
    );
    let grown = parsed(text(LevelEdit::Resize(Rect::at(Cell::new(0, -1), Size::new(5, 4)))));
    assert_eq!(
        grown["maps"][1],
        json!({"fileName": "objects.tmx", "x": 64, "y": -16, "width": 80, "height": 64})
    );
}

#[test]
fn a_new_level_is_listed_as_tiled_would_list_it_in_the_files_own_layout() {
    let folder = TestFolder::with_cases();
    let original = folder.text("two-maps.world");
    let entry = r#"        },
        {
            "fileName": "a_b.tmx",
            "height": 16,
            "width": 32,
            "x": 192,
            "y": 0
        }
    ],"#;
    let expected = original.replace("        }\n    ],", entry);
    let with_tabs = |text: &str| text.replace("    ", "\t").replace('\n', "\r\n");
    let minified = |text: &str| text.replace([' ', '\n'], "");
    for layout in [&str::to_owned as &dyn Fn(&str) -> String, &with_tabs, &minified] {
        folder.write("a.world", layout(&original));
        assert_eq!(saved(&folder, "a.world", new_level("a/b")).0.unwrap(), layout(&expected));
    }
    let beside_a_namesake = parsed(saved(&folder, "a.world", new_level("far-object")).0);
    assert_eq!(beside_a_namesake["maps"][2]["fileName"], "far-object 2.tmx");
}

#[test]
fn removing_and_reordering_leave_a_skipped_maps_entry_alone() {
    let folder = TestFolder::with_cases();
    let world = |names: &[&str]| json!({"maps": names.iter().map(|name| json!({"fileName": name})).collect::<Value>()});
    folder.write_json("a.world", &world(&["./plain.tmx", "gone.tmx", "objects.tmx"]));
    let removed = saved(&folder, "a.world", |project| Edit::RemoveLevel(project.levels[0].id)).0;
    assert_eq!(parsed(removed), world(&["gone.tmx", "objects.tmx"]));
    let moved =
        saved(&folder, "a.world", |project| Edit::MoveLevel { id: project.levels[0].id, position: 1 }).0;
    assert_eq!(parsed(moved), world(&["objects.tmx", "gone.tmx", "./plain.tmx"]));
}

#[test]
fn a_pattern_stays_until_one_of_its_maps_is_moved_or_removed() {
    let folder = TestFolder::with_cases();
    for name in ["m0_0.tmx", "m1_0.tmx"] {
        folder.write_map(name, "", "");
    }
    let patterns = json!([{"regexp": r"m(\d)_(\d)", "multiplierX": 64, "multiplierY": 48}]);
    folder.write_json("a.world", &json!({"patterns": patterns, "type": "world"}));
    let entry = |name: &str, x: i32| json!({"fileName": name, "x": x, "y": 0, "width": 64, "height": 48});

    let (added, warnings) = saved(&folder, "a.world", new_level("extra"));
    let added = parsed(added);
    assert_eq!((&added["patterns"], &added["maps"][0]["fileName"]), (&patterns, &json!("extra.tmx")));
    assert!(warnings.is_empty());

    let (moved, warnings) = saved(&folder, "a.world", in_level(1, LevelEdit::Place(Pixel::new(99, 0))));
    assert_eq!(
        parsed(moved),
        json!({"maps": [entry("m0_0.tmx", 0), entry("m1_0.tmx", 99)], "type": "world"})
    );
    assert!(warnings[0].contains("one by one"));
    let (removed, _) = saved(&folder, "a.world", |project| Edit::RemoveLevel(project.levels[0].id));
    assert_eq!(parsed(removed), json!({"maps": [entry("m1_0.tmx", 64)], "type": "world"}));
}

#[test]
fn growing_an_infinite_map_does_not_move_its_origin() {
    let folder = TestFolder::with_cases();
    folder.write_map("a.tmx", r#"infinite="1""#, "");
    folder.write_json("a.world", &json!({"maps": [{"fileName": "a.tmx", "x": 5, "y": 0}]}));
    let grow = LevelEdit::Resize(Rect::at(Cell::new(-16, 0), Size::new(32, 16)));
    assert_eq!(saved(&folder, "a.world", in_level(0, grow)).0, None);
    let moved = parsed(saved(&folder, "a.world", in_level(0, LevelEdit::Place(Pixel::new(105, 0)))).0);
    assert_eq!(moved["maps"][0]["x"], 105);
}

#[test]
fn a_level_that_is_removed_from_a_project_keeps_its_file() {
    let folder = TestFolder::with_cases();
    folder.write_map("classes/other.tmx", "", "");
    let (text, warnings) =
        saved(&folder, "classes/game.tiled-project", |project| Edit::RemoveLevel(project.levels[1].id));
    assert!(text.is_none() && warnings[0].contains("other.tmx"), "{warnings:?}");
}
