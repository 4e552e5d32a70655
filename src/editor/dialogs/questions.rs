//! Shows the questions that guard the designer's work: before leaving it, after a crash, and when a file has changed.

use std::path::PathBuf;

use eframe::egui::{self, Ui};

use super::frame;
use crate::editor::model::{Answer, Question, RecoverySummary};
use crate::editor::ui::widgets;

const MINUTES_PER_HOUR: u64 = 60;
const MINUTES_PER_DAY: u64 = 24 * MINUTES_PER_HOUR;

/// A button's label, and the answer that it gives.
type Choice = (&'static str, Answer);

const CANCEL: Choice = ("Cancel", Answer::Cancel);
const REPLACE: Choice = ("Replace it", Answer::Replace);

/// Shows a question for one frame, and returns its answer once there is one.
pub fn ask(context: &egui::Context, question: &Question) -> Option<Answer> {
    match question {
        Question::Unsaved { name } => ask_to_choose(
            context,
            "Save your changes?",
            &format!("{name} has changes that are not saved."),
            &[("Save changes", Answer::Save), ("Discard", Answer::Discard), CANCEL],
        ),
        Question::ChangedOnDisk { name, is_in_place } => ask_to_choose(
            context,
            "The file has changed",
            &describe_change(name, *is_in_place),
            &[("Keep mine", Answer::KeepMine), ("Reload", Answer::Reload)],
        ),
        Question::Overwrite { name } => ask_to_choose(
            context,
            "Replace the file?",
            &format!("{name} has changed on the disk since it was opened."),
            &[("Save elsewhere…", Answer::SaveElsewhere), REPLACE, CANCEL],
        ),
        Question::ExportOver { files } => ask_to_choose(
            context,
            "Export over it?",
            &format!(
                "{} is not as this project last exported it. Its changes would be lost.",
                name_files(files)
            ),
            &[CANCEL, REPLACE],
        ),
        Question::Recover(recoveries) => {
            question_modal(context, "Recover your work?", |ui| offer_recoveries(ui, recoveries))
        }
    }
}

fn describe_change(name: &str, is_in_place: bool) -> String {
    let keeping = if is_in_place {
        " Keep mine keeps each level and tileset that you have edited, and reloads the others."
    } else {
        ""
    };
    format!(
        "{name} was changed by another program, and there are unsaved changes here.{keeping} Reloading can be undone."
    )
}

/// Esc, or a click outside the modal, answers Cancel.
fn question_modal(
    context: &egui::Context,
    title: &str,
    content: impl FnOnce(&mut Ui) -> Option<Answer>,
) -> Option<Answer> {
    let modal = widgets::modal(context, title, content);
    if modal.inner.is_none() && modal.should_close() { Some(Answer::Cancel) } else { modal.inner }
}

/// The first choice is the one that loses nothing, and Enter gives it.
fn ask_to_choose(context: &egui::Context, title: &str, text: &str, choices: &[Choice]) -> Option<Answer> {
    question_modal(context, title, |ui| {
        ui.set_max_width(400.0);
        ui.label(text);
        frame::button_row(ui, |ui| choice_buttons(ui, choices))
    })
}

fn choice_buttons(ui: &mut Ui, choices: &[Choice]) -> Option<Answer> {
    let mut chosen = None;
    for (index, &(label, answer)) in choices.iter().enumerate() {
        let button = if index == 0 { frame::accept_button(ui, label, true) } else { ui.button(label) };
        if button.clicked() {
            chosen = Some(answer);
        }
    }
    chosen
}

/// Names the first file by where it really lies, and counts the others.
fn name_files(files: &[PathBuf]) -> String {
    let Some((first, others)) = files.split_first() else { return "A file".into() };
    let real_path = first.canonicalize().unwrap_or_else(|_| first.clone());
    if others.is_empty() {
        real_path.display().to_string()
    } else {
        format!("{}, like {} more,", real_path.display(), others.len())
    }
}

fn offer_recoveries(ui: &mut Ui, recoveries: &[RecoverySummary]) -> Option<Answer> {
    ui.set_width(440.0);
    ui.label("Warren stopped before this was saved.");
    let mut answer = None;
    egui::ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
        for (index, recovery) in recoveries.iter().enumerate() {
            let row = ui.push_id(&recovery.stored_at, |ui| recovery_row(ui, index, recovery));
            answer = row.inner.or(answer);
        }
    });
    ui.separator();
    if ui.button("Later").on_hover_text("It stays under File, Recover work").clicked() {
        answer = Some(Answer::Cancel);
    }
    answer
}

fn recovery_row(ui: &mut Ui, index: usize, recovery: &RecoverySummary) -> Option<Answer> {
    ui.separator();
    let origin = match &recovery.origin {
        Some(file) => file.display().to_string(),
        None => "A project that was never saved".into(),
    };
    ui.add(egui::Label::new(origin).wrap());
    let age = recovery.written.and_then(|written| written.elapsed().ok()).unwrap_or_default();
    widgets::hint(ui, format!("As it was {} ago", describe_age(age.as_secs() / 60)));

    let mut answer = None;
    ui.horizontal(|ui| {
        if widgets::primary(ui, "Recover").clicked() {
            answer = Some(Answer::Recover(index));
        }
        // Deleting is in a menu, so that a double click cannot delete the next row's work too.
        ui.menu_button("Delete…", |ui| {
            if ui.button("Delete for good").clicked() {
                answer = Some(Answer::DeleteRecovery(index));
            }
        });
    });
    answer
}

/// The age is in the largest unit of which there are at least two.
fn describe_age(minutes: u64) -> String {
    if minutes >= 2 * MINUTES_PER_DAY {
        format!("{} days", minutes / MINUTES_PER_DAY)
    } else if minutes >= 2 * MINUTES_PER_HOUR {
        format!("{} hours", minutes / MINUTES_PER_HOUR)
    } else if minutes >= 2 {
        format!("{minutes} minutes")
    } else {
        "a moment".into()
    }
}
