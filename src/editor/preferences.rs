//! What the editor remembers from one run to the next, in the user's data folder.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::dock::Dock;
use crate::error::{Context, Result};
use crate::formats::{Bundle, read_text};

const FILE: &str = "window.json";
const MOST_RECENT: usize = 10;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub dock: Dock,
    /// The latest first.
    pub recent: Vec<PathBuf>,
}

impl Preferences {
    /// None of it is the designer's work, so a file that cannot be used is passed over.
    pub fn load(folder: &Path) -> Self {
        let stored =
            read_text(&folder.join(FILE)).ok().and_then(|text| serde_json::from_str::<Self>(&text).ok());
        stored.filter(|stored| stored.dock.is_sound()).unwrap_or_default()
    }

    pub fn store(&self, folder: &Path) -> Result<()> {
        let path = folder.join(FILE);
        std::fs::create_dir_all(folder).in_file(folder)?;
        Bundle::single(&path, serde_json::to_vec(self).in_file(&path)?).write()
    }

    pub fn note_recent(&mut self, path: &Path) {
        self.recent.retain(|known| known != path);
        self.recent.splice(0..0, path.to_str().map(PathBuf::from));
        self.recent.truncate(MOST_RECENT);
    }
}
