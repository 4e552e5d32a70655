//! The control for text of several lines.

use eframe::egui::{Key, TextEdit, Ui};

const ROWS: usize = 3;

/// Changes `text` only once the control is left. Enter starts a new line, and Esc abandons the change.
pub fn show(ui: &mut Ui, name: &str, text: &mut String, width: f32) {
    // The id includes the current text, so that a draft never lands on another item that has since been selected.
    let id = ui.make_persistent_id((name, &*text));
    let mut draft = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| text.clone());
    let edit = TextEdit::multiline(&mut draft).id(id).desired_rows(ROWS).desired_width(width);
    let response = ui.add(edit).accessible_name(name);
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, draft));
    } else if response.lost_focus() && !ui.input(|input| input.key_pressed(Key::Escape)) {
        *text = draft;
    }
}
