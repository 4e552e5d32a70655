//! The generator changes the size of a level that the designer gave one only when asked to.

use eframe::egui::Key;

use super::driver::Window;
use super::own_art::{drop_sheet, empty_project};
use crate::grid::{Cell, Size};
use crate::project::{LevelEdit, ROOM};
use crate::testing::paint;

const SIZE: Size = Size::new(30, 20);

#[test]
fn a_hand_made_level_keeps_its_size_through_sliders_presets_and_rerolls() {
    let mut window = empty_project();
    drop_sheet(&mut window, "moss.png", "edge-4x4");
    window.press(Key::Enter);
    window.apply_to_level(paint([Cell::new(28, 19), Cell::new(29, 19)], ROOM));
    let hand_made = window.project().clone();
    window.click("Rooms slider");
    assert_eq!(*window.project(), hand_made, "a setting waits for Generate");

    for clicks in [&["Generate"][..], &["Generate"], &["Preset", "caves"], &["Preset", "bsp"]] {
        let before = window.level().recipe.clone();
        window.clicks(clicks);
        assert_ne!(window.level().recipe, before, "{clicks:?}");
        assert_eq!(window.level().size, SIZE, "{clicks:?}");
    }
    window.click("Rooms slider");
    assert_eq!(window.level().size, SIZE);

    window.clicks(&["Keep size", "Generate"]);
    assert!(window.level().size.area() > SIZE.area());
}

#[test]
fn a_generated_level_that_was_resized_by_hand_keeps_that_size() {
    let mut window = Window::new();
    window.apply_to_level(LevelEdit::Resize(Size::new(90, 70).rect()));
    window.click("Generate");
    assert_eq!(window.level().size, Size::new(90, 70));
}

#[test]
fn a_level_that_is_too_small_for_a_room_stays_as_it_is_and_says_why() {
    let mut window = Window::with_terrain("@..>");
    window.clicks(&["Levels", "Generate"]);
    assert!(!window.is_modified());
    assert!(window.has_toasted("Untick"));
}
