//! The seam between the editor and the desktop: file dialogs, the sound device, gamepads and the data folder.

use std::path::PathBuf;
use std::pin::Pin;
use std::time::{Duration, Instant};

use super::gamepads::Gamepads;
use crate::audio::Speakers;
use crate::editor::model::Gamepad;
use crate::error::{Error, Result};
use crate::play::Sound;
use crate::project::Sounds;

#[derive(Clone)]
pub struct FileRequest {
    pub title: String,
    pub extensions: Vec<&'static str>,
    pub folder: Option<PathBuf>,
    /// The file name to offer in a dialog that saves. Without one, the dialog opens a file.
    pub save_as: Option<String>,
}

impl FileRequest {
    /// The extension that the file must have, if it is to be written.
    pub fn saved_extension(&self) -> Option<&'static str> {
        self.save_as.as_ref().and(self.extensions.first().copied())
    }
}

pub enum FileChoice {
    Chosen(PathBuf),
    Cancelled,
    /// The system has no file dialog that works.
    NoDialog,
}

/// `rfd` answers the same for a dialog that was cancelled as for one that it could not show, as on Linux with neither
/// a portal nor `zenity`. Nobody cancels a dialog as quickly as this.
const TOO_QUICK_FOR_A_PERSON: Duration = Duration::from_millis(400);

/// Blocks until the file dialog is closed, so it is called off the UI thread.
pub type FileAnswer = Box<dyn FnOnce() -> FileChoice + Send>;
pub type SoundOutput = Box<dyn FnMut(Sound)>;
/// Opens the sound device, which is slow, so it is called off the UI thread. It also returns why any of the designer's
/// sounds is unusable.
pub type SpeakerOpener = Box<dyn FnOnce(&Sounds) -> Result<(SoundOutput, Vec<Error>)> + Send>;

pub trait Host {
    fn ask_for_file(&mut self, request: FileRequest) -> FileAnswer;
    fn speakers(&mut self) -> SpeakerOpener;
    fn gamepad(&mut self) -> Gamepad {
        Gamepad::default()
    }
    /// The folder for preferences and autosaves.
    fn data_folder(&self) -> PathBuf;
}

pub struct Desktop {
    data: PathBuf,
    gamepads: Gamepads,
}

impl Desktop {
    pub fn with_data_folder(data: PathBuf) -> Self {
        Self { data, gamepads: Gamepads::default() }
    }
}

impl Default for Desktop {
    fn default() -> Self {
        Self::with_data_folder(dirs::data_local_dir().unwrap_or_else(std::env::temp_dir).join("warren"))
    }
}

impl Host for Desktop {
    fn ask_for_file(&mut self, request: FileRequest) -> FileAnswer {
        let patterns: Vec<_> = request.extensions.iter().map(|extension| format!("*.{extension}")).collect();
        // Linux dialogs match extensions by letter case.
        let extensions: Vec<_> = request
            .extensions
            .iter()
            .flat_map(|&extension| [extension.to_owned(), extension.to_uppercase()])
            .collect();
        let mut dialog = rfd::AsyncFileDialog::new().set_title(request.title);
        if !extensions.is_empty() {
            dialog = dialog.add_filter(patterns.join(", "), &extensions);
        }
        if let Some(folder) = request.folder {
            dialog = dialog.set_directory(folder);
        }
        let asked = Instant::now();
        let picked: Pin<Box<dyn Future<Output = _> + Send>> = match request.save_as {
            Some(name) => Box::pin(dialog.set_file_name(name).save_file()),
            None => Box::pin(dialog.pick_file()),
        };
        Box::new(move || match pollster::block_on(picked) {
            Some(file) => FileChoice::Chosen(file.into()),
            None if asked.elapsed() < TOO_QUICK_FOR_A_PERSON => FileChoice::NoDialog,
            None => FileChoice::Cancelled,
        })
    }

    fn speakers(&mut self) -> SpeakerOpener {
        Box::new(|own_sounds| {
            let (mut speakers, warnings) = Speakers::open(own_sounds)?;
            Ok((Box::new(move |sound| speakers.play(sound)), warnings))
        })
    }

    fn gamepad(&mut self) -> Gamepad {
        self.gamepads.read()
    }

    fn data_folder(&self) -> PathBuf {
        self.data.clone()
    }
}
