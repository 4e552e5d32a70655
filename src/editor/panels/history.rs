//! Every step that can be undone or redone; a click goes to it.

use eframe::egui::{self, RichText, Ui};

use crate::editor::{View, theme, widgets};

pub fn show(ui: &mut Ui, view: &mut View) {
    let history = view.document.history();
    let labels: Vec<_> = ["the start"].into_iter().chain(history.labels()).collect();
    ui.spacing_mut().item_spacing.y = 0.0;
    egui::ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true).show_rows(
        ui,
        widgets::ROW_HEIGHT,
        labels.len(),
        |ui, rows| {
            for done in rows {
                let text = RichText::new(widgets::capitalised(labels[done]));
                let text = text.color(if done <= history.done() { theme::TEXT } else { theme::DIM });
                let name = format!("Step {done}: {}", labels[done]);
                if widgets::list_row(ui, &name, done == history.done(), |ui| widgets::clipped(ui, text))
                    .clicked()
                {
                    view.later(move |editor| editor.document.travel(done));
                }
            }
        },
    );
}
