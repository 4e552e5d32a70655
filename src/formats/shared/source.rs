//! Another editor's files as they were read, and the changes that saving in place makes to them.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use super::import::decode_text;
use crate::error::{Context, Result};

/// A text file, with all that is needed to write other text in the same encoding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceFile {
    pub path: PathBuf,
    /// The text, without a byte-order mark.
    pub text: Arc<String>,
    /// The encoding that the file's byte-order mark names, if it has one.
    marked_encoding: Option<&'static Encoding>,
}

impl SourceFile {
    pub fn new(path: &Path, text: &str) -> Self {
        Self { path: path.into(), text: Arc::new(text.into()), marked_encoding: None }
    }

    /// Reads UTF-8, or UTF-16 with a byte-order mark.
    pub fn read(path: &Path) -> Result<Self> {
        Self::decode(path, crate::read::bytes(path)?)
    }

    pub fn decode(path: &Path, bytes: Vec<u8>) -> Result<Self> {
        let marked_encoding = Encoding::for_bom(&bytes).map(|(encoding, _)| encoding);
        Ok(Self { path: path.into(), text: Arc::new(decode_text(bytes).in_file(path)?), marked_encoding })
    }

    /// The bytes that the file had when it was read.
    pub fn bytes(&self) -> Cow<'_, [u8]> {
        match self.marked_encoding {
            Some(_) => self.encode(&self.text).into(),
            None => self.text.as_bytes().into(),
        }
    }

    /// The bytes of `text` in this file's encoding.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        let Some(encoding) = self.marked_encoding else { return text.into() };
        let marked = format!("\u{feff}{text}");
        // `encoding_rs` does not write UTF-16.
        if encoding == UTF_16LE {
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if encoding == UTF_16BE {
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            marked.into_bytes()
        }
    }
}

/// A file that another one names, and that is not there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MissingFile {
    pub path: PathBuf,
    pub role: FileRole,
    /// The file that names it.
    pub named_in: PathBuf,
}

/// What a file is named as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileRole {
    Tileset,
    Template,
    Map,
    /// The value of a property or a field.
    Property,
}

/// The line end that new lines in this text should have: that of its first line.
pub fn line_end_of(text: &str) -> &'static str {
    match text.split_once('\n') {
        Some((first_line, _)) if first_line.ends_with('\r') => "\r\n",
        _ => "\n",
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileChange {
    /// The new bytes of a file that was read.
    Edited(Vec<u8>),
    /// A file that was not there when the project was opened.
    Created(Vec<u8>),
    Removed,
}

/// How the files must differ from what they were when the project was opened, in order to hold it as it is now.
#[derive(Clone, Debug, Default)]
pub struct Changes(BTreeMap<PathBuf, FileChange>);

impl Changes {
    /// Gives a file new text. The text that it was read with is no change.
    pub fn edit(&mut self, file: &SourceFile, text: &str) {
        if text != *file.text {
            self.0.insert(file.path.clone(), FileChange::Edited(file.encode(text)));
        }
    }

    pub fn create(&mut self, path: PathBuf, bytes: Vec<u8>) {
        self.0.insert(path, FileChange::Created(bytes));
    }

    pub fn remove(&mut self, file: &SourceFile) {
        self.0.insert(file.path.clone(), FileChange::Removed);
    }

    pub fn get(&self, path: &Path) -> Option<&FileChange> {
        self.0.get(path)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Path, &FileChange)> {
        self.0.iter().map(|(path, change)| (path.as_path(), change))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_written_in_the_encoding_that_it_was_read_in() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("map");
        let saved_as: [&[u8]; 4] =
            [b"\xc3\xa9", b"\xef\xbb\xbf\xc3\xa9", b"\xff\xfe\xe9\0", b"\xfe\xff\0\xe9"];
        for bytes in saved_as {
            std::fs::write(&path, bytes).unwrap();
            let file = SourceFile::read(&path).unwrap();
            assert_eq!(*file.text, "é");
            assert_eq!(file.bytes(), bytes);
        }
    }
}
