//! All that tests may do to an editor besides giving it input. It keeps the editor's insides out of them.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use eframe::egui;

use super::editor::{Closing, Editor};
use super::open_project::ProjectFile;
use crate::editor::model::{Action, Session};
use crate::editor::services::{FileAnswer, FileChoice, FileRequest, Host, Rescue, SpeakerOpener};
use crate::editor::tools::{ActiveGesture, ToolInput};
use crate::editor::viewport::MapView;
use crate::error::error;
use crate::project::{Edit, Project, Recipe, TiledLevel};

/// A desktop with no speakers, on which every file dialog is cancelled.
struct BareHost {
    data: tempfile::TempDir,
}

impl Host for BareHost {
    fn ask_for_file(&mut self, _: FileRequest) -> FileAnswer {
        Box::new(|| FileChoice::Cancelled)
    }

    fn speakers(&mut self) -> SpeakerOpener {
        Box::new(|_| Err(error!("none is plugged in")))
    }

    fn data_folder(&self) -> PathBuf {
        self.data.path().into()
    }
}

impl Editor {
    /// An editor with no window, and a data folder of its own.
    pub fn headless(project: Project) -> Self {
        let host = BareHost { data: tempfile::tempdir().unwrap() };
        Self::showing(&egui::Context::default(), Box::new(host), TiledLevel::new(project, 0).unwrap())
            .unwrap()
    }

    /// Shows a project as a new one that has no file.
    pub fn show_project(&mut self, project: Project) {
        self.replace_project(TiledLevel::new(project, 0).unwrap(), ProjectFile::default()).unwrap();
    }

    /// Carries out an action at once, unless it has to wait for the tiles.
    pub fn dispatch(&mut self, action: impl Into<Action>) {
        self.queue.emitted.push(action);
        self.dispatch_queued();
    }

    pub fn tool_input(&mut self, input: ToolInput) {
        self.queue.push_input(input);
        self.dispatch_queued();
    }

    /// Makes an edit as one whole undo step.
    #[track_caller]
    #[expect(clippy::needless_pass_by_value, reason = "a test makes an edit only to hand it over")]
    pub fn step(&mut self, edit: Edit) {
        self.open.document.end_gesture();
        self.apply(&edit).unwrap();
        self.open.document.end_gesture();
    }

    /// Whether no job is running and nothing waits to be done.
    pub fn is_idle(&self) -> bool {
        self.is_idle_but_for_dialogs() && self.views.dialog_workers.is_idle() && !self.views.dialogs.is_busy()
    }

    fn is_idle_but_for_dialogs(&self) -> bool {
        self.workers.is_idle()
            && self.open.current_tiles().is_some()
            && self.images.is_current()
            && !self.files.exporter.is_busy()
            && self.queue.front().is_none()
    }

    /// Does the background work of frames, without drawing any, until none is left. A dialog polls its own jobs as it
    /// is drawn, so those are not waited for.
    #[track_caller]
    pub fn wait_until_idle(&mut self) {
        let started = Instant::now();
        self.work_without_drawing();
        while !self.is_idle_but_for_dialogs() {
            assert!(started.elapsed().as_secs() < 120, "the editor never came to rest");
            std::thread::sleep(Duration::from_millis(1));
            self.work_without_drawing();
        }
    }

    pub fn take_toasts(&mut self) -> Vec<String> {
        self.notices.toasts.take()
    }

    pub fn title(&self) -> &str {
        &self.window.title
    }

    pub fn may_close(&self) -> bool {
        self.window.closing == Closing::Allowed
    }

    pub fn rescue(&self) -> Rescue {
        self.files.autosave.rescue()
    }

    pub fn is_generating(&self) -> bool {
        self.open.services.generation.is_running()
    }

    pub fn close_dialog(&mut self) {
        self.views.dialogs.close();
    }

    pub fn gesture(&self) -> &ActiveGesture {
        &self.views.gesture
    }

    pub fn map(&self) -> &MapView {
        &self.views.map
    }

    pub fn map_mut(&mut self) -> &mut MapView {
        &mut self.views.map
    }

    pub fn session_mut(&mut self) -> Option<&mut Session> {
        self.open.play.session.as_mut()
    }

    /// Changes the generator panel's recipe without generating.
    pub fn set_recipe(&mut self, recipe: Recipe) {
        self.open.workspace.generator.recipe = recipe;
    }
}
