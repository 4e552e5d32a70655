//! Starting the editor, running its frames, and waiting for its jobs.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use egui_kittest::{Harness, HarnessBuilder};
use image::RgbaImage;
use tempfile::TempDir;

use super::desktop::{FakeDesktop, SharedDesktop};
use crate::editor::app::Editor;
use crate::editor::model::PreferenceAction;
use crate::editor::panels::HINT_COUNT;
use crate::project::Project;
use crate::testing::{EXAMPLE, classic};

const USUAL_SCREEN: [f32; 2] = [1400.0, 1100.0];
pub const SMALL_SCREEN: [f32; 2] = [1280.0, 720.0];
/// egui's animations, such as folding, end within this many frames.
const ANIMATION_FRAMES: usize = 14;
/// A test that has waited this long has failed.
const TIMEOUT: Duration = Duration::from_mins(3);
/// The time between two looks at what is being waited for, which leaves the processor to the workers.
const POLL_INTERVAL: Duration = Duration::from_millis(2);

/// An editor, with a temporary folder for its files.
pub struct Window {
    pub(super) harness: Harness<'static, Editor>,
    pub(super) desktop: SharedDesktop,
    pub(super) folder: TempDir,
}

impl Window {
    /// The editor as it starts, on a generated dungeon.
    pub fn new() -> Self {
        Self::of_size(USUAL_SCREEN)
    }

    pub fn of_size(size: [f32; 2]) -> Self {
        Self::in_new_folder(Harness::builder().with_size(size))
    }

    /// The editor on the worked example, with the look `classic`.
    pub fn with_example() -> Self {
        Self::with_terrain(EXAMPLE)
    }

    /// The editor on a level of text terrain, with the look `classic`.
    pub fn with_terrain(terrain: &str) -> Self {
        Self::new().showing(classic(terrain).project())
    }

    /// An editor that can take screenshots, through Mesa's software Vulkan where there is no graphics card.
    pub fn with_gpu(pixels_per_point: f32) -> Self {
        Self::in_new_folder(
            Harness::builder().with_size(USUAL_SCREEN).with_pixels_per_point(pixels_per_point).wgpu(),
        )
    }

    /// An editor whose preferences and autosaves are in a folder that another editor may use too.
    pub fn with_data_folder(data_folder: &Path) -> Self {
        Self::start(
            Harness::builder().with_size(USUAL_SCREEN),
            tempfile::tempdir().unwrap(),
            data_folder.into(),
        )
    }

    fn in_new_folder(builder: HarnessBuilder<Editor>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let data_folder = folder.path().join("data");
        Self::start(builder, folder, data_folder)
    }

    fn start(builder: HarnessBuilder<Editor>, folder: TempDir, data_folder: PathBuf) -> Self {
        let desktop = Arc::new(Mutex::new(FakeDesktop { data_folder, ..FakeDesktop::default() }));
        let builder = builder.with_step_dt(1.0 / 60.0).allow_missing_glyphs().with_render_cursor(false);
        let harness =
            builder.build_eframe(|creation| Editor::new(creation, Box::new(desktop.clone()), None).unwrap());
        let mut window = Self { harness, desktop, folder };
        // The hints would lie over the cells that tests click.
        window.dispatch(PreferenceAction::SetHintsRead(HINT_COUNT));
        window.settle();
        window
    }

    /// Shows a project as a new one that has no file and no changes.
    pub fn showing(mut self, project: &Project) -> Self {
        self.harness.state_mut().show_project(project.clone());
        self.settle();
        self
    }

    /// Ends the editor with no chance to ask anything, and starts it again on the same folder.
    pub fn restarted(self) -> Self {
        let data_folder = self.data_folder();
        drop(self.harness);
        Self::start(Harness::builder().with_size(USUAL_SCREEN), self.folder, data_folder)
    }

    /// Each frame takes a sixtieth of a second of the editor's time.
    pub fn run_frames(&mut self, count: usize) {
        self.harness.run_steps(count);
    }

    /// Runs until the editor asks for no further frame, and returns how many frames that took.
    pub fn run_while_repainting(&mut self) -> u64 {
        self.harness.run()
    }

    /// Runs until every job has ended and every animation has stopped.
    #[track_caller]
    pub fn settle(&mut self) {
        let started = Instant::now();
        let mut idle_frames = 0;
        while idle_frames < ANIMATION_FRAMES {
            self.harness.step();
            if self.harness.state().is_idle() {
                idle_frames += 1;
            } else {
                idle_frames = 0;
                pause(started);
            }
        }
    }

    /// Waits for every job, in as few frames as it can.
    #[track_caller]
    pub fn finish_jobs(&mut self) {
        let started = Instant::now();
        while !self.harness.state().is_idle() {
            pause(started);
            self.harness.step();
        }
    }

    /// Runs until something that is no job, such as the file watcher or the autosave, has had its effect.
    #[track_caller]
    pub fn wait_until(&mut self, mut is_done: impl FnMut(&mut Self) -> bool) {
        let started = Instant::now();
        while !is_done(self) {
            pause(started);
            self.settle();
        }
    }

    pub fn screenshot(&mut self) -> RgbaImage {
        self.harness.render().unwrap()
    }
}

/// One pause of a wait that began at `started`.
#[track_caller]
fn pause(started: Instant) {
    assert!(started.elapsed() < TIMEOUT, "what the test waited for never happened");
    std::thread::sleep(POLL_INTERVAL);
}
