//! The History panel: every step that can be undone or redone. A click goes to that step.

use eframe::egui::{RichText, ScrollArea, Ui};

use crate::editor::model::{Context, HistoryAction};
use crate::editor::ui::{theme, widgets};

pub fn show(ui: &mut Ui, cx: &Context) {
    let mut labels = vec!["the start"];
    labels.extend(cx.document.history().labels());
    ui.spacing_mut().item_spacing.y = 0.0;
    let scroll_area = ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true);
    scroll_area.show_rows(ui, widgets::ROW_HEIGHT, labels.len(), |ui, steps| {
        for step in steps {
            step_row(ui, cx, step, labels[step]);
        }
    });
}

fn step_row(ui: &mut Ui, cx: &Context, step: usize, label: &str) {
    let steps_done = cx.document.history().done();
    let colour = if step <= steps_done { theme::TEXT } else { theme::DIM };
    let text = RichText::new(widgets::capitalised(label)).color(colour);
    let name = format!("Step {step}: {label}");
    if widgets::list_row(ui, &name, step == steps_done, |ui| widgets::clipped(ui, text)).clicked() {
        cx.emit(HistoryAction::Travel(step));
    }
}
