//! The editor's parts, and how they are put together.

use std::collections::VecDeque;
use std::path::PathBuf;

use eframe::egui;

use super::file_tasks::{ExportSequel, FilePurpose, FileTask, Leaving};
use super::notices::Notices;
use super::open_project::{OpenProject, ProjectFile};
use super::queue::Queue;
use crate::editor::dialogs::{Dialogs, FileBrowser};
use crate::editor::model::{Command, Context, Preferences};
use crate::editor::panels::Panels;
use crate::editor::render;
use crate::editor::services::{
    Autosave, Exporter, FileDialog, Host, Images, OpenSource, Opener, PreferenceStore, Saver, SideFiles,
    Watcher, Workers, load_preferences,
};
use crate::editor::tools::ActiveGesture;
use crate::editor::ui::theme;
use crate::editor::viewport::{MapView, WorldView};
use crate::error::Result;
use crate::formats::{self, native};
use crate::generate::generate;
use crate::project::TiledLevel;
use crate::rules::RulePlace;

pub struct Editor {
    pub(super) open: OpenProject,
    pub(super) views: Views,
    pub(super) queue: Queue,
    pub(super) notices: Notices,
    pub(super) files: FileServices,
    pub(super) images: Images,
    pub(super) preferences: Preferences,
    pub(super) window: WindowState,
    pub(super) workers: Workers,
    pub(super) host: Box<dyn Host>,
}

/// The parts of the window. Each keeps the state that no other part cares about.
pub struct Views {
    pub map: MapView,
    pub world: WorldView,
    pub panels: Panels,
    pub dialogs: Dialogs,
    pub file_browser: Option<FileBrowser>,
    /// The dialogs' jobs are counted apart, since only drawing a dialog polls them.
    #[cfg(test)]
    pub dialog_workers: Workers,
    pub gesture: ActiveGesture,
    /// The rule that was under the pointer in the last frame.
    pub pointed_rule: Option<RulePlace>,
    /// The indices of the levels that the world view showed in the last frame.
    pub levels_in_view: Vec<usize>,
}

impl Views {
    pub fn new(context: &egui::Context) -> Self {
        let dialog_workers = Workers::new(context);
        Self {
            map: MapView::default(),
            world: WorldView::default(),
            panels: Panels::default(),
            dialogs: Dialogs::new(&dialog_workers),
            file_browser: None,
            #[cfg(test)]
            dialog_workers,
            gesture: ActiveGesture::default(),
            pointed_rule: None,
            levels_in_view: Vec::new(),
        }
    }
}

/// The services that read and write files. Their work may outlive the open project.
pub struct FileServices {
    pub tasks: VecDeque<FileTask>,
    pub dialog: FileDialog<FilePurpose>,
    pub opener: Opener,
    pub saver: Saver,
    /// What happens once the save that is running has been written.
    pub after_save: Option<Leaving>,
    pub exporter: Exporter<ExportSequel>,
    pub side_files: SideFiles,
    pub watcher: Watcher,
    pub autosave: Autosave,
    pub preferences: PreferenceStore,
}

#[derive(Default)]
pub struct WindowState {
    pub title: String,
    /// The widget that had the focus at the start of this frame.
    pub focus: Option<egui::Id>,
    /// Commands that wait a frame, so that the text field which they interrupted is committed first.
    pub delayed_commands: Vec<Command>,
    pub closing: Closing,
    /// That there is no sound device is said only once.
    pub told_of_silence: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Closing {
    #[default]
    No,
    /// The window's close button was pressed, and the next frame will give the Quit command.
    Requested,
    /// Nothing unsaved is left, or the designer has discarded it.
    Allowed,
}

/// A new dungeon from the default preset.
pub fn new_dungeon() -> Result<TiledLevel> {
    let preset = native::default_preset()?;
    let generated = generate(&preset.recipe, &preset.catalogue()?)?;
    TiledLevel::new(formats::new_project(&generated, &preset.look()?)?, 0)
}

impl Editor {
    /// This reads `file` and the images before it returns, since there is no frame yet to hold up.
    pub fn new(
        creation: &eframe::CreationContext<'_>,
        host: Box<dyn Host>,
        file: Option<PathBuf>,
    ) -> Result<Self> {
        theme::install(&creation.egui_ctx);
        if let Some(render_state) = &creation.wgpu_render_state {
            render::install(render_state);
        }
        let mut editor = Self::showing(&creation.egui_ctx, host, new_dungeon()?)?;
        if let Some(file) = file {
            let shown = OpenSource::File(file).read().and_then(|opened| editor.show_opened(opened));
            editor.notices.report(shown);
        }
        let problems = editor.images.wait_for(&editor.open.document.project().tilesets);
        editor.report_image_problems(problems);
        editor.offer_recovery();
        Ok(editor)
    }

    pub(super) fn showing(context: &egui::Context, host: Box<dyn Host>, tiles: TiledLevel) -> Result<Self> {
        let workers = Workers::new(context);
        let data = host.data_folder();
        let preferences = load_preferences(&data);
        let files = FileServices {
            tasks: VecDeque::new(),
            dialog: FileDialog::default(),
            opener: Opener::default(),
            saver: Saver::default(),
            after_save: None,
            exporter: Exporter::default(),
            side_files: SideFiles::default(),
            watcher: Watcher::new(context),
            autosave: Autosave::start(&data, context),
            preferences: PreferenceStore::new(data, preferences.clone()),
        };
        Ok(Self {
            open: OpenProject::new(&workers, 0, tiles, ProjectFile::default())?,
            views: Views::new(context),
            queue: Queue::default(),
            notices: Notices::default(),
            files,
            images: Images::new(&workers),
            preferences,
            window: WindowState::default(),
            workers,
            host,
        })
    }

    pub(super) fn egui(&self) -> &egui::Context {
        self.workers.context()
    }

    /// The read-only context, and the parts of the window to hand it to.
    pub(super) fn split(&mut self) -> (Context<'_>, &mut Views) {
        let has_dialog = self.views.dialogs.is_open();
        let context = context_of(&self.open, &self.images, &self.preferences, &self.queue, has_dialog);
        (context, &mut self.views)
    }

    pub fn context(&self) -> Context<'_> {
        context_of(&self.open, &self.images, &self.preferences, &self.queue, self.views.dialogs.is_open())
    }

    /// Whether a tool has the pointer, or will have it once the tiles are there.
    pub(super) fn is_in_gesture(&self) -> bool {
        self.views.gesture.is_active() || self.queue.has_press()
    }
}

fn context_of<'a>(
    open: &'a OpenProject,
    images: &'a Images,
    preferences: &'a Preferences,
    queue: &'a Queue,
    has_dialog: bool,
) -> Context<'a> {
    Context {
        document: &open.document,
        file: open.file.path.as_deref(),
        source: open.file.source(),
        tiles: open.tiling.shown(),
        tiles_are_current: open.current_tiles().is_some(),
        art: images.art(),
        workspace: &open.workspace,
        results: &open.results,
        play: &open.play,
        preferences,
        has_dialog,
        actions: &queue.emitted,
    }
}
