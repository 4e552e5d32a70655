//! The Sound panel: the volume, and the designer's own file for each sound.

use eframe::egui::{RichText, Slider, Ui};
use lucide_icons::Icon;

use crate::assets;
use crate::editor::controls::small_command;
use crate::editor::model::{Command, Context, FileAction, FileToLoad, PreferenceAction, Switch};
use crate::editor::ui::{theme, widgets};
use crate::project::Edit;

pub fn show(ui: &mut Ui, cx: &Context) {
    widgets::row(ui, "Volume", "", |ui| {
        ui.spacing_mut().slider_width = ui.available_width() - 36.0;
        let mut volume = cx.preferences.volume.level;
        if ui.add(Slider::new(&mut volume, 0.0..=1.0).show_value(false)).changed() {
            cx.emit(PreferenceAction::SetVolume(volume));
        }
        small_command(ui, cx, Command::Switch(Switch::Mute));
    });
    widgets::hint(ui, "Any sound can be your own WAV, MP3, OGG or FLAC file, from the next run on.");
    for &(name, _) in assets::SOUNDS {
        widgets::row(ui, name, "", |ui| widgets::from_right(ui, |ui| sound_controls(ui, cx, name)));
    }
}

fn sound_controls(ui: &mut Ui, cx: &Context, name: &'static str) {
    if widgets::icon_button(ui, Icon::FolderOpen, &format!("Choose the {name} sound")).clicked() {
        cx.emit(FileAction::Choose(FileToLoad::Sound(name)));
    }
    let own_file = cx.project().sounds.get(name);
    if own_file.is_some()
        && widgets::icon_button(ui, Icon::X, &format!("Use the built-in {name} sound")).clicked()
    {
        cx.emit(Edit::SetSound(name.into(), None));
    }
    let text = match own_file.and_then(|path| path.file_name()) {
        Some(file_name) => RichText::new(file_name.to_string_lossy()),
        None => RichText::new("built in").color(theme::DIM),
    };
    widgets::clipped(ui, text);
}
