//! Zooming and panning the palette.

use eframe::egui::{Event, Key, PointerButton, Pos2, vec2};

use super::driver::Window;
use crate::grid::Cell;

const SHEET: &str = "Tile sheet";

fn tile_on_brush(window: &Window) -> Cell {
    window.workspace().brush.ink.tiles().unwrap().all_tiles().next().unwrap().at()
}

fn drag_with(window: &mut Window, button: PointerButton, from: Pos2, to: Pos2) {
    window.hover(from);
    window.button_down(from, button);
    window.hover(from.lerp(to, 0.5));
    window.hover(to);
    window.button_up(to, button);
    window.settle();
}

#[test]
fn the_palette_zooms_about_the_pointer_and_pans_without_picking() {
    let mut window = Window::with_case("plain.tmx");
    let usual = window.rect_of(SHEET);
    window.hover(usual.min + vec2(1.0, 1.0));
    window.send(Event::Zoom(2.0));
    let pointer = window.rect_of(SHEET).lerp_inside([0.6, 0.1]);
    window.hover(pointer);
    window.send(Event::Zoom(2.0));
    let zoomed = window.rect_of(SHEET);
    assert_eq!(zoomed.width(), 4.0 * usual.width());
    window.click_at(pointer);
    assert_eq!(tile_on_brush(&window), Cell::new(2, 0));

    drag_with(&mut window, PointerButton::Middle, pointer, pointer + vec2(60.0, 0.0));
    window.queue_key_down(Key::Space);
    drag_with(&mut window, PointerButton::Primary, pointer - vec2(100.0, 0.0), pointer - vec2(60.0, 0.0));
    window.press(Key::Space);
    assert!((window.rect_of(SHEET).left() - zoomed.left() - 100.0).abs() < 2.0);
    assert_eq!(tile_on_brush(&window), Cell::new(2, 0));

    window.click("Tiles at their usual size");
    assert_eq!(window.rect_of(SHEET), usual);
}

#[test]
fn the_buttons_zoom_and_stay_put_and_the_grid_is_remembered() {
    let mut window = Window::with_case("plain.tmx");
    let usual = window.rect_of(SHEET).width();
    let button = window.rect_of("Larger tiles");
    window.click("Larger tiles");
    assert!(window.rect_of(SHEET).width() > usual);
    window.clicks(&["Smaller tiles", "Smaller tiles", "Palette grid"]);
    assert!(window.rect_of(SHEET).width() < usual);
    assert_eq!(window.rect_of("Larger tiles"), button);
    assert!(!window.restarted().preferences().palette_grid);
}
