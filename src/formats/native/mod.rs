//! Warren's own files: projects, rule sets, generator presets and runs.

mod entity;
mod field;
mod level;
mod look;
mod migrate;
mod preset;
mod project;
mod rows;
mod rule;
mod run;
mod stamp;
mod template;
#[cfg(test)]
mod tests;
mod tileset;

use std::path::Path;

pub use entity::builtin_kinds;
pub use field::{colour_text, parse_colour};
pub use look::{default_look, load_look, write_look};
pub use preset::{Preset, default_preset, load_preset, stock_of, write_preset};
pub use project::{parse as parse_project, read_project, write_project};
pub use run::{RUN_EXTENSION, read_run, write_run};

use super::files::{folder_of, read_text};
use crate::assets;
use crate::error::{Context, Result, error};

pub fn is_rule_set(path: &Path) -> bool {
    has_format(path, look::FORMAT)
}

pub fn is_preset(path: &Path) -> bool {
    has_format(path, preset::FORMAT)
}

fn has_format(path: &Path, format: &str) -> bool {
    super::ensure_extension(path, "json").is_ok()
        && read_text(path)
            .is_ok_and(|text| super::json::header(&text).is_ok_and(|it| it.format.as_deref() == Some(format)))
}

/// Reads the built-in of that name or else the file. `parse` gets the text, and the folder that paths start from.
fn load<T>(
    name: &Path,
    kind: &str,
    builtins: &[(&str, &str)],
    parse: impl Fn(&str, &Path) -> Result<T>,
) -> Result<T> {
    if let Some(text) = name.to_str().and_then(|name| assets::find(builtins, name)) {
        return parse(text, Path::new("")).in_file(name);
    }
    if !name.exists() {
        return Err(error!("no such file, nor a built-in {kind} ({})", assets::names(builtins)))
            .in_file(name);
    }
    parse(&read_text(name)?, &folder_of(name)?).in_file(name)
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// `None`, and so not written, where the value is the usual one.
fn unless<T: PartialEq>(value: T, usual: &T) -> Option<T> {
    (value != *usual).then_some(value)
}

fn convert_all<A, B>(
    items: impl IntoIterator<Item = A>,
    convert: impl FnMut(A) -> Result<B>,
) -> Result<Vec<B>> {
    items.into_iter().map(convert).collect()
}
