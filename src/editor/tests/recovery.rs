//! Recovering unsaved work after a crash.

use std::io::Read;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use eframe::egui::Key;

use super::driver::Window;
use crate::editor::services::Recovery;
use crate::editor::services::testing::wait_for;
use crate::testing::{EXAMPLE, classic};

/// When this names a data folder, the test binary is the editor that is to be killed.
const CHILD_DATA_FOLDER: &str = "WARREN_TEST_CHILD_DATA_FOLDER";
const KILL_TEST: &str = "editor::tests::recovery::work_is_recovered_after_the_process_is_killed";

fn autosave_count(data_folder: &Path) -> usize {
    let Ok(folders) = std::fs::read_dir(data_folder.join("autosave")) else { return 0 };
    folders.filter(|folder| folder.as_ref().unwrap().path().join("project.warren").exists()).count()
}

#[test]
fn work_is_written_at_once_when_the_graphics_device_is_lost() {
    let mut window = Window::with_example();
    window.click("Hide wall");
    window.rescue_work();
    let stored = std::fs::read_dir(window.data_folder().join("autosave")).unwrap().next().unwrap().unwrap();
    let stored = crate::formats::open(&stored.path().join("project.warren"), None).unwrap();
    assert_eq!(stored, *window.project());
}

#[test]
fn work_that_was_never_saved_is_offered_after_a_crash() {
    let mut window = Window::with_example();
    let data_folder = window.data_folder();
    window.click("Hide wall");
    window.wait_until(|_| autosave_count(&data_folder) == 1);
    assert!(Recovery::abandoned(&data_folder).is_empty(), "a running editor's work is not on offer");
    window.click("Hide floor");
    let work = window.project().clone();

    let mut window = window.restarted();
    window.clicks(&["Later", "File", "Recover work…", "Recover"]);
    assert_eq!(*window.project(), work);
    assert!(window.is_modified());

    let mut window = window.restarted();
    window.click("Recover");
    assert_eq!(*window.project(), work);

    window.control(Key::Q);
    window.click("Discard");
    assert_eq!(window.restarted().question(), None);
}

#[test]
fn recovered_work_goes_back_to_its_file_and_saving_ends_the_autosave() {
    const FILE: &str = "던전 지도/Été 2/a.warren";
    let mut window = Window::saved_as(FILE);
    window.click("Hide wall");
    let work = window.project().clone();

    let mut window = window.restarted();
    assert!(window.shows(FILE));
    window.click("Recover");
    window.control(Key::S);
    assert_eq!(window.read_project(FILE), work);
    window.wait_until(|window| autosave_count(&window.data_folder()) == 0);
}

/// A killed process runs no destructor, so only what its autosave has already written can be recovered.
#[test]
fn work_is_recovered_after_the_process_is_killed() {
    if let Some(data_folder) = std::env::var_os(CHILD_DATA_FOLDER) {
        edit_until_killed(Path::new(&data_folder));
    }
    let folder = tempfile::tempdir().unwrap();
    let data_folder = folder.path().join("data");
    let mut child = start_child(folder.path(), &data_folder);
    wait_for(|| {
        assert_eq!(child.try_wait().unwrap(), None, "the child ended by itself");
        (autosave_count(&data_folder) == 1).then_some(())
    });
    assert!(Recovery::abandoned(&data_folder).is_empty(), "the running child's work is not on offer");
    child.kill().unwrap();
    assert!(!child.wait().unwrap().success());

    let mut window = Window::with_data_folder(&data_folder);
    assert!(window.shows("A project that was never saved"));
    window.click("Recover");
    assert_eq!(window.level().ground(), classic(EXAMPLE).level().ground());
    assert!(!window.level().layer_named("wall").unwrap().style.visible);
    assert!(window.is_modified());
}

/// Runs the kill test again in a child process. The child cannot clean up, so its temporary files go in `folder`.
fn start_child(folder: &Path, data_folder: &Path) -> Child {
    Command::new(std::env::current_exe().unwrap())
        .args(["--exact", KILL_TEST, "--nocapture"])
        .env(CHILD_DATA_FOLDER, data_folder)
        .env("TMPDIR", folder)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .spawn()
        .unwrap()
}

fn edit_until_killed(data_folder: &Path) -> ! {
    let mut window = Window::with_data_folder(data_folder).showing(classic(EXAMPLE).project());
    window.click("Hide wall");
    window.wait_until(|_| autosave_count(data_folder) == 1);
    // If the parent fails first, its end of the pipe closes, so that no child is left behind.
    std::io::stdin().read_to_end(&mut Vec::new()).unwrap();
    panic!("the parent did not kill this process");
}
