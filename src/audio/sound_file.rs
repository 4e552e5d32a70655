//! Reads the designer's own sound files.

use std::io::Cursor;
use std::path::Path;

use kira::sound::static_sound::StaticSoundData;

use crate::error::{Context, Result, ensure, error};
use crate::read;

pub const SOUND_EXTENSIONS: &[&str] = &["wav", "mp3", "ogg", "flac"];

pub fn read_sound(path: &Path) -> Result<StaticSoundData> {
    decode(read::bytes(path)?).in_file(path)
}

fn decode(bytes: Vec<u8>) -> Result<StaticSoundData> {
    let sound = StaticSoundData::from_cursor(Cursor::new(bytes))
        .map_err(|cause| error!("not a readable WAV, MP3, OGG or FLAC file ({cause})"))?;
    ensure!(sound.num_frames() > 0 && sound.sample_rate > 0, "there is no sound in it");
    Ok(sound)
}
