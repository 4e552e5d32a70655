//! Moving a camera with the pointer, the wheel and the trackpad.

use eframe::egui::{CursorIcon, Event, MouseWheelUnit, PointerButton, Response, Ui, Vec2};

use super::{Camera, Lens};
use crate::editor::art::rect_to_egui;
use crate::grid::Rect;

#[derive(Default)]
pub struct Navigator {
    /// `None` fits the content to the view, whatever size either has.
    pub camera: Option<Camera>,
    /// As it was last drawn.
    pub shown: Option<(Camera, Lens)>,
    /// A trackpad scrolls by points, and pans; a wheel scrolls by lines, and zooms.
    scrolls_by_points: bool,
}

impl Navigator {
    pub fn zoom(&self) -> f32 {
        self.shown.map_or(1.0, |shown| shown.0.zoom)
    }

    /// To the next power of two that way, where pixels are sharpest.
    pub fn step_zoom(&mut self, inwards: bool) {
        if let Some((mut camera, lens)) = self.shown {
            let steps = (camera.zoom * lens.pixels_per_point).log2();
            let steps = if inwards { (steps + 0.01).floor() + 1.0 } else { (steps - 0.01).ceil() - 1.0 };
            camera.zoom_about(Vec2::ZERO, steps.exp2() / lens.pixels_per_point / camera.zoom);
            self.camera = Some(camera);
            self.shown = Some((camera, lens));
        }
    }

    /// For content that covers `pixels`.
    pub fn lens(&mut self, ui: &Ui, response: &Response, pixels: Rect) -> Lens {
        let camera = self.camera.unwrap_or_else(|| Camera::fitting(pixels, response.rect));
        self.shown.insert((camera, camera.lens(response.rect, ui.pixels_per_point()))).1
    }

    /// While `panning`, any drag moves the view.
    pub fn navigate(&mut self, ui: &Ui, response: &Response, pixels: Rect, panning: bool) {
        let before = self.camera.unwrap_or_else(|| Camera::fitting(pixels, response.rect));
        let mut camera = before;
        if response.dragged_by(PointerButton::Middle) || panning && response.dragged() {
            camera.centre -= response.drag_delta() / camera.zoom;
            ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
        } else if response.hovered() && panning {
            ui.ctx().set_cursor_icon(CursorIcon::Grab);
        }
        if let Some(pointer) = response.hover_pos() {
            let (pinch, scroll) = ui.input(|input| {
                for event in &input.events {
                    if let Event::MouseWheel { unit, .. } = event {
                        self.scrolls_by_points = *unit == MouseWheelUnit::Point;
                    }
                }
                (input.zoom_delta(), input.smooth_scroll_delta())
            });
            let turned = if self.scrolls_by_points { 0.0 } else { scroll.y };
            camera.centre -= (scroll - Vec2::Y * turned) / camera.zoom;
            camera.zoom_about(pointer - response.rect.center(), pinch * (turned / 250.0).exp());
        }
        if camera != before {
            // Some of the content always stays in view.
            let reach = rect_to_egui(pixels).expand2(response.rect.size() * 0.45 / camera.zoom);
            self.camera = Some(Camera { centre: reach.clamp(camera.centre), ..camera });
        }
    }
}
