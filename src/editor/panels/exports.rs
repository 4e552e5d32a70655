//! The exports that the project remembers.

use std::path::Path;

use eframe::egui::{self, RichText, Ui};
use lucide_icons::Icon;

use crate::editor::commands::Command;
use crate::editor::exporting::is_allowed;
use crate::editor::{View, theme, widgets};
use crate::formats::Format;
use crate::project::{Edit, Export, LEVEL_PATTERN};

/// `project` is where the project is saved. Returns whether it stays open.
pub fn show(context: &egui::Context, view: &mut View, project: Option<&Path>) -> bool {
    let modal = widgets::modal(context, "Remembered exports", |ui| {
        ui.set_width(520.0);
        let exports = &view.document.project().exports;
        if exports.is_empty() {
            widgets::hint(
                ui,
                "Export once from the Export menu. It is then listed here, to be repeated with one key or on every save.",
            );
        }
        let rows = |ui: &mut Ui| {
            exports
                .iter()
                .filter_map(|export| ui.push_id(&export.file, |ui| row(ui, view, export, project)).inner)
                .collect()
        };
        let changed: Vec<_> = egui::ScrollArea::vertical().max_height(340.0).show(ui, rows).inner;
        if changed != *exports {
            view.edit(Edit::SetExports(changed));
        }
        ui.add_space(8.0);
        ui.horizontal(|ui| {
            let runs = !exports.is_empty()
                && widgets::primary(ui, "Export now")
                    .on_hover_text(Command::ExportAgain.entry().tooltip(context))
                    .clicked();
            if runs {
                view.command(Command::ExportAgain);
            }
            ui.button("Close").clicked() || runs
        })
        .inner
    });
    !modal.inner && !modal.should_close()
}

/// Returns it as it is now, unless it is removed.
fn row(ui: &mut Ui, view: &mut View, export: &Export, project: Option<&Path>) -> Option<Export> {
    let (mut changed, name) = (export.clone(), export.file.file_name().unwrap_or_default().to_string_lossy());
    let may_run = is_allowed(export, project, &view.state.preferences);
    let holds = export.level.map_or("all levels", |id| {
        view.document.project().level(id).map_or("a level that is gone", |it| &it.name)
    });
    let buttons = |ui: &mut Ui| {
        let is_removed = widgets::icon_button(ui, Icon::Trash, &format!("Forget {name}")).clicked();
        ui.checkbox(&mut changed.on_save, "On save");
        let is_single =
            export.level.is_some() && Format::of(&export.file).is_ok_and(|format| !format.holds_all_levels());
        if is_single
            && ui
                .button("Every level")
                .on_hover_text("One file for each level, named after it, in the same folder")
                .clicked()
        {
            (changed.file, changed.level) = (
                export
                    .file
                    .with_file_name(LEVEL_PATTERN)
                    .with_extension(export.file.extension().unwrap_or_default()),
                None,
            );
        }
        widgets::clipped(ui, RichText::new(format!("{name}: {holds}")).strong());
        is_removed
    };
    let is_removed = ui.horizontal(|ui| widgets::from_right(ui, buttons)).inner;
    let folder = export.file.parent().unwrap_or(&export.file).display().to_string();
    ui.add(egui::Label::new(RichText::new(folder).small().color(theme::DIM)).wrap());
    if !may_run {
        widgets::warning(ui, "It lies outside the project's folder, and was not chosen on this computer.");
    }
    if if may_run { changed.file != export.file } else { ui.button("Allow").clicked() } {
        view.state.preferences.allow_export(&changed.file);
    }
    ui.separator();
    (!is_removed).then_some(changed)
}
