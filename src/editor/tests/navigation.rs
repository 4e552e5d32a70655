//! Panning and zooming the map.

use eframe::egui::{Event, Key, Modifiers, MouseWheelSource, MouseWheelUnit, Pos2, TouchPhase, Vec2, vec2};

use super::driver::Window;
use crate::editor::render::Camera;

/// Smooth scrolling has ended after this many frames.
const SCROLL_FRAMES: usize = 30;

fn scroll(window: &mut Window, pointer: Pos2, unit: MouseWheelUnit, delta: Vec2) {
    window.hover(pointer);
    window.send(Event::MouseWheel {
        unit,
        delta,
        phase: TouchPhase::Move,
        source: MouseWheelSource::Unknown,
        modifiers: Modifiers::NONE,
    });
    window.run_frames(SCROLL_FRAMES);
}

#[test]
fn the_view_pans_zooms_about_the_pointer_and_fits_again() {
    let mut window = Window::with_example();
    let from = window.cell(5, 5);
    let to = window.cell(15, 5);
    window.drag(&[from, from.lerp(to, 0.5), to]);
    assert!(window.cell(5, 5).distance(to) < 1.5);

    window.send(Event::Zoom(2.0));
    assert!(window.cell(5, 5).distance(to) < 2.5);
    let growth = window.cell(15, 5).distance(window.cell(5, 5)) / from.distance(to);
    assert!((growth - 2.0).abs() < 0.01);

    window.press(Key::Home);
    assert_eq!(window.cell(5, 5), from);
}

#[test]
fn a_wheel_zooms_a_trackpad_pans_and_the_minimap_jumps() {
    let mut window = Window::with_example();
    let pointer = window.cell(5, 5);
    let first_zoom = window.lens().zoom;
    scroll(&mut window, pointer, MouseWheelUnit::Line, vec2(0.0, 6.0));
    assert!(window.lens().zoom > 2.0 * first_zoom);
    assert!(window.cell(5, 5).distance(pointer) < 2.0);

    scroll(&mut window, pointer, MouseWheelUnit::Point, vec2(-40.0, -30.0));
    assert!(window.cell(5, 5).distance(pointer - vec2(40.0, 30.0)) < 2.5);

    let size = window.level().size;
    let minimap = window.rect_of("Overview");
    window.click_at(minimap.lerp_inside([20.5 / size.width as f32, 10.5 / size.height as f32]));
    assert!(window.cell(20, 10).distance(window.rect_of("Map").center()) < 2.0);

    // With Space held, the brush pans and does not paint.
    window.click("Brush");
    window.queue_key_down(Key::Space);
    let from = window.cell(20, 10);
    window.drag(&[from, from + vec2(30.0, 0.0), from + vec2(60.0, 0.0)]);
    assert!((window.cell(20, 10).x - from.x - 60.0).abs() < 2.0);
    assert!(!window.is_modified());
}

#[test]
fn zooming_out_ends_while_the_level_is_in_sight_and_never_reads_as_nothing() {
    let mut window = Window::with_example();
    let fitting = window.lens().zoom;
    window.hover(window.cell(5, 5));
    window.send(Event::Zoom(1e-6));
    window.press(Key::Minus);
    assert!((fitting / window.lens().zoom - 16.0).abs() < 0.01);

    window.set_camera(Camera { centre: Pos2::ZERO, zoom: 0.0003 });
    window.settle();
    assert!(window.shows(" 0.03 %"));
}
