//! Buttons.

use eframe::egui::accesskit::Role;
use eframe::egui::{Button, Color32, Rect, Response, RichText, Sense, StrokeKind, Ui, Vec2, WidgetInfo};
use lucide_icons::Icon;

use crate::editor::ui::theme;

pub fn icon_button(ui: &mut Ui, icon: Icon, name: &str) -> Response {
    icon_toggle(ui, icon, name, false)
}

pub fn icon_toggle(ui: &mut Ui, icon: Icon, name: &str, is_on: bool) -> Response {
    let button = Button::selectable(is_on, icon.unicode().to_string());
    let shown = ui.scope(|ui| {
        ui.spacing_mut().button_padding.x = 4.0;
        ui.add(button).accessible_name(name).on_hover_text(name)
    });
    shown.inner
}

pub fn labelled_button(ui: &mut Ui, icon: Icon, label: &str) -> Response {
    ui.button(format!("{} {label}", icon.unicode())).accessible_name(label)
}

/// A button with dark text on a colour.
pub fn filled(text: impl Into<String>, fill: Color32) -> Button<'static> {
    Button::new(RichText::new(text).color(theme::WELL)).fill(fill)
}

/// The main button of a dialog or a panel.
pub fn primary(ui: &mut Ui, text: &str) -> Response {
    ui.add(filled(text, theme::ACCENT))
}

/// A blank button, which the caller paints.
pub fn clickable(ui: &mut Ui, size: Vec2, name: &str) -> Response {
    let response = ui.allocate_response(size, Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), name));
    response
}

/// Marks a painted button as selected or hovered.
pub fn outline(ui: &Ui, rect: Rect, colour: Color32) {
    ui.painter().rect_stroke(rect, 2, (1.5, colour), StrokeKind::Inside);
}
