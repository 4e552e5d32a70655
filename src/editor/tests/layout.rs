//! The dock, the hints, the controls' accessible names, and an editor that is left alone.

use eframe::egui::{accesskit, vec2};
use egui_kittest::kittest::NodeT;

use super::driver::{SMALL_SCREEN, Window};
use crate::editor::model::{Pane, Preferences, usual_layout};
use crate::editor::panels::HINT_COUNT;
use crate::editor::services::load_preferences;

#[test]
fn panels_are_docked_remembered_and_reset() {
    let mut window = Window::with_example();
    let usual_map = window.rect_of("Map");
    let history_tab = window.rect_of("History").center();
    window.drag(&[history_tab, usual_map.center(), usual_map.center_bottom() - vec2(0.0, 20.0)]);
    assert!(window.rect_of("Step 0: the start").top() > window.rect_of("Map").bottom());

    window.drag(&[window.rect_of("Slots").center(), usual_map.center(), window.rect_of("Layers").center()]);
    let edge = window.rect_of("Resize the Left side").center();
    window.drag(&[edge, edge + vec2(20.0, 0.0), edge + vec2(60.0, 0.0)]);
    window.widget("Problems").click_secondary();
    window.settle();
    window.click("Close panel");
    let arranged_map = window.rect_of("Map");
    assert!(arranged_map.left() > usual_map.left() + 50.0);

    let mut window = window.restarted();
    assert_eq!(window.rect_of("Map"), arranged_map);
    assert!(window.rect_of("Add slot").right() < arranged_map.left());
    assert!(!window.shows("The exit is"));

    window.clicks(&["Window", "Problems"]);
    assert!(window.preferences().dock.is_shown(Pane::Problems));

    window.clicks(&["Window", "Reset layout"]);
    assert_eq!(window.preferences().dock, usual_layout());
    assert_eq!(window.rect_of("Map"), usual_map);
}

#[track_caller]
fn assert_every_control_has_a_name(window: &Window, last_click: &str) {
    for widget in window.widgets() {
        let node = widget.accesskit_node();
        let is_control = node.data().supports_action(accesskit::Action::Focus);
        let has_name = node.label().is_some_and(|name| name.chars().any(char::is_alphanumeric));
        assert!(has_name || !is_control, "{last_click}: {widget:?}");
    }
}

#[test]
fn every_control_has_a_name_and_the_map_has_room_in_a_small_window() {
    let mut window = Window::of_size(SMALL_SCREEN);
    let clicks = [
        "Brush",
        "Rules",
        "Slots",
        "Levels",
        "History",
        "Paint",
        "key",
        "Properties",
        "Sound",
        "Runs",
        "Play",
        "Inspector",
    ];
    for name in clicks {
        window.click(name);
        assert_every_control_has_a_name(&window, name);
    }
    let map = window.rect_of("Map");
    assert!(map.width() > 600.0 && map.height() > 620.0);
    for name in ["Stop", "World view", "Why this tile?", "Grid"] {
        assert!(window.screen().contains_rect(window.rect_of(name)), "{name}");
    }
}

#[test]
fn the_hints_show_until_they_are_dismissed_for_good() {
    let mut window = Window::new();
    window.clicks(&["Window", "Show the hints again", "Next hint"]);
    assert!(window.shows("Paint it"));

    window.click("Dismiss the hints");
    assert!(!window.shows("Paint it"));
    assert_eq!(load_preferences(&window.data_folder()).hints_read, HINT_COUNT);
    assert_eq!(Preferences::default().hints_read, 0);
}

#[test]
fn an_idle_editor_asks_for_no_frames() {
    let mut window = Window::new();
    let tabs = [
        "Rules",
        "Slots",
        "Why",
        "Paint",
        "Levels",
        "History",
        "Properties",
        "Inspector",
        "Runs",
        "Log",
        "Sound",
        "World view",
    ];
    for tab in tabs {
        window.click(tab);
        window.remove_pointer();
        window.run_frames(60);
        assert_eq!(window.run_while_repainting(), 1, "{tab}");
    }
}
