//! The Graph editor.

use eframe::egui::{Key, vec2};

use super::driver::Window;
use crate::editor::model::{Command, GeneratorAction};
use crate::grid::{Rect, Size};
use crate::project::RoomGraph;

fn with_graph() -> Window {
    let mut window = Window::new();
    window.dispatch(GeneratorAction::UsePreset("graph".into()));
    window.settle();
    window
}

fn graph(window: &Window) -> &RoomGraph {
    window.level().recipe.as_ref().unwrap().graph.as_ref().unwrap()
}

fn bounds_of(window: &Window, room: &str) -> Option<Rect> {
    let plan = &window.level().plan;
    Some(plan.rooms[plan.room_named(room)?])
}

#[test]
fn a_room_that_is_drawn_appears_in_the_level_as_one_undo_step() {
    let mut window = with_graph();
    let before = window.project().clone();
    let empty_spot = window.rect_of("Room pantry").center() - vec2(0.0, 70.0);
    window.drag_widget("Link from chapel", empty_spot);
    assert!(bounds_of(&window, "room").is_some());
    assert_eq!(window.workspace().selection.cells, bounds_of(&window, "room").map(Into::into));

    window.type_into("Room name", "vestry");
    window.click("Own size");
    assert_eq!(bounds_of(&window, "vestry").unwrap().size(), Size::new(9, 7));
    window.undo(3);
    assert_eq!(*window.project(), before);
}

#[test]
fn selecting_a_node_selects_its_room_and_the_other_way_round() {
    let mut window = with_graph();
    window.click("Room hall");
    assert_eq!(window.workspace().selection.cells, bounds_of(&window, "hall").map(Into::into));

    let library = bounds_of(&window, "library").unwrap().centre();
    window.press(Key::R);
    window.click_cell(library.x, library.y);
    window.type_into("Room name", "archive");
    assert!(graph(&window).room_named("library").is_none());
    assert!(bounds_of(&window, "archive").is_some());
}

#[test]
fn a_fault_is_shown_and_the_level_waits_until_it_is_mended() {
    let mut window = with_graph();
    let ground = window.level().ground();
    window.click("Room armoury");
    window.press(Key::Delete);
    assert!(window.shows("no room has key a"));
    assert!(graph(&window).room_named("armoury").is_none());
    assert_eq!(window.level().ground(), ground);

    window.click("Room guards");
    window.clicks(&["Room key", "a"]);
    assert!(!window.shows("no room has key a"));
    assert_eq!(bounds_of(&window, "armoury"), None);
}

#[test]
fn linking_two_rooms_selects_the_link_and_moving_a_node_leaves_the_level_alone() {
    let mut window = with_graph();
    let links = graph(&window).links.len();
    let guards = window.rect_of("Room guards").center();
    window.drag_widget("Link from gate", guards);
    window.clicks(&["Lock", "b"]);
    assert_eq!(graph(&window).links[links].lock, Some('b'));

    let ground = window.level().ground();
    let position = graph(&window).rooms[0].position;
    window.drag_widget("Room gate", guards - vec2(120.0, 0.0));
    assert_ne!(graph(&window).rooms[0].position, position);
    assert_eq!(window.level().ground(), ground);
}

#[test]
fn a_generated_level_becomes_a_graph_that_is_saved_and_loaded_as_dot() {
    let mut window = Window::new();
    let first = window.project().clone();
    let room_count = window.level().plan.rooms.len();
    window.dispatch(Command::EditAsGraph);
    window.settle();
    assert_eq!(*window.project(), first);
    window.click("Add room");
    assert_eq!(window.level().plan.rooms.len(), room_count + 1);

    window.choose_file("rooms.dot");
    window.click("Save room graph…");
    assert!(window.read_text("rooms.dot").contains(r#"tag="start""#));
    window.write_file("other.dot", "graph { x -- y -- z }");
    window.drop_file("other.dot");
    assert_eq!(window.level().plan.names, ["x", "y", "z"]);
}
