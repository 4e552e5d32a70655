//! The command palette, which finds a command or one of the project's scripts by part of its name.

use std::path::Path;

use eframe::egui::{self, Align, Button, Key, Layout, Modifiers, RichText, Ui};
use lucide_icons::Icon;

use super::frame::{self, Next};
use crate::editor::controls::menu_item;
use crate::editor::model::{Context, Entry, ScriptAction, entries, script_name};
use crate::editor::ui::theme;

const LIST_HEIGHT: f32 = 320.0;

#[derive(Clone, Copy)]
enum Item<'a> {
    Command(&'static Entry),
    Script(&'a Path),
}

impl Item<'_> {
    fn label(self) -> String {
        match self {
            Self::Command(entry) => entry.label.into(),
            Self::Script(file) => format!("Run script: {}", script_name(file)),
        }
    }

    fn emit(self, cx: &Context) {
        match self {
            Self::Command(entry) => cx.emit(entry.command),
            Self::Script(file) => cx.emit(ScriptAction::RunFile(file.into())),
        }
    }

    /// Returns whether it was clicked.
    fn show(self, ui: &mut Ui, cx: &Context, is_lit: bool) -> bool {
        let file = match self {
            Self::Command(entry) => return menu_item(ui, cx, entry, is_lit),
            Self::Script(file) => file,
        };
        let icon = RichText::new(Icon::FileCode.unicode()).color(theme::DIM);
        let button = Button::new((icon, self.label())).shortcut_text("").selected(is_lit);
        let response = ui.add(button).accessible_name(self.label()).on_hover_text(file.display().to_string());
        if is_lit {
            response.scroll_to_me(None);
        }
        if response.clicked() {
            self.emit(cx);
        }
        response.clicked()
    }
}

#[derive(Default)]
pub struct PaletteDialog {
    query: String,
    /// The index among the matches of the command that Enter runs.
    highlighted: usize,
}

impl PaletteDialog {
    pub fn show(&mut self, context: &egui::Context, cx: &Context) -> Next {
        // These keys are taken before the text field can see them.
        let steps_up = take_presses(context, Key::ArrowUp);
        let steps_down = take_presses(context, Key::ArrowDown);
        let is_entered = take_presses(context, Key::Enter) > 0;
        frame::modal(context, "Find a command", |ui| {
            ui.set_width(420.0);
            let field = self.query_field(ui);
            let matches = self.matches(cx);
            if field.changed() {
                self.highlighted = 0;
            } else {
                let last = matches.len().saturating_sub(1);
                self.highlighted = (self.highlighted + steps_down).saturating_sub(steps_up).min(last);
            }
            if self.scrolling_list(ui, cx, &matches) == Next::Close {
                return Next::Close;
            }
            if is_entered && let Some(item) = matches.get(self.highlighted) {
                item.emit(cx);
                return Next::Close;
            }
            Next::StayOpen
        })
    }

    fn query_field(&mut self, ui: &mut Ui) -> egui::Response {
        let field = egui::TextEdit::singleline(&mut self.query)
            .hint_text("Type part of its name")
            .desired_width(f32::INFINITY);
        let response = ui.add(field).accessible_name("Command");
        response.request_focus();
        response
    }

    /// The available commands that have every word of the query in their label or menu, the closest match first.
    /// Scripts follow them, so that a project cannot have one run in place of a command.
    fn matches<'a>(&self, cx: &Context<'a>) -> Vec<Item<'a>> {
        let query = self.query.to_lowercase();
        let has_every_word =
            |text: String| query.split_whitespace().all(|word| text.to_lowercase().contains(word));
        let mut matches = Vec::new();
        for (menu, entry) in entries() {
            if has_every_word(format!("{menu:?} {}", entry.label)) && cx.is_available(entry.command) {
                matches.push(Item::Command(entry));
            }
        }
        matches.sort_by_key(|item| item.label().to_lowercase().find(query.trim()).unwrap_or(usize::MAX));
        let scripts = cx.results.script.files.iter().map(|file| Item::Script(file));
        matches.extend(scripts.filter(|script| has_every_word(script.label())));
        matches
    }

    fn scrolling_list(&self, ui: &mut Ui, cx: &Context, matches: &[Item]) -> Next {
        let area = egui::ScrollArea::vertical()
            .max_height(LIST_HEIGHT)
            .min_scrolled_height(LIST_HEIGHT)
            .auto_shrink(false);
        let layout = Layout::top_down_justified(Align::Min);
        area.show(ui, |ui| ui.with_layout(layout, |ui| self.list(ui, cx, matches)).inner).inner
    }

    fn list(&self, ui: &mut Ui, cx: &Context, matches: &[Item]) -> Next {
        egui::containers::menu::menu_style(ui.style_mut());
        let mut next = Next::StayOpen;
        for (index, item) in matches.iter().enumerate() {
            let is_clicked = item.show(ui, cx, index == self.highlighted);
            if is_clicked {
                next = Next::Close;
            }
        }
        next
    }
}

/// Consumes this frame's presses of a key, and returns how many there were.
fn take_presses(context: &egui::Context, key: Key) -> usize {
    context.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key))
}
