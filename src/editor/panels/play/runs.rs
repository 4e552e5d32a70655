//! The Runs panel: the recorded runs. The selected one shows its trail, heat and deaths on the map.

use eframe::egui::Ui;
use lucide_icons::Icon;

use crate::editor::controls::labelled_command;
use crate::editor::model::{Command, Context, PlayAction, PlayCommand, Recording};
use crate::editor::ui::widgets;

pub fn show(ui: &mut Ui, cx: &Context) {
    ui.horizontal_wrapped(|ui| {
        labelled_command(ui, cx, Command::Game(PlayCommand::Bot));
        labelled_command(ui, cx, Command::Game(PlayCommand::OpenRun));
    });
    if cx.play.runs.is_empty() {
        widgets::hint(ui, "Every run is recorded, and listed here.");
    } else {
        widgets::hint(ui, "Click a run to show or hide its trail, heat and deaths.");
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    for (index, recording) in cx.play.runs.iter().enumerate().rev() {
        run_row(ui, cx, index, recording);
    }
}

fn run_row(ui: &mut Ui, cx: &Context, index: usize, recording: &Recording) {
    let number = index + 1;
    let is_shown = cx.play.shown == Some(index);
    let row = widgets::list_row(ui, &format!("Run {number}"), is_shown, |ui| {
        widgets::from_right(ui, |ui| {
            if widgets::icon_button(ui, Icon::Save, &format!("Save run {number}")).clicked() {
                cx.emit(PlayAction::SaveRun(index));
            }
            if widgets::icon_button(ui, Icon::Play, &format!("Replay run {number}")).clicked() {
                cx.emit(PlayAction::Replay(index));
            }
            widgets::clipped(ui, &recording.title);
        });
    });
    if row.clicked() {
        cx.emit(PlayAction::ShowRun(if is_shown { None } else { Some(index) }));
    }
}
