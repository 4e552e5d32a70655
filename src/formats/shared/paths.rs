//! Paths: how files refer to each other, what they are called, and where a path really leads.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::error::{Context, Result, error};
use crate::hash;
use crate::read;

/// The most characters of a designer's name that go into a file name.
const MAX_NAME_LENGTH: usize = 48;

/// Makes a path absolute. `..` is taken out by name alone, so this also works for a file that is missing.
pub fn absolute(path: &Path) -> Result<PathBuf> {
    read::absolute(path)
}

/// Where a path leads once symbolic links are followed. Any part that does not exist yet is taken by name.
pub fn real_path(path: &Path) -> Result<PathBuf> {
    let absolute = std::path::absolute(path).in_file(path)?;
    for ancestor in absolute.ancestors() {
        if let Ok(real) = ancestor.canonicalize()
            && let Ok(missing) = absolute.strip_prefix(ancestor)
        {
            return Ok(read::join_by_name(real, missing));
        }
    }
    Ok(absolute)
}

/// Whether two paths lead to one file, and would have it be of the same format.
pub fn is_same_file(first: &Path, second: &Path) -> bool {
    have_same_extension(first, second) && real_path(first).is_ok_and(|real| real_path(second) == Ok(real))
}

pub fn have_same_extension(first: &Path, second: &Path) -> bool {
    first.extension().unwrap_or_default().eq_ignore_ascii_case(second.extension().unwrap_or_default())
}

/// When a file was last written, if it is there.
pub fn time_of_change(file: &Path) -> Option<SystemTime> {
    file.metadata().and_then(|found| found.modified()).ok()
}

pub fn folder_of(file: &Path) -> Result<PathBuf> {
    let mut folder = absolute(file)?;
    folder.pop();
    Ok(folder)
}

/// How a file in `folder` refers to `target`: relative where that is possible, and with forward slashes.
pub fn reference(target: &Path, folder: &Path) -> Result<String> {
    let relative = pathdiff::diff_paths(target, folder).unwrap_or_else(|| target.into());
    let text = relative.to_str().ok_or_else(|| error!("the path is not Unicode")).in_file(target)?;
    Ok(text.replace(std::path::MAIN_SEPARATOR, "/"))
}

/// The file that a stored path means. Windows programs store backslashes.
pub fn resolve(reference: &str, folder: &Path) -> Result<PathBuf> {
    absolute(&folder.join(reference.replace('\\', "/")))
}

/// Makes a designer's name for something safe as one part of a file name.
pub fn file_name_from(name: &str) -> String {
    name.chars()
        .take(MAX_NAME_LENGTH)
        .map(|letter| if letter.is_alphanumeric() || letter == '-' { letter } else { '_' })
        .collect()
}

/// Eight hex digits that follow from a text. In a file's name, they keep it from being anybody else's.
pub fn name_hash(text: &str) -> String {
    format!("{:08x}", hash::text(text) as u32)
}

/// Whether a path has this extension, in any letter case.
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// Catches a slip that would write over a file of another kind.
pub fn ensure_extension(path: &Path, extension: &str) -> Result<()> {
    if has_extension(path, extension) {
        Ok(())
    } else {
        Err(error!("the extension must be .{extension}")).in_file(path)
    }
}
