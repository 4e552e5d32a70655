//! The window. Panels read the project through a [`View`] and ask for changes; [`Editor`] applies them.

mod actions;
mod arranging;
mod art;
mod autosave;
mod availability;
mod commands;
mod dock;
mod editing;
mod exporting;
mod files;
mod gpu;
mod host;
mod insight;
mod keys;
mod panels;
mod playing;
mod preferences;
mod questions;
mod roster;
mod sheet;
mod state;
mod steering;
mod task;
#[cfg(test)]
mod tests;
mod theme;
mod toasts;
mod tools;
mod viewport;
mod watch;
mod widgets;

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;

use eframe::egui::{self, Ui, ViewportCommand};

use self::art::Art;
use self::autosave::Autosave;
use self::commands::Command;
use self::host::{Desktop, Host};
use self::preferences::Preferences;
use self::questions::Notice;
use self::state::State;
use self::task::Tasks;
use self::toasts::Toasts;
use self::viewport::{Viewport, World};
use self::watch::Watch;
use crate::error::{Error, Result, error};
use crate::formats::{self, native};
use crate::generate::generate;
use crate::id::Id;
use crate::project::{Document, Edit};
use crate::rules::RuleSet;

pub fn run(file: Option<PathBuf>) -> Result<()> {
    let viewport = egui::ViewportBuilder::default()
        .with_title("Warren")
        .with_app_id("warren")
        .with_icon(eframe::icon_data::from_png_bytes(crate::assets::ICON).map_err(Error::new)?)
        .with_inner_size([1500.0, 920.0])
        .with_min_inner_size([960.0, 560.0]);
    let start: eframe::AppCreator =
        Box::new(|creation| Ok(Box::new(Editor::new(creation, Box::new(Desktop::default()), file)?)));
    eframe::run_native("Warren", eframe::NativeOptions { viewport, ..Default::default() }, start).map_err(
        |cause| {
            error!(
                "cannot open a window: {}. `warren --help` lists what works without one",
                what_is_missing(&cause)
            )
        },
    )
}

fn what_is_missing(cause: &eframe::Error) -> String {
    let text = cause.to_string();
    // The windowing library puts its own source line before the reason.
    let reason =
        text.rsplit_once(".rs:").and_then(|(_, rest)| rest.split_once(": ")).map_or(&*text, |it| it.1);
    match cause {
        eframe::Error::Wgpu(_) => format!(
            "there are no usable graphics ({reason}). It needs Vulkan, Metal, DirectX 12 or OpenGL; \
             on Debian or Ubuntu, mesa-vulkan-drivers works with no graphics card"
        ),
        eframe::Error::WinitEventLoop(_) => format!("there is no display ({})", reason.trim_end_matches('.')),
        _ => reason.into(),
    }
}

/// The editor with no window, for the frame benchmark. It is no part of the library's API.
#[doc(hidden)]
pub fn windowless_editor(
    creation: &eframe::CreationContext<'_>,
    file: PathBuf,
    data: PathBuf,
) -> Result<impl eframe::App + use<>> {
    Editor::new(creation, Box::new(Desktop { data }), Some(file))
}

type Action = Box<dyn FnOnce(&mut Editor) -> Result<()> + Send>;

/// What a panel can ask for.
enum Request {
    Change(Change),
    Command(Command),
    /// Something that needs the whole editor, once the panels are done with it.
    Later(Action),
}

/// A request that needs only the document.
enum Change {
    Edit(Edit),
    /// In place of what the gesture has done so far.
    EditInstead(Edit),
    EndGesture,
    ShowLevel(Id),
    Refuse(Error),
}

impl Change {
    fn apply(self, document: &mut Document) -> Result<()> {
        match self {
            Self::Edit(edit) => document.apply(&edit)?,
            Self::EditInstead(edit) => document.abandon_gesture().and_then(|()| document.apply(&edit))?,
            Self::EndGesture => document.end_gesture(),
            Self::ShowLevel(id) => document.show_level(id)?,
            Self::Refuse(cause) => return Err(cause),
        }
        Ok(())
    }
}

/// What a panel gets.
struct View<'a> {
    document: &'a Document,
    art: &'a Art,
    state: &'a mut State,
    requests: &'a mut Vec<Request>,
}

impl<'a> View<'a> {
    fn rules(&self) -> &'a RuleSet {
        &self.document.project().rules
    }

    fn edit(&mut self, edit: Edit) {
        self.change(Change::Edit(edit));
    }

    /// For an edit that is carried into other values: while a number is dragged, only where it ends up counts.
    fn edit_afresh(&mut self, ui: &Ui, edit: Edit) {
        self.change(if ui.ctx().dragged_id().is_some() {
            Change::EditInstead(edit)
        } else {
            Change::Edit(edit)
        });
    }

    fn change(&mut self, change: Change) {
        self.requests.push(Request::Change(change));
    }

    fn command(&mut self, command: Command) {
        self.requests.push(Request::Command(command));
    }

    fn later(&mut self, action: impl FnOnce(&mut Editor) -> Result<()> + Send + 'static) {
        self.requests.push(Request::Later(Box::new(action)));
    }

    /// The change is made to the rules as they are by then, so that two in one frame both hold.
    fn change_rules(&mut self, change: impl FnOnce(&mut RuleSet) + Send + 'static) {
        self.later(|editor| editor.change_rules(change));
    }
}

pub struct Editor {
    context: egui::Context,
    host: Box<dyn Host>,
    document: Document,
    path: Option<PathBuf>,
    /// The file that was opened, which may be another editor's.
    origin: Option<PathBuf>,
    /// How many projects have been shown, by which a task knows that its own has been left.
    openings: u64,
    /// The fingerprint of the project's file when it was last read or written.
    on_disk: Option<u64>,
    autosave: Autosave,
    watch: Watch,
    stored_preferences: Preferences,
    world: World,
    art: Art,
    state: State,
    viewport: Viewport,
    tasks: Tasks,
    waiting_exports: VecDeque<exporting::Job>,
    toasts: Toasts,
    notice: Option<Notice>,
    /// Commands that wait a frame, for the text field that they interrupted.
    delayed: Vec<Command>,
    requests: Vec<Request>,
    title: String,
    focus: Option<egui::Id>,
    told_of_silence: bool,
    is_asked_to_close: bool,
    may_close: bool,
}

impl Editor {
    fn new(
        creation: &eframe::CreationContext<'_>,
        host: Box<dyn Host>,
        file: Option<PathBuf>,
    ) -> Result<Self> {
        let context = creation.egui_ctx.clone();
        theme::install(&context);
        if let Some(render_state) = &creation.wgpu_render_state {
            gpu::install(render_state);
        }
        let document = first_document()?;
        let (preferences, waker) = (Preferences::load(&host.data_folder()), context.clone());
        let mut editor = Self {
            state: State::new(&document, preferences.clone())?,
            stored_preferences: preferences,
            autosave: Autosave::start(&host.data_folder(), move || waker.request_repaint()),
            watch: Watch::default(),
            world: World::default(),
            on_disk: None,
            tasks: Tasks::new(&context),
            waiting_exports: VecDeque::new(),
            context,
            host,
            document,
            path: None,
            origin: None,
            openings: 0,
            art: Art::default(),
            viewport: Viewport::default(),
            toasts: Toasts::default(),
            notice: None,
            delayed: Vec::new(),
            requests: Vec::new(),
            title: String::new(),
            focus: None,
            told_of_silence: false,
            is_asked_to_close: false,
            may_close: false,
        };
        if let Some(file) = file {
            let opened = files::read(&file).and_then(|opened| editor.show_file(opened, file));
            editor.toasts.report(opened);
        }
        editor.offer_recovery();
        Ok(editor)
    }

    fn view(&mut self) -> View<'_> {
        View {
            document: &self.document,
            art: &self.art,
            state: &mut self.state,
            requests: &mut self.requests,
        }
    }

    fn change_rules(&mut self, change: impl FnOnce(&mut RuleSet)) -> Result<()> {
        let mut rules = RuleSet::clone(&self.document.project().rules);
        change(&mut rules);
        self.document.apply(&Edit::SetRules(Arc::new(rules)))
    }

    /// The one place where requests take effect.
    fn settle(&mut self) {
        for request in self.tasks.finished().into_iter().chain(std::mem::take(&mut self.requests)) {
            let result = match request {
                Request::Change(change) => change.apply(&mut self.document),
                Request::Command(command) => self.run(command),
                Request::Later(action) => action(self),
            };
            self.toasts.report(result);
            // The next request may go by what is selected.
            self.follow_level();
            self.state.follow(&self.document);
            self.context.request_repaint();
        }
        self.start_next_export();
        let problems = self.art.follow_shared(&self.context, &self.document.project().tilesets);
        // An import's report says the same.
        if let Some(problem) =
            problems.first().filter(|_| !matches!(self.state.dialog, Some(panels::Dialog::Report(..))))
        {
            self.toasts.error(format!("{problem}. To relink it, use File, Missing images."));
        }
        self.state.follow(&self.document);
    }

    /// A gesture is one drag, one click, or one stay in a text field.
    fn end_gesture_if_over(&mut self) {
        let focus = self.context.memory(egui::Memory::focused);
        let (pressed, down) =
            self.context.input(|input| (input.pointer.any_pressed(), input.pointer.any_down()));
        let going_on =
            down || self.context.text_edit_focused() && focus == self.focus || self.tasks.is_generating();
        if (pressed || self.context.drag_started_id().is_some() || !going_on)
            && !self.viewport.is_in_gesture()
        {
            self.document.end_gesture();
        }
        self.focus = focus;
    }

    fn update_title(&mut self) {
        let modified = if self.document.is_modified() { "*" } else { "" };
        let title = format!("{}{modified} - Warren", self.file_stem());
        if title != self.title {
            self.context.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

fn first_document() -> Result<Document> {
    let preset = native::default_preset()?;
    Document::new(formats::new_project(&generate(&preset.recipe, &preset.stock()?)?, &preset.look()?)?, 0)
}

impl eframe::App for Editor {
    /// This runs while the window is minimised too, which can be closed all the same.
    fn logic(&mut self, context: &egui::Context, _: &mut eframe::Frame) {
        if context.input(|input| input.viewport().close_requested()) && !self.may_close {
            for command in [
                ViewportCommand::CancelClose,
                ViewportCommand::Minimized(false),
                ViewportCommand::RequestPaintWhileHidden,
            ] {
                context.send_viewport_cmd(command);
            }
            self.is_asked_to_close = true;
        }
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.end_gesture_if_over();
        self.take_dropped_file();
        self.watch_files();
        self.take_shortcuts();
        self.settle();
        let playing = self.state.play.session.is_some();
        let zoom = if self.state.world { &self.world.navigator } else { &self.viewport.navigator }.zoom();
        self.state.long_run = self.tasks.long_run();
        panels::show(ui, &mut self.view(), playing, zoom);
        self.ask_question();
        // Before the map is drawn, so that it follows a panel's edit in the same frame.
        self.settle();
        let rect = egui::CentralPanel::no_frame().show(ui, |ui| self.centre(ui)).inner;
        if self.state.play.session.is_none() && !self.viewport.is_in_gesture() && !self.state.world {
            panels::selection_bar(ui.ctx(), &mut self.view(), rect);
            panels::hints::show(ui.ctx(), &mut self.view(), rect);
        }
        self.refresh_insight();
        if !self.requests.is_empty() {
            ui.ctx().request_repaint();
        }
        // Clear of the hearts.
        let above = rect.with_max_y(rect.max.y - if playing { 44.0 } else { 0.0 });
        self.toasts.show(ui.ctx(), above, self.tasks.busy_with());
        self.update_title();
        self.store_quietly();
    }
}

impl Editor {
    fn take_shortcuts(&mut self) {
        self.requests.extend(self.delayed.drain(..).map(Request::Command));
        let in_modal =
            self.notice.is_some() || self.state.dialog.as_ref().is_some_and(panels::Dialog::is_modal);
        let is_busy = in_modal || self.viewport.is_in_gesture() || self.context.dragged_id().is_some();
        let mut commands = if is_busy {
            Vec::new()
        } else {
            keys::pressed(&self.context, self.state.play.session.is_some())
        };
        commands.extend(std::mem::take(&mut self.is_asked_to_close).then_some(Command::Quit));
        if let Some(field) = self.focus.filter(|_| !commands.is_empty() && self.context.text_edit_focused()) {
            self.context.memory_mut(|memory| memory.surrender_focus(field));
            self.context.request_repaint();
            self.delayed = commands;
        } else {
            self.requests.extend(commands.into_iter().map(Request::Command));
        }
    }

    /// Keeps the autosave and the preferences in step.
    fn store_quietly(&mut self) {
        let is_unsaved = self.document.is_modified() && !self.may_close;
        self.autosave.follow(
            is_unsaved.then(|| (self.document.project(), self.document.revision())),
            (self.path.as_deref(), self.on_disk),
        );
        if let Some(failure) = self.autosave.failure() {
            self.toasts.error(format!("Autosave failed: {failure}"));
        }
        if self.state.preferences != self.stored_preferences && self.context.dragged_id().is_none() {
            self.stored_preferences.clone_from(&self.state.preferences);
            self.toasts.report(self.stored_preferences.store(&self.host.data_folder()));
        }
    }

    fn centre(&mut self, ui: &mut Ui) -> egui::Rect {
        let response = Viewport::allocate(ui);
        self.advance_play(ui, &response);
        self.state.world &= self.state.play.session.is_none();
        if self.state.world {
            let Self { document, art, state, requests, world, .. } = self;
            let in_view = world.show(ui, &response, &mut View { document, art, state, requests });
            self.refresh_thumbnails(&in_view);
            self.settle();
        } else {
            let Self { document, art, state, requests, viewport, .. } = self;
            viewport.interact(ui, &response, &mut View { document, art, state, requests });
            self.settle();
            self.aim_camera(ui, &response);
            let heat = playing::tint_heat(&mut self.state.play, self.document.level());
            self.viewport.paint(
                ui,
                &response,
                self.state.shown(&self.document),
                &self.art,
                &self.state,
                heat,
            );
            self.show_play(ui, &response);
        }
        response.rect
    }
}
