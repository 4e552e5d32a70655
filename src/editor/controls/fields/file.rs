//! The control for a field that names a file: its path as seen from the project, and a button that browses.

use std::path::{Path, PathBuf};

use eframe::egui::Ui;
use lucide_icons::Icon;

use crate::editor::model::{Context, FileAction};
use crate::editor::ui::widgets;
use crate::formats::{related_path, resolved_path};

pub fn show(ui: &mut Ui, cx: &Context, name: &str, path: &mut String, width: f32) {
    let folder = cx.file.and_then(Path::parent);
    let shown = folder.map_or_else(|| path.clone(), |folder| related_path(path, folder));
    if let Some(typed) = widgets::text_field(ui, name, &shown, width) {
        *path = folder.map(|folder| resolved_path(&typed, folder)).unwrap_or(typed);
    }
    let asker = ui.make_persistent_id((name, cx.level().id, "chosen file"));
    if widgets::icon_button(ui, Icon::FolderOpen, &format!("Choose a file for {name}")).clicked() {
        cx.emit(FileAction::ChooseFor(asker));
    }
    if let Some(chosen) = ui.data_mut(|data| data.remove_temp::<PathBuf>(asker)) {
        *path = chosen.to_string_lossy().into();
    }
}
