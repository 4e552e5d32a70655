//! Records the mixer's output, a tick at a time, as a WAV file.

use std::convert::Infallible;
use std::io::Cursor;

use hound::{SampleFormat, WavSpec, WavWriter};
use kira::backend::{Backend, Renderer};

use super::mixer::Mixer;
use crate::error::{Error, Result};
use crate::play::{Sound, TICKS_PER_SECOND};
use crate::project::Sounds;

const SAMPLE_RATE: u32 = 44_100;
const CHANNELS: u16 = 2;
const SAMPLES_PER_TICK: usize = (SAMPLE_RATE / TICKS_PER_SECOND) as usize * CHANNELS as usize;

/// A backend that the recorder drives, in place of a device's clock.
struct Offline {
    renderer: Option<Renderer>,
}

impl Backend for Offline {
    type Settings = ();
    type Error = Infallible;

    fn setup((): (), _buffer_size: usize) -> std::result::Result<(Self, u32), Infallible> {
        Ok((Self { renderer: None }, SAMPLE_RATE))
    }

    fn start(&mut self, renderer: Renderer) -> std::result::Result<(), Infallible> {
        self.renderer = Some(renderer);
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

    /// Also returns a warning for each of the designer's `own` sounds that cannot be used.
    pub fn new(own: &Sounds) -> Result<(Self, Vec<Error>)> {
        let (mixer, warnings) = Mixer::open(own)?;
        Ok((Self { mixer, samples: Vec::new() }, warnings))
    }

    /// Starts `sounds`, and records for one tick.
    pub fn tick(&mut self, sounds: Vec<Sound>) {
        for sound in sounds {
            self.mixer.play(sound);
        }
        let mut buffer = [0.0; SAMPLES_PER_TICK];
        if let Some(renderer) = &mut self.mixer.backend_mut().renderer {
            renderer.on_start_processing();
            renderer.process(&mut buffer, CHANNELS);
        }
        self.samples.extend(buffer.iter().map(|sample| (sample * f32::from(i16::MAX)) as i16));
    }

    pub fn into_wav(self) -> Result<Vec<u8>> {
        let spec = WavSpec {
            channels: CHANNELS,
            sample_rate: SAMPLE_RATE,
            bits_per_sample: 16,
            sample_format: SampleFormat::Int,
        };
        let mut bytes = Cursor::new(Vec::new());
        let mut writer = WavWriter::new(&mut bytes, spec).map_err(Error::new)?;
        for sample in self.samples {
            writer.write_sample(sample).map_err(Error::new)?;
        }
        writer.finalize().map_err(Error::new)?;
        Ok(bytes.into_inner())
    }
}
