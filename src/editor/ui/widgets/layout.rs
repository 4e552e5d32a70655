//! Containers: rows, sections, bars and windows.

use eframe::egui::{self, Align, Align2, Frame, Layout, RichText, Sense, TextStyle, Ui, Vec2, vec2};

use crate::editor::ui::theme;

/// The width of the label in a [`row`].
pub const LABEL_WIDTH: f32 = 70.0;
/// The height that a [`modal`] needs besides its content.
const MODAL_SURROUND: f32 = 80.0;
/// A [`modal`] of this height is in the middle of the screen.
const MODAL_ROOM: f32 = 580.0;
/// Where a [`window`] first opens, which is beside the tools.
const WINDOW_OFFSET: Vec2 = vec2(314.0, 52.0);

pub fn from_right<R>(ui: &mut Ui, content: impl FnOnce(&mut Ui) -> R) -> R {
    ui.with_layout(Layout::right_to_left(Align::Center), content).inner
}

pub fn from_left<R>(ui: &mut Ui, content: impl FnOnce(&mut Ui) -> R) -> R {
    ui.with_layout(Layout::left_to_right(Align::Center), content).inner
}

/// A heading, with buttons laid out from the right.
pub fn section(ui: &mut Ui, title: &str, buttons: impl FnOnce(&mut Ui)) {
    ui.add_space(6.0);
    ui.horizontal(|ui| {
        ui.label(RichText::new(title.to_uppercase()).size(11.5).color(theme::DIM).extra_letter_spacing(1.0));
        from_right(ui, buttons);
    });
}

/// A heading that folds away its content. The title may end in a count in brackets, whose changing does not fold it.
pub fn folding(ui: &mut Ui, title: &str, content: impl FnOnce(&mut Ui)) {
    let title_without_count = title.split(" (").next();
    egui::CollapsingHeader::new(RichText::new(title).color(theme::DIM))
        .id_salt(title_without_count)
        .show_unindented(ui, content);
}

/// A label in a column of its own, which also names the controls beside it for screen readers.
pub fn row<R>(ui: &mut Ui, label: &str, help: &str, content: impl FnOnce(&mut Ui) -> R) -> R {
    let shown = ui.horizontal(|ui| {
        row_label(ui, label, help);
        ui.name_inputs(label, content)
    });
    shown.inner
}

fn row_label(ui: &mut Ui, label: &str, help: &str) {
    let size = vec2(LABEL_WIDTH, ui.spacing().interact_size.y);
    let (rect, response) = ui.allocate_exact_size(size, Sense::hover());
    let font = TextStyle::Body.resolve(ui.style());
    ui.painter_at(rect.expand(3.0)).text(rect.left_center(), Align2::LEFT_CENTER, label, font, theme::DIM);
    if !help.is_empty() {
        response.on_hover_text(help);
    }
}

/// A row of controls over the map.
pub fn floating_bar(ui: &mut Ui, content: impl FnOnce(&mut Ui)) {
    let frame =
        Frame::new().fill(theme::PANEL).stroke((1.0, theme::CONTROL)).corner_radius(6).inner_margin(6);
    frame.show(ui, |ui| ui.horizontal_wrapped(content));
}

/// A dialog that blocks the rest of the window. It scrolls if the window is too low for it.
pub fn modal<R>(
    context: &egui::Context,
    title: &str,
    content: impl FnOnce(&mut Ui) -> R,
) -> egui::ModalResponse<R> {
    let frame = Frame::window(&context.global_style()).fill(theme::PANEL).inner_margin(16);
    let id = egui::Id::unique(title);
    // It hangs from its top, so that nothing moves when it grows.
    let top = ((context.content_rect().height() - MODAL_ROOM) / 2.0).max(0.0);
    // egui's own order for it is that of drop-downs, and a click on it could then raise it over its own.
    let area =
        egui::Modal::default_area(id).anchor(Align2::CENTER_TOP, vec2(0.0, top)).order(egui::Order::Middle);
    egui::Modal::new(id).area(area).frame(frame).show(context, |ui| {
        ui.heading(title);
        ui.add_space(6.0);
        let room = context.content_rect().height() - MODAL_SURROUND;
        egui::ScrollArea::vertical().max_height(room).min_scrolled_height(room).show(ui, content).inner
    })
}

/// A dialog that leaves the map in sight and in use.
pub fn window<'a>(context: &egui::Context, title: &str) -> egui::Window<'a> {
    let frame = Frame::window(&context.global_style()).fill(theme::PANEL).inner_margin(10);
    let corner = context.content_rect().min + WINDOW_OFFSET;
    egui::Window::new(title.to_owned()).frame(frame).collapsible(false).default_pos(corner)
}
