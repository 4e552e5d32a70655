//! Menus, the command palette, shortcuts and the History panel.

use eframe::egui::{Event, Key, Modifiers};

use super::driver::Window;
use crate::checks::{Reachability, problems};
use crate::editor::model::{Tool, entries};

#[test]
fn no_command_is_listed_twice_and_no_shortcut_has_two_meanings() {
    let all: Vec<_> = entries().map(|(_, entry)| entry).collect();
    for (index, entry) in all.iter().enumerate() {
        for earlier in &all[..index] {
            assert_ne!(entry.command, earlier.command, "{}", entry.label);
            assert_ne!(entry.label, earlier.label);
            let shares_a_shortcut = entry.keys.iter().any(|keys| earlier.keys.contains(keys));
            assert!(!shares_a_shortcut, "{} and {}", entry.label, earlier.label);
        }
    }
}

#[test]
fn the_palette_runs_a_command_and_the_sheet_lists_its_keys() {
    let mut window = Window::with_example();
    window.control(Key::P);
    window.send(Event::Text("layer add".into()));
    window.press(Key::ArrowDown);
    window.press(Key::Enter);
    assert!(window.level().layer_named("entities").unwrap().holds_entities());

    window.press(Key::F1);
    assert!(window.shows("Ctrl+Shift+N"));
    assert!(window.shows("Space-drag"));
}

#[test]
fn the_history_panel_goes_to_any_step() {
    let mut window = Window::with_example();
    window.click("Hide wall");
    let after_first_step = window.project().clone();
    window.clicks(&["Hide floor", "Add layer", "History", "Step 0: the start"]);
    assert!(!window.is_modified());

    window.click("Step 1: hide layer");
    assert_eq!(*window.project(), after_first_step);
    assert!(window.shows("Step 3: add layer"));
}

/// Sends a key as egui-winit reports it: `key` is what it prints or, where that is no Latin letter, its `place`.
fn press_physical(window: &mut Window, key: Key, place: Key, modifiers: Modifiers, text: &str) {
    for pressed in [true, false] {
        window.queue(Event::Key { key, physical_key: Some(place), pressed, repeat: false, modifiers });
    }
    window.send(Event::Text(text.into()));
}

#[test]
fn shortcuts_work_on_cyrillic_and_azerty_keyboards() {
    let mut window = Window::with_terrain(".m##");
    press_physical(&mut window, Key::V, Key::V, Modifiers::NONE, "м");
    press_physical(&mut window, Key::A, Key::Q, Modifiers::COMMAND, "");
    window.send(Event::Copy);
    assert_eq!(window.workspace().clipboard.as_ref().unwrap().entities.len(), 1);

    window.press(Key::ArrowRight);
    assert!(window.is_modified());
    assert_eq!(window.question(), None);

    press_physical(&mut window, Key::Z, Key::W, Modifiers::COMMAND, "");
    assert!(!window.is_modified());

    press_physical(&mut window, Key::Quote, Key::Num4, Modifiers::NONE, "'");
    assert_eq!(window.workspace().view.overlays.len(), 1);

    window.click("Layer name");
    press_physical(&mut window, Key::B, Key::B, Modifiers::NONE, "b");
    press_physical(&mut window, Key::R, Key::R, Modifiers::SHIFT, "R");
    window.press(Key::Delete);
    assert_eq!(window.workspace().brush.tool, Tool::Objects);
    assert_eq!(window.entities().len(), 1);
}

#[test]
fn typing_in_a_field_changes_no_tool() {
    let mut window = Window::with_example();
    window.click("Layer name");
    window.press(Key::B);
    assert_eq!(window.workspace().brush.tool, Tool::Pan);
}

#[test]
fn escape_closes_a_menu_and_keeps_the_selection() {
    let mut window = Window::with_example();
    window.control(Key::A);
    window.click("Tools");
    window.press(Key::Escape);
    assert!(!window.shows("Larger brush"));
    assert!(window.workspace().selection.cells.is_some());
}

#[test]
fn each_example_opens_with_no_problem() {
    let mut window = Window::with_example();
    for (name, level_count) in
        [("Three floors", 3), ("Crystal cave", 1), ("Old crypt", 2), ("Green isles", 1), ("First rules", 1)]
    {
        window.clicks(&["File", "Open example", name]);
        let project = window.project();
        assert_eq!(project.levels.len(), level_count);
        for level in &project.levels {
            assert!(problems(project, level, &Reachability::of(project, level)).is_empty(), "{name}");
        }
    }
}
