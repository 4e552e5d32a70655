//! The `warren` program, run as users run it.
#![expect(clippy::unwrap_used, reason = "a panic is how a test fails")]

mod bad_input;
mod commands;
mod exports;
mod godot;
mod ldtk;
mod limits;
mod playing;
mod rules;
mod saving;
mod tiled_maps;

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

const EXAMPLE: &str = include_str!("../fixtures/classic/terrain.txt");

/// An empty folder to run in.
struct Folder(tempfile::TempDir);

struct Run {
    status: i32,
    out: String,
    errors: String,
}

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    /// A project that uses all of format version 2.
    fn write_everything(&self, name: &str) {
        self.write(&format!("v2/{name}"), include_str!("../fixtures/v2/everything.warren"));
        self.write("v1/art/sheet.png", include_bytes!("../fixtures/v1/art/sheet.png"));
    }

    fn bytes(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.text(name)).unwrap()
    }

    fn edit_json(&self, name: &str, change: impl FnOnce(&mut Value)) {
        let mut json = self.json(name);
        change(&mut json);
        self.write(name, json.to_string());
    }

    fn image(&self, name: &str) -> image::RgbaImage {
        image::open(self.path(name)).unwrap().into_rgba8()
    }

    /// Arguments are separated by spaces; `~` stands for a space within one.
    fn run(&self, arguments: &str) -> Run {
        let mut command = Command::new(env!("CARGO_BIN_EXE_warren"));
        command
            .args(arguments.split(' ').map(|argument| argument.replace('~', " ")))
            .current_dir(self.0.path());
        let output = command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run { status: output.status.code().unwrap(), out: text(output.stdout), errors: text(output.stderr) }
    }

    #[track_caller]
    fn ok(&self, arguments: &str) -> String {
        let run = self.run(arguments);
        assert_eq!(run.status, 0, "{arguments}: {}", run.errors);
        run.out
    }

    /// Expects exit status 1 and one message with all of `words` in it.
    #[track_caller]
    fn refused(&self, arguments: &str, words: &[&str]) {
        let Run { status, errors, .. } = self.run(arguments);
        assert_eq!((status, errors.lines().count()), (1, 1), "{arguments}: {errors}");
        assert!(words.iter().all(|word| errors.contains(word)), "{arguments}: {errors}");
    }

    fn rasterize(&self, map: &str) -> image::RgbaImage {
        let mut command = Command::new("tmxrasterizer");
        command.args([map, "tiled.png"]).env("QT_QPA_PLATFORM", "offscreen").current_dir(self.0.path());
        let output =
            command.output().expect("tmxrasterizer, from Tiled, is needed; scripts/test installs it");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        self.image("tiled.png")
    }

    /// Tiled's own picture of a map must equal ours.
    #[track_caller]
    fn assert_tiled_draws(&self, map: &str, ours: &str, steps: u8) {
        let ours = self.image(ours);
        assert!(ours.pixels().any(|pixel| pixel[3] != 0), "the picture is blank");
        assert_alike(map, &self.rasterize(map), &ours, steps);
    }
}

/// To within `steps` of 255 in each channel.
#[track_caller]
fn assert_alike(what: &str, theirs: &image::RgbaImage, ours: &image::RgbaImage, steps: u8) {
    assert_eq!(theirs.dimensions(), ours.dimensions(), "{what}");
    // Where filtering is compared, a colour counts only as far as it shows.
    let seen = |&image::Rgba(pixel): &image::Rgba<u8>| {
        let faded = |channel: u8| {
            if steps > 1 { (u32::from(channel) * u32::from(pixel[3]) / 255) as u8 } else { channel }
        };
        [faded(pixel[0]), faded(pixel[1]), faded(pixel[2]), pixel[3]]
    };
    let pairs = theirs.enumerate_pixels().zip(ours.pixels()).filter(|(theirs, ours)| theirs.2 != *ours);
    let wrong: Vec<_> = pairs
        .filter(|(theirs, ours)| {
            seen(theirs.2).into_iter().zip(seen(ours)).any(|(a, b)| a.abs_diff(b) > steps)
        })
        .collect();
    assert!(
        wrong.is_empty(),
        "{what}: {} pixels differ, such as {:?}",
        wrong.len(),
        &wrong[..wrong.len().min(6)]
    );
}

/// What is not there is 0, or empty.
fn int(value: &Value) -> i32 {
    value.as_f64().unwrap_or(0.0) as i32
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn corpus(file: &str) -> PathBuf {
    Path::new(&std::env::var_os("WARREN_CORPUS").expect("WARREN_CORPUS names the corpus folder")).join(file)
}
