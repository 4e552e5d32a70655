//! Plays the simulation's sounds, to a device or to a file.

mod recorder;

use std::collections::HashMap;
use std::io::Cursor;

use kira::backend::Backend;
use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle};
use kira::{AudioManager, AudioManagerSettings, Tween};
pub use recorder::Recorder;

use crate::assets;
use crate::error::{Context, Result, error};
use crate::play::Sound;

/// Dropping it ends every sound and releases the device.
pub struct Mixer<B: Backend> {
    manager: AudioManager<B>,
    sounds: HashMap<&'static str, StaticSoundData>,
    music: Option<StaticSoundHandle>,
}

/// The default sound device.
#[cfg(feature = "editor")]
pub type Speakers = Mixer<kira::backend::cpal::CpalBackend>;

impl<B: Backend<Settings: Default, Error: std::fmt::Display>> Mixer<B> {
    pub fn open() -> Result<Self> {
        let manager =
            AudioManager::new(AudioManagerSettings::default()).map_err(|cause| error!("{cause}"))?;
        let decode = |&(name, bytes): &(&'static str, &'static [u8])| {
            Ok((
                name,
                StaticSoundData::from_cursor(Cursor::new(bytes)).within(|| format!("sound \"{name}\""))?,
            ))
        };
        Ok(Self { manager, sounds: assets::SOUNDS.iter().map(decode).collect::<Result<_>>()?, music: None })
    }

    /// A sound for which there is no free voice is skipped.
    pub fn play(&mut self, sound: Sound) {
        match sound {
            Sound::StartMusic => {
                let looped = self.sounds.get("music").map(|music| music.loop_region(..).volume(-4.0));
                self.music = looped.and_then(|music| self.manager.play(music).ok());
            }
            Sound::StopMusic => {
                if let Some(mut music) = self.music.take() {
                    music.stop(Tween::default());
                }
            }
            Sound::Effect(name) => {
                _ = self.sounds.get(name).map(|effect| self.manager.play(effect.volume(-4.0)))
            }
        }
    }
}
