//! Cutting, pasting and stamps.

use eframe::egui::{Event, Key};

use super::driver::Window;

#[test]
fn a_selection_is_cut_and_pasted_into_another_level() {
    let mut window = Window::with_terrain(".m,#\n..##");
    window.click("Select");
    window.stroke(&[[1, 0], [2, 1]]);
    window.send(Event::Cut);
    assert_eq!(window.terrain_text(), ".### .###");

    window.clicks(&["Levels", "Add level"]);
    window.send(Event::Paste("anything".into()));
    window.press(Key::X);
    window.click_cell(2, 0);
    assert_eq!(window.terrain_text(), "##,m ###.");

    window.undo(3);
    assert_eq!(window.terrain_text(), ".m,# ..##");
}

#[test]
fn tiles_are_copied_to_another_layer_and_saved_as_a_stamp() {
    let mut window = Window::with_example();
    window.clicks(&["Layer wall", "Select"]);
    window.stroke(&[[1, 1], [2, 1]]);
    window.click("Save stamp");
    window.type_into("Stamp name", "corner");
    window.clicks(&["Terrain room", "Layer cliff", "Stamp corner"]);
    window.click_cell(20, 17);
    assert_eq!(window.tile_name("cliff", 20, 17), "wall_top_left");
    assert_eq!(window.tile_name("cliff", 21, 17), window.tile_name("wall", 2, 1));

    window.click("Remove stamp");
    assert!(window.project().stamps.is_empty());
}
