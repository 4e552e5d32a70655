//! The Problems panel: the live list of missing files, broken references and what would stop a player.

use eframe::egui::{Label, RichText, Ui};
use lucide_icons::Icon;

use crate::checks::Problem;
use crate::editor::model::{Analysis, Context, ViewAction};
use crate::editor::ui::{theme, widgets};
use crate::play::TICKS_PER_SECOND;

pub fn show(ui: &mut Ui, cx: &Context) {
    let Some(analysis) = &cx.results.analysis else {
        widgets::hint(ui, "Checking…");
        return;
    };
    if analysis.problems.is_empty() {
        let text = match (&analysis.path, &analysis.run) {
            (Some(path), _) => format!("None. The exit is {} steps away.", path.len() - 1),
            (None, Some(run)) => {
                format!(
                    "None. The bot reaches the exit in {:.1} s.",
                    run.len() as f64 / f64::from(TICKS_PER_SECOND)
                )
            }
            (None, None) => "None.".into(),
        };
        ui.colored_label(theme::GOOD, text);
    }
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (index, problem) in analysis.problems.iter().enumerate() {
            ui.push_id(index, |ui| problem_row(ui, cx, analysis, problem));
        }
    });
}

fn problem_row(ui: &mut Ui, cx: &Context, analysis: &Analysis, problem: &Problem) {
    let row = widgets::list_row(ui, &format!("Problem: {}", problem.message), false, |ui| {
        let colour = if problem.is_error() { theme::BAD } else { theme::ACCENT };
        ui.label(RichText::new(Icon::TriangleAlert.unicode()).color(colour));
        widgets::from_right(ui, |ui| {
            if let Some(remedy) = &problem.remedy {
                let button = widgets::icon_button(ui, Icon::Trash, "Clear it away");
                // A remedy for an older revision could wipe newer work.
                if button.clicked() && analysis.revision == cx.document.revision() {
                    cx.emit(remedy.clone());
                }
            }
            let message = RichText::new(widgets::capitalised(&problem.message)).small();
            widgets::from_left(ui, |ui| ui.add(Label::new(message).wrap()));
        });
    });
    if row.clicked()
        && let Some(cell) = problem.cell
    {
        cx.emit(ViewAction::GoTo(cell));
    }
}
