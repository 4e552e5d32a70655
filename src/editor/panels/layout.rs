//! Small pieces of layout that several panels use.

use eframe::egui::{self, Align2, Area, Rect, RichText, ScrollArea, Sense, Ui, Vec2, vec2};

use crate::editor::ui::{theme, widgets};

/// The side of a swatch or a small pattern in a row of a list.
pub const ROW_SWATCH: f32 = 24.0;
const LOWEST_LIST: f32 = 140.0;
/// What floats over the map keeps this far from its edges.
pub const MAP_MARGIN: f32 = 10.0;

/// A list that scrolls under the controls above it. Where they leave it little room, it scrolls with its panel instead.
pub fn scrolling(ui: &mut Ui, name: &str, content: impl FnOnce(&mut Ui)) {
    if ui.available_height() < LOWEST_LIST {
        ui.push_id(name, content);
    } else {
        ScrollArea::both().id_salt(name).auto_shrink(false).show(ui, content);
    }
}

/// Small, dim text, for a detail beside a name.
pub fn detail(text: impl Into<String>) -> RichText {
    RichText::new(text).small().color(theme::DIM)
}

/// Makes room for a square that is only painted.
pub fn allocate_square(ui: &mut Ui, side: f32) -> Rect {
    let (rect, _) = ui.allocate_exact_size(Vec2::splat(side), Sense::hover());
    rect
}

/// A row of controls that floats at the top of the map, and wraps if the map is narrow.
pub fn bar_over_map(context: &egui::Context, name: &str, map: Rect, content: impl FnOnce(&mut Ui)) {
    let top_centre = map.center_top() + vec2(0.0, MAP_MARGIN);
    let area = Area::new(egui::Id::unique(name)).pivot(Align2::CENTER_TOP).fixed_pos(top_centre);
    area.show(context, |ui| {
        ui.set_max_width(map.width() - 2.0 * MAP_MARGIN);
        widgets::floating_bar(ui, content);
    });
}
