//! The console's layout, its buttons, and the script that is being typed.

use std::sync::Arc;

use eframe::egui::{Key, Label, Modifiers, RichText, TextEdit, Ui, UiBuilder};
use lucide_icons::Icon;

use super::output;
use crate::editor::controls::code::{self, Mark};
use crate::editor::model::{Context, Script, ScriptAction, ScriptResults, ScriptStatus, script_name};
use crate::editor::ui::{theme, widgets};
use crate::script::{EXAMPLES, Failure};

const HINT: &str = "Type a script, or pick an example from Open. Ctrl+Enter runs it.

for level in project.levels {
    print(`${level.name} has ${level.entities.len()} entities`);
}";

/// The share of the panel that the script takes. The output has the rest.
const CODE_SHARE: f32 = 0.6;
/// In a panel that leaves the script and its output less than this, the panel scrolls.
const LOWEST_AREA: f32 = 120.0;
const GAP: f32 = 4.0;
const MENU_WIDTH: f32 = 180.0;
const NAME_WIDTH: f32 = 110.0;

#[derive(Default)]
pub struct ConsolePanel {
    script: Script,
    name: String,
    /// The last script that was taken from the results, so that each is taken once.
    taken: Option<Arc<Script>>,
    /// Whether the script is being saved. What is typed meanwhile then stays.
    is_saving: bool,
    had_mark: bool,
}

impl ConsolePanel {
    pub fn show(&mut self, ui: &mut Ui, cx: &Context) {
        let results = &cx.results.script;
        self.take_opened(results);
        // The keys are taken before the text field can see them.
        if !cx.has_dialog && ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::Enter)) {
            cx.emit(ScriptAction::Run(self.script.clone()));
        }
        ui.horizontal_wrapped(|ui| self.buttons(ui, cx));

        let mut area = ui.available_rect_before_wrap();
        area.set_height(area.height().max(LOWEST_AREA));
        let (code_area, output_area) = if area.width() > area.height() {
            area.split_left_right_at_fraction(CODE_SHARE)
        } else {
            area.split_top_bottom_at_fraction(CODE_SHARE)
        };
        let mark = self.mark(results);
        ui.scope_builder(UiBuilder::new().max_rect(code_area), |ui| {
            code::show(ui, "Script", HINT, &mut self.script.text, mark)
        });
        ui.scope_builder(UiBuilder::new().max_rect(output_area.shrink(GAP)), |ui| {
            self.status(ui, &results.status);
            output::show(ui, &results.printed);
        });
    }

    fn take_opened(&mut self, results: &ScriptResults) {
        let Some(opened) = &results.opened else { return };
        if self.taken.as_ref().is_some_and(|taken| Arc::ptr_eq(taken, opened)) {
            return;
        }
        self.taken = Some(opened.clone());
        let text = if self.is_saving { &self.script.text } else { &opened.text };
        self.replace_script(Script { file: opened.file.clone(), text: text.clone() });
    }

    fn replace_script(&mut self, script: Script) {
        self.name = script.file.as_deref().map(script_name).unwrap_or_default();
        self.script = script;
        self.is_saving = false;
    }

    /// The line that failed is marked for as long as the text is what it was then.
    fn mark(&mut self, results: &ScriptResults) -> Option<Mark> {
        let place = match &results.status {
            ScriptStatus::Failed(script, failure) if script.text == self.script.text => failure.place,
            _ => None,
        };
        let had_mark = std::mem::replace(&mut self.had_mark, place.is_some());
        place.map(|place| Mark { line: place.line, scrolls_into_view: !had_mark })
    }

    fn buttons(&mut self, ui: &mut Ui, cx: &Context) {
        let results = &cx.results.script;
        if matches!(results.status, ScriptStatus::Running) {
            let button = widgets::filled(format!("{} Cancel", Icon::Square.unicode()), theme::BAD);
            if ui.add(button).accessible_name("Cancel the script").clicked() {
                cx.emit(ScriptAction::Cancel);
            }
        } else {
            let button = widgets::primary(ui, &format!("{} Run", Icon::Play.unicode()));
            if button.accessible_name("Run the script").on_hover_text("Run the script (Ctrl+Enter)").clicked()
            {
                cx.emit(ScriptAction::Run(self.script.clone()));
            }
        }
        let menu =
            ui.menu_button(format!("{} Open", Icon::FolderOpen.unicode()), |ui| self.scripts_to_open(ui, cx));
        if menu.response.accessible_name("Open a script").clicked() {
            cx.emit(ScriptAction::List);
        }
        ui.add(TextEdit::singleline(&mut self.name).hint_text("Name").desired_width(NAME_WIDTH))
            .accessible_name("Script name");
        let save =
            widgets::icon_button(ui, Icon::Save, "Save the script in the project, where Ctrl+P finds it");
        if save.clicked() {
            self.is_saving = true;
            cx.emit(ScriptAction::Save { script: self.script.clone(), name: self.name.trim().into() });
        }
        if !results.printed.lines.is_empty()
            && widgets::icon_button(ui, Icon::Copy, "Copy the output").clicked()
        {
            ui.ctx().copy_text(Vec::from(results.printed.lines.clone()).join("\n"));
        }
    }

    fn scripts_to_open(&mut self, ui: &mut Ui, cx: &Context) {
        ui.set_min_width(MENU_WIDTH);
        widgets::hint(ui, "Examples");
        for (title, text) in EXAMPLES {
            if ui.button(title).clicked() {
                self.replace_script(Script { file: None, text: text.into() });
            }
        }
        let files = &cx.results.script.files;
        if !files.is_empty() {
            ui.separator();
            widgets::hint(ui, "This project's scripts");
        }
        for file in files {
            if ui.button(script_name(file)).on_hover_text(file.display().to_string()).clicked() {
                self.is_saving = false;
                cx.emit(ScriptAction::Open(file.clone()));
            }
        }
    }

    fn status(&mut self, ui: &mut Ui, status: &ScriptStatus) {
        match status {
            ScriptStatus::NotRun => {
                widgets::hint(ui, "What the script prints shows here. Each run is one undo step.")
            }
            ScriptStatus::Running => widgets::hint(ui, "Running…"),
            ScriptStatus::Done(summary) => {
                ui.add(Label::new(RichText::new(summary).small().color(theme::GOOD)).wrap());
            }
            ScriptStatus::Failed(script, failure) => self.failure(ui, script, failure),
        }
    }

    fn failure(&mut self, ui: &mut Ui, script: &Script, failure: &Failure) {
        let text = match script.file.as_deref().and_then(|file| file.file_name()) {
            Some(name) => format!("{}: {failure}", name.display()),
            None => widgets::capitalised(&failure.to_string()),
        };
        ui.add(Label::new(RichText::new(text).color(theme::BAD)).wrap().selectable(true));
        let is_another_script = script.file.is_some() && script.file != self.script.file;
        if is_another_script && ui.button("Show the script").clicked() {
            self.replace_script(script.clone());
        }
    }
}
