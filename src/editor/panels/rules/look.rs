//! The top of the Rules panel: choosing a look, and the tools that check and make rules.

use eframe::egui::Ui;
use lucide_icons::Icon;

use crate::assets;
use crate::editor::model::{Command, Context, DialogRequest, RuleAction};
use crate::editor::ui::widgets;
use crate::hash;
use crate::project::LevelEdit;

pub fn look_row(ui: &mut Ui, cx: &Context) {
    widgets::row(ui, "Look", "A rule set with its art. Terrain and hand work stay when it changes", |ui| {
        let mut chosen = cx.rules().name.as_str();
        let builtin_names = assets::RULE_SETS.iter().map(|&(name, _)| name);
        let width = ui.available_width() - 88.0;
        if widgets::choice(ui, "Look", width, &mut chosen, builtin_names, |&name| name.into()) {
            cx.emit(RuleAction::UseLook(chosen.into()));
        }
        for command in [Command::LoadRules, Command::SaveRules] {
            let entry = command.entry();
            if widgets::icon_button(ui, entry.icon, entry.label).clicked() {
                cx.emit(command);
            }
        }
        if widgets::icon_button(ui, Icon::Shuffle, "Reshuffle variants").clicked() {
            cx.edit_level(LevelEdit::SetTileSeed(hash::fresh() >> 32));
        }
    });
}

pub fn tool_row(ui: &mut Ui, cx: &Context) {
    ui.horizontal_wrapped(|ui| {
        let help = "Every neighbourhood, with the tiles that this list gives it";
        if widgets::labelled_button(ui, Icon::LayoutGrid, "Coverage").on_hover_text(help).clicked() {
            cx.emit(RuleAction::ShowCoverage(!cx.workspace.rules.shows_coverage));
        }
        let help = "Make rules from an autotile sheet";
        if widgets::labelled_button(ui, Icon::WandSparkles, "From a sheet").on_hover_text(help).clicked() {
            cx.emit(DialogRequest::FromSheet(None));
        }
        let help =
            "Infer rules from the tiles that you painted by hand, within the selection if there is one";
        if widgets::labelled_button(ui, Icon::GraduationCap, "Learn").on_hover_text(help).clicked() {
            cx.emit(RuleAction::Learn);
        }
        let help =
            "Work out the terrain from tiles that were painted by hand, so that these rules take them over";
        if widgets::labelled_button(ui, Icon::ScanSearch, "Read back").on_hover_text(help).clicked() {
            cx.emit(RuleAction::ReadBack(None));
        }
    });
}
