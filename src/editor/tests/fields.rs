//! Properties of one entity or level, limits, and the controls for files, tiles, multi-line text and classes.

use eframe::egui::{Event, Key};

use super::driver::Window;
use crate::field::{Field, Fields, Limits};
use crate::grid::{Cell, Rect, Size};

fn with_start_chosen() -> Window {
    let mut window = Window::with_terrain("@m.");
    window.clicks(&["Fold Layers", "Choose entities"]);
    window.click_cell(0, 0);
    window
}

fn add_property(window: &mut Window, name: &str, field_type: &str) {
    window.click("Add property");
    window.type_into("Name of property", name);
    window.clicks(&[&format!("Type of {name}"), field_type]);
}

fn own_fields(window: &Window) -> Fields {
    window.entities()[0].fields.clone()
}

#[test]
fn a_property_is_added_renamed_and_removed_on_one_entity() {
    let mut window = with_start_chosen();
    let kinds = window.project().kinds.clone();
    let before = own_fields(&window);
    add_property(&mut window, "gold", "integer");
    window.type_into("gold", "7");
    window.type_into("Name of gold", "coins");
    assert_eq!(own_fields(&window)["coins"], Field::Integer(7));
    assert_eq!(window.project().kinds, kinds);

    window.click("Add property");
    window.type_into("Name of property", "coins");
    assert!(window.has_toasted("already a field"));
    window.clicks(&["Remove field property", "Remove field coins"]);
    assert_eq!(own_fields(&window), before);
    window.undo(1);
    assert!(own_fields(&window).contains_key("coins"));
}

#[test]
fn a_level_has_a_file_that_is_browsed_for_or_typed() {
    let mut window = Window::saved_as("a.warren");
    window.clicks(&["Fold Layers", "Levels"]);
    add_property(&mut window, "song", "file");
    window.choose_file("theme.ogg");
    window.click("Choose a file for song");
    let file = |window: &Window, name: &str| Field::File(window.path(name).to_string_lossy().into());
    assert_eq!(window.level().fields["song"], file(&window, "theme.ogg"));
    window.type_into("song", "music/b.ogg");
    assert_eq!(window.level().fields["song"], file(&window, "music/b.ogg"));
}

#[test]
fn enter_starts_a_line_of_multi_line_text() {
    let mut window = with_start_chosen();
    add_property(&mut window, "words", "multiline");
    window.click_at(window.rect_of("words").center());
    window.send(Event::Text("one".into()));
    window.press(Key::Enter);
    window.send(Event::Text("two".into()));
    window.click_at(window.rect_of("Add property").center());
    assert_eq!(own_fields(&window)["words"], Field::Multiline("one\ntwo".into()));
    assert!(own_fields(&window).contains_key("property"));
}

#[test]
fn a_tile_is_picked_and_widened_to_a_block() {
    let mut window = with_start_chosen();
    add_property(&mut window, "icon", "tile");
    window.click("icon");
    window.widget("Tile sheet").scroll_to_me();
    window.run_frames(60);
    window.click_tile(Cell::new(4, 3), 8);
    window.type_into("Columns of icon", "2");
    let Field::Tile(Some(block)) = own_fields(&window)["icon"] else { panic!("no tile was picked") };
    assert_eq!(block.cells, Rect::at(Cell::new(4, 3), Size::new(2, 1)));
}

#[test]
fn a_class_is_made_and_its_member_is_held_to_its_limits() {
    let mut window = with_start_chosen();
    add_property(&mut window, "stats", "new class");
    window.clicks(&["Class (Stats)", "Add member"]);
    window.type_into("Name of member", "hp");
    window.type_into("stats.hp", "50");
    window.type_into("Max of hp", "9");
    let class = window.project().kind_named("Stats").unwrap();
    assert_eq!(class.fields.limits_of("hp"), Limits { min: None, max: Some(9.0) });
    assert_eq!(own_fields(&window)["stats.hp"], Field::Integer(9));
    window.type_into("stats.hp", "8");
    window.type_into("stats.hp", "20");
    assert_eq!(own_fields(&window)["stats.hp"], Field::Integer(9));

    window.click("Remove field stats");
    assert!(own_fields(&window).keys().all(|name| !name.starts_with("stats")));
}
