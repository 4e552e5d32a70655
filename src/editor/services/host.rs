//! The seam between the editor and the desktop: file dialogs, the sound device and the data folder.

use std::path::PathBuf;

use crate::audio::Speakers;
use crate::error::{Error, Result};
use crate::play::Sound;
use crate::project::Sounds;

pub struct FileRequest {
    pub title: String,
    pub extensions: Vec<&'static str>,
    pub folder: Option<PathBuf>,
    /// The name to offer for saving; `None` opens.
    pub save_as: Option<String>,
}

/// Blocks until the dialog is closed, so it is called off the UI thread.
pub type Answer = Box<dyn FnOnce() -> Option<PathBuf> + Send>;
pub type SoundOutput = Box<dyn FnMut(Sound)>;
/// It is slow, so it is called off the UI thread. It also returns why any of the designer's sounds is unusable.
pub type SpeakerOpener = Box<dyn FnOnce(&Sounds) -> Result<(SoundOutput, Vec<Error>)> + Send>;

pub trait Host {
    fn ask_for_file(&mut self, request: FileRequest) -> Answer;
    fn speakers(&mut self) -> SpeakerOpener;
    /// For preferences and autosaves.
    fn data_folder(&self) -> PathBuf;
}

pub struct Desktop {
    pub data: PathBuf,
}

impl Default for Desktop {
    fn default() -> Self {
        Self { data: dirs::data_local_dir().unwrap_or_else(std::env::temp_dir).join("warren") }
    }
}

impl Host for Desktop {
    fn ask_for_file(&mut self, request: FileRequest) -> Answer {
        let name = request
            .extensions
            .iter()
            .map(|extension| format!("*.{extension}"))
            .collect::<Vec<_>>()
            .join(", ");
        // Linux dialogs match extensions by letter case.
        let extensions: Vec<_> =
            request.extensions.iter().flat_map(|&it| [it.to_owned(), it.to_uppercase()]).collect();
        let mut dialog = rfd::AsyncFileDialog::new().set_title(request.title).add_filter(name, &extensions);
        if let Some(folder) = request.folder {
            dialog = dialog.set_directory(folder);
        }
        let picked: std::pin::Pin<Box<dyn Future<Output = _> + Send>> = match request.save_as {
            Some(name) => Box::pin(dialog.set_file_name(name).save_file()),
            None => Box::pin(dialog.pick_file()),
        };
        Box::new(|| pollster::block_on(picked).map(PathBuf::from))
    }

    fn data_folder(&self) -> PathBuf {
        self.data.clone()
    }

    fn speakers(&mut self) -> SpeakerOpener {
        Box::new(|own| {
            let (mut speakers, warnings) = Speakers::open(own)?;
            Ok((Box::new(move |sound| speakers.play(sound)), warnings))
        })
    }
}
