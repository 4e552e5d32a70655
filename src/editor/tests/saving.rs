//! Saving, opening and quitting.

use eframe::egui::{Event, Key, Modifiers};

use super::driver::Window;
use crate::editor::model::Command;
use crate::grid::Size;
use crate::project::{Edit, LevelEdit};

fn with_unsaved_change() -> Window {
    let mut window = Window::with_example();
    window.click("Hide wall");
    window
}

#[test]
fn a_project_is_saved_and_opened() {
    let mut window = with_unsaved_change();
    let saved = window.project().clone();
    window.choose_file("던전");
    window.control(Key::S);
    assert_eq!(window.title(), "던전 - Warren");

    window.control(Key::N);
    assert_ne!(*window.project(), saved);

    window.open("던전.warren");
    assert_eq!(*window.project(), saved);
}

#[test]
fn with_no_system_dialog_a_project_is_saved_and_opened_in_warrens_own() {
    let mut window = with_unsaved_change();
    window.remove_file_dialog();
    window.write_file("a.warren", "theirs");
    let saved = window.project().clone();
    let path = window.path("a").display().to_string();
    window.control(Key::S);
    window.type_into("File name", &path);
    assert_eq!(window.read_text("a.warren"), "theirs");
    window.click("Replace it");
    assert_eq!(window.read_project("a.warren"), saved);

    window.clicks(&["Hide floor", "File", "Open…", "Discard", "a.warren", "Choose"]);
    assert_eq!(*window.project(), saved);
}

#[test]
fn recent_files_are_remembered() {
    let window = Window::saved_as("Été.warren");
    let saved = window.project().clone();
    let mut window = window.restarted();
    window.clicks(&["File", "Open recent", "Été.warren"]);
    assert_eq!(*window.project(), saved);
}

#[test]
fn failures_name_the_file_and_lose_nothing() {
    let mut window = with_unsaved_change();
    let work = window.project().clone();
    window.write_file("cut.warren", "{\"format\": ");
    window.write_file("fake.png", "text");
    let attempts: [(&str, &[&str]); 3] = [
        ("cut.warren", &["File", "Open…", "Discard"]),
        ("absent/a.warren", &["File", "Save"]),
        ("fake.png", &["Load sheet…"]),
    ];
    for (file, clicks) in attempts {
        window.choose_file(file);
        window.clicks(clicks);
        assert!(window.take_toasts()[0].contains(file), "{file}");
        assert_eq!(*window.project(), work);
        assert!(window.is_modified());
    }
}

#[test]
fn a_name_typed_with_no_extension_replaces_no_file_unasked() {
    let mut window = with_unsaved_change();
    window.write_file("old.warren", "precious");
    window.choose_file("old");
    window.control(Key::S);
    assert_eq!(window.read_text("old.warren"), "precious");
}

#[test]
fn text_that_is_still_being_typed_is_saved() {
    let mut window = Window::saved_as("a.warren");
    window.click("Layer name");
    window.control(Key::A);
    window.send(Event::Text("objects/doors".into()));
    window.control(Key::S);
    assert!(window.read_project("a.warren").levels[0].layer_named("objects/doors").is_some());
    assert!(window.shows("Layer objects/doors"));
    assert!(!window.is_modified());
}

#[test]
fn six_hundred_levels_are_saved_twice_in_quick_succession() {
    let mut window = Window::saved_as("a.warren");
    let mut project = window.project().clone();
    while project.levels.len() < 600 {
        let level = project.blank_level(&project.levels[0], Size::square(8));
        project.levels.push(level.shared());
    }
    window.apply(Edit::Reload(Box::new(project)));
    window.clicks(&["Levels", "World view"]);

    window.queue_shortcut(Modifiers::COMMAND, Key::S);
    window.control(Key::S);
    assert_eq!(window.read_project("a.warren"), *window.project());
    assert_eq!(window.question(), None);
    assert!(!window.is_modified());
}

/// A project with a Save under way. The editor learns that the Save has ended only in a later frame.
fn with_save_running() -> Window {
    let mut window = Window::saved_as("a.warren");
    window.apply_to_level(LevelEdit::Rename("Saved".into()));
    window.dispatch(Command::Save);
    assert!(window.is_modified(), "the window did not wait for the Save");
    window
}

fn rename_level_at_once(window: &mut Window, name: &str) {
    window.apply_at_once(LevelEdit::Rename(name.into()).in_level(window.level().id));
}

#[test]
fn an_edit_made_while_a_save_runs_leaves_the_project_modified() {
    let mut window = with_save_running();
    rename_level_at_once(&mut window, "Later");
    window.settle();
    assert_eq!(window.read_project("a.warren").levels[0].name, "Saved");
    assert_eq!(window.level().name, "Later");
    assert!(window.is_modified());

    window.undo(1);
    assert!(!window.is_modified(), "the file holds the project as it was before that edit");
}

#[test]
fn quitting_waits_for_a_save_that_is_running() {
    let mut window = with_save_running();
    window.dispatch(Command::Quit);
    assert!(!window.may_close());

    window.settle();
    assert_eq!(window.read_project("a.warren").levels[0].name, "Saved");
    assert_eq!(window.question(), None);
    assert!(window.may_close());
}

#[test]
fn quitting_asks_about_an_edit_that_the_running_save_lacks() {
    let mut window = with_save_running();
    window.dispatch(Command::Quit);
    rename_level_at_once(&mut window, "Later");
    window.settle();
    assert!(window.shows("Save your changes?"));
    assert!(!window.may_close());
}

#[test]
fn quitting_with_changes_asks_first() {
    let mut window = with_unsaved_change();
    window.control(Key::Q);
    window.click("Cancel");
    window.control(Key::Q);
    window.click("Save changes");
    assert!(!window.may_close(), "the file dialog was cancelled");

    window.choose_file("a.warren");
    window.control(Key::Q);
    window.click("Save changes");
    assert!(window.may_close());
    assert!(window.path("a.warren").exists());
}

#[test]
fn the_close_button_takes_text_that_is_being_typed_and_asks() {
    let mut window = Window::saved_as("a.warren");
    window.click("Layer name");
    window.send(Event::Text("s".into()));
    window.click_close_button();
    assert!(window.shows("Save your changes?"));
    assert!(window.is_modified());
}
