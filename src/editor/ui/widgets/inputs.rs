//! Fields for numbers and text, and drop-down lists.

use std::ops::RangeInclusive;

use eframe::egui::emath::Numeric;
use eframe::egui::{ComboBox, DragValue, Key, Response, TextEdit, Ui, vec2};

const AXES: [&str; 2] = ["x", "y"];

pub fn number<N: Numeric>(ui: &mut Ui, name: &str, value: &mut N, range: RangeInclusive<N>) -> Response {
    let field = DragValue::new(value)
        .range(range)
        .speed(0.1)
        .update_while_editing(false)
        .clamp_existing_to_range(false);
    ui.add(field).accessible_name(name).on_hover_text(name)
}

/// Two whole numbers, named "`name` x" and "`name` y".
pub fn pair(ui: &mut Ui, name: &str, values: [&mut i32; 2], range: RangeInclusive<i32>) {
    for (value, axis) in values.into_iter().zip(AXES) {
        number(ui, &format!("{name} {axis}"), value, range.clone());
    }
}

/// Two coordinates, named as in [`pair`] and shown to four decimal places.
pub fn point(ui: &mut Ui, name: &str, coordinates: [&mut f64; 2], range: RangeInclusive<f64>, speed: f64) {
    for (value, axis) in coordinates.into_iter().zip(AXES) {
        let field = DragValue::new(value)
            .range(range.clone())
            .speed(speed)
            .update_while_editing(false)
            .clamp_existing_to_range(false)
            .custom_formatter(|number, _| format!("{}", (number * 1e4).round() / 1e4));
        ui.add(field).accessible_name(format!("{name} {axis}"));
    }
}

/// A fraction, shown as a percentage.
pub fn percent(ui: &mut Ui, name: &str, fraction: &mut f64) -> Response {
    let mut percentage = (*fraction * 1000.0).round() / 10.0;
    let field = DragValue::new(&mut percentage)
        .range(0.0..=100.0)
        .speed(0.5)
        .custom_formatter(|number, _| format!("{}", (number * 10.0).round() / 10.0))
        .suffix(" %")
        .update_while_editing(false);
    let response = ui.add(field).accessible_name(name).on_hover_text(name);
    if response.changed() {
        *fraction = (percentage * 10.0).round() / 1000.0;
    }
    response
}

/// Returns the new text only once the field is left, since a half-typed name may be taken or empty.
pub fn text_field(ui: &mut Ui, name: &str, current: &str, width: f32) -> Option<String> {
    // The id includes the current text, so that a draft never lands on another item that has since been selected.
    let id = ui.make_persistent_id((name, current));
    let mut draft = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| current.into());
    let response = ui.add(TextEdit::singleline(&mut draft).id(id).desired_width(width)).accessible_name(name);
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, draft));
        return None;
    }
    let is_abandoned = ui.input(|input| input.key_pressed(Key::Escape));
    let is_confirmed = response.lost_focus() && !is_abandoned;
    let text = draft.trim();
    (is_confirmed && text != current).then(|| text.into())
}

/// A drop-down list. `value` need not be among the options. Returns whether an option was clicked.
pub fn choice<T: PartialEq>(
    ui: &mut Ui,
    name: &str,
    width: f32,
    value: &mut T,
    options: impl IntoIterator<Item = T>,
    label: impl Fn(&T) -> String,
) -> bool {
    let selected_text = label(value);
    let tooltip = format!("{name}: {selected_text}");
    let combo = ComboBox::from_id_salt(name).width(width).truncate().selected_text(selected_text);
    let mut is_clicked = false;
    // A combo box truncates its text only to the room that it is given.
    let size = vec2(width, ui.spacing().interact_size.y);
    ui.allocate_ui(size, |ui| {
        let shown = combo.show_ui(ui, |ui| {
            for option in options {
                if ui.selectable_label(option == *value, label(&option)).clicked() {
                    *value = option;
                    is_clicked = true;
                }
            }
        });
        shown.response.accessible_name(name).on_hover_text(tooltip);
    });
    is_clicked
}
