//! Controls stay where they are, drop-downs open in front, and Enter confirms a dialog.

use eframe::egui::{Event, Key, Modifiers, PointerButton};

use super::driver::{Window, numbered_sheet};
use super::own_art::drop_sheet;
use crate::editor::model::{Command, LevelCommand, RuleAction};
use crate::grid::Cell;

#[test]
fn the_paint_panel_stays_put_whatever_is_picked() {
    let mut window = Window::with_example();
    window.clicks(&["Add biome", "Terrain room", "Terrain settings"]);
    let places = |window: &Window| ["Terrain name", "key", "Load sheet…"].map(|name| window.rect_of(name));
    let first = places(&window);
    for ink in ["key", "Terrain biome", "monster", "Terrain hallway"] {
        window.click(ink);
        assert_eq!(places(&window), first, "{ink}");
    }
    window.click_tile(Cell::ZERO, 16);
    assert_eq!(places(&window), first);
}

#[test]
fn a_rule_s_pattern_stays_put_when_it_can_no_longer_fire() {
    let mut window = Window::with_example();
    window.click("Rules");
    window.dispatch(RuleAction::Select { list: window.workspace().rules.list, rule: Some(0) });
    window.settle();
    let centre = format!("Cell {}", Cell::ZERO);
    let first = window.rect_of(&centre);
    window.click("Duplicate rule");
    let as_copy = window.rect_of(&centre);
    assert!(window.shows("can never fire"));
    let row_height = window.rect_of("Rule name").height() + 8.0;
    assert!(as_copy.top() - first.top() < row_height, "only the original's row is above it");
}

#[test]
fn a_dialog_s_controls_stay_put_when_its_content_changes() {
    let mut window = Window::with_example();
    drop_sheet(&mut window, "moss.png", "edge-4x4");
    let places =
        |window: &Window| ["Layout", "Draws", "Tile width", "Cancel"].map(|name| window.rect_of(name));
    let first = places(&window);
    for clicks in [["Layout", "blob-gamemaker"], ["Layout", "dual-grid"], ["Draws", "hallway"]] {
        window.clicks(&clicks);
        assert_eq!(places(&window), first, "{clicks:?}");
    }
}

#[test]
fn a_drop_down_is_in_front_of_its_dialog_after_a_click_within_one_frame() {
    let mut window = Window::with_example();
    drop_sheet(&mut window, "moss.png", "edge-4x4");
    window.clicks(&["Layout", "corner-4x4"]);
    window.click_tile(Cell::ZERO, 4);
    let pos = window.rect_of("Layout").center();
    window.hover(pos);
    let button = |pressed| Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    window.send_in_one_frame([button(true), button(false)]);
    window.click_at(window.rect_of("blob-12x4").center());
    assert!(window.shows("takes 12×4 tiles"));
}

#[test]
fn enter_confirms_a_dialog_unless_it_ends_typing_or_the_dialog_is_not_ready() {
    let mut window = Window::with_example();
    let tilesets = window.project().tilesets.len();
    numbered_sheet(64).save(window.path("own.png")).unwrap();
    window.drop_file("own.png");
    window.type_into("Tile width", "100");
    window.press(Key::Enter);
    window.type_into("Tile width", "16");
    assert!(window.has_dialog());
    window.press(Key::Enter);
    assert_eq!(window.project().tilesets.len(), tilesets + 1);

    window.dispatch(Command::Level(LevelCommand::Resize));
    window.settle();
    window.type_into("New width", "50");
    window.press(Key::Enter);
    assert_eq!(window.level().size.width, 50);

    window.control(Key::N);
    window.choose_file("a.warren");
    window.press(Key::Enter);
    assert_eq!(window.read_project("a.warren").levels[0].size.width, 50);
}
