//! Large levels and long commands: files that are written as streams, the progress bar and Ctrl+C.

use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::Folder;

const SIGINT: i32 = 2;

#[test]
fn a_level_of_many_blocks_looks_the_same_after_each_format() {
    let folder = Folder::new();
    folder.ok("generate --rules classic --set rooms=250 -o a.warren");
    folder.ok("convert a.warren -o a.png");
    let picture = folder.image("a.png");
    for format in ["tmx", "tmj", "ldtk"] {
        folder.ok(&format!("convert a.warren -o a.{format}"));
        folder.ok(&format!("convert a.{format} -o b.warren"));
        folder.ok("convert b.warren -o b.png");
        assert!(folder.image("b.png") == picture, "{format}");
    }
}

#[test]
fn interrupting_leaves_no_temporary_file_and_the_old_output() {
    let folder = Folder::new();
    folder.write("a.txt", format!("{}\n", ".#".repeat(400)).repeat(800));
    folder.write("out/a.png", "old");
    let mut child = folder.command("convert a.txt -o out/a.png").stderr(Stdio::null()).spawn().unwrap();
    while folder.entries("out").len() < 2 {
        assert!(child.try_wait().unwrap().is_none(), "it ended before a temporary file was seen");
        std::thread::sleep(Duration::from_millis(1));
    }
    assert!(
        Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success()
    );
    assert_eq!(child.wait().unwrap().signal(), Some(SIGINT));
    assert_eq!(folder.entries("out").len(), 1);
    assert_eq!(folder.text("out/a.png"), "old");
}

#[test]
fn a_bar_shows_on_a_terminal_and_nowhere_else() {
    let folder = Folder::new();
    folder.ok("generate -o a.warren");
    folder.write("wait.rhai", "loop {}");
    let arguments = "script a.warren wait.rhai --time-limit 3";
    assert!(!folder.run(arguments).errors.contains("======"));
    let mut on_terminal = Command::new("python3");
    on_terminal.args(["-c", "import pty, sys; pty.spawn(sys.argv[1:])", env!("CARGO_BIN_EXE_warren")]);
    on_terminal.args(arguments.split(' ')).current_dir(folder.path("")).env("TERM", "xterm");
    let shown = String::from_utf8_lossy(&on_terminal.output().unwrap().stdout).into_owned();
    assert!(shown.contains("======"), "{shown}");
}
