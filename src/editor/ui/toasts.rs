//! Messages in plain words over the map. Errors stay longer, and a click dismisses any.

use std::time::Duration;

use eframe::egui::{self, Align2, Color32, Frame, RichText, Sense, vec2};
use lucide_icons::Icon;

use super::theme;
use crate::error::Result;

const MOST: usize = 4;

struct Toast {
    text: String,
    is_error: bool,
    shown_at: Option<f64>,
}

#[derive(Default)]
pub struct Toasts(Vec<Toast>);

impl Toasts {
    #[cfg(test)]
    pub fn take(&mut self) -> Vec<String> {
        self.0.drain(..).map(|toast| toast.text).collect()
    }

    pub fn info(&mut self, text: String) {
        self.add(text, false);
    }

    pub fn error(&mut self, text: String) {
        self.add(text, true);
    }

    pub fn report(&mut self, result: Result<()>) {
        match result {
            Ok(()) => {}
            Err(error) if error.file().is_some() => self.error(error.to_string()),
            Err(error) => self.error(super::widgets::capitalised(&error.to_string())),
        }
    }

    fn add(&mut self, text: String, is_error: bool) {
        self.0.retain(|toast| toast.text != text);
        self.0.drain(..self.0.len().saturating_sub(MOST - 1));
        self.0.push(Toast { text, is_error, shown_at: None });
    }

    pub fn show(&mut self, context: &egui::Context, over: egui::Rect, busy_with: Option<&str>) {
        let now = context.input(|input| input.time);
        if self.0.is_empty() && busy_with.is_none() {
            return;
        }
        let area = egui::Area::new(egui::Id::unique("toasts"))
            .order(egui::Order::Tooltip)
            .pivot(Align2::CENTER_BOTTOM);
        area.fixed_pos(over.center_bottom() - vec2(0.0, 16.0)).show(context, |ui| {
            ui.set_max_width((over.width() - 60.0).clamp(200.0, 560.0));
            self.0.retain_mut(|toast| {
                let left =
                    if toast.is_error { 12.0 } else { 4.0 } - (now - *toast.shown_at.get_or_insert(now));
                context.request_repaint_after(Duration::from_secs_f64(left.max(0.0)));
                let (icon, colour) = if toast.is_error {
                    (Icon::TriangleAlert, theme::BAD)
                } else {
                    (Icon::Info, theme::INFO)
                };
                !card(ui, icon, colour, &toast.text).clicked() && left > 0.0
            });
            if let Some(work) = busy_with {
                card(ui, Icon::Hourglass, theme::ACCENT, &format!("{work}…"));
            }
        });
    }
}

fn card(ui: &mut egui::Ui, icon: Icon, colour: Color32, text: &str) -> egui::Response {
    let frame = Frame::new().fill(theme::RAISED).stroke((1.0, colour)).corner_radius(6).inner_margin(10);
    let content = |ui: &mut egui::Ui| {
        ui.label(RichText::new(icon.unicode()).color(colour));
        ui.add(egui::Label::new(text).wrap().sense(Sense::click()))
    };
    frame.show(ui, |ui| ui.horizontal(content).inner).inner
}
