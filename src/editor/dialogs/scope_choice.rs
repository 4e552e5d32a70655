//! The choice between adding new rules to one level and adding them to all.

use eframe::egui::Ui;

use crate::editor::ui::widgets;
use crate::project::{Project, Scope};

fn has_other_levels(project: &Project) -> bool {
    project.levels.len() > 1
}

/// Other levels change only if the designer asks. A project of one level gets rules that later levels use too.
pub fn usual_scope(project: &Project) -> Scope {
    if has_other_levels(project) { Scope::ThisLevel } else { Scope::AllLevels }
}

/// Shows nothing in a project of one level.
pub fn show(ui: &mut Ui, project: &Project, scope: &mut Scope) {
    if !has_other_levels(project) {
        return;
    }
    widgets::row(ui, "Use in", "The levels that get these rules", |ui| {
        ui.radio_value(scope, Scope::ThisLevel, "This level")
            .on_hover_text("The other levels stay exactly as they are");
        ui.radio_value(scope, Scope::AllLevels, "All levels")
            .on_hover_text("Every level gets the rules, their layers and their cell size");
    });
}
