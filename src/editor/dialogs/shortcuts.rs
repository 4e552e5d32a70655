//! The dialog that lists every command's shortcut and every pointer gesture, and gives commands other keys.

use eframe::egui::{self, Button, Key, KeyboardShortcut, RichText, TextEdit, Ui, Vec2, vec2};
use lucide_icons::Icon;

use super::frame::{self, Next};
use crate::editor::model::{
    Command, Context, Entry, KeyPress, Keymap, PreferenceAction, entries, fixed_use, shortcut_text,
};
use crate::editor::ui::{theme, widgets};

const COLUMN_WIDTH: f32 = 290.0;
const MAX_WIDTH: f32 = 1200.0;
/// How much smaller than the screen the list is.
const SCREEN_MARGIN: Vec2 = vec2(100.0, 190.0);
const KEYS_SIZE: Vec2 = vec2(56.0, 18.0);
/// What each gesture does, and how it is made.
const POINTER_GESTURES: [(&str, &str); 11] = [
    ("Pan with any tool", "Space-drag"),
    ("Erase with any painting tool", "Right-drag"),
    ("Pick from the map", "Alt-click"),
    ("Straight lines and squares", "Shift"),
    ("Add to a selection", "Shift"),
    ("Take from a selection", "Ctrl"),
    ("Intersect with a selection", "Ctrl+Shift"),
    ("Drag a copy of a selection", "Alt-drag"),
    ("Move entities off the grid", "Ctrl"),
    ("Select several layers", "Ctrl- or Shift-click"),
    ("Zoom the palette", "Ctrl+wheel"),
];

struct Row {
    heading: String,
    label: &'static str,
    keys: String,
    /// Only a command's keys can be changed.
    entry: Option<&'static Entry>,
}

#[derive(Default)]
enum State {
    #[default]
    Listing,
    /// The next keys that are pressed are for this command.
    Listening { entry: &'static Entry, refusal: Option<String> },
    /// Another command has the keys that were chosen.
    Conflict { entry: &'static Entry, keys: Vec<KeyboardShortcut> },
}

#[derive(Default)]
pub struct ShortcutsDialog {
    filter: String,
    state: State,
}

impl ShortcutsDialog {
    pub fn show(&mut self, context: &egui::Context, cx: &Context) -> Next {
        self.listen(context, cx);
        let room = context.content_rect().size() - SCREEN_MARGIN;
        frame::modal(context, "Shortcuts", |ui| {
            ui.set_width(room.x.min(MAX_WIDTH));
            let filter = TextEdit::singleline(&mut self.filter).hint_text("Find by name or key");
            ui.add(filter).accessible_name("Find a shortcut");
            let rows = self.rows(context, &cx.preferences.keymap);
            let area = egui::ScrollArea::vertical()
                .max_height(room.y)
                .min_scrolled_height(room.y)
                .auto_shrink(false);
            area.show(ui, |ui| self.table(ui, cx, &rows));
            frame::button_row(ui, |ui| self.foot(ui, cx))
        })
    }

    /// Takes this frame's keys while a command waits for them, so that nothing else acts on them.
    fn listen(&mut self, context: &egui::Context, cx: &Context) {
        let State::Listening { entry, .. } = self.state else { return };
        let mut pressed = None;
        context.input_mut(|input| {
            pressed = input.events.iter().find_map(|event| KeyPress::of(event)?.shortcut());
            input
                .events
                .retain(|event| KeyPress::of(event).is_none() && !matches!(event, egui::Event::Text(_)));
        });
        let Some(shortcut) = pressed else { return };
        if shortcut.logical_key == Key::Escape {
            self.state = State::Listing;
        } else if let Some(purpose) = fixed_use(shortcut) {
            let refusal = format!("{} {purpose}. Press other keys.", shortcut_text(context, shortcut));
            self.state = State::Listening { entry, refusal: Some(refusal) };
        } else {
            self.propose(cx, entry, &[shortcut]);
        }
    }

    fn propose(&mut self, cx: &Context, entry: &'static Entry, keys: &[KeyboardShortcut]) {
        if cx.preferences.keymap.rivals(entry, keys).is_empty() {
            self.bind(cx, entry, keys);
        } else {
            self.state = State::Conflict { entry, keys: keys.into() };
        }
    }

    fn bind(&mut self, cx: &Context, entry: &Entry, keys: &[KeyboardShortcut]) {
        let mut keymap = cx.preferences.keymap.clone();
        keymap.bind(entry, keys);
        cx.emit(PreferenceAction::SetKeymap(keymap));
        self.state = State::Listing;
    }

    /// The rows that have every word of the filter.
    fn rows(&self, context: &egui::Context, keymap: &Keymap) -> Vec<Row> {
        let mut rows = Vec::new();
        for (menu, entry) in entries() {
            rows.push(Row {
                heading: format!("{menu:?}"),
                label: entry.label,
                keys: listed(context, &keymap.keys(entry)),
                // Dialogs, menus and gestures all end on Esc, so it cannot be changed for this command alone.
                entry: (entry.command != Command::Cancel).then_some(entry),
            });
        }
        for (label, keys) in POINTER_GESTURES {
            rows.push(Row { heading: "Pointer".into(), label, keys: keys.into(), entry: None });
        }
        let filter = self.filter.to_lowercase();
        rows.retain(|row| {
            let text = format!("{} {} {}", row.heading, row.label, row.keys).to_lowercase();
            filter.split_whitespace().all(|word| text.contains(word))
        });
        rows
    }

    fn table(&mut self, ui: &mut Ui, cx: &Context, rows: &[Row]) {
        if rows.is_empty() {
            widgets::hint(ui, "No command has that in its name or its keys.");
            return;
        }
        let column_count = ((ui.available_width() / COLUMN_WIDTH) as usize).max(1);
        ui.columns(column_count, |columns| {
            for (ui, rows) in columns.iter_mut().zip(rows.chunks(rows.len().div_ceil(column_count))) {
                self.column(ui, cx, rows);
            }
        });
    }

    fn column(&mut self, ui: &mut Ui, cx: &Context, rows: &[Row]) {
        let spacing = ui.spacing_mut();
        spacing.interact_size.y = KEYS_SIZE.y;
        spacing.button_padding.y = 1.0;
        spacing.item_spacing.y = 2.0;
        for section in rows.chunk_by(|above, below| above.heading == below.heading) {
            widgets::section(ui, &section[0].heading, |_| {});
            for row in section {
                ui.horizontal(|ui| widgets::from_right(ui, |ui| self.row_from_right(ui, cx, row)));
            }
        }
    }

    fn row_from_right(&mut self, ui: &mut Ui, cx: &Context, row: &Row) {
        ui.add_space(14.0);
        if let Some(entry) = row.entry {
            self.keys_button(ui, entry, &row.keys);
            if cx.preferences.keymap.keys(entry) != entry.keys
                && widgets::icon_button(ui, Icon::RotateCcw, &format!("Reset {}", entry.label)).clicked()
            {
                self.propose(cx, entry, entry.keys);
            }
        } else {
            ui.colored_label(theme::DIM, &row.keys);
        }
        widgets::clipped(ui, row.label);
    }

    fn keys_button(&mut self, ui: &mut Ui, entry: &'static Entry, keys: &str) {
        let is_being_changed = match &self.state {
            State::Listing => false,
            State::Listening { entry: changed, .. } | State::Conflict { entry: changed, .. } => {
                changed.command == entry.command
            }
        };
        let mut button = Button::new(RichText::new(keys).color(theme::ACCENT)).min_size(KEYS_SIZE);
        button = if is_being_changed { button.selected(true) } else { button.fill(theme::RAISED) };
        let name = format!("{}: {}", entry.label, if keys.is_empty() { "no shortcut" } else { keys });
        if ui.add(button).accessible_name(name).clicked() {
            self.state = State::Listening { entry, refusal: None };
        }
    }

    fn foot(&mut self, ui: &mut Ui, cx: &Context) -> Next {
        let is_closed = ui.button("Close").clicked();
        let has_changes = cx.preferences.keymap != Keymap::default();
        if ui.add_enabled(has_changes, Button::new("Reset all")).clicked() {
            cx.emit(PreferenceAction::SetKeymap(Keymap::default()));
            self.state = State::Listing;
        }
        ui.separator();
        widgets::from_right(ui, |ui| self.prompt_from_right(ui, cx));
        Next::close_if(is_closed)
    }

    fn prompt_from_right(&mut self, ui: &mut Ui, cx: &Context) {
        match &self.state {
            State::Listing => {
                widgets::clipped(
                    ui,
                    RichText::new("Click a command's keys to change them.").color(theme::DIM),
                );
            }
            State::Listening { entry, refusal } => {
                let entry = *entry;
                let prompt = match refusal {
                    Some(refusal) => RichText::new(refusal).color(theme::BAD),
                    None => RichText::new(format!("Press the keys for \"{}\". Esc cancels.", entry.label))
                        .color(theme::ACCENT),
                };
                if ui.button("No shortcut").clicked() {
                    self.bind(cx, entry, &[]);
                }
                widgets::clipped(ui, prompt);
            }
            State::Conflict { entry, keys } => {
                let (entry, keys) = (*entry, keys.clone());
                let warning = conflict_text(ui.ctx(), &cx.preferences.keymap, entry, &keys);
                if ui.button("Leave it").clicked() {
                    self.state = State::Listing;
                }
                if widgets::primary(ui, "Take it over").clicked() {
                    self.bind(cx, entry, &keys);
                }
                widgets::clipped(ui, RichText::new(warning).color(theme::BAD));
            }
        }
    }
}

fn listed(context: &egui::Context, keys: &[KeyboardShortcut]) -> String {
    let texts: Vec<_> = keys.iter().map(|&shortcut| shortcut_text(context, shortcut)).collect();
    texts.join(", ")
}

fn conflict_text(
    context: &egui::Context,
    keymap: &Keymap,
    entry: &Entry,
    keys: &[KeyboardShortcut],
) -> String {
    let mut sentences = Vec::new();
    for rival in keymap.rivals(entry, keys) {
        let mut shared = keymap.keys(rival);
        shared.retain(|shortcut| keys.contains(shortcut));
        sentences.push(format!("{} is the shortcut of \"{}\".", listed(context, &shared), rival.label));
    }
    sentences.join(" ")
}
