//! When a companion is written, what is in it, and how little it changes.

use std::path::Path;

use schemars::schema_for;

use super::comparison::{assert_same, first_difference};
use super::support::{Folder, MAP};
use crate::field::{Field, Fields};
use crate::formats::companion::file::CompanionFile;
use crate::formats::shared::json;
use crate::formats::{open, open_with_report};
use crate::grid::{Cell, Pixel, Point, Rect, Size};
use crate::id::{EntityId, LayerId};
use crate::project::{Edit, LevelEdit, ROOM};
use crate::rules::{LayerSpec, Role};
use crate::testing::paint;
use crate::tileset::Paint;

#[test]
fn edits_that_tiled_can_hold_make_no_companion() {
    let folder = Folder::new();
    let mut session = folder.open("map.tmx");
    let layer = session.layer("paths").id;
    let tile = session.ground_tile(0).into();
    session.edit_level(LevelEdit::PaintTiles { layer, cells: vec![Cell::new(2, 0)], paint: tile });
    session.edit_level(LevelEdit::PaintTiles { layer, cells: vec![Cell::ZERO], paint: Paint::ERASED });
    let objects = session.level().new_layer(LayerId(9), &LayerSpec::new("more", Role::Entities));
    session.edit_level(LevelEdit::AddLayer { layer: Box::new(objects), position: 2 });
    let zone = session.project.kind_named("zone").unwrap().instance(EntityId(77), Cell::new(1, 1));
    session.edit_level(LevelEdit::PutEntities { layer: Some(LayerId(9)), entities: vec![zone] });
    session.edit_level(LevelEdit::RemoveEntities(vec![EntityId(2)]));
    session.edit_level(LevelEdit::SetFields(Fields::from([("music".into(), Field::Text("calm".into()))])));
    session.edit_level(LevelEdit::Resize(Rect::at(Cell::new(-2, -1), Size::square(9))));
    assert_eq!(session.save(), ["map.tmx"]);
}

#[test]
fn a_companion_goes_when_it_has_nothing_left() {
    let folder = Folder::new();
    let first = folder.contents();
    let mut session = folder.open("map.tmx");
    session.edit_level(LevelEdit::SetSideView(true));
    assert_eq!(session.save(), ["map.tmx.warren"]);

    let mut session = folder.open("map.tmx");
    assert!(session.level().side_view);
    session.edit_level(LevelEdit::SetSideView(false));
    assert_eq!(session.save(), ["map.tmx.warren"]);
    assert!(folder.contents() == first);
}

#[test]
fn a_place_and_a_point_come_back() {
    let folder = Folder::new();
    let mut session = folder.open("map.tmx");
    session.edit_level(LevelEdit::Place(Pixel::new(-50, 7)));
    session.save();
    assert_eq!(folder.text("map.tmx"), MAP);
    assert_same(&session.project, &folder.open("map.tmx").project);

    session.edit_level(LevelEdit::SetFields(Fields::from([(
        "goal".into(),
        Field::Point(Point::new(1.0, 2.5)),
    )])));
    session.save();
    assert!(folder.text("map.tmx").contains(r#"<property name="goal" value="1,2.5"/>"#));
    assert_same(&session.project, &folder.open("map.tmx").project);
}

#[test]
fn a_dungeon_comes_back_and_a_stroke_changes_few_lines() {
    for look_name in ["classic", "cave", "keep"] {
        let folder = Folder::new();
        let mut session = folder.open("map.tmx");
        session.generate_dungeon(look_name, 3);
        session.save();
        let first = folder.contents();
        let [map, companion] = ["map.tmx", "map.tmx.warren"].map(|name| folder.text(name));

        let mut again = folder.open("map.tmx");
        assert_eq!(again.warnings, [""; 0]);
        assert_same(&session.project, &again.project);
        let cell = again.level().ground().filled().nth(40).unwrap().0;
        let old_code = again.level().ground().get(cell);
        again.edit_level(paint([cell], 0));
        assert_eq!(again.save(), ["map.tmx", "map.tmx.warren"]);
        assert!((1..30).contains(&new_lines(&map, &folder.text("map.tmx"))), "{look_name}");
        assert!((1..6).contains(&new_lines(&companion, &folder.text("map.tmx.warren"))), "{look_name}");

        let mut third = folder.open("map.tmx");
        third.edit_level(paint([cell], old_code));
        third.save();
        assert_same(&session.project, &folder.open("map.tmx").project);
        assert_eq!(folder.contents().len(), first.len());
    }
}

fn new_lines(old: &str, new: &str) -> usize {
    new.lines().filter(|line| !old.lines().any(|old_line| old_line == *line)).count()
}

#[test]
fn undoing_a_dungeon_takes_its_files_away_again() {
    let folder = Folder::new();
    let names: Vec<_> = folder.contents().into_keys().collect();
    let mut session = folder.open("map.tmx");
    let opened = session.project.clone();
    session.generate_dungeon("keep", 1);
    session.save();
    session.project = opened;
    session.save();
    assert_eq!(folder.contents().into_keys().collect::<Vec<_>>(), names);
    assert_same(&session.project, &folder.open("map.tmx").project);
}

#[test]
fn a_world_has_its_rules_once_and_a_map_opened_alone_finds_them() {
    let folder = Folder::new();
    let mut session = folder.open("all.world");
    session.generate_dungeon("classic", 2);
    session.save();
    assert_eq!(folder.companions(), ["all.world.warren", "map.tmx.warren", "other.tmx.warren"]);
    assert!(folder.text("all.world.warren").contains("\"lists\""));
    assert!(!folder.text("map.tmx.warren").contains("\"lists\""));

    let mut alone = folder.open("map.tmx");
    assert_eq!(alone.project.rules, session.project.rules);
    assert_eq!(alone.tiled().names(), session.tiled().names());
    let stroke = paint([Cell::ZERO], ROOM);
    alone.edit_level(stroke.clone());
    let definitions = folder.text("all.world.warren");
    let written = alone.save();
    let json = |text: &str| serde_json::from_str(text).unwrap();
    assert_eq!(first_difference("", &json(&definitions), &json(&folder.text("all.world.warren"))), None);
    assert_eq!(written, ["map.tmx", "map.tmx.warren"]);
    session.edit_level(stroke);
    assert_same(&session.project, &folder.open("all.world").project);
}

#[test]
fn a_level_that_is_added_to_a_lone_map_is_in_the_companion() {
    let folder = Folder::new();
    let mut session = folder.open("map.tmx");
    session.edit(&Edit::AddLevel(Box::new(session.project.copy_of_level(session.level()))));
    assert_eq!(session.save(), ["map.tmx.warren"]);
    assert_same(&session.project, &folder.open("map.tmx").project);
}

#[test]
fn opening_a_companion_opens_its_map() {
    let folder = Folder::new();
    let mut session = folder.open("map.tmx");
    session.edit_level(LevelEdit::SetTileSeed(5));
    session.save();
    assert_same(&session.project, &folder.open("map.tmx.warren").project);
    std::fs::remove_file(folder.path("map.tmx")).unwrap();
    let problem = open(&folder.path("map.tmx.warren"), None).unwrap_err().to_string();
    assert!(problem.contains("holds only what Warren keeps beside"), "{problem}");
}

/// The files in `tests/fixtures/companion` were saved in version 1, and must always open whole.
#[test]
fn the_fixture_opens_whole() {
    let opened = open_with_report(Path::new("tests/fixtures/companion/map.tmx"), None).unwrap();
    assert_eq!(opened.warnings, [""; 0]);
    assert_same(&open(Path::new("tests/fixtures/companion/whole.warren"), None).unwrap(), &opened.project);
}

#[test]
fn the_published_schema_is_current() {
    let path = "docs/schemas/companion.schema.json";
    let text = json::pretty(&schema_for!(CompanionFile)).unwrap();
    if std::env::var_os("WARREN_WRITE_SCHEMAS").is_some() {
        std::fs::write(path, &text).unwrap();
    }
    let is_current = std::fs::read_to_string(path).unwrap() == text;
    assert!(is_current, "{path} is stale; run the tests with WARREN_WRITE_SCHEMAS=1");
}
