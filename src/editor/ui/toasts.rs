//! Messages in plain words over the map. Errors stay longer, and a click dismisses any toast.

use std::time::Duration;

use eframe::egui::{self, Align2, Color32, Frame, Label, Rect, Response, RichText, Sense, Ui, vec2};
use lucide_icons::Icon;

use super::theme;

/// Further toasts wait for one of these to go.
const MAX_SHOWN: usize = 4;

#[derive(Clone, Copy)]
enum Severity {
    Info,
    /// Something that is said only once, and takes a while to read.
    Advice,
    Error,
}

impl Severity {
    fn seconds_shown(self) -> f64 {
        match self {
            Self::Info => 4.0,
            Self::Advice => 20.0,
            Self::Error => 12.0,
        }
    }

    fn icon_and_colour(self) -> (Icon, Color32) {
        match self {
            Self::Info => (Icon::Info, theme::INFO),
            Self::Advice => (Icon::Lightbulb, theme::ACCENT),
            Self::Error => (Icon::TriangleAlert, theme::BAD),
        }
    }
}

struct Toast {
    text: String,
    severity: Severity,
    /// In egui's time. It is set when the toast is first shown.
    expires_at: Option<f64>,
}

/// The toasts that are shown, followed by those that wait their turn.
#[derive(Default)]
pub struct Toasts {
    queue: Vec<Toast>,
}

impl Toasts {
    pub fn info(&mut self, text: String) {
        self.add(text, Severity::Info);
    }

    pub fn advice(&mut self, text: String) {
        self.add(text, Severity::Advice);
    }

    pub fn error(&mut self, text: String) {
        self.add(text, Severity::Error);
    }

    fn add(&mut self, text: String, severity: Severity) {
        self.queue.retain(|toast| toast.text != text);
        self.queue.push(Toast { text, severity, expires_at: None });
    }

    /// Removes every toast, shown or waiting, and returns their texts.
    #[cfg(test)]
    pub fn take(&mut self) -> Vec<String> {
        self.queue.drain(..).map(|toast| toast.text).collect()
    }

    /// Shows the toasts at the foot of `over`, and below them the name of the work that the editor is busy with.
    pub fn show(&mut self, context: &egui::Context, over: Rect, busy_with: Option<&str>) {
        let now = context.input(|input| input.time);
        self.queue.retain(|toast| toast.expires_at.is_none_or(|expiry| now < expiry));
        if self.queue.is_empty() && busy_with.is_none() {
            return;
        }
        let area = egui::Area::new(egui::Id::unique("toasts"))
            .order(egui::Order::Tooltip)
            .pivot(Align2::CENTER_BOTTOM)
            .fixed_pos(over.center_bottom() - vec2(0.0, 16.0));
        area.show(context, |ui| {
            ui.set_max_width((over.width() - 60.0).clamp(200.0, 560.0));
            self.show_cards(ui, now);
            if let Some(work) = busy_with {
                card(ui, Icon::Hourglass, theme::ACCENT, &format!("{work}…"));
            }
        });
    }

    fn show_cards(&mut self, ui: &mut Ui, now: f64) {
        let mut dismissed = None;
        for (index, toast) in self.queue.iter_mut().take(MAX_SHOWN).enumerate() {
            // egui measures a new area for one frame before it shows it.
            if ui.is_visible() {
                let expiry = *toast.expires_at.get_or_insert(now + toast.severity.seconds_shown());
                ui.ctx().request_repaint_after(Duration::from_secs_f64(expiry - now));
            }
            let (icon, colour) = toast.severity.icon_and_colour();
            if card(ui, icon, colour, &toast.text).clicked() {
                dismissed = Some(index);
            }
        }
        if let Some(index) = dismissed {
            self.queue.remove(index);
            ui.ctx().request_repaint();
        }
    }
}

fn card(ui: &mut Ui, icon: Icon, colour: Color32, text: &str) -> Response {
    let frame = Frame::new().fill(theme::RAISED).stroke((1.0, colour)).corner_radius(6).inner_margin(10);
    let shown = frame.show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.label(RichText::new(icon.unicode()).color(colour));
            ui.add(Label::new(text).wrap().sense(Sense::click()))
        })
    });
    shown.inner.inner
}

#[cfg(test)]
mod tests {
    use egui_kittest::Harness;
    use egui_kittest::kittest::Queryable;

    use super::*;

    const STEP_SECONDS: f32 = 0.5;

    fn harness_with(texts: &[String]) -> Harness<'static, Toasts> {
        let show = |ui: &mut Ui, toasts: &mut Toasts| toasts.show(ui.ctx(), ui.max_rect(), None);
        let mut harness = Harness::builder()
            .with_step_dt(STEP_SECONDS)
            .allow_missing_glyphs()
            .build_ui_state(show, Toasts::default());
        for text in texts {
            harness.state_mut().info(text.clone());
        }
        harness
    }

    fn messages(count: usize) -> Vec<String> {
        (0..count).map(|number| format!("Message {number}")).collect()
    }

    #[test]
    fn toasts_wait_their_turn_and_each_is_shown_for_its_whole_time() {
        let texts = messages(2 * MAX_SHOWN + 1);
        let mut harness = harness_with(&texts);
        let mut frames_shown = vec![Vec::new(); texts.len()];
        for frame in 0..40 {
            harness.step();
            let shown: Vec<_> =
                (0..texts.len()).filter(|&index| harness.query_by_label(&texts[index]).is_some()).collect();
            assert!(shown.len() <= MAX_SHOWN);
            for index in shown {
                frames_shown[index].push(frame);
            }
        }
        let whole_time = (Severity::Info.seconds_shown() / f64::from(STEP_SECONDS)) as usize;
        assert!(frames_shown.iter().all(|frames| frames.len() == whole_time), "{frames_shown:?}");
        assert!(frames_shown.is_sorted());
        assert!(harness.state_mut().take().is_empty());
    }

    #[test]
    fn dismissing_a_toast_lets_the_next_one_in() {
        let texts = messages(MAX_SHOWN + 1);
        let mut harness = harness_with(&texts);
        harness.run_steps(2);
        assert!(harness.query_by_label(&texts[MAX_SHOWN]).is_none());
        harness.get_by_label(&texts[0]).click_accesskit();
        harness.run_steps(2);
        assert!(harness.query_by_label(&texts[0]).is_none());
        assert!(harness.query_by_label(&texts[MAX_SHOWN]).is_some());
    }

    #[test]
    fn equal_texts_merge() {
        let mut toasts = Toasts::default();
        toasts.info("Saved".into());
        toasts.error("Refused".into());
        toasts.info("Saved".into());
        assert_eq!(toasts.take(), ["Refused", "Saved"]);
    }
}
