//! The list of what a save of several files does in one folder, from which an interrupted save is finished or undone.
//!
//! A journal that is found on the disk may come from anybody. So it can name only files that are directly in its own
//! folder and of a kind that a save writes, and it acts on a file only while that has the fingerprint that it states.
//!
//! On the web serde cannot write an [`OsString`], and there is no disk to write a journal to.

use std::ffi::OsString;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::formats::shared::has_extension;

/// The extensions of the files that a save of several files may write.
const SAVED_EXTENSIONS: [&str; 15] = [
    "tmx",
    "tmj",
    "tsx",
    "tsj",
    "tx",
    "tj",
    "xml",
    "json",
    "world",
    "tiled-project",
    "ldtk",
    "ldtkl",
    "warren",
    "png",
    "csv",
];

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Journal {
    /// The number that all the journals of one save share.
    pub save: u64,
    /// The save's other folders, relative to this one. Each has a journal of its own.
    #[cfg_attr(target_family = "wasm", serde(skip))]
    pub other_folders: Vec<OsString>,
    pub entries: Vec<Entry>,
}

/// One file of a save. A fingerprint of `None` means that the file is not there.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    #[cfg_attr(target_family = "wasm", serde(skip))]
    pub name: OsString,
    pub before: Option<u64>,
    pub after: Option<u64>,
}

impl Journal {
    /// Returns `None` for a journal that is cut short, or that no save can have written.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let journal: Self = serde_json::from_slice(bytes).ok()?;
        journal.entries.iter().all(Entry::is_allowed).then_some(journal)
    }
}

impl Entry {
    pub fn is_allowed(&self) -> bool {
        let path = Path::new(&self.name);
        let is_bare_name = path.file_name() == Some(&self.name);
        is_bare_name && SAVED_EXTENSIONS.iter().any(|extension| has_extension(path, extension))
    }
}
