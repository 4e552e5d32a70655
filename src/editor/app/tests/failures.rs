//! A job that panics, and notices that come at the same time.

use super::*;
use crate::editor::model::{DialogRequest, Report};

#[test]
fn an_analysis_that_panics_is_reported_once_and_problems_recover_at_the_next_change() {
    let mut editor = example();
    editor.open.services.analyser.set_panicking(true);
    editor.wait_until_idle();
    assert_eq!(editor.take_toasts(), ["Checking the level failed unexpectedly"]);
    assert!(editor.open.results.analysis.is_none());
    editor.wait_until_idle();
    assert!(editor.take_toasts().is_empty());

    editor.open.services.analyser.set_panicking(false);
    editor.rename_level("Changed");
    editor.wait_until_idle();
    assert_eq!(editor.open.results.analysis.as_ref().unwrap().revision, editor.open.document.revision());
}

#[test]
fn questions_wait_their_turn() {
    let folder = tempfile::tempdir().unwrap();
    let (mut editor, path) = saved_example(folder.path());
    let notes = folder.path().join("notes.txt");
    std::fs::write(&notes, "mine").unwrap();
    let export = crate::project::Export::new(notes.clone(), None);
    editor.step(Edit::SetExports(vec![export]));
    editor.dispatch(Command::New);

    editor.dispatch(Command::ExportAgain);
    editor.wait_until_idle();
    let theirs = std::fs::read_to_string(&path).unwrap().replace("Level 1", "Theirs");
    std::fs::write(&path, theirs).unwrap();
    editor.open.services.disk_check.request();
    editor.wait_until_idle();

    assert!(matches!(editor.question(), Some(Question::Unsaved { .. })));
    editor.answer_and_wait(Answer::Cancel);
    assert_eq!(editor.question(), Some(Question::ExportOver { files: vec![notes.clone()] }));
    editor.answer_and_wait(Answer::Replace);
    assert_ne!(std::fs::read_to_string(&notes).unwrap(), "mine");
    assert!(matches!(editor.question(), Some(Question::ChangedOnDisk { .. })));
    editor.answer_and_wait(Answer::Reload);
    assert_eq!(editor.open.level().name, "Theirs");
    assert_eq!(editor.question(), None);
}

#[test]
fn a_report_waits_for_the_dialog_that_is_open() {
    let mut editor = example();
    editor.dispatch(DialogRequest::Shortcuts);
    for title in ["First", "Second"] {
        editor.dispatch(DialogRequest::Report(Report { title, lines: Vec::new() }));
    }
    for still_waiting in [2, 1, 0] {
        editor.dispatch_queued();
        assert!(editor.context().has_dialog);
        assert_eq!(editor.notices.reports.len(), still_waiting);
        editor.close_dialog();
    }
}
