//! A script that runs away ends in an error with its line, with only 2 GiB to allocate from.

use std::process::Command;

use super::{PLAIN, tiled_folder};

/// The runaway is the script's second line.
#[track_caller]
fn assert_ends(options: &[&str], runaway: &str, words: &str) {
    let folder = tiled_folder();
    folder.write("s.rhai", format!("level.layers[0].set_tile(0, 0, ());\n{runaway}"));
    let mut command = Command::new("sh");
    command.args(["-c", "ulimit -d 2097152; exec \"$@\" >/dev/null", "sh"]);
    command.args([env!("CARGO_BIN_EXE_warren"), "script", "plain.tmx", "s.rhai"]).args(options);
    let output = command.env("RAYON_NUM_THREADS", "2").current_dir(folder.path("")).output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1), "{runaway}: {errors}");
    assert!(errors.contains("s.rhai: line 2") && errors.contains(words), "{runaway}: {errors}");
    assert_eq!(folder.text("plain.tmx"), PLAIN);
}

/// A slow machine must reach the limit that is tested before the one on time.
const PATIENT: &[&str] = &["--time-limit", "600"];

#[test]
fn an_endless_loop_ends() {
    assert_ends(&[], "loop {}", "ran too long");
    assert_ends(&["--time-limit", "1"], "loop { level.generate(\"rooms\", 1); }", "time limit of 1 second");
}

#[test]
fn runaway_memory_ends() {
    for runaway in [
        "let text = \"a\"; loop { text += text; }",
        "let list = [1]; loop { list += list; }",
        "let outer = || 1; loop { let inner = outer; outer = || inner.call(); }",
        "let list = []; list.pad(1 << 40, 0);",
        "let text = \"\"; text.pad(100000, 'a'); let map = #{}; for index in 0..999999999 { map[`${index}`] = text + index; }",
        "let text = \"\"; text.pad(100000, 'a'); loop { let sign = level.add_entity(\"sign\", 0, 0); sign[\"text\"] = text; }",
    ] {
        assert_ends(PATIENT, runaway, "more memory than the limit of 512 MiB");
    }
}

#[test]
fn endless_printing_and_exporting_end() {
    assert_ends(PATIENT, "let text = \"\"; text.pad(100000, 'a'); loop { print(text); }", "printed more");
    assert_ends(PATIENT, "for index in 0..999999999 { level.export_to(`${index}.png`); }", "more exports");
}

#[test]
fn adding_levels_for_ever_ends() {
    assert_ends(&[], "for index in 0..999999999 { project.add_level(`${index}`); }", "limit");
}
