//! A number that stands for a file's contents. It is stored in autosaves and preferences, so it must never change.

use std::path::Path;

use crate::formats::in_place::Source;
use crate::formats::native::LevelFiles;

/// What the project's file, or files, held when the editor last read or wrote them.
#[derive(Clone, Default)]
pub struct FileVersion {
    /// For recovered work this is from before the crash, and so need not be that of `source`.
    pub fingerprint: Option<u64>,
    /// The files of a project that is saved in place.
    pub source: Option<Source>,
    /// Those of a `.warren` project that has a file for each level.
    pub level_files: LevelFiles,
}

impl FileVersion {
    /// The version that a `.warren` file has now.
    pub fn of_file(path: &Path) -> Self {
        Self { fingerprint: fingerprint(path), ..Self::default() }
    }

    pub fn of_source(source: Source) -> Self {
        Self { fingerprint: Some(source.fingerprint()), source: Some(source), ..Self::default() }
    }
}

/// The fingerprint of a file, unless it cannot be read.
pub fn fingerprint(path: &Path) -> Option<u64> {
    let bytes = crate::read::bytes(path).ok()?;
    Some(fingerprint_of(&bytes))
}

pub fn fingerprint_of(bytes: &[u8]) -> u64 {
    crate::hash::bytes(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fingerprint_is_the_same_with_any_compiler() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.warren");
        assert_eq!(fingerprint(&path), None);
        std::fs::write(&path, "{\"format\": \"warren\"}").unwrap();
        assert_eq!(fingerprint(&path), Some(0x0bdc_3d3e_6477_bd11));
    }
}
