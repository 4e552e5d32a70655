//! The dialog that lists the images that cannot be read, so that the designer can find where they have moved.

use std::collections::BTreeSet;
use std::path::Path;

use eframe::egui::{self, RichText, Ui};

use super::frame::{self, Next};
use crate::editor::model::{Context, FileAction, FileToLoad};
use crate::editor::ui::{theme, widgets};
use crate::tileset::{Sheet, Sheets};

/// The dialog closes by itself once no image is missing.
pub fn show(context: &egui::Context, cx: &Context) -> Next {
    let paths = missing_images(&cx.art.sheets);
    if paths.is_empty() {
        return Next::Close;
    }
    frame::modal(context, "Missing images", |ui| {
        ui.set_width(520.0);
        widgets::hint(ui, "Find one, and those that moved along with it are found too.");
        egui::ScrollArea::vertical().max_height(340.0).show(ui, |ui| {
            for path in paths {
                ui.horizontal(|ui| row(ui, cx, path));
            }
        });
        Next::close_if(ui.button("Close").clicked())
    })
}

fn missing_images(sheets: &Sheets) -> BTreeSet<&Path> {
    sheets.iter().filter_map(Sheet::missing_image).collect()
}

fn row(ui: &mut Ui, cx: &Context, path: &Path) {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if ui.button("Find…").accessible_name(format!("Find {name}")).clicked() {
        cx.emit(FileAction::Choose(FileToLoad::MissingImage(path.into())));
    }
    ui.strong(name);
    let folder = path.parent().unwrap_or(path).display().to_string();
    widgets::clipped(ui, RichText::new(folder).small().color(theme::DIM));
}
