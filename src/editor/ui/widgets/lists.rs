//! The rows of lists, and dragging them into another order.

use eframe::egui::accesskit::Role;
use eframe::egui::{
    Align2, Color32, CursorIcon, DragAndDrop, FontId, Frame, Margin, Rect, Response, Sense, Ui, UiBuilder,
    WidgetInfo, vec2,
};
use lucide_icons::Icon;

use crate::editor::ui::theme;

/// The height of a [`list_row`].
pub const ROW_HEIGHT: f32 = 24.0;
/// The height of a [`list_row`] that holds a swatch.
const SWATCH_ROW_HEIGHT: f32 = 26.0;
/// A list up to this long is laid out whole, so that screen readers find every row.
const LONGEST_WHOLE_LIST: usize = 100;

/// A row that is lit when selected, and clickable wherever its controls are not.
pub fn list_row(ui: &mut Ui, name: &str, is_selected: bool, content: impl FnOnce(&mut Ui)) -> Response {
    let shown = ui.scope_builder(UiBuilder::new().sense(Sense::click()), |ui| {
        let is_hovered = ui.response().contains_pointer();
        let fill = if is_selected {
            theme::SELECTED
        } else if is_hovered {
            theme::RAISED
        } else {
            Color32::TRANSPARENT
        };
        let frame = Frame::new().fill(fill).corner_radius(4).inner_margin(Margin::symmetric(3, 1));
        frame.show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.spacing_mut().item_spacing.x = 4.0;
            ui.horizontal(content);
        });
    });
    shown.response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), name));
    shown.response
}

/// In a long list of rows with swatches, leaves blank room for the next row if it is out of view. Returns whether it did.
pub fn skips_row(ui: &mut Ui, row_count: usize) -> bool {
    let is_in_view = ui.clip_rect().y_range().expand(2.0 * SWATCH_ROW_HEIGHT).contains(ui.cursor().top());
    let is_skipped = row_count > LONGEST_WHOLE_LIST && !is_in_view;
    if is_skipped {
        ui.add_space(SWATCH_ROW_HEIGHT);
    }
    is_skipped
}

/// The drag-and-drop payload of a row.
struct DraggedRow {
    list: &'static str,
    index: usize,
}

/// One row dropped on another.
#[derive(Clone, Copy)]
pub struct RowDrop {
    pub from: usize,
    pub onto: usize,
    /// Whether the row was dropped on the lower half of `onto`.
    pub is_below: bool,
}

/// Drag-to-reorder for the rows of one list. Make one each frame, and read its fields after the last row.
pub struct Reorder {
    list: &'static str,
    /// The index of the row that was dropped, and the index to insert it at once it has been taken out.
    pub moved: Option<(usize, usize)>,
    /// The same drop, for a list whose rows nest.
    pub dropped: Option<RowDrop>,
}

impl Reorder {
    pub fn new(list: &'static str) -> Self {
        Self { list, moved: None, dropped: None }
    }

    /// The grip by which a row is dragged.
    pub fn handle(&self, ui: &mut Ui, index: usize, name: &str) {
        let response = ui.allocate_response(vec2(14.0, 22.0), Sense::drag());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), format!("Drag {name}")));
        let colour = if response.dragged() { theme::ACCENT } else { theme::DIM };
        let font = FontId::proportional(14.0);
        let grip = Icon::GripVertical.unicode();
        ui.painter().text(response.rect.center(), Align2::CENTER_CENTER, grip, font, colour);
        response
            .on_hover_cursor(CursorIcon::Grab)
            .dnd_set_drag_payload(DraggedRow { list: self.list, index });
    }

    /// Lets other rows of the list be dropped on this one.
    pub fn target(&mut self, ui: &Ui, index: usize, row: Rect) {
        let Some(dragged) = DragAndDrop::payload::<DraggedRow>(ui.ctx()) else { return };
        let Some(pointer) = ui.ctx().pointer_interact_pos() else { return };
        let row = row.expand2(vec2(0.0, ui.spacing().item_spacing.y / 2.0));
        if dragged.list != self.list || !row.contains(pointer) {
            return;
        }
        let is_below = pointer.y > row.center().y;
        let line_y = if is_below { row.bottom() } else { row.top() };
        ui.painter().hline(row.x_range(), line_y, (2.0, theme::ACCENT));
        if ui.input(|input| input.pointer.any_released()) {
            let from = dragged.index;
            let gap = if is_below { index + 1 } else { index };
            let to = if gap > from { gap - 1 } else { gap };
            self.moved = Some((from, to));
            self.dropped = Some(RowDrop { from, onto: index, is_below });
        }
    }
}
