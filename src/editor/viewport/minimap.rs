//! The whole level in a corner of the map, while some of it is out of view.

use eframe::egui::{self, Align2, Pos2, Rect, Sense, StrokeKind, Ui, WidgetInfo, vec2};

use super::{Camera, Lens};
use crate::editor::art::{rect_to_egui, size_to_vec};
use crate::editor::gpu::Frame;
use crate::editor::state::State;
use crate::editor::theme;
use crate::project::Level;

const LONGEST_SIDE: f32 = 150.0;

pub fn place(lens: Lens, level: &Level, state: &State) -> Option<Rect> {
    let size = size_to_vec(level.pixels().size());
    let size = (size * LONGEST_SIDE / size.max_elem()).max(vec2(12.0, 12.0)).round();
    let is_all_in_view = lens.screen.expand(2.0).contains_rect(lens.to_screen(rect_to_egui(level.pixels())));
    (state.minimap && !is_all_in_view && state.play.session.is_none())
        .then(|| Align2::RIGHT_BOTTOM.align_size_within_rect(size, lens.screen.shrink(10.0)))
}

pub fn lens(place: Rect, level: &Level, map: Lens) -> Lens {
    Camera::fitting(level.pixels(), place).lens(place, map.pixels_per_point)
}

/// The pixel of the level that is clicked or dragged over.
pub fn interact(ui: &Ui, place: Rect, level: &Level) -> Option<Pos2> {
    let response = ui.interact(place, egui::Id::unique("minimap"), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(egui::accesskit::Role::Canvas, true, "Overview"));
    let at = (place.clamp(response.interact_pointer_pos()?) - place.min) / place.size();
    Some(rect_to_egui(level.pixels()).lerp_inside(at))
}

pub fn paint(ui: &Ui, frame: Frame, small: Lens, map: Lens) {
    ui.painter().rect(small.screen.expand(2.0), 3, theme::VOID, (1.0, theme::DIM), StrokeKind::Outside);
    frame.show(ui);
    let in_view = small.to_screen(map.to_level(map.screen)).intersect(small.screen);
    ui.painter().rect_stroke(in_view.expand(1.0), 0, (1.5, theme::ACCENT), StrokeKind::Middle);
}
