//! Small controls that several panels share. Each has a name for screen readers.

use std::ops::RangeInclusive;

use eframe::egui::{
    self, Button, Color32, Rect, Response, RichText, Sense, StrokeKind, Ui, Vec2, WidgetInfo, accesskit::Role,
};
use lucide_icons::Icon;

use super::art::Art;
use super::commands::Command;
use super::{View, theme};
use crate::grid::{Cell, Point};
use crate::tileset::Tile;

pub const LABEL_WIDTH: f32 = 70.0;
/// Of a [`list_row`].
pub const ROW_HEIGHT: f32 = 24.0;

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A heading, with buttons from the right.
pub fn section(ui: &mut Ui, title: &str, buttons: impl FnOnce(&mut Ui)) {
    ui.add_space(6.0);
    ui.horizontal(|ui| {
        ui.label(RichText::new(title.to_uppercase()).size(11.5).color(theme::DIM).extra_letter_spacing(1.0));
        from_right(ui, buttons);
    });
}

pub fn from_right<R>(ui: &mut Ui, content: impl FnOnce(&mut Ui) -> R) -> R {
    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), content).inner
}

pub fn from_left<R>(ui: &mut Ui, content: impl FnOnce(&mut Ui) -> R) -> R {
    ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), content).inner
}

/// A label in a column of its own, which names the controls beside it.
pub fn row<R>(ui: &mut Ui, label: &str, help: &str, content: impl FnOnce(&mut Ui) -> R) -> R {
    let labelled = |ui: &mut Ui| {
        let (rect, response) =
            ui.allocate_exact_size(egui::vec2(LABEL_WIDTH, ui.spacing().interact_size.y), Sense::hover());
        let font = egui::TextStyle::Body.resolve(ui.style());
        ui.painter_at(rect.expand(3.0)).text(
            rect.left_center(),
            egui::Align2::LEFT_CENTER,
            label,
            font,
            theme::DIM,
        );
        if !help.is_empty() {
            response.on_hover_text(help);
        }
        ui.name_inputs(label, content)
    };
    ui.horizontal(labelled).inner
}

pub fn hint(ui: &mut Ui, text: impl Into<String>) {
    ui.add(egui::Label::new(RichText::new(text).small().color(theme::DIM)).wrap());
}

pub fn warning(ui: &mut Ui, text: &str) {
    ui.add(
        egui::Label::new(
            RichText::new(format!("{} {text}", Icon::TriangleAlert.unicode())).small().color(theme::BAD),
        )
        .wrap(),
    );
}

pub fn icon_button(ui: &mut Ui, icon: Icon, name: &str) -> Response {
    icon_toggle(ui, icon, name, false)
}

pub fn icon_toggle(ui: &mut Ui, icon: Icon, name: &str, is_on: bool) -> Response {
    let button = Button::selectable(is_on, icon.unicode().to_string());
    ui.scope(|ui| {
        ui.spacing_mut().button_padding.x = 4.0;
        ui.add(button).accessible_name(name).on_hover_text(name)
    })
    .inner
}

pub fn labelled_button(ui: &mut Ui, icon: Icon, label: &str) -> Response {
    ui.button(format!("{} {label}", icon.unicode())).accessible_name(label)
}

pub fn filled(text: impl Into<String>, fill: Color32) -> Button<'static> {
    Button::new(RichText::new(text).color(theme::WELL)).fill(fill)
}

pub fn primary(ui: &mut Ui, text: &str) -> Response {
    ui.add(filled(text, theme::ACCENT))
}

/// An icon that runs a command, with its shortcut in the tooltip.
pub fn command_button(ui: &mut Ui, view: &mut View, command: Command) {
    let icon = RichText::new(command.entry().icon.unicode()).size(16.0);
    run_when_clicked(ui, view, command, |is_on| Button::selectable(is_on, icon));
}

pub fn small_command(ui: &mut Ui, view: &mut View, command: Command) {
    ui.scope(|ui| {
        ui.spacing_mut().button_padding.x = 4.0;
        run_when_clicked(ui, view, command, |is_on| {
            Button::selectable(is_on, command.entry().icon.unicode().to_string())
        });
    });
}

pub fn labelled_command(ui: &mut Ui, view: &mut View, command: Command) {
    let entry = command.entry();
    run_when_clicked(ui, view, command, |is_on| {
        Button::new(format!("{} {}", entry.icon.unicode(), entry.label)).selected(is_on)
    });
}

fn run_when_clicked(
    ui: &mut Ui,
    view: &mut View,
    command: Command,
    button: impl FnOnce(bool) -> Button<'static>,
) {
    let (entry, button) = (command.entry(), button(view.is_on(command)));
    let response = ui.add_enabled(view.is_available(command), button).accessible_name(entry.label);
    if response.on_hover_ui(|ui| _ = ui.label(entry.tooltip(ui.ctx()))).clicked() {
        view.command(command);
    }
}

/// A heading that folds away what is under it. A count in brackets may change without its folding up.
pub fn folding(ui: &mut Ui, title: &str, content: impl FnOnce(&mut Ui)) {
    let header = egui::CollapsingHeader::new(RichText::new(title).color(theme::DIM));
    header.id_salt(title.split(" (").next()).show_unindented(ui, content);
}

pub fn comma_separated(text: &str) -> Vec<String> {
    text.split(',').map(str::trim).filter(|name| !name.is_empty()).map(String::from).collect()
}

pub fn point(ui: &mut Ui, name: &str, point: &mut Point, range: RangeInclusive<f64>, speed: f64) {
    for (value, axis) in point.iter_mut().zip(["x", "y"]) {
        let field = egui::DragValue::new(value).range(range.clone()).speed(speed).update_while_editing(false);
        let field = field
            .clamp_existing_to_range(false)
            .custom_formatter(|number, _| format!("{}", (number * 1e4).round() / 1e4));
        ui.add(field).accessible_name(format!("{name} {axis}"));
    }
}

pub fn number<N: egui::emath::Numeric>(
    ui: &mut Ui,
    name: &str,
    value: &mut N,
    range: RangeInclusive<N>,
) -> Response {
    let field = egui::DragValue::new(value)
        .range(range)
        .speed(0.1)
        .update_while_editing(false)
        .clamp_existing_to_range(false);
    ui.add(field).accessible_name(name).on_hover_text(name)
}

/// A fraction, shown as a percentage.
pub fn percent(ui: &mut Ui, name: &str, fraction: &mut f64) -> Response {
    let mut shown = (*fraction * 1000.0).round() / 10.0;
    let field = egui::DragValue::new(&mut shown)
        .range(0.0..=100.0)
        .speed(0.5)
        .custom_formatter(|number, _| format!("{}", (number * 10.0).round() / 10.0))
        .suffix(" %");
    let response = ui.add(field.update_while_editing(false)).accessible_name(name).on_hover_text(name);
    if response.changed() {
        *fraction = (shown * 10.0).round() / 1000.0;
    }
    response
}

pub fn pair(ui: &mut Ui, name: &str, cell: &mut Cell, range: RangeInclusive<i32>) {
    number(ui, &format!("{name} x"), &mut cell.x, range.clone());
    number(ui, &format!("{name} y"), &mut cell.y, range);
}

/// Gives the new text once the field is left, since a half-typed name may be taken or empty.
pub fn text_field(ui: &mut Ui, name: &str, current: &str, width: f32) -> Option<String> {
    // By its text too, so that a draft never lands on another thing that has since been selected.
    let id = ui.make_persistent_id((name, current));
    let mut text = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| current.into());
    let response =
        ui.add(egui::TextEdit::singleline(&mut text).id(id).desired_width(width)).accessible_name(name);
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text));
        return None;
    }
    let abandoned = ui.input(|input| input.key_pressed(egui::Key::Escape));
    (response.lost_focus() && !abandoned && text.trim() != current).then(|| text.trim().into())
}

/// A drop-down list. `value` need not be among the options.
pub fn choice<T: PartialEq>(
    ui: &mut Ui,
    name: &str,
    width: f32,
    value: &mut T,
    options: impl IntoIterator<Item = T>,
    label: impl Fn(&T) -> String,
) -> bool {
    let mut changed = false;
    let (chosen, combo) = (label(value), egui::ComboBox::from_id_salt(name).width(width).truncate());
    let (help, combo) = (format!("{name}: {chosen}"), combo.selected_text(chosen));
    let list = |ui: &mut Ui| {
        for option in options {
            if ui.selectable_label(option == *value, label(&option)).clicked() {
                (*value, changed) = (option, true);
            }
        }
    };
    // The list truncates only to the room that it is given.
    let size = egui::vec2(width, ui.spacing().interact_size.y);
    ui.allocate_ui(size, |ui| combo.show_ui(ui, list).response.accessible_name(name).on_hover_text(help));
    changed
}

pub fn clickable(ui: &mut Ui, size: Vec2, name: &str) -> Response {
    let response = ui.allocate_response(size, Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), name));
    response
}

pub fn outline(ui: &Ui, rect: Rect, colour: Color32) {
    ui.painter().rect_stroke(rect, 2, (1.5, colour), StrokeKind::Inside);
}

/// A tile in a well; a slot with no tile shows a question mark.
pub fn paint_swatch(ui: &Ui, art: &Art, tile: Option<Tile>, rect: Rect) {
    ui.painter().rect_filled(rect, 2, theme::CONTROL);
    match tile {
        Some(tile) => art.paint_tile(ui.painter(), tile, rect, Color32::WHITE),
        None => {
            _ = ui.painter().text(
                rect.center(),
                egui::Align2::CENTER_CENTER,
                "?",
                egui::FontId::default(),
                theme::DIM,
            )
        }
    }
}

pub fn swatch(ui: &mut Ui, art: &Art, tile: Option<Tile>, side: f32, name: &str, selected: bool) -> Response {
    let response = clickable(ui, Vec2::splat(side), name);
    paint_swatch(ui, art, tile, response.rect);
    if selected || response.hovered() {
        outline(ui, response.rect, if selected { theme::ACCENT } else { theme::TEXT });
    }
    response.on_hover_text(name)
}

/// A row of controls over the map.
pub fn floating_bar(ui: &mut Ui, content: impl FnOnce(&mut Ui)) {
    let frame =
        egui::Frame::new().fill(theme::PANEL).stroke((1.0, theme::CONTROL)).corner_radius(6).inner_margin(6);
    frame.show(ui, |ui| ui.horizontal(content));
}

pub fn modal<R>(
    context: &egui::Context,
    title: &str,
    content: impl FnOnce(&mut Ui) -> R,
) -> egui::ModalResponse<R> {
    let frame = egui::Frame::window(&context.global_style()).fill(theme::PANEL).inner_margin(16);
    egui::Modal::new(egui::Id::unique(title)).frame(frame).show(context, |ui| {
        ui.heading(title);
        ui.add_space(6.0);
        content(ui)
    })
}

/// One that leaves the map to be looked at. It starts beside the tools.
pub fn window<'a>(context: &egui::Context, title: &str) -> egui::Window<'a> {
    let frame = egui::Frame::window(&context.global_style()).fill(theme::PANEL).inner_margin(10);
    let corner = context.content_rect().min + egui::vec2(314.0, 52.0);
    egui::Window::new(title.to_owned()).frame(frame).collapsible(false).default_pos(corner)
}

/// Drag-to-reorder for the rows of one list.
pub struct Reorder {
    list: &'static str,
    /// A row that was dropped: where it was, and where it goes once it has been taken out.
    pub moved: Option<(usize, usize)>,
    /// The same as where it was, the row that it was dropped on, and whether on its lower half.
    pub dropped: Option<(usize, usize, bool)>,
}

impl Reorder {
    pub fn new(list: &'static str) -> Self {
        Self { list, moved: None, dropped: None }
    }

    pub fn handle(&self, ui: &mut Ui, index: usize, name: &str) {
        let response = ui.allocate_response(egui::vec2(14.0, 22.0), Sense::drag());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), format!("Drag {name}")));
        let colour = if response.dragged() { theme::ACCENT } else { theme::DIM };
        let font = egui::FontId::proportional(14.0);
        ui.painter().text(
            response.rect.center(),
            egui::Align2::CENTER_CENTER,
            Icon::GripVertical.unicode(),
            font,
            colour,
        );
        response.on_hover_cursor(egui::CursorIcon::Grab).dnd_set_drag_payload((self.list, index));
    }

    pub fn target(&mut self, ui: &Ui, index: usize, row: Rect) {
        let dragged =
            egui::DragAndDrop::payload::<(&str, usize)>(ui.ctx()).filter(|dragged| dragged.0 == self.list);
        let row = row.expand2(egui::vec2(0.0, ui.spacing().item_spacing.y / 2.0));
        let (Some(dragged), Some(pointer)) =
            (dragged, ui.ctx().pointer_interact_pos().filter(|&at| row.contains(at)))
        else {
            return;
        };
        let below = pointer.y > row.center().y;
        ui.painter().hline(row.x_range(), if below { row.bottom() } else { row.top() }, (2.0, theme::ACCENT));
        if ui.input(|input| input.pointer.any_released()) {
            let gap = index + usize::from(below);
            self.dropped = Some((dragged.1, index, below));
            self.moved = Some((dragged.1, gap - usize::from(gap > dragged.1)));
        }
    }
}

/// A row that is lit when selected, and clickable wherever its controls are not.
pub fn list_row(ui: &mut Ui, name: &str, selected: bool, content: impl FnOnce(&mut Ui)) -> Response {
    let shown = ui.scope_builder(egui::UiBuilder::new().sense(Sense::click()), |ui| {
        let hovered = ui.response().contains_pointer();
        let fill = if selected {
            theme::SELECTED
        } else if hovered {
            theme::RAISED
        } else {
            Color32::TRANSPARENT
        };
        egui::Frame::new().fill(fill).corner_radius(4).inner_margin(egui::Margin::symmetric(3, 1)).show(
            ui,
            |ui| {
                ui.set_width(ui.available_width());
                ui.spacing_mut().item_spacing.x = 4.0;
                ui.horizontal(content);
            },
        );
    });
    shown.response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), name));
    shown.response
}

/// In a long list of rows with a swatch, leaves the room for one that is out of view. A short list stays whole, for
/// screen readers.
pub fn skips_row(ui: &mut Ui, rows: usize) -> bool {
    const HEIGHT: f32 = 26.0;
    let top = ui.cursor().top();
    let is_skipped = rows > 100 && !ui.clip_rect().y_range().expand(2.0 * HEIGHT).contains(top);
    if is_skipped {
        ui.add_space(HEIGHT);
    }
    is_skipped
}

pub fn clipped(ui: &mut Ui, text: impl Into<egui::WidgetText>) {
    from_left(ui, |ui| ui.add(egui::Label::new(text).truncate()));
}
