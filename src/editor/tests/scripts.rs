//! The console, and a project's scripts in the command palette.

use eframe::egui::{Event, Key};

use super::driver::Window;
use crate::editor::model::{Command, Pane, Script, ScriptAction, ScriptStatus};
use crate::project::LevelEdit;

const SAVE: &str = "Save the script in the project, where Ctrl+P finds it";

fn type_script(window: &mut Window, text: &str) {
    window.dispatch(Command::Pane(Pane::Console));
    window.settle();
    window.click("Script");
    window.control(Key::A);
    window.send(Event::Text(text.into()));
}

fn run_from_palette(window: &mut Window, name: &str) {
    window.control(Key::P);
    window.send(Event::Text(name.into()));
    window.press(Key::Enter);
}

/// A project with these scripts beside it, just opened.
fn with_scripts(scripts: &[(&str, &str)]) -> Window {
    let mut window = Window::saved_as("game.warren");
    std::fs::create_dir(window.path("scripts")).unwrap();
    for (name, text) in scripts {
        window.write_file(&format!("scripts/{name}.rhai"), text);
    }
    window.open("game.warren");
    window
}

#[test]
fn each_run_is_one_undo_step_and_shows_what_it_prints() {
    let mut window = Window::with_example();
    let before = window.project().clone();
    type_script(
        &mut window,
        r#"level.name += "!"; level.add_entity("ball", 16, 16); print("now " + level.name)"#,
    );
    window.control(Key::Enter);
    let after_first_run = window.project().clone();
    window.control(Key::Enter);
    assert!(window.shows("now Level 1!!"));
    assert_eq!(window.document().history().labels(), ["run script", "run script"]);

    window.dispatch(Command::Undo);
    assert_eq!(*window.project(), after_first_run);
    window.dispatch(Command::Undo);
    assert_eq!(*window.project(), before);
}

#[test]
fn a_script_that_fails_changes_nothing_and_names_its_line() {
    let mut window = Window::with_example();
    type_script(&mut window, "level.name = \"a\";");
    window.press(Key::Enter);
    window.send(Event::Text("level.resize(0, 0);".into()));
    window.click("Run the script");
    assert!(window.shows("Line 2, column 7: the level is 0×0 cells"));
    assert!(!window.is_modified());
}

#[test]
fn an_endless_script_leaves_the_window_working_and_is_cancelled() {
    let mut window = Window::with_example();
    type_script(&mut window, "level.name = \"a\"; loop { level.entities; }");
    window.widget("Run the script").click();
    window.run_frames(4);
    window.click("Cancel the script");
    assert!(window.shows("Cancelled. Nothing was changed."));
    assert!(!window.is_modified());
}

#[test]
fn an_edit_made_while_a_script_runs_stays() {
    let mut window = Window::with_example();
    window.dispatch(ScriptAction::Run(Script { file: None, text: "level.side_view = true".into() }));
    window.apply_at_once(LevelEdit::Rename("Meanwhile".into()).in_level(window.level().id));
    window.settle();
    assert!(window.level().side_view);
    assert_eq!(window.level().name, "Meanwhile");
    assert_eq!(window.document().history().undo_label(), Some("run script"));
}

#[test]
fn a_projects_scripts_run_from_the_palette_and_never_on_opening() {
    let mut window = with_scripts(&[(
        "rename-all",
        "\u{feff}level.name = \"Renamed\";\r\nlevel.export_to(\"out/a.png\");",
    )]);
    assert!(!window.is_modified() && matches!(window.results().script.status, ScriptStatus::NotRun));

    run_from_palette(&mut window, "rename-all");
    assert_eq!(window.level().name, "Renamed");
    assert!(window.has_toasted("a.png") && window.path("out/a.png").exists());
}

#[test]
fn a_projects_script_that_fails_opens_the_console_and_can_be_mended_there() {
    let mut window = with_scripts(&[("broken", "\nthrow \"oh\";")]);
    run_from_palette(&mut window, "broken");
    assert!(window.shows("broken.rhai: line 2, column 1: oh"));

    window.click("Show the script");
    type_script(&mut window, "print(1)");
    window.click(SAVE);
    assert_eq!(window.read_text("scripts/broken.rhai"), "print(1)");
}

#[test]
fn saving_under_a_name_makes_a_command_and_replaces_no_other_script() {
    let mut window = with_scripts(&[("theirs", "1")]);
    type_script(&mut window, "level.open_ground = true");
    window.type_into("Script name", "theirs");
    window.click(SAVE);
    assert!(window.has_toasted("already"));
    assert_eq!(window.read_text("scripts/theirs.rhai"), "1");

    window.type_into("Script name", "mine");
    window.click(SAVE);
    run_from_palette(&mut window, "mine");
    assert!(window.level().open_ground);
}

#[test]
fn the_console_offers_the_examples_and_runs_none_unasked() {
    let mut window = Window::saved_as("game.warren");
    window.dispatch(Command::Pane(Pane::Console));
    window.settle();
    window.clicks(&["Open a script", "Generate levels"]);
    assert!(!window.is_modified());
    window.click("Run the script");
    assert_eq!(window.project().levels.len(), 4);
    assert!(window.path("generated/Floor_3.tmx").exists());
}
