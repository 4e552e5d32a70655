//! The list of levels, and the world view.

use eframe::egui::vec2;

use super::driver::Window;
use crate::grid::{Pixel, Size};

#[test]
fn levels_are_renamed_duplicated_resized_and_removed() {
    let mut window = Window::with_terrain("@.\n.>");
    window.clicks(&["Levels", "Duplicate level"]);
    window.type_into("Level name", "Crypt");
    window.click("Resize level…");
    window.type_into("Left", "2");
    window.type_into("Bottom", "-1");
    window.click("Resize");
    assert_eq!(window.terrain_text(), "##@.");

    window.drag_widget("Drag level Crypt", window.rect_of("Level Level 1").center_top() + vec2(0.0, 3.0));
    assert_eq!(window.project().levels[0].name, "Crypt");

    window.clicks(&["Level Level 1", "Remove level"]);
    assert_eq!(window.project().levels.len(), 1);
    assert_eq!(window.terrain_text(), "##@.");
}

#[test]
fn the_world_view_moves_levels_and_resizes_them_by_an_edge() {
    let mut window = Window::with_terrain("@...\n....\n....\n...>");
    window.clicks(&["Levels", "Add level", "World view"]);
    let first_level = window.rect_of("World: Level 1");
    let cell_side = first_level.width() / 4.0;
    window.drag_widget("World: Level 1", first_level.center() + vec2(cell_side, 2.0 * cell_side));
    assert_eq!(window.level().name, "Level 1");
    assert_eq!(window.level().position, Pixel::new(16, 32));

    let top_edge = window.rect_of("Drag the top edge").center();
    window.drag_widget("Drag the top edge", top_edge - vec2(0.0, 2.0 * cell_side));
    assert_eq!(window.level().size, Size::new(4, 6));
    assert_eq!(window.level().position, Pixel::new(16, 0));
    assert_eq!(window.document().history().labels(), ["add level", "move level", "resize level"]);
}
