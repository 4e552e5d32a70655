//! What can be done with a selection, in a bar over the map.

use eframe::egui::{self, Align2, vec2};

use crate::editor::commands::{Command, SelectionCommand};
use crate::editor::{View, theme, widgets};

pub fn bar(context: &egui::Context, view: &mut View, over: egui::Rect) {
    let Some(selection) = view.state.selected_area(view.document).filter(|_| view.state.dialog.is_none())
    else {
        return;
    };
    let has_pins = view.document.level().pins.iter().any(|pin| pin.overlaps(selection));
    let area = egui::Area::new(egui::Id::unique("selection"))
        .pivot(Align2::CENTER_TOP)
        .fixed_pos(over.center_top() + vec2(0.0, 10.0));
    area.show(context, |ui| {
        widgets::floating_bar(ui, |ui| {
            ui.colored_label(theme::DIM, selection.size().to_string());
            ui.spacing_mut().item_spacing.x = 2.0;
            let clipboard = [SelectionCommand::Cut, SelectionCommand::Copy, SelectionCommand::Delete]
                .map(Command::Selection);
            clipboard
                .into_iter()
                .chain([Command::SaveStamp])
                .for_each(|command| widgets::command_button(ui, view, command));
            ui.separator();
            let steering = [Command::Pin].into_iter().chain(has_pins.then_some(Command::Unpin));
            steering.for_each(|command| widgets::labelled_command(ui, view, command));
            for command in [Command::RegenerateSelection, Command::MakeTemplate] {
                widgets::command_button(ui, view, command);
            }
        });
    });
}
