//! What every importer shares: reading text, guessing an entity kind, and the result.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use crate::error::{Context, Error, Result, ensure};
use crate::project::{EntityKind, Project, component};

/// Other editors' maps give the player's start one of these names, apart from case, digits and punctuation.
const START_NAMES: [&str; 7] =
    ["player", "hero", "start", "spawn", "playerstart", "playerspawn", "spawnpoint"];

/// A project that was read from another editor's file.
pub struct Imported {
    pub project: Project,
    /// What the import dropped or approximated.
    pub warnings: Vec<String>,
    /// The other files that were read for it, such as tilesets and levels. Images need not be listed.
    pub included: Vec<PathBuf>,
}

/// A project that was read whole, from one file.
impl From<Project> for Imported {
    fn from(project: Project) -> Self {
        Self { project, warnings: Vec::new(), included: Vec::new() }
    }
}

/// Reads UTF-8, or UTF-16 with a byte-order mark.
pub fn read_text(path: &Path) -> Result<String> {
    decode_text(crate::read::bytes(path)?).in_file(path)
}

pub fn decode_text(bytes: Vec<u8>) -> Result<String> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!malformed, "not UTF-8 text");
    match text {
        // A map may be of gigabytes, so text that is the bytes themselves is not copied.
        Cow::Borrowed(text) if text.len() == bytes.len() => String::from_utf8(bytes).map_err(Error::new),
        _ => Ok(text.into_owned()),
    }
}

/// Whether a name says that its entity is where the player starts.
pub fn is_start_name(name: &str) -> bool {
    let letters: String = name.chars().filter(|letter| letter.is_alphabetic()).collect();
    START_NAMES.contains(&letters.to_lowercase().as_str())
}

/// The kind for entities that another editor's file calls `name`.
pub fn imported_kind(name: &str) -> EntityKind {
    let component = if is_start_name(name) { component::START } else { component::SPRITE };
    EntityKind {
        components: vec![component.into()],
        scene: name.starts_with("res://").then(|| name.into()),
        ..EntityKind::new(name)
    }
}
