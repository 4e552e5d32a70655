//! Buttons and menu items that give a command. Their icons and labels come from the command table.

use eframe::egui::{Button, RichText, Ui};

use crate::editor::model::{Command, Context, Entry};
use crate::editor::ui::theme;

/// An icon, with the command's label and shortcut in its tooltip.
pub fn command_button(ui: &mut Ui, cx: &Context, command: Command) {
    let icon = RichText::new(command.entry().icon.unicode()).size(16.0);
    add_button(ui, cx, command, Button::selectable(cx.is_on(command), icon));
}

/// A smaller icon, for headers and the status bar.
pub fn small_command(ui: &mut Ui, cx: &Context, command: Command) {
    let icon = command.entry().icon.unicode().to_string();
    ui.scope(|ui| {
        ui.spacing_mut().button_padding.x = 4.0;
        add_button(ui, cx, command, Button::selectable(cx.is_on(command), icon));
    });
}

/// An icon with the command's label beside it.
pub fn labelled_command(ui: &mut Ui, cx: &Context, command: Command) {
    let entry = command.entry();
    let text = format!("{} {}", entry.icon.unicode(), entry.label);
    add_button(ui, cx, command, Button::new(text).selected(cx.is_on(command)));
}

fn add_button(ui: &mut Ui, cx: &Context, command: Command, button: Button) {
    let entry = command.entry();
    let response = ui.add_enabled(cx.is_available(command), button).accessible_name(entry.label);
    let response = response.on_hover_ui(|ui| {
        ui.label(cx.preferences.keymap.tooltip(ui.ctx(), command));
    });
    if response.clicked() {
        cx.emit(command);
    }
}

/// A row of a menu or of the command palette. A lit row is scrolled into view. Returns whether it was clicked.
pub fn menu_item(ui: &mut Ui, cx: &Context, entry: &Entry, is_lit: bool) -> bool {
    let label = menu_label(cx, entry);
    let icon_colour = if cx.is_on(entry.command) { theme::ACCENT } else { theme::DIM };
    let icon = RichText::new(entry.icon.unicode()).color(icon_colour);
    let keys = cx.preferences.keymap.text(ui.ctx(), entry.command);
    let button = Button::new((icon, label.as_str())).shortcut_text(keys).selected(is_lit);
    let response = ui.add_enabled(cx.is_available(entry.command), button).accessible_name(label);
    if is_lit {
        response.scroll_to_me(None);
    }
    if response.clicked() {
        cx.emit(entry.command);
    }
    response.clicked()
}

/// Undo and Redo also name the step that they would take.
fn menu_label(cx: &Context, entry: &Entry) -> String {
    let step = match entry.command {
        Command::Undo => cx.document.history().undo_label(),
        Command::Redo => cx.document.history().redo_label(),
        _ => None,
    };
    match step {
        Some(step) => format!("{} {step}", entry.label),
        None => entry.label.into(),
    }
}
