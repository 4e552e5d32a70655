//! The sheet that lists every keyboard shortcut and pointer gesture.

use eframe::egui::{self, Ui, Vec2, vec2};

use super::frame::{self, Next};
use crate::editor::model::entries;
use crate::editor::ui::{theme, widgets};

const COLUMNS: usize = 4;
const MAX_WIDTH: f32 = 1100.0;
/// How much smaller than the screen the list is.
const SCREEN_MARGIN: Vec2 = vec2(100.0, 160.0);
/// What each gesture does, and how it is made.
const POINTER_GESTURES: [(&str, &str); 7] = [
    ("Pan with any tool", "Space-drag"),
    ("Erase with any painting tool", "Right-drag"),
    ("Pick from the map", "Alt-click"),
    ("Straight lines and squares", "Shift"),
    ("Add to a selection", "Shift"),
    ("Take from a selection", "Ctrl"),
    ("Move entities off the grid", "Ctrl"),
];

struct Shortcut {
    heading: String,
    label: &'static str,
    keys: String,
}

pub fn show(context: &egui::Context) -> Next {
    let shortcuts = all_shortcuts(context);
    let room = context.content_rect().size() - SCREEN_MARGIN;
    frame::modal(context, "Shortcuts", |ui| {
        ui.set_width(room.x.min(MAX_WIDTH));
        let area = egui::ScrollArea::vertical().max_height(room.y).min_scrolled_height(room.y);
        area.show(ui, |ui| table(ui, &shortcuts));
        Next::close_if(ui.button("Close").clicked())
    })
}

fn all_shortcuts(context: &egui::Context) -> Vec<Shortcut> {
    let mut shortcuts = Vec::new();
    for (menu, entry) in entries().filter(|(_, entry)| !entry.keys.is_empty()) {
        shortcuts.push(Shortcut {
            heading: format!("{menu:?}"),
            label: entry.label,
            keys: entry.shortcut(context),
        });
    }
    for (label, keys) in POINTER_GESTURES {
        shortcuts.push(Shortcut { heading: "Pointer".into(), label, keys: keys.into() });
    }
    shortcuts
}

fn table(ui: &mut Ui, shortcuts: &[Shortcut]) {
    let rows_per_column = shortcuts.len().div_ceil(COLUMNS);
    ui.columns(COLUMNS, |columns| {
        for (ui, shortcuts) in columns.iter_mut().zip(shortcuts.chunks(rows_per_column)) {
            column(ui, shortcuts);
        }
    });
}

fn column(ui: &mut Ui, shortcuts: &[Shortcut]) {
    ui.spacing_mut().interact_size.y = 14.0;
    for section in shortcuts.chunk_by(|above, below| above.heading == below.heading) {
        widgets::section(ui, &section[0].heading, |_| {});
        for shortcut in section {
            ui.horizontal(|ui| widgets::from_right(ui, |ui| row_from_right(ui, shortcut)));
        }
    }
}

fn row_from_right(ui: &mut Ui, shortcut: &Shortcut) {
    ui.add_space(14.0);
    ui.colored_label(theme::ACCENT, &shortcut.keys);
    widgets::clipped(ui, shortcut.label);
}
