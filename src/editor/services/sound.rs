//! The speakers, on a thread of their own, so that opening a device and decoding music hold up no frame.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;

use eframe::egui;

use crate::editor::host::SpeakerOpener;
use crate::error::Error;
use crate::play::Sound;
use crate::project::Sounds;

pub enum News {
    NoDevice(Error),
    Unreadable(Error),
}

/// Dropping it releases the device, and waits for the thread.
pub struct Voice {
    sounds: Option<Sender<Sound>>,
    news: Receiver<News>,
    thread: Option<JoinHandle<()>>,
}

impl Voice {
    pub fn start(open: SpeakerOpener, own: Arc<Sounds>, context: &egui::Context) -> Self {
        let ((sounds, queue), (tell, news), context) = (channel(), channel(), context.clone());
        let thread = std::thread::spawn(move || {
            let tell = |news| tell.send(news).map(|()| context.request_repaint());
            match open(&own) {
                Ok((speakers, warnings)) => {
                    warnings.into_iter().for_each(|warning| _ = tell(News::Unreadable(warning)));
                    queue.into_iter().for_each(speakers);
                }
                Err(cause) => _ = tell(News::NoDevice(cause)),
            }
        });
        Self { sounds: Some(sounds), news, thread: Some(thread) }
    }

    pub fn play(&self, sound: Sound) {
        self.sounds.iter().for_each(|sounds| _ = sounds.send(sound));
    }

    pub fn news(&self) -> Vec<News> {
        self.news.try_iter().collect()
    }
}

impl Drop for Voice {
    fn drop(&mut self) {
        self.sounds = None;
        _ = self.thread.take().map(JoinHandle::join);
    }
}
