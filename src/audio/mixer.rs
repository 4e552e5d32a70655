//! Mixes the music and the effects, for any of kira's backends.

use std::collections::HashMap;
use std::fmt::Display;
use std::io::Cursor;
use std::time::Duration;

use kira::backend::Backend;
use kira::effect::compressor::CompressorBuilder;
use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle};
use kira::track::MainTrackBuilder;
use kira::{AudioManager, AudioManagerSettings, Decibels, Tween};

use super::sound_file::read_sound;
use crate::assets;
use crate::error::{Context, Error, Result};
use crate::play::Sound;
use crate::project::Sounds;

/// Every sound is made quieter by this gain, which leaves room for several at once.
const HEADROOM: f32 = 0.5;
const LIMITER_THRESHOLD_DECIBELS: f64 = -8.0;
const LIMITER_RATIO: f64 = 20.0;
const LIMITER_ATTACK: Duration = Duration::from_micros(100);

/// Dropping a mixer ends every sound and releases the device.
pub struct Mixer<B: Backend> {
    manager: AudioManager<B>,
    sounds: HashMap<&'static str, StaticSoundData>,
    music: Option<StaticSoundHandle>,
}

/// The mixer for the default sound device.
#[cfg(feature = "editor")]
pub type Speakers = Mixer<kira::backend::cpal::CpalBackend>;

impl<B: Backend<Settings: Default, Error: Display>> Mixer<B> {
    /// Also returns a warning for each of the designer's `own` sounds that cannot be used. The built-in sound
    /// stands in for it.
    pub fn open(own: &Sounds) -> Result<(Self, Vec<Error>)> {
        let limiter = CompressorBuilder::new()
            .threshold(LIMITER_THRESHOLD_DECIBELS)
            .ratio(LIMITER_RATIO)
            .attack_duration(LIMITER_ATTACK);
        let main_track_builder = MainTrackBuilder::new().with_effect(limiter);
        let settings = AudioManagerSettings { main_track_builder, ..Default::default() };
        let manager = AudioManager::new(settings).map_err(Error::new)?;
        let mut sounds = HashMap::new();
        let mut warnings = Vec::new();
        for &(name, builtin_bytes) in assets::SOUNDS {
            let sound = match own.get(name).map(|path| read_sound(path)) {
                Some(Ok(sound)) => sound,
                Some(Err(warning)) => {
                    warnings.push(warning);
                    decode_builtin(name, builtin_bytes)?
                }
                None => decode_builtin(name, builtin_bytes)?,
            };
            sounds.insert(name, sound);
        }
        Ok((Self { manager, sounds, music: None }, warnings))
    }

    pub fn play(&mut self, sound: Sound) {
        match sound {
            Sound::StartMusic => {
                self.music = self.start("music", |music| music.loop_region(..).volume(decibels(HEADROOM)));
            }
            Sound::StopMusic => {
                if let Some(mut music) = self.music.take() {
                    music.stop(Tween::default());
                }
            }
            Sound::Effect { name, gain, pan } => {
                self.start(name, |effect| effect.volume(decibels(gain * HEADROOM)).panning(pan));
            }
            Sound::Volume(gain) => self.manager.main_track().set_volume(decibels(gain), Tween::default()),
        }
    }

    /// The sound is skipped if too many are playing already.
    fn start(
        &mut self,
        name: &str,
        adjust: impl FnOnce(&StaticSoundData) -> StaticSoundData,
    ) -> Option<StaticSoundHandle> {
        let sound = adjust(self.sounds.get(name)?);
        match self.manager.play(sound) {
            Ok(handle) => Some(handle),
            Err(cause) => {
                log::debug!("sound \"{name}\" was skipped: {cause}");
                None
            }
        }
    }

    pub(super) fn backend_mut(&mut self) -> &mut B {
        self.manager.backend_mut()
    }
}

fn decode_builtin(name: &str, bytes: &'static [u8]) -> Result<StaticSoundData> {
    StaticSoundData::from_cursor(Cursor::new(bytes)).within(|| format!("sound \"{name}\""))
}

fn decibels(gain: f32) -> Decibels {
    Decibels((20.0 * gain.log10()).max(Decibels::SILENCE.0))
}
