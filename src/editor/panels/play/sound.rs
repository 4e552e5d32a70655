//! The volume, and the designer's own file for each sound.

use eframe::egui::{self, RichText, Ui};
use lucide_icons::Icon;

use crate::assets;
use crate::audio::{SOUND_EXTENSIONS, read_sound};
use crate::editor::commands::Command;
use crate::editor::state::Switch;
use crate::editor::{Editor, View, theme, widgets};
use crate::project::Edit;

pub fn show(ui: &mut Ui, view: &mut View) {
    widgets::row(ui, "Volume", "", |ui| {
        ui.spacing_mut().slider_width = ui.available_width() - 36.0;
        ui.add(egui::Slider::new(&mut view.state.preferences.volume.level, 0.0..=1.0).show_value(false));
        widgets::small_command(ui, view, Command::Switch(Switch::Mute));
    });
    widgets::hint(ui, "Any sound can be your own WAV, MP3, OGG or FLAC file, from the next run on.");
    for &(name, _) in assets::SOUNDS {
        let own = view.document.project().sounds.get(name);
        let controls = |ui: &mut Ui| {
            if widgets::icon_button(ui, Icon::FolderOpen, &format!("Choose the {name} sound")).clicked() {
                view.later(move |editor| {
                    choose(editor, name);
                    Ok(())
                });
            }
            if own.is_some()
                && widgets::icon_button(ui, Icon::X, &format!("Use the built-in {name} sound")).clicked()
            {
                view.edit(Edit::SetSound(name.into(), None));
            }
            let file =
                own.and_then(|path| path.file_name()).map(|file| RichText::new(file.to_string_lossy()));
            widgets::clipped(ui, file.unwrap_or_else(|| RichText::new("built in").color(theme::DIM)));
        };
        widgets::row(ui, name, "", |ui| widgets::from_right(ui, controls));
    }
}

fn choose(editor: &mut Editor, name: &'static str) {
    editor.choose_file("Choose a sound", SOUND_EXTENSIONS, None, move |editor, path| {
        let check = move || read_sound(&path).map(|_| path);
        editor.tasks.spawn("Reading the sound", check, move |editor, path| {
            editor.document.apply(&Edit::SetSound(name.into(), Some(path)))
        });
        Ok(())
    });
}
