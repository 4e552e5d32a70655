//! Plays the simulation's sounds, to a device or to a file.

mod recorder;

use std::collections::HashMap;
use std::io::Cursor;
use std::time::Duration;

use kira::backend::Backend;
use kira::effect::compressor::CompressorBuilder;
use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle};
use kira::track::MainTrackBuilder;
use kira::{AudioManager, AudioManagerSettings, Decibels, Tween};
pub use recorder::Recorder;

use crate::assets;
use crate::error::{Context, Error, Result, ensure, error};
use crate::play::Sound;
use crate::project::Sounds;

pub const SOUND_EXTENSIONS: &[&str] = &["wav", "mp3", "ogg", "flac"];
/// Leaves room for several sounds at once.
const HEADROOM: f32 = 0.5;

/// Dropping it ends every sound and releases the device.
pub struct Mixer<B: Backend> {
    manager: AudioManager<B>,
    sounds: HashMap<&'static str, StaticSoundData>,
    music: Option<StaticSoundHandle>,
}

/// The default sound device.
#[cfg(feature = "editor")]
pub type Speakers = Mixer<kira::backend::cpal::CpalBackend>;

pub fn read_sound(path: &std::path::Path) -> Result<StaticSoundData> {
    let decode = |bytes| {
        let sound = StaticSoundData::from_cursor(Cursor::new(bytes))
            .map_err(|it| error!("not a readable WAV, MP3, OGG or FLAC file ({it})"))?;
        ensure!(sound.num_frames() > 0 && sound.sample_rate > 0, "there is no sound in it");
        Ok(sound)
    };
    decode(crate::read::bytes(path)?).in_file(path)
}

fn decibels(gain: f32) -> Decibels {
    Decibels((20.0 * gain.log10()).max(Decibels::SILENCE.0))
}

impl<B: Backend<Settings: Default, Error: std::fmt::Display>> Mixer<B> {
    /// Also returns why any of the designer's `own` sounds cannot be used; the built-in one stands in.
    pub fn open(own: &Sounds) -> Result<(Self, Vec<Error>)> {
        let limiter =
            CompressorBuilder::new().threshold(-8.0).ratio(20.0).attack_duration(Duration::from_micros(100));
        let main_track_builder = MainTrackBuilder::new().with_effect(limiter);
        let manager = AudioManager::new(AudioManagerSettings { main_track_builder, ..Default::default() })
            .map_err(|cause| error!("{cause}"))?;
        let (mut sounds, mut warnings) = (HashMap::new(), Vec::new());
        for &(name, bytes) in assets::SOUNDS {
            let sound = own
                .get(name)
                .and_then(|path| read_sound(path).map_err(|warning| warnings.push(warning)).ok());
            let builtin =
                || StaticSoundData::from_cursor(Cursor::new(bytes)).within(|| format!("sound \"{name}\""));
            sounds.insert(name, sound.map_or_else(builtin, Ok)?);
        }
        Ok((Self { manager, sounds, music: None }, warnings))
    }

    /// A sound for which there is no free voice is skipped.
    pub fn play(&mut self, sound: Sound) {
        match sound {
            Sound::StartMusic => {
                let looped =
                    self.sounds.get("music").map(|music| music.loop_region(..).volume(decibels(HEADROOM)));
                self.music = looped.and_then(|music| self.manager.play(music).ok());
            }
            Sound::StopMusic => {
                self.music.take().into_iter().for_each(|mut music| music.stop(Tween::default()))
            }
            Sound::Effect { name, gain, pan } => {
                _ = self
                    .sounds
                    .get(name)
                    .map(|it| self.manager.play(it.volume(decibels(gain * HEADROOM)).panning(pan)))
            }
            Sound::Volume(gain) => self.manager.main_track().set_volume(decibels(gain), Tween::default()),
        }
    }
}
