//! The Changes panel: what differs from another version of the project, or the conflicts of a merge.

use eframe::egui::{Label, RichText, Ui};
use lucide_icons::Icon;

use super::layout::{detail, scrolling};
use crate::diff::{Change, Verb};
use crate::editor::controls::labelled_command;
use crate::editor::model::{
    ChangesAction, ChangesCommand, Command, Comparison, Conflicts, Context, ViewAction,
};
use crate::editor::ui::{theme, widgets};
use crate::formats::merge::{Place, Side};
use crate::grid::Cell;
use crate::id::LevelId;

/// More changes than this are counted and marked, but not listed.
const MAX_LISTED: usize = 300;

#[derive(Default)]
pub struct ChangesPanel {
    /// The index of the change or the conflict that was last gone to.
    current: Option<usize>,
}

impl ChangesPanel {
    pub fn show(&mut self, ui: &mut Ui, cx: &Context) {
        if let Some(conflicts) = &cx.results.conflicts {
            self.conflicts(ui, cx, conflicts);
        } else if let Some(comparison) = &cx.results.comparison {
            self.comparison(ui, cx, comparison);
        } else {
            self.current = None;
            widgets::hint(ui, "See what has changed, marked on the map, or settle a merge.");
            for command in [
                ChangesCommand::CompareWithCommit,
                ChangesCommand::CompareWithFile,
                ChangesCommand::FindConflicts,
                ChangesCommand::SetUpRepository,
            ] {
                labelled_command(ui, cx, Command::Changes(command));
            }
        }
    }

    /// The title with buttons that step through `count` rows and close the list. Returns the row to go to.
    fn header(&self, ui: &mut Ui, cx: &Context, title: &str, count: usize) -> Option<usize> {
        let mut wanted = None;
        ui.horizontal(|ui| {
            widgets::from_right(ui, |ui| {
                if widgets::icon_button(ui, Icon::X, "Close the list").clicked() {
                    cx.emit(ChangesAction::Close);
                }
                if count > 0 && widgets::icon_button(ui, Icon::ChevronDown, "Next in the list").clicked() {
                    wanted = Some(self.current.map_or(0, |index| (index + 1) % count));
                }
                if count > 0 && widgets::icon_button(ui, Icon::ChevronUp, "Previous in the list").clicked() {
                    wanted = Some((self.current.unwrap_or(0) + count - 1) % count);
                }
                widgets::clipped(ui, title);
            });
        });
        wanted
    }

    fn comparison(&mut self, ui: &mut Ui, cx: &Context, comparison: &Comparison) {
        let changes = &comparison.changes;
        let title = format!("{} change(s) since {}", changes.len(), comparison.title);
        let stepped_to = self.header(ui, cx, &title, changes.len());
        let mut wanted = stepped_to;
        scrolling(ui, "changes", |ui| {
            for (index, change) in changes.iter().enumerate().take(MAX_LISTED) {
                let row = ui.push_id(index, |ui| {
                    widgets::list_row(ui, &format!("Change: {change}"), self.current == Some(index), |ui| {
                        change_row(ui, change)
                    })
                });
                if row.inner.clicked() {
                    wanted = Some(index);
                } else if stepped_to == Some(index) {
                    row.inner.scroll_to_me(None);
                }
            }
            if changes.len() > MAX_LISTED {
                widgets::hint(
                    ui,
                    format!("And {} more, which `warren diff` lists.", changes.len() - MAX_LISTED),
                );
            }
        });
        if let Some(index) = wanted {
            self.current = wanted;
            go_to(cx, changes[index].level, &changes[index].marks);
        }
    }

    fn conflicts(&mut self, ui: &mut Ui, cx: &Context, conflicts: &Conflicts) {
        let all: Vec<_> = conflicts.all().collect();
        let stepped_to = self.header(ui, cx, &format!("{} conflict(s)", all.len()), all.len());
        labelled_command(ui, cx, Command::Changes(ChangesCommand::MarkResolved));
        let mut wanted = stepped_to;
        scrolling(ui, "conflicts", |ui| {
            for (index, &(at, conflict)) in all.iter().enumerate() {
                let row = ui.push_id(index, |ui| {
                    widgets::list_row(
                        ui,
                        &format!("Conflict: {conflict}"),
                        self.current == Some(index),
                        |ui| {
                            ui.label(RichText::new(Icon::GitMerge.unicode()).color(theme::BAD));
                            ui.vertical(|ui| {
                                describe(ui, &conflict.place, &conflict.cause);
                                if conflict.has_choice
                                    && ui.horizontal(|ui| side_buttons(ui, cx, conflicts, at, index)).inner
                                {
                                    wanted = Some(index);
                                }
                            });
                        },
                    )
                });
                if row.inner.clicked() {
                    wanted = Some(index);
                } else if stepped_to == Some(index) {
                    row.inner.scroll_to_me(None);
                }
            }
        });
        if let Some(index) = wanted {
            self.current = wanted;
            let ([file, conflict], _) = all[index];
            if let Some(spot) = &conflicts.spots[file][conflict] {
                go_to(cx, Some(spot.level), &spot.cells);
            }
        }
    }
}

/// Returns whether either was clicked.
fn side_buttons(
    ui: &mut Ui,
    cx: &Context,
    conflicts: &Conflicts,
    [file, conflict]: [usize; 2],
    row: usize,
) -> bool {
    let taken = conflicts.files[file].side_taken(&conflicts.files[file].conflicts[conflict]);
    let mut is_clicked = false;
    for (side, label) in [(Side::Ours, "Ours"), (Side::Theirs, "Theirs")] {
        let button = ui
            .selectable_label(side == taken, label)
            .accessible_name(format!("{label} for conflict {}", row + 1));
        if button.clicked() {
            cx.emit(ChangesAction::Take { file, conflict, side });
            is_clicked = true;
        }
    }
    is_clicked
}

fn change_row(ui: &mut Ui, change: &Change) {
    let icon = match change.verb {
        Verb::Added => Icon::Plus,
        Verb::Removed => Icon::Minus,
        Verb::Changed => Icon::Pencil,
    };
    ui.label(RichText::new(icon.unicode()).color(theme::rgb(change.verb.colour())));
    ui.vertical(|ui| describe(ui, &change.place, &change.text));
}

fn describe(ui: &mut Ui, place: &Place, text: &str) {
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.add(Label::new(detail(widgets::capitalised(&place.to_string()))).wrap());
    ui.add(Label::new(RichText::new(widgets::capitalised(text)).small()).wrap());
}

fn go_to(cx: &Context, level: Option<LevelId>, cells: &[Cell]) {
    let Some(level) = level else { return };
    cx.emit(ViewAction::ShowLevel(level));
    if let Some(&cell) = cells.get(cells.len() / 2) {
        cx.emit(ViewAction::GoTo(cell));
    }
}
