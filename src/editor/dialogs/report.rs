//! The dialog that lists what an import or an export approximated.

use eframe::egui::{self, Ui};

use super::frame::{self, Next};
use crate::editor::model::{Command, Context, Report};

pub fn show(context: &egui::Context, cx: &Context, report: &Report) -> Next {
    frame::modal(context, report.title, |ui| {
        ui.set_width(480.0);
        egui::ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
            for line in &report.lines {
                ui.add(egui::Label::new(format!("• {line}")).wrap());
            }
        });
        frame::button_row(ui, |ui| buttons(ui, cx))
    })
}

fn buttons(ui: &mut Ui, cx: &Context) -> Next {
    let close = frame::accept_button(ui, "Close", true);
    if cx.is_available(Command::Relink) && ui.button("Find the missing images…").clicked() {
        cx.emit(Command::Relink);
    }
    Next::close_if(close.clicked())
}
