//! The `warren` program, run as users run it. This file has the helpers that all of the tests share.
#![expect(clippy::unwrap_used, reason = "a panic is how a test fails")]

mod architecture;
mod automapping;
mod bad_input;
mod commands;
mod companions;
mod directed;
mod drawing;
mod dual_grid;
mod exports;
mod fields;
mod file_variants;
mod godot;
mod grids;
mod in_place;
mod ldtk;
#[cfg(target_os = "linux")]
mod limits;
mod linked_exports;
#[cfg(unix)]
mod long_work;
mod mistakes;
#[cfg(unix)]
mod overwriting;
mod playing;
mod released_content;
mod rules;
mod saving;
mod scripts;
mod side_view;
mod teams;
mod tiled_corpus;
mod tiled_exports;
mod tiled_maps;

use std::path::{Path, PathBuf};
use std::process::Command;

use image::{Rgba, RgbaImage};
use serde_json::Value;

const EXAMPLE: &str = include_str!("../fixtures/classic/terrain.txt");

/// An empty folder to run in.
struct Folder(tempfile::TempDir);

/// How one run of the program ended.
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

    fn make_folder(&self, name: &str) {
        std::fs::create_dir_all(self.path(name)).unwrap();
    }

    /// Writes a file, and makes the folders that it is in.
    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    fn write_image(&self, name: &str, image: &RgbaImage) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        image.save(self.path(name)).unwrap();
    }

    /// Writes a project that uses all of format version 2 as `v2/NAME`, with its image.
    fn write_everything(&self, name: &str) {
        self.write(&format!("v2/{name}"), include_str!("../fixtures/v2/everything.warren"));
        self.write("v1/art/sheet.png", include_bytes!("../fixtures/v1/art/sheet.png"));
    }

    /// The paths of all that is directly in a folder.
    fn entries(&self, name: &str) -> Vec<PathBuf> {
        std::fs::read_dir(self.path(name)).unwrap().map(|entry| entry.unwrap().path()).collect()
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

    fn image(&self, name: &str) -> RgbaImage {
        image::open(self.path(name)).unwrap().into_rgba8()
    }

    /// The program, set to run in this folder with no display and no log. `arguments` are separated by spaces, and
    /// `~` stands for a space within one.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_warren"));
        command.args(arguments.split(' ').map(|argument| argument.replace('~', " ")));
        command.current_dir(self.0.path());
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WARREN_LOG");
        command
    }

    fn run(&self, arguments: &str) -> Run {
        let output = self.command(arguments).output().unwrap();
        Run {
            status: output.status.code().unwrap(),
            out: String::from_utf8(output.stdout).unwrap(),
            errors: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// Expects exit status 0, and returns standard output.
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
        assert_eq!(status, 1, "{arguments}: {errors}");
        assert_eq!(errors.lines().count(), 1, "{arguments}: {errors}");
        assert!(words.iter().all(|word| errors.contains(word)), "{arguments}: {errors}");
    }

    /// Tiled's own picture of a map, by the program that `WARREN_TMXRASTERIZER` names or else the system's.
    fn rasterize(&self, map: &str) -> RgbaImage {
        let mut command =
            Command::new(std::env::var_os("WARREN_TMXRASTERIZER").unwrap_or("tmxrasterizer".into()));
        command.args([map, "tiled.png"]).env("QT_QPA_PLATFORM", "offscreen").current_dir(self.0.path());
        let output =
            command.output().expect("tmxrasterizer, from Tiled, is needed; scripts/test installs it");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        self.image("tiled.png")
    }

    /// Tiled's own picture of a map must equal the image `ours`, as [`assert_alike`] compares them.
    #[track_caller]
    fn assert_tiled_draws(&self, map: &str, ours: &str, tolerance: u8) {
        let ours = self.image(ours);
        assert!(ours.pixels().any(|pixel| pixel[3] != 0), "the picture is blank");
        assert_drawn_alike(map, &self.rasterize(map), &ours, tolerance);
    }

    /// Like [`Self::assert_tiled_draws`], for a map with a dual grid. Tiled's picture has a margin for that layer's
    /// shift, so ours is the part of it that starts at `corner`.
    #[track_caller]
    fn assert_tiled_draws_from(&self, [x, y]: [u32; 2], map: &str, ours: &str, tolerance: u8) {
        let ours = self.image(ours);
        assert!(ours.pixels().any(|pixel| pixel[3] != 0), "the picture is blank");
        let part =
            image::imageops::crop_imm(&self.rasterize(map), x, y, ours.width(), ours.height()).to_image();
        // Later versions of Tiled leave less room to the right of a shifted image layer.
        let ours = image::imageops::crop_imm(&ours, 0, 0, part.width(), ours.height()).to_image();
        assert_alike(map, &part, &ours, tolerance);
    }
}

/// Compares Tiled's picture with ours. Ours has the canvas of Tiled 1.8, and later versions leave other margins round
/// a shifted image or object layer, so then what is drawn is compared without them.
#[track_caller]
fn assert_drawn_alike(what: &str, tileds: &RgbaImage, ours: &RgbaImage, tolerance: u8) {
    if tileds.dimensions() != ours.dimensions() && std::env::var_os("WARREN_TMXRASTERIZER").is_some() {
        assert_alike(what, &without_margins(tileds), &without_margins(ours), tolerance);
    } else {
        assert_alike(what, tileds, ours, tolerance);
    }
}

fn without_margins(picture: &RgbaImage) -> RgbaImage {
    let drawn = || picture.enumerate_pixels().filter(|(_, _, pixel)| pixel[3] != 0);
    let left = drawn().map(|(x, _, _)| x).min().unwrap_or(0);
    let top = drawn().map(|(_, y, _)| y).min().unwrap_or(0);
    let right = drawn().map(|(x, _, _)| x + 1).max().unwrap_or(0);
    let bottom = drawn().map(|(_, y, _)| y + 1).max().unwrap_or(0);
    image::imageops::crop_imm(picture, left, top, right - left, bottom - top).to_image()
}

/// No channel of any pixel may differ by more than `tolerance` out of 255.
#[track_caller]
fn assert_alike(what: &str, theirs: &RgbaImage, ours: &RgbaImage, tolerance: u8) {
    assert_eq!(theirs.dimensions(), ours.dimensions(), "{what}");
    let mut wrong = Vec::new();
    for ((x, y, &their_pixel), &our_pixel) in theirs.enumerate_pixels().zip(ours.pixels()) {
        if their_pixel != our_pixel && !are_alike(their_pixel, our_pixel, tolerance) {
            wrong.push(((x, y), their_pixel, our_pixel));
        }
    }
    let examples = &wrong[..wrong.len().min(6)];
    assert!(wrong.is_empty(), "{what}: {} pixels differ, such as {examples:?}", wrong.len());
}

fn are_alike(mut first: Rgba<u8>, mut second: Rgba<u8>, tolerance: u8) -> bool {
    // A tolerance above rounding is for filtered pictures, where a colour counts only as far as it shows.
    if tolerance > 1 {
        first = premultiplied(first);
        second = premultiplied(second);
    }
    first.0.into_iter().zip(second.0).all(|(first, second)| first.abs_diff(second) <= tolerance)
}

fn premultiplied(Rgba([red, green, blue, alpha]): Rgba<u8>) -> Rgba<u8> {
    let [red, green, blue] =
        [red, green, blue].map(|channel| (u32::from(channel) * u32::from(alpha) / 255) as u8);
    Rgba([red, green, blue, alpha])
}

/// A JSON number, or 0 if it is missing.
fn int(value: &Value) -> i32 {
    value.as_f64().unwrap_or(0.0) as i32
}

/// The items of a JSON list, or none if it is missing.
fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The path of a file in the corpus of real maps.
fn corpus(file: &str) -> PathBuf {
    Path::new(&std::env::var_os("WARREN_CORPUS").expect("WARREN_CORPUS names the corpus folder")).join(file)
}
