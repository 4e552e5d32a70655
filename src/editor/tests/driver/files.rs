//! The files in a window's folder, and the desktop round the window.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui::{self, Key};
use image::RgbaImage;

use super::window::Window;
use crate::editor::model::Gamepad;
use crate::formats::native;
use crate::play::Sound;
use crate::project::Project;

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/cases");

/// A sheet of four rows of 16-pixel tiles. A tile's red is ten times its column, and its green ten times its row.
pub fn numbered_sheet(width: u32) -> RgbaImage {
    RgbaImage::from_fn(width, 64, |x, y| [(x / 16 * 10) as u8, (y / 16 * 10) as u8, 200, 255].into())
}

/// Files. A name is relative to the window's folder, unless it is absolute.
impl Window {
    /// The worked example, saved under this name.
    pub fn saved_as(name: &str) -> Self {
        let mut window = Self::with_example();
        std::fs::create_dir_all(window.path(name).parent().unwrap()).unwrap();
        window.choose_file(name);
        window.control(Key::S);
        window.take_toasts();
        window
    }

    /// The editor on one of the small Tiled files in `tests/fixtures/cases`, with copies of them all in its folder.
    pub fn with_case(name: &str) -> Self {
        let mut window = Self::new();
        for entry in std::fs::read_dir(CASES).unwrap().map(Result::unwrap) {
            if entry.path().is_file() {
                std::fs::copy(entry.path(), window.path(entry.file_name())).unwrap();
            }
        }
        window.open(name);
        window
    }

    /// Changes a file as another program would.
    #[track_caller]
    pub fn change_file(&self, name: &str, from: &str, to: &str) {
        let text = self.read_text(name);
        assert!(text.contains(from), "{from}");
        self.write_file(name, text.replacen(from, to, 1));
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write_file(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read_text(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    #[track_caller]
    pub fn read_project(&self, name: &str) -> Project {
        native::read_project(&self.path(name)).unwrap()
    }

    /// Sets what the next file dialog will return.
    pub fn choose_file(&self, name: impl AsRef<Path>) {
        self.desktop.lock().unwrap().chosen_files.push_back(self.path(name));
    }

    pub fn open(&mut self, name: impl AsRef<Path>) {
        self.choose_file(name);
        self.clicks(&["File", "Open…"]);
    }

    /// Writes a [`numbered_sheet`], and loads it as a tileset.
    pub fn load_sheet(&mut self, name: &str, width: u32) {
        numbered_sheet(width).save(self.path(name)).unwrap();
        self.choose_file(name);
        self.clicks(&["Load sheet…", "Add tileset"]);
    }

    pub fn drop_file(&mut self, name: &str) {
        let file = Arc::new(DroppedFile(self.path(name)));
        self.harness.input_mut().dropped_files.push(file);
        self.settle();
    }
}

/// The desktop.
impl Window {
    /// The folder of the preferences and the autosaves.
    pub fn data_folder(&self) -> PathBuf {
        self.desktop.lock().unwrap().data_folder.clone()
    }

    pub fn remove_file_dialog(&self) {
        self.desktop.lock().unwrap().has_no_file_dialog = true;
    }

    pub fn unplug_speakers(&self) {
        self.desktop.lock().unwrap().has_no_speakers = true;
    }

    pub fn set_gamepad(&self, gamepad: Gamepad) {
        self.desktop.lock().unwrap().gamepad = gamepad;
    }

    pub fn sounds_played(&self) -> Vec<Sound> {
        self.desktop.lock().unwrap().sounds_played.clone()
    }

    /// Besides the window and its editor, each sound thread holds the desktop for as long as it lives.
    pub fn desktop_holders(&self) -> usize {
        Arc::strong_count(&self.desktop)
    }
}

#[derive(Debug)]
struct DroppedFile(PathBuf);

impl egui::DroppedFile for DroppedFile {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|cause| cause.to_string())
    }
}
