//! The runs so far. The selected one shows its trail, heat and deaths on the map.

use eframe::egui::Ui;
use lucide_icons::Icon;

use crate::editor::commands::{Command, PlayCommand};
use crate::editor::{View, widgets};

pub fn show(ui: &mut Ui, view: &mut View) {
    ui.horizontal_wrapped(|ui| {
        [PlayCommand::Bot, PlayCommand::OpenRun]
            .map(|it| widgets::labelled_command(ui, view, Command::Game(it)))
    });
    let runs: Vec<_> = view.state.play.runs.iter().map(|it| (it.title.clone(), it.run.clone())).collect();
    widgets::hint(
        ui,
        if runs.is_empty() {
            "Every run is recorded, and listed here."
        } else {
            "Click a run to show or hide its trail, heat and deaths."
        },
    );
    ui.spacing_mut().item_spacing.y = 0.0;
    for (index, (title, run)) in runs.into_iter().enumerate().rev() {
        let (number, is_shown) = (index + 1, view.state.play.shown == Some(index));
        let buttons = |ui: &mut Ui| {
            let saved = run.clone();
            if widgets::icon_button(ui, Icon::Save, &format!("Save run {number}")).clicked() {
                view.later(|editor| {
                    editor.save_run(saved);
                    Ok(())
                });
            }
            if widgets::icon_button(ui, Icon::Play, &format!("Replay run {number}")).clicked() {
                view.later(|editor| editor.replay(run));
            }
            widgets::clipped(ui, title);
        };
        if widgets::list_row(ui, &format!("Run {number}"), is_shown, |ui| widgets::from_right(ui, buttons))
            .clicked()
        {
            view.state.play.shown = (!is_shown).then_some(index);
        }
    }
}
