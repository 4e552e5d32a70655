//! Questions and reports that arrive while another is showing.

use eframe::egui::Key;

use super::driver::Window;
use crate::editor::model::{Command, DialogRequest, Report};
use crate::project::{Edit, Export};

/// Delivers a report, as an import or an export does when it ends.
fn deliver_report(window: &mut Window, line: &str) {
    window.dispatch(DialogRequest::Report(Report { title: "Approximations", lines: vec![line.into()] }));
    window.settle();
}

#[test]
fn a_question_that_arrives_during_another_is_asked_afterwards() {
    let mut window = Window::saved_as("a.warren");
    window.write_file("notes.txt", "mine");
    window.apply(Edit::SetExports(vec![Export {
        links_files: false,
        file: window.path("notes.txt"),
        level: None,
        on_save: false,
    }]));
    window.control(Key::N);
    window.dispatch(Command::ExportAgain);
    window.settle();
    assert!(window.shows("Save your changes?"));
    assert!(!window.shows("Export over it?"));

    window.click("Cancel");
    assert!(window.shows("Export over it?"));
    assert_eq!(window.read_text("notes.txt"), "mine");

    window.click("Replace it");
    assert_ne!(window.read_text("notes.txt"), "mine");
    assert_eq!(window.question(), None);
}

#[test]
fn a_report_that_arrives_during_another_is_shown_afterwards() {
    let mut window = Window::with_example();
    deliver_report(&mut window, "the first remark");
    deliver_report(&mut window, "the second remark");
    assert!(window.shows("the first remark"));
    assert!(!window.shows("the second remark"));

    window.click("Close");
    assert!(window.shows("the second remark"));

    window.click("Close");
    assert!(!window.has_dialog());
}

#[test]
fn a_report_waits_for_a_dialog_that_is_being_filled_in() {
    let mut window = Window::with_terrain("@>");
    window.clicks(&["Level", "Resize level…"]);
    window.type_into("Left", "2");
    deliver_report(&mut window, "a remark");
    window.click("Resize");
    assert_eq!(window.terrain_text(), "##@>");
    assert!(window.shows("a remark"));
}
