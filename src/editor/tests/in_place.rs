//! Other editors' projects in the window: saving them in place, and finding nothing of the demo in them.

use eframe::egui::{Key, Modifiers};

use super::driver::Window;
use crate::editor::model::{Command, LevelCommand, PreferenceAction, Question};
use crate::grid::Cell;
use crate::project::{Edit, Export, LevelEdit};

pub const MAP: &str = "plain.tmx";
pub const FIRST_ROW: &str = "1,2,3,4,";
/// The first row once [`paint_first_cell`] has been at it.
pub const PAINTED_ROW: &str = "8,2,3,4,";
const NOTICE: &str = "in place";

pub fn paint_first_cell(window: &mut Window) {
    window.click_tile(Cell::new(3, 1), 4);
    window.click_cell(0, 0);
}

fn problems(window: &Window) -> Vec<&str> {
    window
        .results()
        .analysis
        .as_ref()
        .unwrap()
        .problems
        .iter()
        .map(|problem| problem.message.as_str())
        .collect()
}

#[test]
fn a_painted_tile_is_one_changed_line_and_undo_brings_back_the_first_bytes() {
    let mut window = Window::with_case(MAP);
    let original = window.read_text(MAP);
    paint_first_cell(&mut window);
    assert_eq!(window.title(), "plain* - Warren");
    window.control(Key::S);
    assert_eq!(window.read_text(MAP), original.replace(FIRST_ROW, PAINTED_ROW));
    assert_eq!(window.title(), "plain - Warren");
    assert_eq!(window.preferences().recent, [window.path(MAP)]);
    assert!(!window.path("plain.tmx.warren").exists());
    assert!(window.has_toasted(NOTICE));

    window.undo(1);
    window.control(Key::S);
    assert_eq!(window.read_text(MAP), original);
    assert!(!window.has_toasted(NOTICE));

    let mut window = window.restarted();
    window.clicks(&["File", "Open recent", MAP]);
    window.control(Key::S);
    let toasts = window.take_toasts().concat();
    assert!(toasts.contains("No file had to change") && !toasts.contains(NOTICE), "{toasts}");
}

#[test]
fn a_tile_is_placed_on_an_object_layer_as_an_object() {
    let mut window = Window::with_case("objects.tmx");
    let original = window.read_text("objects.tmx");
    window.click("Layer things");
    window.click_tile(Cell::new(2, 0), 4);
    window.click_cell(3, 2);
    assert_eq!(window.project().kind_name(window.entities().last().unwrap().kind), "chest");
    window.control(Key::S);
    // The tileset aligns its objects by their centres.
    let added =
        "  <object id=\"40\" gid=\"3\" x=\"56\" y=\"40\" width=\"16\" height=\"16\"/>\n </objectgroup>";
    let expected =
        original.replace(" </objectgroup>", added).replace("nextobjectid=\"40", "nextobjectid=\"41");
    assert_eq!(window.read_text("objects.tmx"), expected);
    assert!(!window.path("objects.tmx.warren").exists());
}

#[test]
fn an_ldtk_project_is_saved_in_place() {
    let mut window = Window::with_case(MAP);
    let original = include_str!("../../../tests/fixtures/foreign/old.ldtk").replace("../v1/art/", "");
    window.write_file("old.ldtk", &original);
    window.open("old.ldtk");
    window.close_dialog();
    window.click("Terrain walls");
    window.click_cell(1, 0);
    window.control(Key::S);
    let saved = crate::Map::open(window.path("old.ldtk")).unwrap();
    assert_eq!(saved.terrain(1, 0), Some("walls"));
    window.close_dialog();
    window.undo(1);
    window.control(Key::S);
    assert_eq!(window.read_text("old.ldtk"), original);
}

#[test]
fn save_as_makes_a_warren_project_and_leaves_the_map() {
    let mut window = Window::with_case(MAP);
    let original = window.read_text(MAP);
    paint_first_cell(&mut window);
    window.choose_file("own.warren");
    window.shortcut(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    window.click_cell(1, 0);
    window.control(Key::S);
    assert_eq!(window.read_project("own.warren"), *window.project());
    assert_eq!(window.read_text(MAP), original);
    assert!(!window.has_toasted(NOTICE));
}

#[test]
fn closing_asks_and_saves_in_place() {
    let mut window = Window::with_case(MAP);
    paint_first_cell(&mut window);
    window.click_close_button();
    assert_eq!(window.question(), Some(Question::Unsaved { name: "plain".into() }));
    window.click("Save changes");
    assert!(window.read_text(MAP).contains(PAINTED_ROW));
    assert!(window.may_close());
}

#[test]
fn an_export_runs_on_save_and_never_replaces_one_of_the_maps() {
    let mut window = Window::with_case("two-maps.world");
    let original = window.read_text("objects.tmx");
    window.choose_file("objects.tmx");
    window.clicks(&["Export", "Tiled map (.tmx)…"]);
    assert!(window.has_toasted("files that were read"));

    let level = Some(window.level().id);
    let [picture, map] = ["out.png", "objects.tmx"]
        .map(|name| Export { on_save: true, ..Export::new(window.path(name), level) });
    window.apply(Edit::SetExports(vec![picture]));
    window.control(Key::S);
    assert!(window.path("out.png").exists());
    window.apply(Edit::SetExports(vec![map]));
    window.control(Key::S);
    assert!(window.has_toasted("files that were read"));
    assert_eq!(window.read_text("objects.tmx"), original);
}

#[test]
fn work_is_recovered_into_the_map_and_asks_if_that_has_changed_since() {
    let mut window = Window::with_case("objects.tmx");
    let original = window.read_text("objects.tmx");
    paint_first_cell(&mut window);
    let mut window = window.restarted();
    window.click("Recover");
    window.control(Key::S);
    assert_eq!(window.read_text("objects.tmx"), original.replace(FIRST_ROW, PAINTED_ROW));

    window.click_tile(Cell::new(3, 1), 4);
    window.click_cell(1, 0);
    let mut window = window.restarted();
    window.change_file("objects.tmx", "7,8,1,2", "1,1,1,1");
    window.click("Recover");
    window.control(Key::S);
    assert_eq!(window.question(), Some(Question::Overwrite { name: "objects.tmx".into() }));
    window.click("Replace it");
    assert_eq!(window.read_text("objects.tmx"), original.replace(FIRST_ROW, "8,8,3,4,"));
}

#[test]
fn their_map_has_no_hint_no_demo_kind_and_no_dungeon_problem() {
    let mut window = Window::with_case("objects.tmx");
    window.dispatch(PreferenceAction::SetHintsRead(0));
    window.settle();
    assert!(!window.has_dialog());
    for demo in ["Roll a dungeon", "monster", "Terrain room"] {
        assert!(!window.shows(demo), "{demo}");
    }
    assert_eq!(problems(&window), [""; 0]);
    window.press(Key::F5);
    window.click("Play it");
    assert!(window.is_playing(), "{:?}", window.take_toasts());
}

#[test]
fn a_generated_level_of_their_project_is_checked_as_a_dungeon() {
    let mut window = Window::with_case(MAP);
    window.clicks(&["Generator", "Keep size"]);
    window.dispatch(Command::Generate);
    window.settle();
    assert_eq!(problems(&window), [""; 0]);
    let exit = window
        .entities()
        .into_iter()
        .find(|entity| window.project().kind_name(entity.kind) == "exit")
        .unwrap();
    window.apply_to_level(LevelEdit::RemoveEntities(vec![exit.id]));
    assert_eq!(problems(&window), ["there is no exit"]);
}

#[test]
fn a_missing_tileset_is_a_problem_until_it_is_back() {
    let mut window = Window::with_case("missing-tileset.tmx");
    window.close_dialog();
    assert_eq!(problems(&window), ["the tileset gone.tsx, which missing-tileset.tmx names, is missing"]);
    let tileset = r#"<tileset name="back" tilewidth="16" tileheight="16" tilecount="8" columns="4">
        <image source="sheet.png" width="64" height="32"/></tileset>"#;
    window.write_file("gone.tsx", tileset);
    window.wait_until(|window| window.project().tilesets[0].name == "back" && problems(window).is_empty());
}

/// A Tiled project of 600 maps, in the folders `caves` and `towns`.
fn with_many_maps() -> Window {
    let mut window = Window::with_case(MAP);
    let map = window.read_text(MAP).replace("sheet.png", "../sheet.png");
    for folder in ["caves", "towns"] {
        std::fs::create_dir(window.path(folder)).unwrap();
        for number in 0..300 {
            window.write_file(&format!("{folder}/{}{number:03}.tmx", &folder[..4]), &map);
        }
    }
    window.write_file("game.tiled-project", r#"{"folders": ["caves", "towns"]}"#);
    window.open("game.tiled-project");
    window
}

#[test]
fn the_maps_of_a_large_project_are_listed_by_folder_and_can_be_filtered() {
    let mut window = with_many_maps();
    assert_eq!(window.project().levels.len(), 600);
    assert!(
        window.shows("Level cave001") && !window.shows("Level cave050"),
        "only the rows in view are made"
    );
    window.dispatch(Command::Level(LevelCommand::Step(200)));
    window.settle();
    window.run_while_repainting();
    assert!(window.shows("Level cave200"));

    window.type_into("Filter levels", "towns 123");
    assert!(window.shows("Folder towns") && !window.shows("Folder caves"));
    window.click("Level town123");
    paint_first_cell(&mut window);
    window.control(Key::S);
    assert!(window.has_toasted("town123.tmx"));
    assert!(window.read_text("towns/town123.tmx").contains(PAINTED_ROW));

    window.type_into("Filter levels", " ");
    window.click("Folder caves");
    assert!(window.shows("Level town000") && !window.shows("Level cave000"));
}

#[test]
fn the_warnings_of_a_save_are_shown_once() {
    let mut window = Window::with_case(MAP);
    std::fs::create_dir(window.path("maps")).unwrap();
    for name in ["maps/a.tmx", "maps/b.tmx"] {
        window.write_file(name, window.read_text(MAP).replace("sheet.png", "../sheet.png"));
    }
    window.write_file("game.tiled-project", r#"{"folders": ["maps"]}"#);
    window.open("game.tiled-project");
    window.click("Remove level");
    window.control(Key::S);
    assert!(window.shows("Saved, with warnings") && window.shows("Warren deletes no map"));
    window.click("Close");
    window.control(Key::S);
    assert!(!window.has_dialog());
}
