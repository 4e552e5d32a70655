//! The dock, menus, the palette, history, the minimap and keys.

use eframe::egui::{self, MouseWheelUnit, vec2};
use egui_kittest::kittest::NodeT;

use super::*;
use crate::editor::commands::entries;
use crate::editor::dock::{Dock, Pane};
use crate::editor::tools::Tool;

#[test]
fn panels_are_docked_remembered_and_reset() {
    let mut window = Window::new();
    let (map, tab) = (window.node("Map").rect(), window.node("History").rect().center());
    window.drag(&[tab, map.center(), map.center_bottom() - vec2(0.0, 20.0)]);
    assert!(window.node("Step 0: the start").rect().top() > window.node("Map").rect().bottom());
    let (from, to) = (window.node("Slots").rect().center(), window.node("Layers").rect().center());
    window.drag(&[from, map.center(), to]);
    let edge = window.node("Resize the Left side").rect().center();
    window.drag(&[edge, edge + vec2(20.0, 0.0), edge + vec2(60.0, 0.0)]);
    window.node("Problems").click_secondary();
    window.settle();
    window.click("Close panel");
    let (arranged, mut window) = (window.node("Map").rect(), window.restarted());
    assert!(arranged.left() > map.left() + 50.0);
    assert_eq!(window.node("Map").rect(), arranged);
    assert!(window.node("Add slot").rect().right() < arranged.left() && !window.shows("The exit is"));
    window.clicks(&["Window", "Problems"]);
    assert!(window.editor().state.preferences.dock.is_shown(Pane::Problems));
    window.clicks(&["Window", "Reset layout"]);
    assert_eq!((&window.editor().state.preferences.dock, window.node("Map").rect()), (&Dock::default(), map));
}

#[test]
fn no_command_is_listed_twice_and_no_shortcut_has_two_meanings() {
    let all: Vec<_> = entries().map(|(_, entry)| entry).collect();
    for (index, entry) in all.iter().enumerate() {
        for other in &all[..index] {
            assert!(entry.command != other.command && entry.label != other.label, "{}", entry.label);
            assert!(
                entry.keys.iter().all(|keys| !other.keys.contains(keys)),
                "{} and {}",
                entry.label,
                other.label
            );
        }
    }
}

#[test]
fn the_palette_runs_a_command_and_the_sheet_lists_its_keys() {
    let mut window = Window::new();
    window.control(Key::P);
    window.event(Event::Text("layer add".into()));
    window.press(Key::ArrowDown);
    window.press(Key::Enter);
    assert!(window.document().level().layer_named("entities").unwrap().holds_entities());
    window.press(Key::F1);
    assert!(window.shows("Ctrl+Shift+N") && window.shows("Space-drag"));
}

#[test]
fn recent_files_are_remembered() {
    let mut window = Window::new();
    window.answer("Été.warren");
    window.control(Key::S);
    let (saved, mut window) = (window.document().project().clone(), window.restarted());
    window.clicks(&["File", "Open recent", "Été.warren"]);
    assert_eq!(*window.document().project(), saved);
}

#[test]
fn the_history_panel_goes_to_any_step() {
    let mut window = Window::new();
    window.click("Hide wall");
    let hidden = window.document().project().clone();
    window.clicks(&["Hide floor", "Add layer", "History", "Step 0: the start"]);
    assert!(!window.document().is_modified());
    window.click("Step 1: hide layer");
    assert!(*window.document().project() == hidden && window.shows("Step 3: add layer"));
}

#[test]
fn a_wheel_zooms_a_trackpad_pans_and_the_minimap_jumps() {
    let mut window = Window::new();
    let at = window.cell(5, 5);
    let scroll = |window: &mut Window, unit, delta| {
        window.hover(at);
        window.event(Event::MouseWheel {
            unit,
            delta,
            phase: egui::TouchPhase::Move,
            source: egui::MouseWheelSource::Unknown,
            modifiers: Modifiers::NONE,
        });
        window.harness.run_steps(30);
    };
    let zoom = window.lens().zoom;
    scroll(&mut window, MouseWheelUnit::Line, vec2(0.0, 6.0));
    assert!(window.lens().zoom > 2.0 * zoom && window.cell(5, 5).distance(at) < 2.0);
    scroll(&mut window, MouseWheelUnit::Point, vec2(-40.0, -30.0));
    assert!(window.cell(5, 5).distance(at - vec2(40.0, 30.0)) < 2.5);
    let (size, overview) = (window.document().level().size, window.node("Overview").rect());
    window.drag(&[overview.lerp_inside([20.5 / size.width as f32, 10.5 / size.height as f32])]);
    assert!(window.cell(20, 10).distance(window.node("Map").rect().center()) < 2.0);
    window.click("Brush");
    window.harness.key_down(Key::Space);
    let from = window.cell(20, 10);
    window.drag(&[from, from + vec2(30.0, 0.0), from + vec2(60.0, 0.0)]);
    assert!((window.cell(20, 10).x - from.x - 60.0).abs() < 2.0 && !window.document().is_modified());
}

/// As egui-winit reports keys: by what they print, or by their place where that is not a Latin key.
#[test]
fn shortcuts_work_on_cyrillic_and_azerty_keyboards() {
    let mut window = Window::first().showing(classic(".m##"));
    let press = |window: &mut Window, key, place, modifiers, text: &str| {
        for pressed in [true, false] {
            window.harness.event(Event::Key {
                key,
                physical_key: Some(place),
                pressed,
                repeat: false,
                modifiers,
            });
        }
        window.event(Event::Text(text.into()));
    };
    press(&mut window, Key::V, Key::V, Modifiers::NONE, "м");
    press(&mut window, Key::A, Key::Q, Modifiers::COMMAND, "");
    window.event(Event::Copy);
    assert_eq!(window.editor().state.clipboard.as_ref().unwrap().entities.len(), 1);
    window.press(Key::ArrowRight);
    assert!(window.document().is_modified() && window.editor().notice.is_none());
    press(&mut window, Key::Z, Key::W, Modifiers::COMMAND, "");
    assert!(!window.document().is_modified());
    press(&mut window, Key::Quote, Key::Num4, Modifiers::NONE, "'");
    assert_eq!(window.editor().state.insight.overlays.len(), 1);
    window.click("Layer name");
    press(&mut window, Key::B, Key::B, Modifiers::NONE, "b");
    press(&mut window, Key::R, Key::R, Modifiers::SHIFT, "R");
    window.press(Key::Delete);
    assert_eq!(
        (window.editor().state.tool, window.document().level().entities().count()),
        (Tool::Objects, 1)
    );
}

#[test]
fn every_control_has_a_name_and_the_map_has_room_in_a_small_window() {
    let mut window =
        Window::start(Harness::builder().with_size([1280.0, 720.0]), tempfile::tempdir().unwrap());
    window.settle();
    for label in [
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
    ] {
        window.click(label);
        let is_control =
            |node: &Node| node.accesskit_node().data().supports_action(egui::accesskit::Action::Focus);
        for node in window.harness.query_all_by(|_| true).filter(is_control) {
            assert!(
                node.accesskit_node().label().is_some_and(|name| name.chars().any(char::is_alphanumeric)),
                "{label}: {node:?}"
            );
        }
    }
    let (map, screen) = (window.node("Map").rect(), window.harness.ctx.content_rect());
    assert!(map.width() > 600.0 && map.height() > 620.0);
    assert!(
        ["Stop", "World view", "Why this tile?", "Grid"]
            .iter()
            .all(|label| screen.contains_rect(window.node(label).rect()))
    );
}

#[test]
fn escape_closes_a_menu_and_keeps_the_selection() {
    let mut window = Window::new();
    window.control(Key::A);
    window.click("Tools");
    window.press(Key::Escape);
    assert!(!window.shows("Larger brush") && window.editor().state.selection.is_some());
}

#[test]
fn the_hints_show_until_they_are_dismissed_for_good() {
    let mut window = Window::first();
    window.clicks(&["Window", "Show the hints again", "Next hint"]);
    assert!(window.shows("Paint it"));
    window.click("Dismiss the hints");
    let stored = crate::editor::Preferences::load(&window.path("data"));
    assert!(!window.shows("Paint it") && stored.hints_read == crate::editor::panels::hints::HINTS.len());
    assert_eq!(crate::editor::Preferences::default().hints_read, 0);
}

#[test]
fn each_example_opens_with_no_problem() {
    let mut window = Window::new();
    for (name, levels) in [("Three floors", 3), ("Crystal cave", 1), ("First rules", 1)] {
        window.clicks(&["File", "Open example", name]);
        let project = window.document().project();
        assert_eq!(project.levels.len(), levels);
        assert!(
            project.levels.iter().all(|level| crate::project::problems(
                project,
                level,
                &crate::project::Survey::of(project, level)
            )
            .is_empty()),
            "{name}"
        );
    }
}
