//! Neighbours round the shown level, levels in files of their own, and searching them all.

use eframe::egui::Key;

use super::driver::Window;
use crate::editor::model::{Command, LevelCommand, SelectionAction};
use crate::editor::render::Camera;
use crate::formats::{self, Sources};
use crate::grid::{Cell, Pixel, Rect};
use crate::project::{Edit, Level};
use crate::rules::MAIN_TERRAIN;
use crate::testing::classic;

/// Two levels of four columns each, both in view.
fn cut_in_two() -> Window {
    let mut window = Window::with_terrain("@.m....>\n########\n########");
    window.dispatch(SelectionAction::SetCells(Some(Rect::of(Cell::new(4, 0)).into())));
    window.dispatch(Command::Level(LevelCommand::Cut));
    window.set_camera(Camera { centre: [64.0, 24.0].into(), zoom: 3.0 });
    window.settle();
    window
}

fn has_ground(level: &Level, x: i32, y: i32) -> bool {
    level.terrain(MAIN_TERRAIN).unwrap().cells().get(Cell::new(x, y)) != 0
}

#[test]
fn a_click_enters_a_neighbour_without_painting_or_moving_the_view() {
    let mut window = cut_in_two();
    assert_eq!(window.results().neighbours.len(), 1);
    window.press(Key::B);
    let point = window.cell(5, 2);
    window.click_at(point);
    assert_eq!(window.level().name, "Level 1 east");
    assert_eq!(window.cell(1, 2), point);
    assert_eq!(window.document().history().labels(), ["cut level"]);
}

#[test]
fn a_stroke_crosses_the_border_of_a_seamless_world_as_one_step() {
    let mut window = cut_in_two();
    window.press(Key::B);
    window.stroke(&[[2, 2], [6, 2]]);
    assert!(has_ground(window.level(), 3, 2) && has_ground(window.results().neighbours[0].level(), 2, 2));
    window.undo(1);
    assert!(!has_ground(window.level(), 3, 2) && !has_ground(&window.project().levels[1], 2, 2));

    window.apply(Edit::SetSeamless(false));
    window.stroke(&[[2, 2], [6, 2]]);
    assert!(has_ground(window.level(), 3, 2) && !has_ground(&window.project().levels[1], 0, 2));
}

#[test]
fn the_player_walks_into_the_neighbour() {
    let mut window = Window::with_terrain("@.......\n#######>");
    window.apply(window.project().cutting(window.level(), Cell::new(2, 0)).unwrap());
    window.press(Key::F5);
    window.hold(Key::ArrowRight, 40);
    assert_eq!(window.level().name, "Level 1 east");
}

#[test]
fn a_kind_is_found_in_every_level_and_replaced_in_one_step() {
    let mut window = cut_in_two();
    window.apply(Edit::AddLevel(Box::new(window.project().copy_of_level(window.level()))));
    window.control(Key::F);
    window.clicks(&["Search by Kind", "Kind to find", "monster", "Find all"]);
    assert!(window.shows("Found 2 in 2 level(s)."));
    let copy = window.project().levels[2].name.clone();
    window.click(&format!("Found in {copy}: monster"));
    assert_eq!((&window.level().name, window.workspace().selection.entity_ids.len()), (&copy, 1));

    window.clicks(&["Kind to put in", "treasure", "Replace everywhere", "Find all"]);
    assert!(window.shows("Found 0 in 0 level(s)."));
    window.undo(1);
    window.click("Find all");
    assert!(window.shows("Found 2 in 2 level(s)."));
}

/// Twelve levels that lie apart, each in its own file.
fn with_level_files() -> Window {
    let mut project = classic("####\n#@>#\n####").project().edited(&Edit::SetFilePerLevel(true)).unwrap();
    for index in 1..12 {
        let level = Level {
            name: format!("Room {index}"),
            position: Pixel::new(1000 * index, 0),
            ..project.copy_of_level(&project.levels[0])
        };
        project.levels.push(level.shared());
    }
    let mut window = Window::new();
    formats::save_project(&project, &window.path("game.warren"), &Sources::default()).unwrap();
    window.open("game.warren");
    window
}

#[test]
fn only_the_levels_that_are_shown_are_read_and_only_those_edited_are_saved() {
    let mut window = with_level_files();
    window.clicks(&["Levels", "Level Room 1", "Objects", "Rules", "Paint"]);
    window.press(Key::B);
    window.click_cell(0, 0);
    window.control(Key::S);
    assert!(window.has_toasted("Room_1-"));
    assert_eq!(window.project().levels_in_memory().count(), 2);
    window.click("World view");
    assert_eq!(window.results().thumbnails.count(), 12);
}

#[test]
fn a_level_whose_file_is_damaged_is_not_entered() {
    let mut window = with_level_files();
    let files = std::fs::read_dir(window.path("game.levels")).unwrap().map(|entry| entry.unwrap().path());
    for file in files.filter(|file| file.to_string_lossy().contains("Room_2-")) {
        std::fs::write(file, "{").unwrap();
    }
    window.clicks(&["Levels", "Level Room 2"]);
    assert_eq!(window.level().name, "Level 1");
    assert!(window.has_toasted("Room_2-"));
}
