//! The Resize dialog's anchor and preview.

use eframe::egui::vec2;

use super::driver::Window;

fn resizing(terrain: &str) -> Window {
    let mut window = Window::with_terrain(terrain);
    window.clicks(&["Level", "Resize level…"]);
    window
}

#[test]
fn the_anchor_stays_put_whether_it_is_chosen_before_or_after_the_size() {
    let mut window = resizing("@.\n.>");
    window.click("Anchor centre");
    window.type_into("New width", "3");
    window.type_into("New width", "4");
    window.click("Resize");
    assert_eq!(window.terrain_text(), "#@.# #.>#");

    window.clicks(&["Level", "Resize level…"]);
    window.type_into("New width", "2");
    window.type_into("New height", "3");
    window.click("Anchor bottom right");
    assert!(window.shows("cut off, with 1 entity"));
    window.click("Resize");
    assert_eq!(window.terrain_text(), "## .# >#");
}

#[test]
fn the_level_is_dragged_within_the_preview() {
    let mut window = resizing("@.\n.>");
    window.type_into("New width", "4");
    let preview = window.rect_of("Resize preview");
    window.drag_widget("Resize preview", preview.center() + vec2(preview.width() / 4.0, 0.0));
    window.click("Resize");
    assert_eq!(window.terrain_text(), "#@.# #.>#");
}
