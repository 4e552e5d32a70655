//! The menus, the command palette and the shortcut sheet: three views of the table of commands.

use eframe::egui::{self, Button, Key, Modifiers, RichText, Ui, vec2};
use lucide_icons::Icon;

use crate::editor::commands::{Command, Entry, Menu, TABLE, entries};
use crate::editor::questions::Leaving;
use crate::editor::{View, theme, widgets};

pub fn show(ui: &mut Ui, view: &mut View) {
    egui::containers::menu::menu_style(ui.style_mut());
    ui.spacing_mut().button_padding = vec2(5.0, 3.0);
    ui.spacing_mut().item_spacing.x = 2.0;
    for &(menu, _) in TABLE {
        let area = egui::ScrollArea::vertical().min_scrolled_height(ui.ctx().content_rect().height() - 60.0);
        ui.menu_button(format!("{menu:?}"), |ui| area.show(ui, |ui| items(ui, view, menu)));
    }
}

pub fn items(ui: &mut Ui, view: &mut View, menu: Menu) {
    ui.spacing_mut().item_spacing.y = 1.0;
    for (index, section) in TABLE.iter().filter(|it| it.0 == menu).flat_map(|it| it.1).enumerate() {
        if index > 0 {
            ui.separator();
        }
        section.iter().for_each(|entry| _ = item(ui, view, entry, false));
        if (menu, index) == (Menu::File, 0) {
            recent_files(ui, view);
            examples(ui, view);
        } else if (menu, index) == (Menu::File, 1) {
            let label = (RichText::new(Icon::Share.unicode()).color(theme::DIM), "Export");
            ui.menu_button(label, |ui| items(ui, view, Menu::Export)).response.accessible_name("Export as");
        }
    }
}

/// Returns whether it was clicked.
fn item(ui: &mut Ui, view: &mut View, entry: &Entry, lit: bool) -> bool {
    let step = match entry.command {
        Command::Undo => view.document.history().undo_label(),
        Command::Redo => view.document.history().redo_label(),
        _ => None,
    };
    let label = step.map_or_else(|| entry.label.into(), |step| format!("{} {step}", entry.label));
    let icon = RichText::new(entry.icon.unicode()).color(if view.is_on(entry.command) {
        theme::ACCENT
    } else {
        theme::DIM
    });
    let button = Button::new((icon, label.as_str())).shortcut_text(entry.shortcut(ui.ctx())).selected(lit);
    let enabled = view.is_available(entry.command);
    let response = ui.add_enabled(enabled, button).accessible_name(label);
    if lit {
        response.scroll_to_me(None);
    }
    response.clicked().then(|| view.command(entry.command)).is_some()
}

fn examples(ui: &mut Ui, view: &mut View) {
    let list = |ui: &mut Ui| {
        for &(name, text) in crate::assets::EXAMPLES {
            if ui.button(name).clicked() {
                view.later(|editor| editor.confirm(Leaving::Example(text)));
            }
        }
    };
    ui.menu_button((RichText::new(Icon::BookOpen.unicode()).color(theme::DIM), "Open example"), list)
        .response
        .accessible_name("Open example");
}

fn recent_files(ui: &mut Ui, view: &mut View) {
    let recent = view.state.preferences.recent.clone();
    let list = |ui: &mut Ui| {
        if recent.is_empty() {
            widgets::hint(ui, "Projects that you open or save are listed here.");
        }
        for path in recent {
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            if ui.button(name).on_hover_text(path.display().to_string()).clicked() {
                view.later(|editor| editor.confirm(Leaving::Open(Some(path))));
            }
        }
    };
    ui.menu_button((RichText::new(Icon::Clock.unicode()).color(theme::DIM), "Open recent"), list)
        .response
        .accessible_name("Open recent");
}

#[derive(Default)]
pub struct PaletteDialog {
    query: String,
    lit: usize,
}

impl PaletteDialog {
    /// Those with every word of the query in their label or menu, the closest first.
    fn matches(&self, view: &View) -> Vec<&'static Entry> {
        let query = self.query.to_lowercase();
        let matches = |(menu, entry): &(Menu, &Entry)| {
            let text = format!("{menu:?} {}", entry.label).to_lowercase();
            view.is_available(entry.command) && query.split_whitespace().all(|word| text.contains(word))
        };
        let mut found: Vec<_> = entries().filter(matches).map(|(_, entry)| entry).collect();
        found.sort_by_key(|entry| entry.label.to_lowercase().find(query.trim()).unwrap_or(usize::MAX));
        found
    }

    /// Returns whether it stays open.
    pub fn show(&mut self, context: &egui::Context, view: &mut View) -> bool {
        let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
            .map(|key| context.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)));
        let modal = widgets::modal(context, "Find a command", |ui| {
            ui.set_width(420.0);
            let field = egui::TextEdit::singleline(&mut self.query)
                .hint_text("Type part of its name")
                .desired_width(f32::INFINITY);
            let field = ui.add(field).accessible_name("Command");
            field.request_focus();
            let found = self.matches(view);
            self.lit = if field.changed() {
                0
            } else {
                (self.lit + down).saturating_sub(up).min(found.len().saturating_sub(1))
            };
            let list = |ui: &mut Ui| {
                egui::containers::menu::menu_style(ui.style_mut());
                let clicked =
                    found.iter().zip(0..).filter(|&(entry, index)| item(ui, view, entry, index == self.lit));
                clicked.count() > 0
            };
            let area =
                egui::ScrollArea::vertical().max_height(320.0).min_scrolled_height(320.0).auto_shrink(false);
            let clicked = area
                .show(ui, |ui| ui.with_layout(egui::Layout::top_down_justified(egui::Align::Min), list).inner)
                .inner;
            clicked
                || found
                    .get(self.lit)
                    .filter(|_| enter > 0)
                    .map(|entry| view.command(entry.command))
                    .is_some()
        });
        !modal.inner && !modal.should_close()
    }
}

const POINTER: [(&str, &str); 7] = [
    ("Pan with any tool", "Space-drag"),
    ("Erase with any painting tool", "Right-drag"),
    ("Pick from the map", "Alt-click"),
    ("Straight lines and squares", "Shift"),
    ("Add to a selection", "Shift"),
    ("Take from a selection", "Ctrl"),
    ("Move entities off the grid", "Ctrl"),
];

/// Returns whether it stays open.
pub fn shortcut_sheet(context: &egui::Context) -> bool {
    let bound = entries().filter(|(_, entry)| !entry.keys.is_empty());
    let rows = bound.map(|(menu, entry)| (format!("{menu:?}"), entry.label, entry.shortcut(context)));
    let rows: Vec<_> =
        rows.chain(POINTER.map(|(label, keys)| ("Pointer".into(), label, keys.into()))).collect();
    let modal = widgets::modal(context, "Shortcuts", |ui| {
        let room = context.content_rect().size() - vec2(100.0, 160.0);
        ui.set_width(room.x.min(1100.0));
        let column = |ui: &mut Ui, rows: &[(String, &str, String)]| {
            ui.spacing_mut().interact_size.y = 14.0;
            for group in rows.chunk_by(|a, b| a.0 == b.0) {
                widgets::section(ui, &group[0].0, |_| {});
                for (_, label, keys) in group {
                    ui.horizontal(|ui| {
                        widgets::from_right(ui, |ui| {
                            ui.add_space(14.0);
                            ui.colored_label(theme::ACCENT, keys);
                            widgets::clipped(ui, *label);
                        })
                    });
                }
            }
        };
        egui::ScrollArea::vertical().max_height(room.y).min_scrolled_height(room.y).show(ui, |ui| {
            ui.columns(4, |columns| {
                columns
                    .iter_mut()
                    .zip(rows.chunks(rows.len().div_ceil(4)))
                    .for_each(|(ui, rows)| column(ui, rows))
            })
        });
        ui.button("Close").clicked()
    });
    !modal.inner && !modal.should_close()
}
