//! The speakers, on a thread of their own, so that opening a device and decoding music hold up no frame.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;

use eframe::egui;

use super::host::SpeakerOpener;
use super::job::catch_panic;
use crate::error::Error;
use crate::play::Sound;
use crate::project::Sounds;

pub enum SoundProblem {
    NoDevice(Error),
    /// One of the designer's own sounds cannot be used.
    Unreadable(Error),
}

/// Dropping it releases the device, and waits for the thread.
pub struct SoundThread {
    sounds: Option<Sender<Sound>>,
    problems: Receiver<SoundProblem>,
    thread: Option<JoinHandle<()>>,
    volume: Option<f32>,
}

impl SoundThread {
    pub fn start(open: SpeakerOpener, own_sounds: Arc<Sounds>, context: &egui::Context) -> Self {
        let (sounds, queue) = channel();
        let (problem_sender, problems) = channel();
        let context = context.clone();
        let thread = std::thread::spawn(move || {
            let report = |problem| {
                if problem_sender.send(problem).is_ok() {
                    context.request_repaint();
                }
            };
            let played = catch_panic("Playing sound", || {
                let (mut speakers, warnings) = open(&own_sounds)?;
                for warning in warnings {
                    report(SoundProblem::Unreadable(warning));
                }
                for sound in queue {
                    speakers(sound);
                }
                Ok(())
            });
            if let Err(cause) = played {
                report(SoundProblem::NoDevice(cause));
            }
        });
        Self { sounds: Some(sounds), problems, thread: Some(thread), volume: None }
    }

    pub fn set_volume(&mut self, volume: f32) {
        if self.volume != Some(volume) {
            self.volume = Some(volume);
            self.send(Sound::Volume(volume));
        }
    }

    /// Plays the sounds of one frame. An effect starts once, however many of the frame's ticks had it.
    pub fn play(&self, sounds: Vec<Sound>) {
        let mut started = HashSet::new();
        for sound in sounds {
            if let Sound::Effect { name, .. } = sound
                && !started.insert(name)
            {
                continue;
            }
            self.send(sound);
        }
    }

    pub fn problems(&self) -> Vec<SoundProblem> {
        self.problems.try_iter().collect()
    }

    fn send(&self, sound: Sound) {
        if let Some(sounds) = &self.sounds
            && sounds.send(sound).is_err()
        {
            log::trace!("a sound was not played, since there is no device");
        }
    }
}

impl Drop for SoundThread {
    fn drop(&mut self) {
        self.sounds = None;
        if let Some(thread) = self.thread.take()
            && thread.join().is_err()
        {
            log::error!("the sound thread panicked");
        }
    }
}
