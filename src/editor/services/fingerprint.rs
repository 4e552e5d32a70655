//! A number that stands for a file's contents. It is stored in autosaves and preferences, so it must never change.

use std::path::Path;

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
