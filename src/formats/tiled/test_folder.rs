//! A temporary folder of Tiled's files, for tests. It starts as a copy of `tests/fixtures/cases`.

use std::path::{Path, PathBuf};

use serde_json::Value;
use walkdir::WalkDir;

use super::read::import;
use super::source::Source;
use crate::formats::shared::{Changes, FileChange, Imported};

pub struct TestFolder(tempfile::TempDir);

impl TestFolder {
    pub fn with_cases() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        let cases = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/cases");
        for entry in WalkDir::new(&cases).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
            let name = entry.path().strip_prefix(&cases).unwrap();
            folder.write(name.to_str().unwrap(), std::fs::read(entry.path()).unwrap());
        }
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn write_json(&self, name: &str, value: &Value) {
        self.write(name, serde_json::to_string_pretty(value).unwrap());
    }

    /// Writes a map of 4×3 cells of 16 pixels.
    pub fn write_map(&self, name: &str, attributes: &str, body: &str) {
        let size = r#"width="4" height="3" tilewidth="16" tileheight="16""#;
        self.write(name, format!(r#"<map orientation="orthogonal" {size} {attributes}>{body}</map>"#));
    }

    pub fn text(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    #[track_caller]
    pub fn open(&self, name: &str) -> (Imported, Source) {
        import(&self.path(name)).unwrap()
    }

    /// The message with which a file is refused.
    #[track_caller]
    pub fn refusal(&self, name: &str) -> String {
        import(&self.path(name)).err().expect("the file opens").to_string()
    }

    /// The text that `changes` give a file, if they change it.
    pub fn changed_text(&self, name: &str, changes: &Changes) -> Option<String> {
        let FileChange::Edited(bytes) = changes.get(&self.path(name))? else {
            panic!("{name} is not edited")
        };
        Some(String::from_utf8(bytes.clone()).unwrap())
    }
}
