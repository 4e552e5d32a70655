//! The map: moving about it, and using the tools on it.

mod camera;
mod marks;
mod overlays;
mod tools;

use eframe::egui::{self, CursorIcon, Key, PointerButton, Response, Sense, Ui, Vec2, WidgetInfo};

pub use self::camera::{Camera, Lens};
use self::tools::{Gesture, Press};
use super::art::{Art, rect_to_egui};
use super::gpu::Frame;
use super::state::{State, Tool};
use super::{View, theme};
use crate::grid::{Cell, Size};
use crate::project::Document;

#[derive(Default)]
pub struct Viewport {
    /// `None` fits the level to the view, whatever size either has.
    camera: Option<Camera>,
    /// As it was last drawn.
    shown: Option<(Camera, Lens)>,
    gesture: Option<Gesture>,
}

impl Viewport {
    pub fn allocate(ui: &mut Ui) -> Response {
        let rect = ui.available_rect_before_wrap();
        ui.advance_cursor_after_rect(rect);
        ui.set_clip_rect(rect);
        let response = ui.interact(rect, egui::Id::unique("map"), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(egui::accesskit::Role::Canvas, true, "Map"));
        response
    }

    pub fn fit(&mut self) {
        self.camera = None;
    }

    pub fn zoom(&self) -> f32 {
        self.shown.map_or(1.0, |shown| shown.0.zoom)
    }

    /// To the next power of two that way, where pixels are sharpest.
    pub fn zoom_by(&mut self, factor: f32) {
        if let Some((mut camera, lens)) = self.shown {
            let steps = (camera.zoom * lens.pixels_per_point).log2();
            let steps = if factor > 1.0 { (steps + 0.01).floor() + 1.0 } else { (steps - 0.01).ceil() - 1.0 };
            camera.zoom_about(Vec2::ZERO, steps.exp2() / lens.pixels_per_point / camera.zoom);
            self.camera = Some(camera);
        }
    }

    /// Brings a cell to the middle, near enough to see.
    pub fn go_to(&mut self, cell: Cell, cell_size: Size) {
        let centre = rect_to_egui(crate::grid::Rect::at(cell_size.scale(cell), cell_size)).center();
        self.camera = Some(Camera { centre, zoom: self.zoom().max(32.0 / cell_size.width as f32) });
    }

    #[cfg(test)]
    pub fn look_through(&mut self, camera: Camera) {
        self.camera = Some(camera);
    }

    #[cfg(test)]
    pub fn lens(&self) -> Lens {
        self.shown.unwrap().1
    }

    pub fn is_in_gesture(&self) -> bool {
        self.gesture.is_some()
    }

    fn camera(&self, response: &Response, document: &Document) -> Camera {
        self.camera.unwrap_or_else(|| Camera::fitting(document.level().pixels(), response.rect))
    }

    pub fn interact(&mut self, ui: &Ui, response: &Response, view: &mut View) {
        let space = ui.input(|input| input.key_down(Key::Space)) && !ui.ctx().text_edit_focused();
        let panning = self.gesture.is_none() && (space || view.state.tool == Tool::Pan);
        self.navigate(ui, response, view.document, panning);
        let lens = self.camera(response, view.document).lens(response.rect, ui.pixels_per_point());
        let level = view.document.level();
        view.state.workbench.visible = level.cell_size.cells_under(lens.visible());
        let hovered = response.hover_pos().map(|point| lens.cell_at(point, level.cell_size));
        let hovered = hovered.filter(|&cell| level.size.rect().grown(1).contains(cell));
        if std::mem::replace(&mut view.state.hovered_cell, hovered) != hovered {
            ui.ctx().request_repaint();
        }
        // Every event counts, not only where the pointer ends up, so that a quick stroke keeps its shape.
        let (offset, cell_size) = tools::grid_of(view.document, view.state);
        let cell_at = |point| lens.shifted(offset).cell_at(point, cell_size);
        let on_map =
            |point| response.rect.contains(point) && ui.ctx().layer_id_at(point) == Some(response.layer_id);
        let free = !panning && !ui.ctx().any_popup_open() && view.state.dialog.is_none();
        let mine = response.is_pointer_button_down_on()
            || response.clicked()
            || response.secondary_clicked()
            || response.drag_stopped()
            || response.hovered();
        for event in ui.input(|input| input.events.clone()) {
            match (event, &mut self.gesture) {
                (egui::Event::PointerButton { pos, button, pressed: true, modifiers }, None)
                    if free && mine && on_map(pos) && button != PointerButton::Middle =>
                {
                    let press = Press {
                        cell: cell_at(pos),
                        secondary: button == PointerButton::Secondary,
                        shift: modifiers.shift,
                    };
                    self.gesture = Gesture::begin(press, view);
                }
                (egui::Event::PointerMoved(pos), Some(gesture)) => gesture.move_to(cell_at(pos), view),
                (
                    egui::Event::PointerButton { pressed: false, .. } | egui::Event::WindowFocused(false),
                    Some(_),
                ) => self.gesture = None,
                (egui::Event::Key { key: Key::Escape, pressed: true, .. }, Some(_)) => {
                    self.gesture = None;
                    view.later(|editor| editor.document.abandon_gesture());
                }
                _ => {}
            }
        }
    }

    fn navigate(&mut self, ui: &Ui, response: &Response, document: &Document, panning: bool) {
        let before = self.camera(response, document);
        let mut camera = before;
        if response.dragged_by(PointerButton::Middle) || panning && response.dragged() {
            camera.centre -= response.drag_delta() / camera.zoom;
            ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
        } else if response.hovered() {
            ui.ctx().set_cursor_icon(if panning { CursorIcon::Grab } else { CursorIcon::Crosshair });
        }
        if let Some(pointer) = response.hover_pos() {
            let factor = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta().y / 250.0).exp());
            if factor != 1.0 {
                camera.zoom_about(pointer - response.rect.center(), factor);
            }
        }
        if camera != before {
            // Some of the level always stays in view.
            let reach =
                rect_to_egui(document.level().pixels()).expand2(response.rect.size() * 0.45 / camera.zoom);
            self.camera = Some(Camera { centre: reach.clamp(camera.centre), ..camera });
        }
    }

    pub fn paint(&mut self, ui: &Ui, response: &Response, document: &Document, art: &Art, state: &State) {
        let camera = self.camera(response, document);
        let lens = camera.lens(response.rect, ui.pixels_per_point());
        self.shown = Some((camera, lens));
        ui.painter().rect_filled(response.rect, 0, theme::WELL);
        ui.painter().rect_filled(lens.to_screen(rect_to_egui(document.level().pixels())), 0, theme::VOID);
        let mut frame = Frame::of(document, &art.sheets, lens, None);
        marks::tints(document, state)
            .into_iter()
            .for_each(|tint| frame.tint(tint, document.level().cell_size));
        frame.show(ui);
        marks::paint(ui, lens, document, art, state, response.hover_pos());
    }
}
