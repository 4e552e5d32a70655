//! A bar over the map with what can be done to the selected cells.

use eframe::egui::{self, Ui};

use super::layout::bar_over_map;
use crate::editor::controls::{command_button, labelled_command};
use crate::editor::model::{Command, Context, SelectionCommand};
use crate::editor::ui::theme;
use crate::grid::Rect;

pub fn selection_bar(context: &egui::Context, cx: &Context, map: egui::Rect) {
    if !cx.has_dialog
        && let Some(area) = cx.selected_area()
    {
        bar_over_map(context, "selection", map, |ui| buttons(ui, cx, area));
    }
}

fn buttons(ui: &mut Ui, cx: &Context, area: Rect) {
    ui.colored_label(theme::DIM, area.size().to_string());
    ui.spacing_mut().item_spacing.x = 2.0;
    for command in [SelectionCommand::Cut, SelectionCommand::Copy, SelectionCommand::Delete] {
        command_button(ui, cx, Command::Selection(command));
    }
    command_button(ui, cx, Command::SaveStamp);
    ui.separator();
    labelled_command(ui, cx, Command::Pin);
    if cx.level().pins.iter().any(|pin| pin.overlaps(area)) {
        labelled_command(ui, cx, Command::Unpin);
    }
    command_button(ui, cx, Command::RegenerateSelection);
    command_button(ui, cx, Command::MoreLikeThis);
    command_button(ui, cx, Command::MakeTemplate);
}
