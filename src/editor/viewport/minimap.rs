//! The whole level in a corner of the map, while some of it is out of view.

use eframe::egui::accesskit::Role;
use eframe::egui::{Align2, Id, Pos2, Rect, Sense, StrokeKind, Ui, Vec2, WidgetInfo};

use crate::editor::model::Context;
use crate::editor::model::screen::{pixel_size_to_vec, pixels_to_rect};
use crate::editor::render::{Camera, Frame, Lens};
use crate::editor::ui::theme;
use crate::grid::PixelRect;

const LONGEST_SIDE: f32 = 150.0;
const SHORTEST_SIDE: f32 = 12.0;
const MARGIN: f32 = 10.0;

#[derive(Clone, Copy)]
pub struct Minimap {
    pub rect: Rect,
    level_pixels: PixelRect,
    map_lens: Lens,
}

impl Minimap {
    /// The minimap for this frame, if there is one.
    pub fn over(map_lens: Lens, cx: &Context) -> Option<Self> {
        let level_pixels = cx.level().pixels();
        let is_all_in_view =
            map_lens.screen.expand(2.0).contains_rect(map_lens.pixels_to_screen(level_pixels));
        if !cx.workspace.view.minimap || is_all_in_view || cx.is_playing() {
            return None;
        }
        let level_size = pixel_size_to_vec(level_pixels.size());
        let size =
            (level_size * LONGEST_SIDE / level_size.max_elem()).max(Vec2::splat(SHORTEST_SIDE)).round();
        let rect = Align2::RIGHT_BOTTOM.align_size_within_rect(size, map_lens.screen.shrink(MARGIN));
        Some(Self { rect, level_pixels, map_lens })
    }

    pub fn lens(self) -> Lens {
        Camera::fitting(self.level_pixels, self.rect).lens(self.rect, self.map_lens.pixels_per_point)
    }

    /// Returns the pixel of the level that is clicked or dragged over.
    pub fn interact(self, ui: &Ui) -> Option<Pos2> {
        let response = ui.interact(self.rect, Id::unique("minimap"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Overview"));
        let pointer = self.rect.clamp(response.interact_pointer_pos()?);
        Some(pixels_to_rect(self.level_pixels).lerp_inside((pointer - self.rect.min) / self.rect.size()))
    }

    /// Shows a frame that was made with [`Self::lens`], and outlines on it what the map has in view.
    pub fn paint(self, ui: &Ui, frame: Frame) {
        let lens = self.lens();
        ui.painter().rect(lens.screen.expand(2.0), 3, theme::VOID, (1.0, theme::DIM), StrokeKind::Outside);
        frame.show(ui);
        let pixels_in_view = self.map_lens.to_level(self.map_lens.screen);
        let in_view = lens.to_screen(pixels_in_view).intersect(lens.screen);
        ui.painter().rect_stroke(in_view.expand(1.0), 0, (1.5, theme::ACCENT), StrokeKind::Middle);
    }
}
