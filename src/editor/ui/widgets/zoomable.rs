//! A scrolling view whose content can be zoomed and panned, under a row of buttons.

use eframe::egui::{self, CursorIcon, Key, Label, Rect, RichText, ScrollArea, Sense, Ui, Vec2};
use lucide_icons::Icon;

use super::buttons::icon_button;
use crate::editor::ui::theme;

/// The scales that the buttons step through. The wheel stays between the first and the last.
const STEPS: [f32; 14] = [0.0625, 0.125, 0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 8.0, 12.0, 16.0];
/// Wide enough for any percentage, so that the buttons beside it stay put.
const PERCENTAGE_WIDTH: f32 = 44.0;

/// What a view remembers between frames.
#[derive(Clone, Copy)]
struct Memory {
    /// The scale that the designer chose.
    scale: Option<f32>,
    offset: Vec2,
    rect: Rect,
}

/// One frame of a view. Ctrl with the wheel, or a pinch, zooms about the pointer. The middle button, or Space, pans.
pub struct Zoomable {
    id: egui::Id,
    usual_scale: f32,
    before: Memory,
    now: Memory,
}

impl Zoomable {
    /// Each `id` keeps its own scale and place. The content has `usual_scale` until it is zoomed.
    pub fn new(ui: &Ui, id: egui::Id, usual_scale: f32) -> Self {
        let unused = Memory { scale: None, offset: Vec2::ZERO, rect: Rect::ZERO };
        let before = ui.data(|data| data.get_temp(id)).unwrap_or(unused);
        Self { id, usual_scale, before, now: before }
    }

    fn scale(&self) -> f32 {
        self.now.scale.unwrap_or(self.usual_scale)
    }

    /// Adds the buttons to a row.
    pub fn buttons(&mut self, ui: &mut Ui) {
        let scale = self.scale();
        let middle = self.now.rect.size() / 2.0;
        ui.spacing_mut().item_spacing.x = 2.0;
        if icon_button(ui, Icon::ZoomOut, "Smaller tiles").clicked() {
            self.zoom_about(middle, STEPS.into_iter().rfind(|&step| step < scale).unwrap_or(scale));
        }
        let percentage = RichText::new(format!("{:.0} %", scale * 100.0)).small().color(theme::DIM);
        ui.add_sized([PERCENTAGE_WIDTH, ui.spacing().interact_size.y], Label::new(percentage))
            .on_hover_text("Ctrl and the wheel zoom. The middle button, or Space and a drag, pans");
        if icon_button(ui, Icon::ZoomIn, "Larger tiles").clicked() {
            self.zoom_about(middle, STEPS.into_iter().find(|&step| step > scale).unwrap_or(scale));
        }
        if icon_button(ui, Icon::Maximize, "Tiles at their usual size").clicked() {
            self.now.scale = None;
            self.now.offset = Vec2::ZERO;
        }
    }

    /// `content` is given the scale. It scrolls once it is taller than `height`, or wider than `ui`.
    pub fn show<R>(mut self, ui: &mut Ui, height: f32, content: impl FnOnce(&mut Ui, f32) -> R) -> R {
        self.follow_pointer(ui);
        let mut area = ScrollArea::both()
            .id_salt(self.id)
            .max_height(height)
            .min_scrolled_height(height)
            .auto_shrink([false, true]);
        if self.now.offset != self.before.offset {
            area = area.scroll_offset(self.now.offset.max(Vec2::ZERO));
        }
        // After zooming in, the offset may lie beyond the last frame's content, from where egui would spring back.
        let springs_back = std::mem::take(&mut ui.spacing_mut().scroll.kinetic.rubber_band);
        let shown = area.show(ui, |ui| content(ui, self.scale()));
        ui.spacing_mut().scroll.kinetic.rubber_band = springs_back;
        if is_space_held(ui) {
            // This lies over the content, which then gets no click.
            let cover = ui.interact(shown.inner_rect, self.id.with("pan"), Sense::CLICK | Sense::DRAG);
            cover.on_hover_cursor(CursorIcon::Grab);
        }
        let memory = Memory { offset: shown.state.clamped_offset(), rect: shown.inner_rect, ..self.now };
        ui.data_mut(|data| data.insert_temp(self.id, memory));
        shown.inner
    }

    fn follow_pointer(&mut self, ui: &Ui) {
        let rect = self.now.rect;
        let (pointer, zoom) = ui.input(|input| (input.pointer.clone(), input.zoom_delta()));
        if zoom != 1.0
            && ui.rect_contains_pointer(rect)
            && let Some(at) = pointer.hover_pos()
        {
            let scale = (self.scale() * zoom).clamp(STEPS[0], STEPS[STEPS.len() - 1]);
            self.zoom_about(at - rect.min, scale);
        }
        let is_pressed_here = pointer.press_origin().is_some_and(|origin| {
            rect.intersect(ui.clip_rect()).contains(origin)
                && ui.ctx().layer_id_at(origin) == Some(ui.layer_id())
        });
        let pans = pointer.middle_down() || pointer.primary_down() && is_space_held(ui);
        if is_pressed_here && pans && !pointer.any_pressed() {
            self.now.offset -= pointer.delta();
            ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
        }
    }

    /// What is at `pivot`, which is measured from the view's corner, stays there.
    fn zoom_about(&mut self, pivot: Vec2, scale: f32) {
        self.now.offset = (self.now.offset + pivot) * scale / self.scale() - pivot;
        self.now.scale = Some(scale);
    }
}

fn is_space_held(ui: &Ui) -> bool {
    ui.input(|input| input.key_down(Key::Space)) && !ui.ctx().text_edit_focused()
}
