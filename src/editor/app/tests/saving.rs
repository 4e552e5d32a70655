//! Saving on a worker, opening, and recovered work.

use std::time::{Duration, Instant};

use super::*;
use crate::editor::model::FileAction;

#[test]
fn an_edit_made_during_a_save_is_not_in_the_file_and_leaves_the_project_modified() {
    let folder = tempfile::tempdir().unwrap();
    let (mut editor, path) = saved_example(folder.path());
    editor.rename_level("Saved");
    editor.dispatch(Command::Save);
    assert!(editor.files.saver.is_running() && editor.open.document.is_modified());
    editor.rename_level("Later");
    editor.wait_until_idle();
    assert_eq!(level_name_in(&path), "Saved");
    assert!(editor.open.document.is_modified());
    editor.dispatch(Command::Undo);
    assert!(!editor.open.document.is_modified());
}

#[test]
fn a_second_save_and_quit_wait_behind_a_save() {
    let folder = tempfile::tempdir().unwrap();
    let (mut editor, path) = saved_example(folder.path());
    editor.rename_level("First");
    editor.dispatch(Command::Save);
    editor.rename_level("Second");
    editor.dispatch(Command::Save);
    editor.dispatch(Command::Quit);
    assert!(!editor.may_close() && editor.question().is_none());
    editor.wait_until_idle();
    assert_eq!(level_name_in(&path), "Second");
    assert!(editor.may_close() && editor.question().is_none());
}

#[test]
fn a_save_that_fails_keeps_the_work_and_new_then_asks() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = example();
    editor.rename_level("Precious");
    editor.begin_save_as(&folder.path().join("absent/a.warren"));
    editor.dispatch(Command::New);
    editor.wait_until_idle();
    assert!(editor.take_toasts().concat().contains("a.warren"));
    assert_eq!(editor.open.level().name, "Precious");
    assert!(editor.open.file.path.is_none());
    assert!(matches!(editor.question(), Some(Question::Unsaved { .. })));
}

#[test]
fn the_editors_own_saves_are_not_taken_for_another_programs() {
    let folder = tempfile::tempdir().unwrap();
    let (mut editor, _) = saved_example(folder.path());
    let started = Instant::now();
    let mut saves = 0;
    // This is long enough for the watcher's events to arrive during later saves.
    while started.elapsed() < Duration::from_millis(800) {
        saves += 1;
        editor.dispatch(Command::Save);
        editor.rename_level(&format!("Level after save {saves}"));
        editor.open.services.disk_check.request();
        editor.wait_until_idle();
    }
    assert_eq!(editor.question(), None);
    assert!(editor.take_toasts().iter().all(|toast| toast.starts_with("Saved")));
}

#[test]
fn work_that_the_first_release_left_is_recovered_and_asks_before_it_replaces_its_file() {
    let folder = tempfile::tempdir().unwrap();
    let original = folder.path().join("a.warren");
    let released = include_str!("../../../../tests/fixtures/v2/everything.warren");
    std::fs::write(&original, released).unwrap();
    let mut editor = example();
    let recovery = editor.host.data_folder().join("autosave/0badf00d");
    std::fs::create_dir_all(&recovery).unwrap();
    std::fs::write(recovery.join("project.warren"), released).unwrap();
    // The release stored a `DefaultHasher` value here.
    let origin = serde_json::json!([original, 15_130_871_412_783_076_140_u64]);
    std::fs::write(recovery.join("origin.json"), origin.to_string()).unwrap();

    editor.dispatch(Command::Recover);
    let Some(Question::Recover(offered)) = editor.question() else { panic!("nothing is on offer") };
    assert_eq!(offered[0].origin.as_ref(), Some(&original));
    editor.answer_and_wait(Answer::Recover(0));
    assert_eq!(editor.open.level().name, level_name_in(&original));
    assert!(editor.open.document.is_modified());

    editor.dispatch(Command::Save);
    editor.wait_until_idle();
    assert!(matches!(editor.question(), Some(Question::Overwrite { .. })));
    assert_eq!(std::fs::read_to_string(&original).unwrap(), released);
    editor.answer_and_wait(Answer::Replace);
    assert!(!editor.open.document.is_modified());
}

#[test]
fn work_done_while_a_file_is_being_opened_is_asked_about() {
    let folder = tempfile::tempdir().unwrap();
    let (_, path) = saved_example(folder.path());
    let mut editor = example();
    editor.dispatch(FileAction::Open(path));
    editor.rename_level("Meanwhile");
    editor.wait_until_idle();
    assert_eq!(editor.open.level().name, "Meanwhile");
    assert!(matches!(editor.question(), Some(Question::Unsaved { .. })));
}
