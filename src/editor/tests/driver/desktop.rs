//! A stand-in for the desktop, whose file dialogs give prepared answers and whose speakers keep a record.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use crate::audio::Recorder;
use crate::editor::model::Gamepad;
use crate::editor::services::{FileAnswer, FileChoice, FileRequest, Host, SpeakerOpener};
use crate::error::ensure;
use crate::play::Sound;

#[derive(Default)]
pub struct FakeDesktop {
    /// What the next file dialogs return. Once these run out, a dialog is cancelled.
    pub chosen_files: VecDeque<PathBuf>,
    pub sounds_played: Vec<Sound>,
    pub has_no_file_dialog: bool,
    pub has_no_speakers: bool,
    pub gamepad: Gamepad,
    pub data_folder: PathBuf,
}

pub type SharedDesktop = Arc<Mutex<FakeDesktop>>;

impl Host for SharedDesktop {
    fn ask_for_file(&mut self, _: FileRequest) -> FileAnswer {
        let mut desktop = self.lock().unwrap();
        let choice = match desktop.chosen_files.pop_front() {
            Some(file) => FileChoice::Chosen(file),
            None if desktop.has_no_file_dialog => FileChoice::NoDialog,
            None => FileChoice::Cancelled,
        };
        Box::new(|| choice)
    }

    fn data_folder(&self) -> PathBuf {
        self.lock().unwrap().data_folder.clone()
    }

    fn gamepad(&mut self) -> Gamepad {
        self.lock().unwrap().gamepad
    }

    fn speakers(&mut self) -> SpeakerOpener {
        let desktop = self.clone();
        Box::new(move |own_sounds| {
            ensure!(!desktop.lock().unwrap().has_no_speakers, "none is plugged in");
            let (_, warnings) = Recorder::new(own_sounds)?;
            let output = move |sound| desktop.lock().unwrap().sounds_played.push(sound);
            Ok((Box::new(output), warnings))
        })
    }
}
