//! The command palette, which finds a command by part of its name.

use eframe::egui::{self, Align, Key, Layout, Modifiers, Ui};

use super::frame::{self, Next};
use crate::editor::controls::menu_item;
use crate::editor::model::{Context, Entry, entries};

const LIST_HEIGHT: f32 = 320.0;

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
            if is_entered && let Some(entry) = matches.get(self.highlighted) {
                cx.emit(entry.command);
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
    fn matches(&self, cx: &Context) -> Vec<&'static Entry> {
        let query = self.query.to_lowercase();
        let mut matches = Vec::new();
        for (menu, entry) in entries() {
            let text = format!("{menu:?} {}", entry.label).to_lowercase();
            let has_every_word = query.split_whitespace().all(|word| text.contains(word));
            if has_every_word && cx.is_available(entry.command) {
                matches.push(entry);
            }
        }
        matches.sort_by_key(|entry| entry.label.to_lowercase().find(query.trim()).unwrap_or(usize::MAX));
        matches
    }

    fn scrolling_list(&self, ui: &mut Ui, cx: &Context, matches: &[&Entry]) -> Next {
        let area = egui::ScrollArea::vertical()
            .max_height(LIST_HEIGHT)
            .min_scrolled_height(LIST_HEIGHT)
            .auto_shrink(false);
        let layout = Layout::top_down_justified(Align::Min);
        area.show(ui, |ui| ui.with_layout(layout, |ui| self.list(ui, cx, matches)).inner).inner
    }

    fn list(&self, ui: &mut Ui, cx: &Context, matches: &[&Entry]) -> Next {
        egui::containers::menu::menu_style(ui.style_mut());
        let mut next = Next::StayOpen;
        for (index, entry) in matches.iter().enumerate() {
            let is_clicked = menu_item(ui, cx, entry, index == self.highlighted);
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
