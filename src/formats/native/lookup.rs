//! Finding a rule set or a preset: a built-in one by its name, or else a file.

use std::path::Path;

use crate::assets;
use crate::error::{Context, Result, error};
use crate::formats::shared::{folder_of, has_extension, json, read_text};
use crate::read;

/// Reads the built-in of that name, or else the file. `what` names the type of file in a message. `parse` gets the
/// text, and the folder that its paths start from.
pub fn load<T>(
    name: &Path,
    what: &str,
    builtins: &[(&str, &str)],
    parse: impl Fn(&str, &Path) -> Result<T>,
) -> Result<T> {
    if let Some(text) = name.to_str().and_then(|name| assets::find(builtins, name)) {
        return parse(text, Path::new("")).in_file(name);
    }
    if !read::exists(name) {
        let known = assets::names(builtins);
        return Err(error!("no such file, nor a built-in {what} ({known})")).in_file(name);
    }
    parse(&read_text(name)?, &folder_of(name)?).in_file(name)
}

/// Whether `path` is a readable JSON file whose `format` key has this value.
pub fn has_format(path: &Path, format: &str) -> bool {
    if !has_extension(path, "json") {
        return false;
    }
    let Ok(text) = read_text(path) else { return false };
    json::header(&text).is_ok_and(|header| header.format.as_deref() == Some(format))
}
