//! The bytes of a file that somebody else has named.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::error::{Context, Result, error};

const MAX_BYTES: u64 = 1 << 30;
/// For a pipe or a device, whose length is known only by reading it.
const MAX_STREAMED: u64 = 1 << 26;

pub fn bytes(path: &Path) -> Result<Vec<u8>> {
    let file = File::open(path).in_file(path)?;
    let about = file.metadata().in_file(path)?;
    let (limit, mut bytes) = (if about.is_file() { MAX_BYTES } else { MAX_STREAMED }, Vec::new());
    if about.len() <= limit {
        bytes.reserve(about.len() as usize);
        file.take(limit + 1).read_to_end(&mut bytes).in_file(path)?;
    }
    if about.len().max(bytes.len() as u64) > limit {
        return Err(error!("it is larger than the limit of {} MiB", limit >> 20)).in_file(path);
    }
    Ok(bytes)
}
