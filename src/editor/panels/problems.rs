//! The live list of what would stop a player.

use eframe::egui::{Label, RichText, Ui};
use lucide_icons::Icon;

use crate::editor::{View, theme, widgets};
use crate::project::Problem;

pub fn show(ui: &mut Ui, view: &mut View) {
    let Some(findings) = view.state.insight.findings.take() else { return widgets::hint(ui, "Checking…") };
    if let Some(path) = findings.path.as_ref().filter(|_| findings.problems.is_empty()) {
        ui.colored_label(theme::GOOD, format!("None. The exit is {} steps away.", path.len() - 1));
    }
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (index, problem) in findings.problems.iter().enumerate() {
            ui.push_id(index, |ui| row(ui, view, problem));
        }
    });
    view.state.insight.findings = Some(findings);
}

fn row(ui: &mut Ui, view: &mut View, problem: &Problem) {
    let message = widgets::capitalised(&problem.message);
    let row = widgets::list_row(ui, &format!("Problem: {}", problem.message), false, |ui| {
        ui.label(RichText::new(Icon::TriangleAlert.unicode()).color(if problem.is_error {
            theme::BAD
        } else {
            theme::ACCENT
        }));
        widgets::from_right(ui, |ui| {
            if let Some(remedy) = &problem.remedy
                && widgets::icon_button(ui, Icon::Trash, "Clear it away").clicked()
                && view.state.insight.is_of(view.document)
            {
                view.edit(remedy.clone());
            }
            widgets::from_left(ui, |ui| ui.add(Label::new(RichText::new(&message).small()).wrap()));
        });
    });
    if let Some(cell) = problem.cell.filter(|_| row.clicked()) {
        (view.state.spotlight, view.state.world) = (Some(cell), false);
        view.later(move |editor| {
            editor.viewport.go_to(cell, editor.document.level().cell_size);
            Ok(())
        });
    }
}
