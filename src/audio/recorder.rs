//! The mixer's output, a tick at a time, as a WAV file.

use std::convert::Infallible;
use std::io::Cursor;

use kira::backend::{Backend, Renderer};

use super::Mixer;
use crate::error::{Error, Result};
use crate::play::{Sound, TICKS_PER_SECOND};
use crate::project::Sounds;

const SAMPLE_RATE: u32 = 44_100;
const CHANNELS: u16 = 2;

/// A backend that the recorder drives, in place of a device's clock.
struct Offline(Option<Renderer>);

impl Backend for Offline {
    type Settings = ();
    type Error = Infallible;

    fn setup((): (), _buffer_size: usize) -> std::result::Result<(Self, u32), Infallible> {
        Ok((Self(None), SAMPLE_RATE))
    }

    fn start(&mut self, renderer: Renderer) -> std::result::Result<(), Infallible> {
        self.0 = Some(renderer);
        Ok(())
    }
}

pub struct Recorder {
    mixer: Mixer<Offline>,
    samples: Vec<i16>,
}

impl Recorder {
    /// An hour of play.
    pub const MAX_TICKS: u32 = 3600 * TICKS_PER_SECOND;

    pub fn new(own: &Sounds) -> Result<(Self, Vec<Error>)> {
        Mixer::open(own).map(|(mixer, warnings)| (Self { mixer, samples: Vec::new() }, warnings))
    }

    /// Starts `sounds`, and records for one tick.
    pub fn tick(&mut self, sounds: Vec<Sound>) {
        sounds.into_iter().for_each(|sound| self.mixer.play(sound));
        let mut buffer = [0.0; (SAMPLE_RATE / TICKS_PER_SECOND * CHANNELS as u32) as usize];
        if let Some(renderer) = &mut self.mixer.manager.backend_mut().0 {
            renderer.on_start_processing();
            renderer.process(&mut buffer, CHANNELS);
        }
        self.samples.extend(buffer.iter().map(|sample| (sample * f32::from(i16::MAX)) as i16));
    }

    pub fn into_wav(self) -> Result<Vec<u8>> {
        let sample_format = hound::SampleFormat::Int;
        let spec = hound::WavSpec {
            channels: CHANNELS,
            sample_rate: SAMPLE_RATE,
            bits_per_sample: 16,
            sample_format,
        };
        let mut bytes = Cursor::new(Vec::new());
        let mut writer = hound::WavWriter::new(&mut bytes, spec).map_err(Error::new)?;
        self.samples.into_iter().try_for_each(|sample| writer.write_sample(sample)).map_err(Error::new)?;
        writer.finalize().map_err(Error::new)?;
        Ok(bytes.into_inner())
    }
}
