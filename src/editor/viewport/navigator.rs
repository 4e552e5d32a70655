//! Moving a camera with the pointer, the wheel and the trackpad.

use eframe::egui::{CursorIcon, Event, MouseWheelUnit, PointerButton, Response, Ui, Vec2};

use crate::editor::model::screen::pixels_to_rect;
use crate::editor::render::{Camera, Lens};
use crate::grid::PixelRect;

/// Turning the wheel by this many points zooms by a factor of e.
const WHEEL_POINTS_PER_ZOOM: f32 = 250.0;
/// The middle of the view may leave the content by this share of the view's size, so some content stays in sight.
const OVERSCROLL: f32 = 0.45;
/// A zoom this near to a power of two, in octaves, counts as being on it.
const ZOOM_TOLERANCE: f32 = 0.01;

/// Zooming out ends at this share of the zoom that fits the content to the view.
const FARTHEST_OUT: f32 = 1.0 / 16.0;

/// The buttons that pan the view when dragged.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PanWith {
    AnyButton,
    MiddleButton,
}

#[derive(Default)]
pub struct Navigator {
    /// `None` fits the content to the view, whatever size either has.
    pub camera: Option<Camera>,
    /// The camera and its lens as they were last drawn.
    last_drawn: Option<(Camera, Lens)>,
    /// The zoom at which zooming out ends, for the content that was last drawn.
    least_zoom: f32,
    /// A trackpad scrolls by points, and pans. A wheel scrolls by lines, and zooms.
    scrolls_by_points: bool,
}

impl Navigator {
    pub fn zoom(&self) -> f32 {
        self.last_drawn.map_or(1.0, |(camera, _)| camera.zoom)
    }

    #[cfg(test)]
    pub fn last_lens(&self) -> Option<Lens> {
        self.last_drawn.map(|(_, lens)| lens)
    }

    /// Stops fitting the content, and stays as last drawn.
    pub fn hold_still(&mut self) {
        self.camera = self.last_drawn.map(|(camera, _)| camera);
    }

    /// Zooms in by a number of powers of two, or out if it is negative. It ends on one, where pixels are sharpest.
    pub fn step_zoom(&mut self, steps: i32) {
        let Some((mut camera, lens)) = self.last_drawn else { return };
        let octave = (camera.zoom * lens.pixels_per_point).log2();
        let start =
            if steps > 0 { (octave + ZOOM_TOLERANCE).floor() } else { (octave - ZOOM_TOLERANCE).ceil() };
        let zoom = (start + steps as f32).exp2() / lens.pixels_per_point;
        let factor = zoom / camera.zoom;
        self.zoom_about(&mut camera, Vec2::ZERO, factor);
        self.camera = Some(camera);
        self.last_drawn = Some((camera, lens));
    }

    fn zoom_about(&self, camera: &mut Camera, from_centre: Vec2, factor: f32) {
        let least_factor = (self.least_zoom / camera.zoom).min(1.0);
        camera.zoom_about(from_centre, factor.max(least_factor));
    }

    /// The lens for this frame.
    pub fn lens(&mut self, ui: &Ui, response: &Response, content: PixelRect) -> Lens {
        let camera = self.camera_for(response, content);
        let lens = camera.lens(response.rect, ui.pixels_per_point());
        self.last_drawn = Some((camera, lens));
        self.least_zoom = Camera::fitting(content, response.rect).zoom * FARTHEST_OUT;
        lens
    }

    /// Pans and zooms by this frame's input.
    pub fn navigate(&mut self, ui: &Ui, response: &Response, content: PixelRect, pan_with: PanWith) {
        let before = self.camera_for(response, content);
        let mut camera = before;
        let is_dragged = match pan_with {
            PanWith::AnyButton => response.dragged(),
            PanWith::MiddleButton => response.dragged_by(PointerButton::Middle),
        };
        if is_dragged {
            camera.centre -= response.drag_delta() / camera.zoom;
            ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
        } else if response.hovered() && pan_with == PanWith::AnyButton {
            ui.ctx().set_cursor_icon(CursorIcon::Grab);
        }
        if let Some(pointer) = response.hover_pos() {
            self.scroll_and_zoom(ui, &mut camera, pointer - response.rect.center());
        }
        if camera != before {
            let reach = pixels_to_rect(content).expand2(response.rect.size() * OVERSCROLL / camera.zoom);
            self.camera = Some(Camera { centre: reach.clamp(camera.centre), ..camera });
        }
    }

    fn camera_for(&self, response: &Response, content: PixelRect) -> Camera {
        self.camera.unwrap_or_else(|| Camera::fitting(content, response.rect))
    }

    fn scroll_and_zoom(&mut self, ui: &Ui, camera: &mut Camera, pointer_from_centre: Vec2) {
        ui.input(|input| {
            for event in &input.events {
                if let Event::MouseWheel { unit, .. } = event {
                    self.scrolls_by_points = *unit == MouseWheelUnit::Point;
                }
            }
            let scroll = input.smooth_scroll_delta();
            let wheel_turn = if self.scrolls_by_points { 0.0 } else { scroll.y };
            camera.centre -= (scroll - Vec2::Y * wheel_turn) / camera.zoom;
            let factor = input.zoom_delta() * (wheel_turn / WHEEL_POINTS_PER_ZOOM).exp();
            self.zoom_about(camera, pointer_from_centre, factor);
        });
    }
}
