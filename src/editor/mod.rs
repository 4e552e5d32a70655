//! The window. Panels read the project through a [`View`] and ask for changes; [`Editor`] applies them.

mod actions;
mod art;
mod commands;
mod files;
mod gpu;
mod host;
mod insight;
mod panels;
mod session;
mod state;
mod steering;
mod task;
#[cfg(test)]
mod tests;
mod theme;
mod toasts;
mod viewport;
mod widgets;

use std::path::PathBuf;
use std::sync::Arc;

use eframe::egui::{self, Ui};

use self::art::Art;
use self::commands::Command;
use self::files::Question;
use self::host::{Desktop, Host};
use self::session::Session;
use self::state::State;
use self::task::Tasks;
use self::toasts::Toasts;
use self::viewport::Viewport;
use crate::error::{Result, error};
use crate::formats::{self, native};
use crate::generate::generate;
use crate::project::{Document, Edit};
use crate::rules::RuleSet;

pub fn run(file: Option<PathBuf>) -> Result<()> {
    let viewport = egui::ViewportBuilder::default()
        .with_title("Warren")
        .with_app_id("warren")
        .with_inner_size([1500.0, 920.0])
        .with_min_inner_size([960.0, 560.0]);
    let start: eframe::AppCreator =
        Box::new(|creation| Ok(Box::new(Editor::new(creation, Box::new(Desktop), file)?)));
    eframe::run_native("Warren", eframe::NativeOptions { viewport, ..Default::default() }, start).map_err(
        |cause| {
            // The windowing library puts its own source line before the reason.
            let cause = cause.to_string();
            let cause = cause
                .rsplit_once(".rs:")
                .and_then(|(_, rest)| rest.split_once(": "))
                .map_or(&*cause, |it| it.1);
            error!("cannot open a window ({cause}); `warren --help` lists what works without one")
        },
    )
}

type Action = Box<dyn FnOnce(&mut Editor) -> Result<()> + Send>;

/// What a panel can ask for.
enum Request {
    Edit(Edit),
    Command(Command),
    /// Something that needs the whole editor, once the panels are done with it.
    Later(Action),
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
        self.requests.push(Request::Edit(edit));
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
    art: Art,
    state: State,
    viewport: Viewport,
    session: Option<Session>,
    tasks: Tasks,
    toasts: Toasts,
    question: Option<Question>,
    requests: Vec<Request>,
    title: String,
    focus: Option<egui::Id>,
    told_of_silence: bool,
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
        let mut editor = Self {
            state: State::new(&document)?,
            tasks: Tasks::new(&context),
            context,
            host,
            document,
            path: None,
            art: Art::default(),
            viewport: Viewport::default(),
            session: None,
            toasts: Toasts::default(),
            question: None,
            requests: Vec::new(),
            title: String::new(),
            focus: None,
            told_of_silence: false,
            may_close: false,
        };
        if let Some(file) = file {
            let opened = files::read(&file).and_then(|document| editor.show_document(document, Some(file)));
            editor.toasts.report(opened);
        }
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
                Request::Edit(edit) => self.document.apply(&edit),
                Request::Command(command) => self.run(command),
                Request::Later(action) => action(self),
            };
            self.toasts.report(result);
            self.context.request_repaint();
        }
        for problem in self.art.follow(&self.context, &self.document.project().tilesets) {
            self.toasts.error(format!("{problem}. To relink it, use Tileset settings in the Paint tab."));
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
        if pressed && !self.viewport.is_in_gesture() || !going_on {
            self.document.end_gesture();
        }
        self.focus = focus;
    }

    fn update_title(&mut self) {
        let modified = if self.document.is_modified() { "*" } else { "" };
        let title = format!("{}{modified} - Warren", self.file_stem());
        if title != self.title {
            self.context.send_viewport_cmd(egui::ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

fn first_document() -> Result<Document> {
    let preset = native::default_preset()?;
    Document::new(formats::new_project(&generate(&preset.recipe, &preset.stock()?)?, &preset.look()?)?, 0)
}

impl eframe::App for Editor {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.end_gesture_if_over();
        self.watch_window();
        let playing = self.session.is_some();
        let in_modal =
            self.question.is_some() || self.state.dialog.as_ref().is_some_and(panels::Dialog::is_modal);
        if !in_modal && !self.viewport.is_in_gesture() && !egui::DragAndDrop::has_any_payload(ui.ctx()) {
            self.requests.extend(commands::pressed(ui.ctx(), playing).into_iter().map(Request::Command));
        }
        self.settle();
        let (playing, zoom) = (self.session.is_some(), self.viewport.zoom());
        self.state.long_run = self.tasks.long_run();
        panels::status_bar(ui, &mut self.view(), playing, zoom);
        panels::show(ui, &mut self.view(), playing);
        self.ask_question();
        // Before the map is drawn, so that it follows a panel's edit in the same frame.
        self.settle();
        let rect = egui::CentralPanel::no_frame().show(ui, |ui| self.centre(ui)).inner;
        if self.session.is_none() && !self.viewport.is_in_gesture() {
            panels::selection_bar(ui.ctx(), &mut self.view(), rect);
        }
        self.refresh_insight();
        if !self.requests.is_empty() {
            ui.ctx().request_repaint();
        }
        self.toasts.show(ui.ctx(), rect, self.tasks.busy_with());
        self.update_title();
    }
}

impl Editor {
    fn centre(&mut self, ui: &mut Ui) -> egui::Rect {
        let response = Viewport::allocate(ui);
        if let Some(session) = &mut self.session {
            session.show(ui, &response, &self.document, &self.art);
        } else {
            let Self { document, art, state, requests, viewport, .. } = self;
            viewport.interact(ui, &response, &mut View { document, art, state, requests });
            self.settle();
            self.viewport.paint(ui, &response, &self.document, &self.art, &self.state);
        }
        response.rect
    }
}
