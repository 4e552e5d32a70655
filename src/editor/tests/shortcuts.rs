//! Giving commands other keys.

use eframe::egui::{Event, Key, Modifiers};

use super::driver::Window;
use crate::editor::model::{Command, Keymap, Tool, entries};

fn tool_after(window: &mut Window, modifiers: Modifiers, key: Key) -> Tool {
    window.dispatch(Command::Tool(Tool::Pan));
    window.shortcut(modifiers, key);
    window.workspace().brush.tool
}

fn open_at_tools(window: &mut Window) {
    window.press(Key::F1);
    window.click("Find a shortcut");
    window.send(Event::Text("tools".into()));
}

#[test]
fn a_new_shortcut_replaces_the_old_and_is_remembered_until_it_is_reset() {
    let mut window = Window::with_example();
    open_at_tools(&mut window);
    window.click("Brush: B");
    window.press(Key::Space);
    assert!(window.shows("Space pans the view"));
    window.shortcut(Modifiers::ALT, Key::F);
    window.click("Close");

    let mut window = window.restarted();
    assert_eq!(tool_after(&mut window, Modifiers::NONE, Key::B), Tool::Pan);
    assert_eq!(tool_after(&mut window, Modifiers::NONE, Key::F), Tool::Fill);
    assert_eq!(tool_after(&mut window, Modifiers::ALT, Key::F), Tool::Brush);

    open_at_tools(&mut window);
    window.clicks(&["Reset Brush", "Close"]);
    assert_eq!(window.preferences().keymap, Keymap::default());
    assert_eq!(tool_after(&mut window, Modifiers::NONE, Key::B), Tool::Brush);
}

#[test]
fn a_conflict_names_the_other_command_and_changes_nothing_unasked() {
    let mut window = Window::with_example();
    open_at_tools(&mut window);
    window.click("Brush: B");
    window.press(Key::E);
    assert!(window.shows("E is the shortcut of \"Eraser\""));
    window.clicks(&["Leave it", "Brush: B"]);
    window.press(Key::Escape);
    assert!(window.has_dialog());
    assert_eq!(window.preferences().keymap, Keymap::default());

    window.click("Brush: B");
    window.press(Key::E);
    window.clicks(&["Take it over", "Reset Eraser"]);
    assert!(window.shows("E is the shortcut of \"Brush\""));
    window.clicks(&["Fill: F", "No shortcut", "Close"]);
    assert_eq!(tool_after(&mut window, Modifiers::NONE, Key::E), Tool::Brush);
    assert_eq!(tool_after(&mut window, Modifiers::NONE, Key::F), Tool::Pan);

    window.press(Key::F1);
    window.clicks(&["Reset all", "Close"]);
    assert_eq!(tool_after(&mut window, Modifiers::NONE, Key::E), Tool::Eraser);
}

#[test]
fn every_usual_shortcut_can_be_stored_for_another_command() {
    let target = Command::Hints.entry();
    for &shortcut in entries().flat_map(|(_, entry)| entry.keys) {
        let mut keymap = Keymap::default();
        keymap.bind(target, &[shortcut]);
        let stored: Keymap = serde_json::from_str(&serde_json::to_string(&keymap).unwrap()).unwrap();
        assert_eq!(stored.find(shortcut.logical_key, shortcut.modifiers), Some((Command::Hints, shortcut)));
    }
}

#[test]
fn stored_keys_win_over_usual_ones_and_unknown_ones_are_passed_over() {
    let text = r#"{"Brush": ["Hyper+Q", "", "F"], "A command of the future": ["E"]}"#;
    let keymap: Keymap = serde_json::from_str(text).unwrap();
    let command_of = |key| keymap.find(key, Modifiers::NONE).map(|(command, _)| command);
    assert_eq!(command_of(Key::F), Some(Command::Tool(Tool::Brush)));
    assert_eq!(command_of(Key::E), Some(Command::Tool(Tool::Eraser)));
    assert_eq!(command_of(Key::Q), None);
}
