//! Reading files, from the disk or through a game's own reader.
//!
//! Whatever opens a project asks here, and never `std::fs`, so that it works on either [`Storage`].

mod disk;
mod paths;
mod storage;
mod supplied;

use std::path::{Path, PathBuf};

pub use disk::max_bytes_of;
pub use paths::{as_supplied, join_by_name};
pub use storage::Storage;
pub use supplied::{ReadFile, SuppliedFiles};

use crate::error::{Context, Result};

pub fn bytes(path: &Path) -> Result<Vec<u8>> {
    match Storage::current() {
        Storage::Disk => disk::bytes(path),
        Storage::Overlaid(overlay) => match overlay(&absolute(path)?) {
            Some(bytes) => bytes.ok_or("that version has no such file").in_file(path),
            None => disk::bytes(path),
        },
        Storage::Supplied(files) => files.bytes(path),
    }
}

pub fn exists(path: &Path) -> bool {
    match Storage::current() {
        Storage::Disk => path.exists(),
        Storage::Overlaid(overlay) => overlay(path).map_or_else(|| path.exists(), |bytes| bytes.is_some()),
        Storage::Supplied(files) => files.has(path),
    }
}

/// For a file that is only named. A game's reader is not asked, since it would have to read all of it.
pub fn is_missing_from_disk(path: &Path) -> bool {
    matches!(Storage::current(), Storage::Disk) && !path.exists()
}

/// The files directly in a folder, in no order.
pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    match Storage::current() {
        Storage::Disk | Storage::Overlaid(_) => disk::files_in(folder),
        Storage::Supplied(files) => files.files_in(folder),
    }
}

/// Makes a path absolute, and takes `..` out by name alone.
pub fn absolute(path: &Path) -> Result<PathBuf> {
    match Storage::current() {
        Storage::Disk | Storage::Overlaid(_) => {
            Ok(join_by_name(PathBuf::new(), &std::path::absolute(path).in_file(path)?))
        }
        Storage::Supplied(_) => Ok(paths::rooted(path)),
    }
}
