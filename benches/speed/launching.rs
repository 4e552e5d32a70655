//! The time from starting the program to its first frame, in a real window. It needs a display and `xdotool`.

use std::path::Path;
use std::process::{Command, Stdio};

use crate::measure::{medians, milliseconds};
use crate::support::{WARREN, terrain};

pub fn run() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("large.txt"), terrain(1024)).unwrap();
    let [usual, large] = medians(
        7,
        [&mut || first_frame(&[], folder.path()), &mut || first_frame(&["large.txt"], folder.path())],
    );
    println!("From launch to the first frame: {usual:.0} ms; with a level of 1024×1024, {large:.0} ms");
}

fn first_frame(arguments: &[&str], folder: &Path) -> f64 {
    let mut command = Command::new(WARREN);
    command.args(arguments).current_dir(folder).env("XDG_DATA_HOME", folder).env_remove("WAYLAND_DISPLAY");
    let mut editor = command.stderr(Stdio::null()).spawn().unwrap();
    // The window is hidden until its first frame is drawn, which also gives it this title.
    let mut search = Command::new("xdotool");
    search.args([
        "search",
        "--all",
        "--onlyvisible",
        "--pid",
        &editor.id().to_string(),
        "--name",
        " - Warren$",
    ]);
    let took = milliseconds(|| {
        while !search.output().unwrap().status.success() {
            assert!(editor.try_wait().unwrap().is_none(), "the editor could not open its window");
        }
    });
    editor.kill().unwrap();
    editor.wait().unwrap();
    took
}
