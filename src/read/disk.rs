//! Reading from the disk, within a limit on a file's size.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::error::{Context, Error, Result, ensure};

const MAX_FILE_BYTES: u64 = 1 << 30;
/// The limit for the files that hold every tile of a level. A dense level of 4096×4096 takes half of it in LDtk's format.
const MAX_LEVEL_FILE_BYTES: u64 = 1 << 32;
const LEVEL_EXTENSIONS: [&str; 6] = ["warren", "tmx", "tmj", "json", "ldtk", "ldtkl"];
/// The limit for a pipe or a device, whose length is known only by reading it.
const MAX_STREAM_BYTES: u64 = 1 << 26;

pub fn max_bytes_of(path: &Path) -> u64 {
    let extension = path.extension().unwrap_or_default();
    let holds_levels = LEVEL_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known));
    if holds_levels { MAX_LEVEL_FILE_BYTES } else { MAX_FILE_BYTES }
}

pub fn bytes(path: &Path) -> Result<Vec<u8>> {
    read_within_limit(path).in_file(path)
}

fn read_within_limit(path: &Path) -> Result<Vec<u8>> {
    let file = File::open(path).map_err(Error::new)?;
    let metadata = file.metadata().map_err(Error::new)?;
    let limit = if metadata.is_file() { max_bytes_of(path) } else { MAX_STREAM_BYTES };
    ensure_within(metadata.len(), limit)?;
    let mut bytes = Vec::new();
    let has_room = bytes.try_reserve_exact(metadata.len() as usize).is_ok();
    ensure!(has_room, "there is not enough memory for its {} MiB", metadata.len() >> 20);
    file.take(limit + 1).read_to_end(&mut bytes).map_err(Error::new)?;
    ensure_within(bytes.len() as u64, limit)?;
    Ok(bytes)
}

pub fn ensure_within(length: u64, limit: u64) -> Result<()> {
    ensure!(length <= limit, "it is larger than the limit of {} MiB", limit >> 20);
    Ok(())
}

pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = folder.read_dir().in_file(folder)?.flatten();
    Ok(entries.map(|entry| entry.path()).filter(|path| path.is_file()).collect())
}
