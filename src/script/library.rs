//! Where scripts come from: a file, a project's `scripts` folder, and the examples that are built in.

use std::path::{Path, PathBuf};

use super::limits::MAX_SCRIPT_BYTES;
use crate::error::{Context, Result, error};
use crate::formats::{folder_of, has_extension, read_text};

const SCRIPTS_FOLDER: &str = "scripts";

/// The title and the text of each example.
pub const EXAMPLES: [(&str, &str); 3] = [
    ("Replace a tile", include_str!("../../presets/scripts/replace-tile.rhai")),
    ("Check fields", include_str!("../../presets/scripts/check-fields.rhai")),
    ("Generate levels", include_str!("../../presets/scripts/generate-levels.rhai")),
];

pub fn read_script(path: &Path) -> Result<String> {
    if path.metadata().is_ok_and(|metadata| metadata.len() > MAX_SCRIPT_BYTES as u64) {
        return Err(error!("the script is larger than the limit of {} MiB", MAX_SCRIPT_BYTES >> 20))
            .in_file(path);
    }
    read_text(path)
}

/// The folder for the scripts of the project in `file`. It need not exist.
pub fn scripts_folder(file: &Path) -> Result<PathBuf> {
    Ok(folder_of(file)?.join(SCRIPTS_FOLDER))
}

/// The scripts beside `file`, and then those beside the Tiled project that lies above it. None is read.
pub fn scripts_of(file: &Path) -> Vec<PathBuf> {
    let Ok(folder) = folder_of(file) else { return Vec::new() };
    let mut scripts = files_in(&folder.join(SCRIPTS_FOLDER), "rhai");
    let tiled_root = folder.ancestors().find(|above| !files_in(above, "tiled-project").is_empty());
    if let Some(root) = tiled_root.filter(|root| *root != folder) {
        scripts.extend(files_in(&root.join(SCRIPTS_FOLDER), "rhai"));
    }
    scripts
}

/// In the order of their names. A folder that cannot be read has none.
fn files_in(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut files: Vec<_> = entries
        .map(|entry| entry.path())
        .filter(|path| has_extension(path, extension) && path.is_file())
        .collect();
    files.sort();
    files
}
